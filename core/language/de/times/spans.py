"""Pieces that count time off: "in 20 Minuten", "zwei Tage vor", "bis Freitag"."""

from core.language.de.times.terms import SPAN, WEEKDAY, span_of
from core.language.time.phrase import Phrase
from core.language.time.pieces import Found, Pieces, group

piece = Pieces()
last_resort = Pieces()
"""Tried after the times of day, so that "19h" is one."""


@piece(rf"(?P<from>heute|morgen) in {SPAN}")
def _from_a_day(found: Found) -> Phrase:
    return Phrase(days_ahead=int(found["from"] == "morgen"), offset=span_of(found["span"]))


@piece(rf"(?:für )?in (?:etwa |genau |so )?{SPAN}")
def _from_now(found: Found) -> Phrase:
    return Phrase(span=span_of(found["span"]))


@piece(rf"(?:um )?{SPAN} (?:(?P<later>später|nach hinten)|früher|eher|nach vorne?|vor(?= $))")
def _shift(found: Found) -> Phrase:
    span = span_of(found["span"])
    return Phrase(span=span if found["later"] else -span, shifts=True)


@piece(rf"{SPAN} (?P<way>vor|nach)")
def _offset(found: Found) -> Phrase:
    span = span_of(found["span"])
    return Phrase(offset=-span if found["way"] == "vor" else span)


@piece(rf"für (?:die nächste )?{SPAN}", rf"{SPAN} lang", rf"die nächste {SPAN}")
def _lasting(found: Found) -> Phrase:
    return Phrase(lasting=span_of(found["span"]))


_CLOCK = r"mitternacht|\d\d?:\d\d|\d\d? uhr"
_DAY = rf"{WEEKDAY}|heute|morgen|übermorgen|nächste|diese|ende|monatsende|\d\d?\.\S*"


@last_resort(
    rf"(?:bis(?: spätestens)?|spätestens)(?= (?:(?:zum|am|um) )?(?:{_CLOCK}|{_DAY}|\d\d?) )",
    rf"(?<!minute )(?<!stunde )(?<!kurz )(?<!nicht )(?P<before>vor)(?= (?:{_CLOCK}) )",
)
def _limit(found: Found) -> Phrase:
    return Phrase(limit="before" if group(found, "before") else "at")


@last_resort(SPAN)
def _bare_span(found: Found) -> Phrase:
    return Phrase(lasting=span_of(found["span"]))
