"""Pieces that make a time repeat: "todos los martes", "entre semana", "dos veces al día"."""

from core.language.es import time_words
from core.language.es.times.terms import PART, SPAN, UNIT, WEEKDAY, span_of, weekdays_of
from core.language.time.phrase import Phrase, Step
from core.language.time.pieces import Found, Pieces, clock_at, group, one_of, repeating_every

piece = Pieces()


@piece(
    rf"(?:todos los dia )?de (?P<days>{WEEKDAY} a {WEEKDAY})",
    rf"(?:(?:todos )?los|cada) (?P<days>{WEEKDAY}s?"
    r"|dia (?:laborable|de semana|entre semana)|fin(?:es)? de semana|finde)",
    r"(?P<days>entre semana)",
    r"(?<=y )(?P<days>sabados|domingos)",
    rf"cada (?P<step>[2-9]) (?P<days>{WEEKDAY}s?)",
)
def _every_weekday(found: Found) -> Phrase:
    step = Step("week", int(found["step"])) if group(found, "step") else None
    return Phrase(weekdays=weekdays_of(found["days"]), is_habit=True, every=step)


@piece(rf"cada (?P<part>{PART})", rf"(?:todos|por|en) las (?P<part>{PART})s")
def _every_part(found: Found) -> Phrase:
    return Phrase(parts=(time_words.PARTS[found["part"]],), is_habit=True)


@piece(rf"cada {SPAN}")
def _every_span(found: Found) -> Phrase | None:
    return repeating_every(span_of(found["span"]))


@piece(
    rf"(?:de )?(?:cada|todos l[oa]s|un vez (?:al|a la|por)) (?P<unit>{UNIT})",
    r"un (?P<unit>dia|semana) (?P<other>si y otr[oa] no)",
    r"(?P<unit>dia|semana) (?P<other>por medio)",
)
def _every_unit(found: Found) -> Phrase:
    return Phrase(every=Step(time_words.UNITS[found["unit"]], 2 if group(found, "other") else 1))


@piece(rf"(?:a (?=diariamente))?(?P<word>{one_of(time_words.ADVERBS)})")
def _adverb(found: Found) -> Phrase:
    return Phrase(every=Step(*time_words.ADVERBS[found["word"]]))


@piece(r"(?P<number>[2-9]) veces (?:al|a la|por) (?P<unit>dia|semana|mes|ano)")
def _several(found: Found) -> Phrase:
    return Phrase(per=Step(time_words.UNITS[found["unit"]], int(found["number"])))


@piece(r"(?P<number>[2-9]|[1-9]\d) veces(?: en total)?")
def _count(found: Found) -> Phrase:
    return Phrase(count=int(found["number"]))


@piece(r"(?:de|entre|desde) (?:las? )?(\d\d?)(?::(\d\d))? (?:a|y|hasta) (?:las? )?(\d\d?)(?::(\d\d))?(?: hora| h)?")
def _window(found: Found) -> Phrase | None:
    from_hour, from_minute, to_hour, to_minute = found.groups("")
    opens, closes = clock_at(from_hour, from_minute), clock_at(to_hour, to_minute)
    return Phrase(window=(opens, closes)) if opens and closes else None
