"""English words for secrets."""

from core.language.secrets import SecretWords

_LOCKED = (
    "door|gate|alarm|lock|padlock|safe|garage|entry|entrance|access|security|building|unlock|recovery|backup"
    "|keypad|lock ?box|key ?box|locker|wi-?fi|wlan|verification|2fa|secret|phone|sim|bike|suitcase|voicemail"
)

WORDS = SecretWords(
    labels={
        "phrase": "(seed|recovery|secret|backup) (phrase|words)|mnemonic phrase|pass ?phrase",
        "password": r"pass ?words?|passwd|pwd|pw|(wi-?fi|wlan|network|wpa2?)[ -](key|pass)|\w{1,60}_pass(word)?",
        "code": r"pin([ -]?(code|number|nummer|kod\w*))?|puk|cvv2?|cvc|pass ?code|combination"
        f"|(lock|safe|locker) combo|({_LOCKED})[ -]?(code|pin)"
        rf"|code (for|to|of|on|at) (\w+ ){{0,2}}({_LOCKED}|house|flat|office)",
        "key": "(api|secret|private|access|licen[cs]e|recovery|encryption|product)[ _-]?(key|schlüssel|sleutel)"
        r"|token|\w{1,60}_(key|token|secret)|client secret",
        "card": "(credit |debit )?card number|(credit|debit) card",
    },
    remark_endings="[a-z]{3}(ed|ly|able|ible)(?<!fly)(?<!eed)$",
    copulas="is was are 's to",
    change_verbs="changed change set reset updated switched",
    adverbs="now still just actually currently simply",
    owners="my our the his her their",
    grammar="""
        an and or but so if as at by for from in into of off on onto out over under up with without about after
        before behind below inside near next not no never always also too very really quite pretty it its this
        that these those there here i me you your we us he she they them be been being has have had do does did
        will would can could should must may might something anything nothing everything somewhere what which
        who why how when where same one all any isn't wasn't doesn't don't it's that's than then only again
        already either both such more most less like
    """,
    remarks="""
        wrong right correct incorrect invalid valid weak strong long short easy hard simple complex difficult
        secure insecure safe unsafe secret private public good bad great fine ok okay new old different empty
        blank unknown lost gone forgotten stolen broken written hidden known case sensitive case-sensitive
        optional mandatory necessary important terrible awful horrible stupid silly dumb ridiculous annoying
        missing working failing expiring changing unique random common obvious enough better best worse worst
        ready due down dead obsolete useless impossible available visible temporary permanent default null none
        true false string str text required tricky rubbish downstairs upstairs online offline outside everywhere
        nowhere elsewhere mine yours ours theirs lowercase uppercase numeric alphanumeric characters digits
        letters today tomorrow yesterday unchanged key crucial essential everything
    """,
    other_things="""
        manager managers hint hints policy policies reset resets field fields length strength rule rules
        requirement requirements protection protected generator prompt page form screen file hash hashing
        recovery expiry expiration expires change changes security sharing limit count counts usage budget price
        cost holder pad reader app bill debt balance
    """,
    units="""
        characters chars digits times days hours minutes seconds years months tokens words attempts users people
        bit bits bytes euros dollars
    """,
    asking="what what's whats which tell show give remind need forgot remember know",
    courtesies="""
        please pls hey hi ok okay bethink again note new current changed set reset updated keep mind btw fyi
    """,
    about="how why when where who should a an not same if and or",
)
