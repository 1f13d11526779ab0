"""Pieces that make a time repeat: "every other Tuesday", "twice a day"."""

from core.language.en import time_words
from core.language.en.times.terms import (
    DAYS,
    ORDINAL,
    PART,
    SPAN,
    UNIT,
    WEEKDAY,
    clock_of,
    place_of,
    span_of,
    weekdays_of,
)
from core.language.time.phrase import Phrase, Step
from core.language.time.pieces import Found, Pieces, group, repeating_every

piece = Pieces()


@piece(
    rf"(?:on |for )?every (?P<other>other |second |\d\d?th |\d )?(?:single |week (?:on )?)?(?P<days>{DAYS})",
    rf"(?:on )?(?P<other>other )(?P<days>{WEEKDAY}s)",
)
def _every_weekday(found: Found) -> Phrase | None:
    other = group(found, "other").strip()
    if other == "1th":
        return None
    step = None
    if other:
        step = Step("week", 2 if other == "other" else place_of(other))
    return Phrase(weekdays=weekdays_of(found["days"]), is_habit=True, every=step)


@piece(rf"(?:on |from )?(?P<days>{WEEKDAY} (?:to|through|-) {WEEKDAY})")
def _weekday_range(found: Found) -> Phrase:
    return Phrase(weekdays=weekdays_of(found["days"]), is_habit=True)


@piece(
    rf"(?:on |for )?every (?P<other>other |single )?(?P<part>{PART})",
    rf"(?:in the |on |at )?(?P<part>{PART})s|nightly",
)
def _every_part(found: Found) -> Phrase:
    step = Step("day", 2) if group(found, "other") == "other " else None
    return Phrase(parts=(found["part"] or "night",), is_habit=True, every=step)


@piece("every (?P<half>[ap]m)")
def _every_half(found: Found) -> Phrase:
    return Phrase(parts=("morning" if found["half"] == "am" else "evening",), is_habit=True)


@piece("all(?: of)?(?= (?:this|next) week )")
def _all_week(found: Found) -> Phrase:
    return Phrase(every=Step("day", 1))


@piece("(?:for )?(?:both )?today and tomorrow")
def _two_days(found: Found) -> Phrase:
    return Phrase(every=Step("day", 1), until=Phrase(days_ahead=1))


@piece(rf"(?:for |once |repeat |repeating )?every {SPAN}")
def _every_span(found: Found) -> Phrase | None:
    return repeating_every(span_of(found["span"]))


@piece(
    rf"(?:(?:of |in |for |once |repeat |repeating )?every (?:(?P<other>other|{ORDINAL}) |single )?|once (?:an?|per) )"
    rf"(?P<unit>{UNIT}|quarter)"
)
def _every_unit(found: Found) -> Phrase | None:
    unit, size = time_words.UNITS.get(found["unit"], ("month", 3))
    other = found["other"] or "1"
    number = size * (2 if other == "other" else place_of(other))
    return Phrase(every=Step(unit, number)) if number else None


@piece(
    rf"(?:repeat |repeating )?(?P<word>{'|'.join(time_words.ADVERBS)})",
    rf"on a (?P<word>{'|'.join(time_words.ADVERBS)}) basis",
)
def _adverb(found: Found) -> Phrase:
    return Phrase(every=Step(*time_words.ADVERBS[found["word"]]))


@piece(r"(?:twice|(?P<number>[2-9]|1\d) (?:times|x)) (?:(?:an?|per|every) (?P<unit>day|week|month|year)|daily)")
def _several(found: Found) -> Phrase:
    return Phrase(per=Step(found["unit"] or "day", int(found["number"] or 2)))


@piece(r"(?:for )?(?P<number>[1-9]\d{0,2}) (?:times|occurrences)(?: in total| only)?")
def _count(found: Found) -> Phrase:
    return Phrase(count=int(found["number"]))


@piece("on the hour")
def _on_the_hour(found: Found) -> Phrase:
    return Phrase(on_the_hour=True)


@piece(r"(?:from|between) (\d\d?|noon)(?::(\d\d))?(?: ([ap]m))?(?: (?:to |and |until |- )?|-)"
       r"(\d\d?|noon|midnight)(?::(\d\d))?(?: ([ap]m))?")  # fmt: skip
def _window(found: Found) -> Phrase | None:
    from_hour, from_minute, from_half, to_hour, to_minute, to_half = found.groups("")
    opens = clock_of(from_hour, from_minute, from_half)
    closes = clock_of(to_hour, to_minute, to_half)
    return Phrase(window=(opens, closes)) if opens and closes else None
