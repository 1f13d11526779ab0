"""The English words for times, each with the one spelling that the grammar knows it by."""

WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)

_SMALL = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
_PLACES = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
NUMBERS = {word: value for value, word in enumerate(f"{_SMALL} seventeen eighteen nineteen".split())}
NUMBERS |= {word: 20 + 10 * place for place, word in enumerate(_TENS.split())} | {"fourty": 40}
ORDINALS = {
    word: value
    for value, word in enumerate(f"{_PLACES} fifteenth sixteenth seventeenth eighteenth nineteenth".split(), 1)
} | {"twentieth": 20, "thirtieth": 30, "nineth": 9, "twelth": 12}

_VARIANTS = {
    "monday": "mon",
    "tuesday": "tue tues",
    "wednesday": "wed weds wensday wendsday wednsday",
    "thursday": "thu thur thurs",
    "friday": "fri",
    "saturday": "sat",
    "sunday": "sun",
    "january": "jan",
    "february": "feb",
    "march": "mar",
    "april": "apr",
    "june": "jun",
    "july": "jul",
    "august": "aug",
    "september": "sep sept",
    "october": "oct",
    "november": "nov",
    "december": "dec",
    "today": "2day tdy tday todya toady",
    "tomorrow": "tmrw tmr tmw tmrrw tmro tomo tomoz tomorrows tommorow tommorrow tomoro 2moro 2morrow 2mrw 2morow",
    "tonight": "tonite 2nite 2night tnite",
    "morning": "morn",
    "afternoon": "arvo aftn",
    "night": "nite",
    "noon": "midday noonish",
    "second": "seconds sec secs",
    "minute": "minutes min mins",
    "hour": "hours hr hrs",
    "day": "days",
    "week": "weeks wk wks",
    "fortnight": "fortnights",
    "month": "months mo mos mth mths",
    "quarter": "quarters qtr",
    "year": "years yr yrs",
    "weekend": "wknd",
    "weekday": "workday",
    "weekdays": "workdays",
    "oclock": "o'clock",
    "at": "@",
    "and": "& +",
    "around": "~ approximately approx roughly circa",
    "every": "each evry ev",
    "next": "nxt",
    "coming": "upcoming",
    "last": "final",
    "other": "alternate alternating",
    "until": "till til untill",
    "through": "thru",
    "starting": "beginning commencing starts",
    "yearly": "annually annual",
    "couple": "pair",
    "christmas": "xmas",
    "saint": "st",
}
SPELLINGS = {variant: word for word, variants in _VARIANTS.items() for variant in variants.split()}

OFTEN_MISTYPED = (
    *WEEKDAYS,
    *(month for month in MONTHS if len(month) > 6),
    *("tomorrow", "tonight", "morning", "afternoon", "evening", "midnight", "minutes", "christmas", "everyday"),
)
NOT_TYPOS = frozenset(
    {"sundae", "sundry", "frida", "moaning", "mourning", "mooring", "minuets", "minuses", "eventing", "christmassy"}
    | {f"{word}s" for word in (*WEEKDAYS, "morning", "afternoon", "evening")}
)

JOINED = {
    ("a", "m"): "am",
    ("p", "m"): "pm",
    ("o", "clock"): "oclock",
    ("mid", "day"): "noon",
    ("mid", "night"): "midnight",
    ("after", "noon"): "afternoon",
    ("week", "end"): "weekend",
    ("week", "day"): "weekday",
    ("working", "day"): "weekday",
    ("business", "day"): "weekday",
    ("work", "day"): "weekday",
    ("lunch", "time"): "lunchtime",
    ("bi", "weekly"): "biweekly",
    ("every", "single"): "every",
}

UNITS = {
    word: unit
    for unit, words in {
        ("second", 1): "second s",
        ("minute", 1): "minute m",
        ("hour", 1): "hour h",
        ("day", 1): "day d",
        ("week", 1): "week w",
        ("week", 2): "fortnight",
        ("month", 1): "month",
        ("year", 1): "year y",
    }.items()
    for word in words.split()
}
ADVERBS = {
    "hourly": ("hour", 1),
    "daily": ("day", 1),
    "everyday": ("day", 1),
    "weekly": ("week", 1),
    "fortnightly": ("week", 2),
    "biweekly": ("week", 2),
    "monthly": ("month", 1),
    "quarterly": ("month", 3),
    "yearly": ("year", 1),
}
AMOUNTS = {"a": 1, "an": 1, "another": 1, "half": 0.5, "quarter": 0.25, "couple": 2, "dozen": 12, "twice": 2}

