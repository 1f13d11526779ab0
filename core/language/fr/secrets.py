"""French words for secrets."""

from core.language.secrets import SecretWords

WORDS = SecretWords(
    labels={
        "phrase": "phrase (secrète|de récupération)",
        "password": "mots? de passe|mdp|(code|cl[ée]f?) (du )?(wi-?fi|wpa2?)",
        "code": "digicode|code (secret|confidentiel|(de |du |d['’])(la |l['’]|ma |mon )?(porte|portail|alarme"
        "|entrée|accès|immeuble|coffre|cadenas|carte|garage))",
        "key": "clé (d['’]|de )?api",
        "card": "num[eé]ro de (la |ma )?carte",
    },
    statements=(
        r"\bchangé (mon|le) mot de passe( \w+)? en (?P<value>[^\s,.]{4,64})[.!]?\s*$",
        r"\b(mon|notre|le) mot de passe (?!(ne|n|qui|ça)\b)[\w-]+ (est"
        r"|c['’]est) (?P<value>[^\s,.]{4,64})[.!]?\s*$",
    ),
    remark_endings=r"\w{4}([^t]é|ment|aire|[ai]ble)$",
    copulas="est c'est c'était était",
    change_verbs="changer changé réinitialiser",
    adverbs="maintenant",
    owners="mon ma notre le",
    grammar="""
        une les du au aux dans sur sous avec pour et ou pas très trop ton votre je vraiment assez tellement
        toujours bien plus encore
    """,
    remarks="""
        faible fort court expiré perdu faux bon mauvais nouveau facile difficile compliqué obligatoire invalide
        sécurisé nul pourri piraté volé simple complexe sûr ancien vieux différent identique erroné important
        secret ligne
    """,
    units="caractères chiffres jours",
    asking="quel quelle quoi donne-moi rappelle-moi dis-moi",
    courtesies="nouveau moi qu'est-ce déjà peux-tu donner rappeler stp",
    about="comment pourquoi quand où un une qu'un pas",
)
