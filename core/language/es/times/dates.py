"""Pieces that name a day: "pasado mañana", "el 3 de abril", "el último viernes del mes"."""

from typing import Literal

from core.language.es import time_words
from core.language.es.times.terms import IN_YEAR, MONTH, ON, WEEKDAY, weekdays_of
from core.language.time.phrase import Phrase, Step
from core.language.time.pieces import Found, Pieces, date_of, group, holiday_of, one_of, year_of

piece = Pieces()

_DAY = rf"(?:{ON}|(?P<every>cada |todos los ))(?:dia )?"
_OF_MONTH = "(?: del? mes(?! (?:que viene|proximo))|(?= del? ))"
_COMING = "(?: que viene| que entra| proximo| siguiente)"


@piece(r"(?:para )?(?:el dia de )?(?P<word>hoy|ayer|pasado manana|(?<!\bla )(?<!este )(?<!cada )manana)(?: mismo)?")
def _relative(found: Found) -> Phrase:
    return Phrase(days_ahead={"ayer": -1, "hoy": 0, "manana": 1, "pasado manana": 2}[found["word"]])


@piece(rf"(?:en |para )?(?:{time_words.UNDATED_HOLIDAYS})")
def _undated_holiday(found: Found) -> Phrase:
    return Phrase(holiday=())


@piece(rf"(?:en |para |(?P<every>cada ))?(?P<name>{one_of(time_words.HOLIDAYS)}){IN_YEAR}")
def _holiday(found: Found) -> Phrase:
    rule = holiday_of(found["name"], time_words.HOLIDAYS)
    return Phrase(holiday=rule, year=year_of(found), is_habit=bool(found["every"]))


@piece(
    rf"{ON}(?P<year>\d{{4}})-(?P<month>\d\d)-(?P<day>\d\d)",
    rf"{_DAY}(?P<day>\d\d?) (?:de )?(?P<month>{MONTH}){IN_YEAR}",
    rf"{_DAY}(?P<day>\d\d?)[-/.](?P<month>\d\d?)[-/.](?P<year>\d{{4}}|\d\d)",
    r"(?:para )?(?:el |(?<=[se] ))(?:dia )?(?P<day>\d\d?)[-/](?P<month>\d\d?)",
    r"^(?P<day>\d\d?)/(?P<month>\d\d?)",
)
def _date(found: Found) -> Phrase | None:
    return date_of(found, time_words.MONTHS)


@piece(rf"{_DAY}primer de (?P<month>{MONTH}){IN_YEAR}")
def _first_of(found: Found) -> Phrase:
    month = time_words.MONTHS.index(found["month"]) + 1
    return Phrase(year=year_of(found), months=(month,), month_days=(1,), is_habit=bool(found["every"]))


@piece(rf"{_DAY}(?P<place>{one_of(time_words.ORDINALS)}) (?P<days>{WEEKDAY}|dia laborable){_OF_MONTH}")
def _nth_weekday(found: Found) -> Phrase:
    nths = (time_words.ORDINALS[found["place"]],)
    return Phrase(nths=nths, weekdays=weekdays_of(found["days"]), is_habit=bool(found["every"]))


@piece(
    rf"{_DAY}(?P<place>primer|ultimo)(?: dia)?{_OF_MONTH}",
    r"(?:para )?(?:el|los|(?P<every>cada"
    r"|todos los)) (?:dia )?(?P<place>\d\d?)(?: del mes(?! que viene| proximo))?(?! %)",
    r"(?:(?<=es )|(?<=sabado )|(?<=domingo ))(?P<place>\d\d?)(?= (?:$|a las? |por la ))",
    r"(?<=\d y )(?P<place>\d\d?)(?= de cada )",
    r"(?:a|al|para|(?P<every>cada)) (?P<place>fin|final|finales|principios|primeros) del? mes",
)
def _month_day(found: Found) -> Phrase:
    place = found["place"]
    day = int(place) if place.isdigit() else 1 if place.startswith("pri") else -1
    return Phrase(month_days=(day,), is_habit=bool(group(found, "every")))


@piece(rf"{ON}(?:dia )?(?P<lead>este |proximo |este proximo )?(?P<days>{WEEKDAY})(?P<tail>{_COMING}| pasado)?")
def _weekday(found: Found) -> Phrase:
    lead, tail = group(found, "lead"), group(found, "tail")
    which: Literal["this", "next", "last"] | None = None
    if tail == " pasado":
        which = "last"
    elif lead == "este " and not tail:
        which = "this"
    elif (lead or tail) and not lead.startswith("este"):
        which = "next"
    return Phrase(weekdays=weekdays_of(found["days"]), which=which)


_PERIOD = "(?P<unit>fin de semana|finde|semana|mes|ano)"


@piece(
    rf"(?:(?:de|para|en) )?(?:la |el |del )?(?:(?P<next>proximo) {_PERIOD})",
    rf"(?:(?:de|para|en) )?(?:la |el |del ){_PERIOD}(?P<next>{_COMING})",
    rf"(?:(?:de|para|en) )?este {_PERIOD}",
    r"(?:para )?el (?P<unit>fin de semana|finde)",
)
def _period(found: Found) -> Phrase:
    return Phrase(period=Step(time_words.UNITS.get(found["unit"], "weekend"), int(bool(group(found, "next")))))


@piece(rf"(?:en |(?<=hasta )|(?<=desde )|(?<=partir de )|(?<=[es] )de )(?P<month>{MONTH}){IN_YEAR}")
def _in_month(found: Found) -> Phrase:
    return Phrase(months=(time_words.MONTHS.index(found["month"]) + 1,), year=year_of(found))
