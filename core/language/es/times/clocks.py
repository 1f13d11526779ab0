"""Pieces that name a time of day or its zone: "a las ocho y media", "por la tarde", "hora de Madrid"."""

from core.language.es import time_words
from core.language.es.times.terms import PART, UNIT
from core.language.time.phrase import ClockTime, Phrase
from core.language.time.pieces import ZONE_CODE, Found, Pieces, clock_at, group, in_zone

piece = Pieces()

_AT = "(?:(?:(?:como )?a(?: eso de)?|sobre|hacia|para|tipo) )?las? "
_HOUR = r"(?P<hour>\d\d?|un)"
_HALF = rf"(?: hora| h)?(?: en punto)?(?: (?P<half>[ap]m|del (?:mediodia|dia)|de la {PART}))?(?: en punto)?"
_MINUTES = {"media": 30, "cuarto": 15}
_NO_NOUN = rf"(?! (?:pastillas|cajas|personas|cosas|(?!hora){UNIT}) )"


# "Mañana" is the morning after an article, and otherwise tomorrow.
@piece(rf"(?:por|en|a|de|durante) la (?P<part>{PART})", "(?:de|por) (?P<part>noche|madrugada)")
def _part(found: Found) -> Phrase:
    return Phrase(parts=(time_words.PARTS[found["part"]],))


@piece(rf"(?:para )?este (?P<part>{PART}|mediodia)(?<!madrugada)")
def _part_of_today(found: Found) -> Phrase:
    return Phrase(days_ahead=0, parts=(time_words.PARTS[found["part"]],))


@piece("(?:al? |a la |para el |el |la )?(?P<word>mediodia|medio dia|medianoche|media noche)")
def _noon_or_midnight(found: Found) -> Phrase:
    return Phrase(clocks=(ClockTime(24 if found["word"].endswith("noche") else 12),))


@piece(
    rf"(?:al? )?(?:un )?(?P<less>cuarto|5|10|20|25) para las? {_HOUR}{_HALF}",
    rf"(?:{_AT})?{_HOUR} menos (?:un )?(?P<less>cuarto|\d\d?){_HALF}",
    rf"(?:{_AT})?{_HOUR} y (?P<more>media|cuarto){_HALF}",
    rf"{_AT}{_HOUR} (?:y|con) (?P<more>5|[1-5][05])(?: minuto)?{_HALF}",
    rf"(?:{_AT})?(?P<hour>\d\d?):(?P<minute>\d\d){_HALF}",
    rf"{_AT}(?P<hour>\d\d?)(?:\.| h | )(?P<minute>[0-5]\d){_HALF}",
    rf"(?:a(?: eso de)?|sobre|hacia|para) las? {_HOUR}{_NO_NOUN}{_HALF}",
    rf"las? {_HOUR}(?= (?:$|y |, |[ap]m |de la |del |hora |h |en punto |para |que )){_HALF}",
    rf"(?<=antes de )las? {_HOUR}{_HALF}",
    rf"(?P<hour>\d\d?)(?= (?:[ap]m|de la {PART}) ){_HALF}",
    r"(?P<hour>1\d|2[0-3]) h",
)
def _time(found: Found) -> Phrase | None:
    hour = found["hour"].replace("un", "1")
    clock = _in_its_half(hour, group(found, "minute"), group(found, "half"))
    less, more = (_MINUTES.get(words) or int(words or 0) for words in (group(found, "less"), group(found, "more")))
    if clock is None or less > 30:
        return None
    return Phrase(clocks=(clock._replace(seconds=clock.seconds + 60 * (more - less)),))


def _in_its_half(hour: str, minute: str, half: str) -> ClockTime | None:
    """Return the time. "Las 12 de la mañana" is noon, and "la 1 de la noche" is after the midnight that ends a day."""
    if half in ("am", "pm"):
        return clock_at(hour, minute, is_pm=half == "pm")
    if half.endswith(("manana", "dia")):
        return clock_at(hour, minute, is_pm=hour == "12" or (half.endswith("dia") and int(hour) < 6))
    if half.endswith("noche") and (int(hour) == 12 or int(hour) < 5):
        clock = clock_at(hour, minute, is_pm=False)
        return clock and clock._replace(hour=clock.hour + 24)
    return clock_at(hour, minute, is_pm=not half.endswith("madrugada") if half else None)


@piece(rf"(?P<name>{ZONE_CODE}|utc|gmt|cet|cest)", r"hora de (?P<name>[a-z]+ [a-z]+)", r"hora de (?P<name>[a-z]+)")
def _zone(found: Found) -> Phrase | None:
    return in_zone(found["name"])


@piece(time_words.VAGUE)
def _vague(found: Found) -> Phrase:
    return Phrase(is_vague=True)
