"""Pieces that name a time of day or its zone: "half past 7", "in the evening", "Tokyo time"."""

from core.language.en import time_words
from core.language.en.times.terms import AFTER_CLOCK, AT, HALF, HOUR, MONTH, PART, WEEKDAY, clock_of
from core.language.time import zones
from core.language.time.phrase import ClockTime, Phrase
from core.language.time.pieces import ZONE_CODE, Found, Pieces, group, in_zone

piece = Pieces()


@piece(rf"(?:for )?(?:later (?:on )?)?(?:tonight|this (?P<part>{PART}))")
def _part_of_today(found: Found) -> Phrase:
    return Phrase(days_ahead=0, parts=(found["part"] or "night",))


@piece(
    rf"(?:(?:in|during) (?:the )?|at )?(?P<part>{PART})",
    rf"(?:on |in )?the (?P<part>{PART}) of(?= (?:the \d\d?th|{MONTH}|{WEEKDAY}|\d\S*) )",
    "(?:at |around |during )?(?P<part>lunchtime)|(?:at|around|during) lunch(?! break)",
    "(?:in the |(?<=day )|(?<=tomorrow ))(?P<part>[ap]m)",
    "(?:(?<=day )|(?<=tomorrow ))(?P<part>eve|lunch)(?= (?:$|to |at ))",
)
def _part(found: Found) -> Phrase:
    word = found["part"] or "lunchtime"
    return Phrase(parts=({"am": "morning", "pm": "afternoon", "eve": "evening", "lunch": "lunchtime"}.get(word, word),))


@piece("(?:at )?(?:the )?end of (?:the )?day|(?:at )?eod", "(?P<early>1th thing)")
def _working_day(found: Found) -> Phrase:
    return Phrase(clocks=(ClockTime(9 if group(found, "early") else 17),))


@piece(rf"early(?= (?:tomorrow|{WEEKDAY}) morning (?!at ))")
def _early(found: Found) -> Phrase:
    return Phrase(clocks=(ClockTime(7),))


@piece(
    rf"{AT}(?:an? )?(?P<by>half|quarter|\d\d?(?: minute)?) (?P<way>past|after|to|until|before) "
    rf"{HOUR}{HALF}{AFTER_CLOCK}",
    rf"{AT}(?:a )?(?P<by>quarter) (?P<way>of) {HOUR}{HALF}",
    rf"{AT}(?P<by>half)(?P<way>) {HOUR}{HALF}",
)
def _past_or_to(found: Found) -> Phrase | None:
    minutes = {"half": 30, "quarter": 15}.get(found["by"]) or int(found["by"].split()[0])
    clock = clock_of(found["hour"], half=group(found, "half"))
    is_range = found["way"] in ("to", "until") and found["by"].isdigit() and minutes < 13 and minutes % 5  # 2 to 4pm
    if clock is None or minutes > 59 or is_range:
        return None
    if found["way"] not in ("past", "after", ""):
        minutes = -minutes
    return Phrase(clocks=(clock._replace(seconds=minutes * 60),))


@piece(
    rf"{AT}(?P<hour>\d\d?)(?:[:.]| : | )(?P<minute>\d\d)(?::(?P<second>\d\d))?{HALF}{AFTER_CLOCK}",
    rf"{AT}(?P<hour>\d\d?)(?P<minute>\d\d)(?= (?:[ap]m?|oclock|ish|in the|tonight) ){HALF}{AFTER_CLOCK}",
    r"(?:(?<=tonight )|(?<=morning )|(?<=evening )|(?<=tomorrow ))(?P<hour>\d\d?)(?P<minute>[0-5][05])",
    rf"(?P<at>at |around )(?P<hour>\d\d?)(?P<minute>\d\d)(?: hour| h)?{AFTER_CLOCK}",
    r"(?:at )?(?P<hour>\d\d?):?(?P<minute>\d\d) (?:hour|h)",
    rf"{AT}(?P<hour>\d\d?) (?P<military>h)(?: (?P<minute>\d\d))?",
    rf"{AT}(?:the (?=noon))?{HOUR}{HALF}{AFTER_CLOCK}",
)
def _time(found: Found) -> Phrase | None:
    clock = clock_of(found["hour"], group(found, "minute"), group(found, "half"), group(found, "second"))
    if clock is None or (found[0].strip().isdigit() and clock.hour > 12):
        return None
    if group(found, "military") and clock.hour < 8 and not found["at"] and found.end() == len(found.string):
        return None  # "2h" is a span.
    return Phrase(clocks=(clock._replace(is_bare=False) if group(found, "military") else clock,))


@piece(r"(?:\( )?(?:in )?(?P<name>[a-z]+(?: [a-z]+){0,2}?) (?:standard |daylight |summer )?time(?: zone)?(?: \))?")
def _zone_of_place(found: Found) -> Phrase | None:
    return Phrase() if found["name"] in ("my", "local", "my local") else in_zone(found["name"])


@piece(rf"(?:\( )?(?P<name>{ZONE_CODE}|{'|'.join(zones.ABBREVIATIONS)})(?: \))?")
def _zone(found: Found) -> Phrase | None:
    return in_zone(found["name"])


@piece(rf"(?:for )?(?:{time_words.VAGUE})")
def _vague(found: Found) -> Phrase:
    return Phrase(is_vague=True)
