"""Pieces that name a day: "übermorgen", "am 3. April", "am letzten Freitag im Monat"."""

from typing import Literal

from core.language.de import time_words
from core.language.de.times.terms import IN_YEAR, MONTH, ON, SHORT_WEEKDAY, WEEKDAY, weekdays_of
from core.language.time.phrase import Phrase, Span, Step
from core.language.time.pieces import Found, Pieces, date_of, group, holiday_of, one_of, year_of

piece = Pieces()

_EVERY = "(?:(?P<every>jede) )?"
# "Im Monat" and "eines Monats" speak of every month, but "des Monats" may be this one.
_OF_MONTH = rf"(?:(?P<monthly> (?:im|ein) monat(?! {MONTH} ))| (?:im|des|ein) monat|(?= jede monat )|(?= (?:im|des) ))"
_AHEAD = {"diese": 0, "nächste": 1, "kommende": 1, "übernächste": 2, "letzte": -1}


# "Morgen" is the morning after a day's name or an article, and otherwise tomorrow.
@piece(
    r"(?:für )?(?P<word>heute|übermorgen|gestern)",
    r"(?:für )?(?<!heute )(?<!tag )(?<!mittwoch )(?<!guten )(?<!\bde[nmr] )(?<!\bam )(?P<word>morgen)",
)
def _relative(found: Found) -> Phrase:
    return Phrase(days_ahead={"gestern": -1, "heute": 0, "morgen": 1, "übermorgen": 2}[found["word"]])


@piece(r"(?P<word>heutig|morgig)e[mnrs]?")
def _of_the_day(found: Found) -> Phrase:
    return Phrase(days_ahead=0 if found["word"] == "heutig" else 1)


@piece(rf"(?:an |am |zu |zum )?(?:{time_words.UNDATED_HOLIDAYS})")
def _undated_holiday(found: Found) -> Phrase:
    return Phrase(holiday=())


@piece(rf"(?:an |am |zu )?{_EVERY}(?P<name>{one_of(time_words.HOLIDAYS)}){IN_YEAR}")
def _holiday(found: Found) -> Phrase:
    rule = holiday_of(found["name"], time_words.HOLIDAYS)
    return Phrase(holiday=rule, year=year_of(found), is_habit=bool(found["every"]))


@piece(
    rf"{ON}(?P<year>\d{{4}})-(?P<month>\d\d)-(?P<day>\d\d)",
    rf"(?:{ON}|dem ){_EVERY}(?P<day>\d\d?\.?) (?P<month>{MONTH}){IN_YEAR}",
    rf"(?:{ON}|dem )(?P<day>\d\d?)[./](?P<month>\d\d?)[./](?P<year>\d{{4}}|\d\d)",
    rf"(?:{ON}|dem ){_EVERY}(?P<day>\d\d?)\. ?(?P<month>\d\d?)\.{IN_YEAR}",
    r"(?:am|den|dem|zum) (?P<day>\d\d?)[./](?P<month>\d\d?)",
)
def _date(found: Found) -> Phrase | None:
    return date_of(found, time_words.MONTHS)


@piece(
    rf"{ON}{_EVERY}(?P<place>\d\.|letzte) (?P<days>{WEEKDAY}|werktag){_OF_MONTH}",
    rf"(?P<every>jede) (?P<place>1\.|letzte) (?P<days>{WEEKDAY}|werktag)",
)
def _nth_weekday(found: Found) -> Phrase:
    return Phrase(nths=(_place_of(found),), weekdays=weekdays_of(found["days"]), is_habit=_is_monthly(found))


@piece(
    rf"{ON}{_EVERY}(?P<place>\d\d?\.|letzte)(?: tag)?{_OF_MONTH}",
    r"(?:am|den|dem|zum|für den|(?P<every>jede)) (?P<place>\d\d?\.)",
    r"am (?P<place>\d\d?)(?= (?:$|um ))",
    r"(?<=\. und )(?P<place>\d\d?\.)",
)
def _month_day(found: Found) -> Phrase:
    return Phrase(month_days=(_place_of(found),), is_habit=_is_monthly(found))


@piece(
    rf"(?:am |zum )?{_EVERY}(?:monats(?P<edge>ende|anfang|ersten)|(?P<of>ende|anfang) des monat)",
    rf"(?P<edge>ende|anfang) (?P<month>{MONTH})",
)
def _month_edge(found: Found) -> Phrase:
    day = -1 if "ende" in (found["edge"], group(found, "of")) else 1
    months = (time_words.MONTHS.index(found["month"]) + 1,) if group(found, "month") else ()
    return Phrase(month_days=(day,), months=months, is_habit=bool(group(found, "every")))


@piece(
    rf"{ON}(?:(?P<which>diese|nächste|kommende|übernächste|letzte) )?(?P<days>{WEEKDAY})",
    rf"am (?P<days>{SHORT_WEEKDAY})",
    rf"(?P<days>(?!so){SHORT_WEEKDAY})(?= (?:um |\d\d?:\d\d |\d\d? uhr ))",
)
def _weekday(found: Found) -> Phrase:
    lead = group(found, "which")
    meanings: dict[str, Literal["this", "next", "last"]] = {"diese": "this", "nächste": "next", "letzte": "last"}
    offset = Span(days=7) if lead == "übernächste" else None
    return Phrase(weekdays=weekdays_of(found["days"]), which=meanings.get(lead), offset=offset)


@piece(
    rf"(?:(?:in der|im|am|an|für|des|der) )?(?P<lead>{one_of(_AHEAD)}) (?P<unit>woche|wochenende|monat|jahr)",
    "(?:am|übers|fürs|zum) (?P<lead>)(?P<unit>wochenende)",
)
def _period(found: Found) -> Phrase:
    if found["unit"] == "wochenende":
        return Phrase(period=Step("weekend", 0 if found["lead"] in ("", "kommende") else _AHEAD[found["lead"]]))
    return Phrase(period=Step(time_words.UNITS[found["unit"]], _AHEAD[found["lead"]]))


@piece(rf"(?:im |(?<=bis )|(?<=ab ))(?P<month>{MONTH}){IN_YEAR}")
def _in_month(found: Found) -> Phrase:
    return Phrase(months=(time_words.MONTHS.index(found["month"]) + 1,), year=year_of(found))


def _place_of(found: Found) -> int:
    return -1 if found["place"] == "letzte" else int(found["place"].rstrip("."))


def _is_monthly(found: Found) -> bool:
    return bool(group(found, "every") or group(found, "monthly"))
