"""Pieces that name a time of day or its zone: "um halb acht", "abends", "Berliner Zeit"."""

from core.language.de import time_words
from core.language.de.times.terms import PART
from core.language.time.phrase import ClockTime, Phrase
from core.language.time.pieces import ZONE_CODE, Found, Pieces, clock_at, group, in_zone

piece = Pieces()

_AT = "(?:(?:so |etwa |genau )?(?:um|gegen|für|auf) (?:etwa |genau |punkt )?|punkt |etwa )"
_HOUR = r"(?P<hour>\d\d?|ein(?= uhr))"
_DAWN = 5  # Whoever writes "6 Uhr" would have written "18 Uhr" for the evening.
_AFTER_A_DAY = "(?:(?<=heute )|(?<=morgen )|(?<=tag )|(?<=mittwoch )|(?<=tags )|(?<=mittwochs ))"


@piece(
    rf"(?:(?:am|gegen|zu|zum|in der|über) )(?P<part>{PART}|morgen|früh)",
    rf"(?P<part>{PART}|morgen)s",
    rf"{_AFTER_A_DAY}(?P<part>{PART}|morgen|früh)",
    r"(?:(?<=uhr )|(?<=\d ))(?P<part>früh)",
    r"(?P<part>früh)(?: morgens| am morgen|(?= (?:um|gegen) ))",
)
def _part(found: Found) -> Phrase:
    return Phrase(parts=(time_words.PARTS[found["part"]],))


@piece(rf"diese (?P<part>{PART}|morgen)")
def _part_of_today(found: Found) -> Phrase:
    return Phrase(days_ahead=0, parts=(time_words.PARTS[found["part"]],))


@piece("(?:um |gegen )?mitternacht")
def _midnight(found: Found) -> Phrase:
    return Phrase(clocks=(ClockTime(24),))


@piece("(?:am |zum |bis zum |bis )?(?:ende des tag|tagesende)")
def _end_of_day(found: Found) -> Phrase:
    return Phrase(clocks=(ClockTime(17),))


@piece(
    rf"{_AT}?(?:(?P<by>\d\d?)(?: minute)? (?P<way>vor|nach) )?(?P<share>halb) {_HOUR}(?: uhr)?",
    rf"{_AT}?(?P<by>viertel) (?P<way>vor|nach) {_HOUR}(?: uhr)?",
    rf"{_AT}(?P<by>\d\d?)(?: minute)? (?P<way>vor|nach) {_HOUR}(?: uhr)?",
    rf"(?P<by>5|10|20) (?P<way>vor|nach) {_HOUR}(?: uhr)?",
    rf"{_AT}?(?P<share>dreiviertel) {_HOUR}(?: uhr)?",
    rf"{_AT}(?P<share>viertel) {_HOUR}(?: uhr)?",
)
def _before_or_after(found: Found) -> Phrase | None:
    """Read a share of an hour as the way towards it: "halb acht" is 7:30, and "dreiviertel acht" 7:45."""
    by = group(found, "by").replace("viertel", "15")
    minutes = int(by or 0) * (-1 if group(found, "way") == "vor" else 1)
    minutes -= {"halb": 30, "dreiviertel": 15, "viertel": 45}.get(group(found, "share"), 0)
    clock = clock_at(found["hour"].replace("ein", "1"))
    return Phrase(clocks=(clock._replace(seconds=minutes * 60),)) if clock and abs(minutes) < 60 else None


@piece(rf"{_AT}?(?P<hour>\d\d?)(?::(?P<minute>\d\d))?(?: uhr)? (?P<half>pm|[ap] m|am(?= (?:$|, |an |daran |zu )))")
def _borrowed_time(found: Found) -> Phrase | None:
    clock = clock_at(found["hour"], group(found, "minute"), is_pm=found["half"].startswith("p"))
    return Phrase(clocks=(clock,)) if clock else None


@piece(
    rf"{_AT}?(?P<hour>\d\d?):(?P<minute>\d\d)(?: uhr| h)?",
    rf"{_AT}(?P<hour>\d\d?)\.(?P<minute>\d\d)(?: uhr| h)?",
    rf"{_AT}?(?P<hour>\d\d?)\.?(?P<minute>\d\d) uhr",
    rf"{_AT}?{_HOUR} uhr(?: (?P<minute>[0-5][05]))?",
    rf"{_AT}{_HOUR} h",
    r"(?P<hour>1\d|2[0-3]) h",
    rf"(?:so |etwa )?(?:um|gegen) (?:etwa )?(?P<bare>){_HOUR}(?! (?:prozent|%|euro|€|grad"
    r"|cent|minute|stunde|tag|woche) )",
    rf"(?:(?<=\d und )|(?<=uhr und )|(?<=\d , )|(?<=bis )|(?<=ab ))(?P<bare>){_HOUR}(?= (?:$|und |, |an |daran ))",
)
def _time(found: Found) -> Phrase | None:
    clock = clock_at(found["hour"].replace("ein", "1"), group(found, "minute"))
    if clock is None:
        return None
    return Phrase(clocks=(clock if "bare" in found.groupdict() else clock._replace(dawn=_DAWN),))


@piece(
    rf"(?P<name>{ZONE_CODE}|utc|gmt|cet|cest)", "(?P<name>mez|mesz|deutscher? zeit)", r"(?P<name>[a-z]+?)(?:er)? zeit"
)
def _zone(found: Found) -> Phrase | None:
    return in_zone("CET" if found["name"].startswith(("mez", "mesz", "deutsch")) else found["name"])


@piece(time_words.VAGUE)
def _vague(found: Found) -> Phrase:
    return Phrase(is_vague=True)
