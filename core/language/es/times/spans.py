"""Pieces that count time off: "en 20 minutos", "dos días antes de", "antes de las 5"."""

from core.language.es.times.terms import SPAN, WEEKDAY, span_of
from core.language.time.phrase import Phrase
from core.language.time.pieces import Found, Pieces, group

piece = Pieces()
last_resort = Pieces()
"""Tried after the times of day, so that "19h" is one."""


@piece(rf"(?:para )?(?:en|dentro de|de aqui a) (?:un[oa]s |como )?{SPAN}")
def _from_now(found: Found) -> Phrase:
    return Phrase(span=span_of(found["span"]))


@piece(rf"{SPAN} (?P<way>antes|despues) del?")
def _offset(found: Found) -> Phrase:
    span = span_of(found["span"])
    return Phrase(offset=-span if found["way"] == "antes" else span)


@piece(rf"{SPAN} (?:(?P<later>mas tarde|despues)|mas temprano|mas pronto|antes(?= $))")
def _shift(found: Found) -> Phrase:
    span = span_of(found["span"])
    return Phrase(span=span if found["later"] else -span, shifts=True)


@piece(rf"(?:durante|por) (?:l[oa]s proximo )?{SPAN}")
def _lasting(found: Found) -> Phrase:
    return Phrase(lasting=span_of(found["span"]))


_NO_DISTANCE = "(?<!minuto )(?<!hora )(?<!dia )(?<!semana )(?<!poco )(?<!justo )(?<!no )(?<!noche )"


@last_resort(
    rf"{_NO_DISTANCE}(?P<before>antes) del?(?= (?:las? \d\S*|{WEEKDAY}|manana|mediodia|medianoche) )",
    r"a mas tardar",
)
def _limit(found: Found) -> Phrase:
    return Phrase(limit="before" if group(found, "before") else "at")


@last_resort(SPAN)
def _bare_span(found: Found) -> Phrase:
    return Phrase(lasting=span_of(found["span"]))
