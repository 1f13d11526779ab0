"""Pieces that count time off: "in 20 minutes", "two days before"."""

from core.language.en.times.terms import MONTH, ON, ORDINAL, SPAN, WEEKDAY, place_of, span_of, weekdays_of
from core.language.time.phrase import Phrase, Span
from core.language.time.pieces import (
    Found,
    Pieces,
    group,
)

piece = Pieces()
last_resort = Pieces()
"""Tried after the times of day, so that "19h" is one."""


@piece(
    rf"(?:in |after |about |around |for )?{SPAN} (?:from (?:right )?now|hence|time)",
    rf"(?:for )?(?:in|after|within) (?:about |around |like )?{SPAN}(?: or so)?",
)
def _from_now(found: Found) -> Phrase:
    return Phrase(span=span_of(found["span"]))


@piece(r"in (?P<minutes>5|[1-9][05])(?= (?:to |about |that |, |$))")
def _in_minutes(found: Found) -> Phrase:
    return Phrase(span=span_of(f"{found['minutes']} minute"))


@piece(rf"(?:by )?{SPAN} (?P<way>later|earlier|sooner|ago)")
def _shift(found: Found) -> Phrase:
    span = span_of(found["span"])
    return Phrase(span=span if found["way"] == "later" else -span, shifts=found["way"] != "ago")


@piece(
    rf"(?:in |on )?{SPAN} (?P<way>from|after|before|prior to)",
    rf"for {SPAN} (?P<way>from)(?= (?:today|tomorrow) )",
    rf"(?P<span>(?:a|\d) week)(?P<way>)(?= (?:on |next )?(?:{WEEKDAY}|today|tomorrow) )",
)
def _offset(found: Found) -> Phrase:
    span = span_of(found["span"])
    return Phrase(offset=-span if found["way"] in ("before", "prior to") else span)


@piece(rf"{ON}(?:the )?(?P<unit>day|week) (?P<way>after|before)(?! next $)(?! tomorrow )")
def _next_to(found: Found) -> Phrase:
    span = Span(days=1 if found["unit"] == "day" else 7)
    return Phrase(offset=span if found["way"] == "after" else -span)


@piece(rf"for (?:the next )?{SPAN}", "for the next (?P<unit>hour|day|week|fortnight|month|year)")
def _lasting(found: Found) -> Phrase:
    return Phrase(lasting=span_of(group(found, "span") or f"1 {found['unit']}"))


@piece(
    rf"{ON}(?:the )?(?:(?P<place>{ORDINAL}) )?(?P<days>{WEEKDAY}) (?P<way>after|before)(?! next $)",
    rf"(?:in )?(?P<place>\d\d?) (?P<days>{WEEKDAY}s?|weekdays?) (?P<way>from|after|before)(?: now)?",
    rf"in (?P<place>\d\d?) (?P<days>{WEEKDAY}s|weekdays?)(?P<way>)",
    rf"{ON}(?:the )?(?:closest|nearest) (?P<days>{WEEKDAY}) (?P<way>to)",
)
def _hop(found: Found) -> Phrase:
    number = place_of(group(found, "place") or "1") * {"before": -1, "to": 0}.get(found["way"], 1)
    is_whole = found[0].endswith(" now ") or not found["way"]
    return Phrase(hop=(number, weekdays_of(found["days"])), days_ahead=0 if is_whole else None)


_CLOCK = r"noon|midnight|\d\d?:\d\d|\d\d? (?:[ap]m|oclock)"
_DAY = rf"{WEEKDAY}|{MONTH}|today|tonight|tomorrow|this|next|(?:the )?(?:\d\d?th|end)|eod|eom|\d\d?/\d\d?"


def _not_after(words: str) -> str:
    return "".join(rf"(?<!\b{word} )" for word in words.split())


_NO_DISTANCE = _not_after("minute hour week month night bit while right just well not")


@last_resort(
    rf"{_not_after('stop drop swing come go pass pop run')}(?:by|no later than)(?= (?:{_CLOCK}|{_DAY}|\d\d?) )",
    rf"{_NO_DISTANCE}(?P<before>before)(?= (?:{_CLOCK}|\d\d?) )",
    rf"{_NO_DISTANCE}{_not_after('day')}(?P<before>before)(?= (?:{_DAY}) )",
    rf"{_NO_DISTANCE}after(?= (?:{_CLOCK}) | \d\d? (?:$|today |tomorrow |tonight |on ))",
    r"(?:(?<=evening )|(?<=tonight )|(?<=afternoon )|(?<=morning ))after(?= \d\d? )",
)
def _limit(found: Found) -> Phrase:
    return Phrase(limit="before" if group(found, "before") else "at")


@last_resort(rf"{_NO_DISTANCE}(?<!day )(?<!days )after(?= (?:{MONTH} \d\S*|the \d\d?th) )")
def _once_past(found: Found) -> Phrase:
    return Phrase(offset=Span(days=1))


@last_resort(SPAN)
def _bare_span(found: Found) -> Phrase:
    return Phrase(lasting=span_of(found["span"]))
