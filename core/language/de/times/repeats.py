"""Pieces that make a time repeat: "jeden zweiten Dienstag", "werktags", "zweimal am Tag"."""

from core.language.de import time_words
from core.language.de.times.terms import ANY_WEEKDAY, PART, SPAN, UNIT, WEEKDAY, span_of, weekdays_of
from core.language.time.phrase import Phrase, Step
from core.language.time.pieces import Found, Pieces, clock_at, group, one_of, repeating_every

piece = Pieces()

_NOT_IN_A_MONTH = "(?! (?:im|des|ein|jede) monat )"


@piece(
    rf"(?:von |jede |immer )?(?P<days>{ANY_WEEKDAY}s? (?:bis|-) {ANY_WEEKDAY}s?)",
    r"(?P<days>mo fr)",
    rf"(?:an |für )?jede (?:(?P<step>[2-9])\. )?(?P<days>{ANY_WEEKDAY}|werktag|wochenende){_NOT_IN_A_MONTH}",
    rf"immer (?:am )?(?P<days>{WEEKDAY}s?|werktags|wochenende)",
    rf"(?P<days>{WEEKDAY}s|werktags)",
    r"an (?:den |allen )?(?P<days>werktag|wochenende)",
)
def _every_weekday(found: Found) -> Phrase:
    step = Step("week", int(found["step"])) if group(found, "step") else None
    return Phrase(weekdays=weekdays_of(found["days"]), is_habit=True, every=step)


@piece("unter der woche")
def _on_working_days(found: Found) -> Phrase:
    return Phrase(weekdays=weekdays_of("werktag"), is_habit=True)


@piece(rf"(?:für )?jede (?:(?P<step>[2-9])\. )?(?P<part>{PART}|morgen|früh)", rf"immer (?P<part>{PART}|morgen)s")
def _every_part(found: Found) -> Phrase:
    step = Step("day", int(found["step"])) if group(found, "step") else None
    return Phrase(parts=(time_words.PARTS[found["part"]],), is_habit=True, every=step)


@piece(rf"(?:alle|jede) {SPAN}")
def _every_span(found: Found) -> Phrase | None:
    return repeating_every(span_of(found["span"]))


@piece(
    rf"(?:an |in |für )?jede (?:(?P<step>[2-9])\. )?(?P<unit>{UNIT})",
    rf"(?:ein|1) (?:mal|x) (?:pro|am|im|die|in der) (?P<unit>{UNIT})",
)
def _every_unit(found: Found) -> Phrase:
    return Phrase(every=Step(time_words.UNITS[found["unit"]], int(group(found, "step") or 1)))


@piece(rf"(?:ein mal )?(?P<word>{one_of(time_words.ADVERBS)})")
def _adverb(found: Found) -> Phrase:
    return Phrase(every=Step(*time_words.ADVERBS[found["word"]]))


@piece(r"(?P<number>[2-9]) (?:mal|x) (?:(?:pro|am|im|die|in der) (?P<unit>tag|woche|monat|jahr)|täglich)")
def _several(found: Found) -> Phrase:
    return Phrase(per=Step(time_words.UNITS[found["unit"] or "tag"], int(found["number"])))


@piece(r"(?:insgesamt )?(?P<number>[2-9]|[1-9]\d) mal")
def _count(found: Found) -> Phrase:
    return Phrase(count=int(found["number"]))


@piece(r"(?:von|zwischen) (\d\d?)(?::(\d\d))?(?: uhr)?(?: (?:bis|und|-) |-)(\d\d?)(?::(\d\d))?(?: uhr)?")
def _window(found: Found) -> Phrase | None:
    from_hour, from_minute, to_hour, to_minute = found.groups("")
    opens, closes = clock_at(from_hour, from_minute), clock_at(to_hour, to_minute)
    return Phrase(window=(opens, closes)) if opens and closes else None
