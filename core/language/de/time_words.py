"""The German words for times, each with the one spelling that the grammar knows it by."""

WEEKDAYS = ("montag", "dienstag", "mittwoch", "donnerstag", "freitag", "samstag", "sonntag")
SHORT_WEEKDAYS = ("mo", "di", "mi", "do", "fr", "sa", "so")
MONTHS = (
    *("januar", "februar", "märz", "april", "mai", "juni"),
    *("juli", "august", "september", "oktober", "november", "dezember"),
)
PARTS = {
    "früh": "morning",
    "morgen": "morning",
    "vormittag": "morning",
    "mittag": "lunchtime",
    "nachmittag": "afternoon",
    "abend": "evening",
    "nacht": "night",
}
UNITS = {
    "sekunde": "second",
    "minute": "minute",
    "stunde": "hour",
    "tag": "day",
    "woche": "week",
    "monat": "month",
    "jahr": "year",
}
ADVERBS = {
    "minütlich": ("minute", 1),
    "halbstündlich": ("minute", 30),
    "stündlich": ("hour", 1),
    "täglich": ("day", 1),
    "wöchentlich": ("week", 1),
    "zweiwöchentlich": ("week", 2),
    "vierzehntägig": ("week", 2),
    "monatlich": ("month", 1),
    "vierteljährlich": ("month", 3),
    "halbjährlich": ("month", 6),
    "jährlich": ("year", 1),
}

_ONES = ("ein", "zwei", "drei", "vier", "fünf", "sechs", "sieben", "acht", "neun")
_TEENS = "zehn elf zwölf dreizehn vierzehn fünfzehn sechzehn siebzehn achtzehn neunzehn"
_TENS = "zwanzig dreißig vierzig fünfzig sechzig siebzig achtzig neunzig"
NUMBERS = {word: value for value, word in enumerate([*_ONES, *_TEENS.split()], 1)}
for _place, _ten in enumerate(_TENS.split(), 2):
    NUMBERS |= {_ten: 10 * _place} | {f"{one}und{_ten}": 10 * _place + value for value, one in enumerate(_ONES, 1)}
_ORDINAL_STEMS = {value: word + ("t" if value < 20 else "st") for word, value in NUMBERS.items() if value < 32}
_ORDINAL_STEMS |= {1: "erst", 3: "dritt", 7: "siebt", 8: "acht"}
_ENDINGS = ("e", "en", "em", "er", "es")


def _declined(stem: str) -> str:
    return " ".join(stem + ending for ending in _ENDINGS)


_VARIANTS = {
    **{str(value): word for word, value in NUMBERS.items()},
    **{f"{value}.": f"{stem}e {stem}en {stem}er" for value, stem in _ORDINAL_STEMS.items()},
    **{word: _declined(word) for word in ADVERBS},
    "1": "eins",
    "2": "zwei zwo",
    "ein": _declined("ein") + " ne ner nem",
    "halb": _declined("halb"),
    "diese": _declined("dies"),
    "nächste": _declined("nächst"),
    "übernächste": _declined("übernächst"),
    "kommende": _declined("kommend"),
    "letzte": _declined("letzt"),
    "jede": _declined("jed"),
    "samstag": "sonnabend",
    "samstags": "sonnabends",
    "januar": "jan jänner",
    "februar": "feb",
    "märz": "mrz",
    "april": "apr",
    "juni": "jun",
    "juli": "jul",
    "august": "aug",
    "september": "sep sept",
    "oktober": "okt",
    "november": "nov",
    "dezember": "dez",
    "heute": "heut",
    "früh": "frühe",
    "sekunde": "sekunden sek",
    "minute": "minuten min",
    "stunde": "stunden std",
    "tag": "tage tagen tages",
    "woche": "wochen",
    "monat": "monate monaten monats",
    "jahr": "jahre jahren jahres",
    "werktag": "werktagen wochentag wochentagen arbeitstag arbeitstagen",
    "werktags": "wochentags",
    "wochenende": "wochenenden",
    "anderthalb": "eineinhalb",
    "etwa": "ca circa ungefähr",
    "und": "& +",
    "übermorgen": "",
    "für": "",
    "später": "",
    "früher": "",
    "spätestens": "",
    "außer": "",
    "während": "",
    "demnächst": "",
    "über": "",
}


def _as_typed(word: str) -> set[str]:
    """Return a word with its umlauts, with them spelt out, and without them."""
    spelt_out = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ß": "ss"})
    left_out = str.maketrans({"ä": "a", "ö": "o", "ü": "u", "ß": "ss"})
    return {word, word.translate(spelt_out), word.translate(left_out)}


SPELLINGS = {
    typed: word
    for word, variants in _VARIANTS.items()
    for each in (word, *variants.split())
    for typed in _as_typed(each)
}

# A holiday is (month, day), or a number of days from Easter Sunday.
HOLIDAYS: dict[str, tuple[int, ...]] = {
    "silvester|sylvester": (12, 31),
    "neujahr": (1, 1),
    "valentinstag": (2, 14),
    "halloween": (10, 31),
    "allerheiligen": (11, 1),
    "nikolaus(?:tag)?": (12, 6),
    "heiligabend|heiligen abend": (12, 24),
    "rosenmontag": (-48,),
    "aschermittwoch": (-46,),
    "karfreitag": (-2,),
    "ostermontag": (1,),
    "ostern|ostersonntag": (0,),
    "(?:christi )?himmelfahrt": (39,),
    "pfingstmontag": (50,),
    "pfingsten|pfingstsonntag": (49,),
    "weihnachten": (12, 24),
}
UNDATED_HOLIDAYS = "muttertag|vatertag|karneval|fasching"

VAGUE = (
    "später|nachher|gleich|bald|demnächst|irgendwann|in ein (?:paar|weile)(?: minute| stunde| tag| woche)?"
    r"|(?:nach|vor) (?:der|dem) (?:arbeit|schule|fr\S+hst\S+ck|mittagessen|abendessen|essen|schlafen(?:gehen)?)"
    "|nach feierabend"
)


USUAL_HOURS = (
    (r"vor (?:der arbeit|der schule|dem fr\S+hst\S+ck)", 7),
    (r"nach dem fr\S+hst\S+ck", 9),
    ("vor dem mittagessen", 11),
    ("nach dem mittagessen", 13),
    ("nach der schule", 15),
    ("nach der arbeit|nach feierabend|vor dem abendessen", 17),
    ("nach dem abendessen", 19),
    ("vor dem schlafen(?:gehen)?", 21),
)