# A holiday is (month, day), (month, nth, weekday), or a number of days from Easter Sunday.
HOLIDAYS: dict[str, tuple[int, ...]] = {
    "new years? eve|nye|hogmanay": (12, 31),
    "new years?(?: day)?": (1, 1),
    "epiphany": (1, 6),
    "(?:mlk|martin luther king)(?: jr)? day": (1, 3, 0),
    "australia day": (1, 26),
    "groundhog day": (2, 2),
    "(?:saint )?valentines?(?: day)?": (2, 14),
    "presidents? day": (2, 3, 0),
    "(?:international )?womens? day": (3, 8),
    "(?:saint )?(?:patrick|paddy)s? day": (3, 17),
    "april fools?(?: day)?": (4, 1),
    "earth day": (4, 22),
    "anzac day": (4, 25),
    "may day|(?:international )?workers? day": (5, 1),
    "cinco de mayo": (5, 5),
    "memorial day": (5, -1, 0),
    "juneteenth": (6, 19),
    "canada day": (7, 1),
    "independence day": (7, 4),
    "bastille day": (7, 14),
    "labor day": (9, 1, 0),
    "columbus day|indigenous peoples? day": (10, 2, 0),
    "halloween": (10, 31),
    "all saints? day": (11, 1),
    "bonfire night|guy fawkes (?:night|day)": (11, 5),
    "(?:veterans?|remembrance|armistice) day": (11, 11),
    "thanksgiving(?: day)?": (11, 4, 3),
    "black friday": (11, 4, 3, 1),  # a fourth number counts days on from there
    "cyber monday": (11, 4, 3, 4),
    "christmas eve": (12, 24),
    "christmas(?: day)?": (12, 25),
    "boxing day": (12, 26),
    "shrove tuesday|pancake day|mardi gras": (-47,),
    "ash wednesday": (-46,),
    "palm sunday": (-7,),
    "maundy thursday": (-3,),
    "good friday": (-2,),
    "(?:holy|easter) saturday": (-1,),
    "easter monday": (1,),
    "easter(?: sunday| day)?": (0,),
    "ascension day": (39,),
    "pentecost|whit sunday": (49,),
    "whit monday": (50,),
}
UNDATED_HOLIDAYS = (
    "(?:mothers?|fathers?|labour) day|(?:chinese|lunar|jewish|islamic|persian) new years?(?: day| eve)?"
    "|(?:orthodox|greek) (?:easter|christmas|good friday)|canadian thanksgiving"
    "|diwali|holi|eid|ramadan|hanukkah|passover|yom kippur|rosh hashanah"
)
"""Their dates depend on the country or on another calendar, so they are asked for."""

VAGUE = (
    "later(?: on)?|soon|shortly|sometime|some time|in (?:a (?:little )?(?:bit|while|moment)|awhile)"
    "|in (?:a few|few|several|some) (?:second|minute|hour|day|week|month)"
    "|(?:right |just )?(?:after|before) (?:work|school|breakfast|lunch|dinner|supper|bed|class)"
    "|(?:in the )?(?:early|late|mid) (?:in the )?(?:morning|afternoon|evening|at night|night)"
    "|at (?:breakfast|dinner|supper|bed) ?time|at (?:breakfast|dinner|supper)|at (?:sunrise|sunset|dawn|dusk)"
)


USUAL_HOURS = (
    ("before (?:work|school|breakfast)|early (?:in the )?morning", 7),
    ("at breakfast", 8),
    ("after breakfast", 9),
    ("mid morning", 10),
    ("before lunch|late (?:in the )?morning", 11),
    ("after lunch|early (?:in the )?afternoon", 13),
    ("after school|mid afternoon", 15),
    ("after work|before (?:dinner|supper)|late (?:in the )?afternoon|early (?:in the )?evening", 17),
    ("at (?:dinner|supper)", 18),
    ("after (?:dinner|supper)", 19),
    ("(?:before|at) bed|late (?:in the |at )?(?:evening|night)", 21),
)
