"""Finds what someone says is ahead of them: an event, a commitment or a birthday. English only, and pure.

It takes only what it is sure of. Consolidation's model finds the rest.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from typing import Literal
from zoneinfo import ZoneInfo

from core.text import looks_secret
from core.when import grammar
from core.when.recurrence import Timing

_EVENTS = (
    r"interview|exams?|test|viva|defen[cs]e|presentation|pitch|talk|speech|demo|audition|recital|concert|gig"
    r"|performance|review|appraisal|meeting|hearing|trial|appointment|check-?up|scan|mri|biopsy|surgery|operation"
    r"|wedding|graduation|funeral|date|party|first day|last day|launch|deadline|viewing|move|flight|trip"
    r"|race|marathon|triathlon|match|game|final|tournament|competition"
)
_NAMED = r"(?P<subject>(?:(?!(?:a|an|the|my|to|of|and|is|no)\b)[\w'-]+ ){0,3}"
_NAMED += rf"(?:{_EVENTS})\b(?: (?:with|at|for|in|to) [^,;]{{1,40}}?)?)"
_WHEN = "\x00"  # Stands in a sentence for the time that was found in it.
_AT = rf"(?:on |by |for |to |until |before )?{_WHEN}"
_WILL_BE = r"(?:is|are|will be|starts|is (?:scheduled|set|booked|coming up|happening|due|now))"
_MOVED = r"(?:is|was|got|has been|'s been) (?:moved|postponed|pushed(?: back)?|rescheduled|brought forward)"
_HAVE = r"(?:i|we)(?: have(?: got)?|'ve got|'ve| got|'m having|'re having| am having|'m giving| am giving|'m running)"
_I_WILL = r"i(?:'ll| will| must| need to| have to|'ve got to| promised (?:\w+ )?(?:to|i'd|i would)| told \w+ i'd)"
_GOING = r"(?:i'm|i am|we're|we are) (?P<subject>(?:flying|moving|travell?ing|getting married|graduating)[^,;]{0,30}?)"
_IDLE = r"be |see |talk |try |let you|tell you|ask you|have |get back|do (?:it|that)"
_WHOSE = r"(?P<subject>(?:my |our )?(?:\w+ ){0,2}?\w+'s birthday|my birthday)"

Kind = Literal["event", "commitment", "birthday"]
_SHAPES: tuple[tuple[Kind, str], ...] = (
    ("birthday", rf"\b{_WHOSE} is {_AT}"),
    ("birthday", rf"{_WHEN} is {_WHOSE}"),
    ("birthday", rf"\bit's {_WHOSE} {_AT}"),
    ("event", rf"\b(?:my|our) {_NAMED}(?: {_WILL_BE}|'s) {_AT}"),
    ("event", rf"\b(?:my|our|the) {_NAMED} {_MOVED} {_AT}"),
    ("event", rf"\b{_HAVE} (?:an?|my|our|the) {_NAMED}(?: coming up)? {_AT}"),
    ("event", rf"{_WHEN},? (?:{_HAVE} (?:an?|my|our|the)|is (?:my|our)) {_NAMED}(?=$|[,;])"),
    ("event", rf"\b{_GOING} {_AT}"),
    ("commitment", rf"\b{_I_WILL} (?!{_IDLE})(?P<subject>\w+ [^,;]{{2,60}}?) {_AT}"),
)
_UNSURE = re.compile(
    r"\b(if|maybe|might|perhaps|not|no longer|never|imagine|suppose|pretend|remind|said)\b|n't\b|[\"“]", re.I
)
_SENTENCE = re.compile(r"(?:[^.!?\n]|\.(?=\S))+[.!?]*")
_ASKING = r"can|could|what|how|any|do|wish"
_CLAUSE = re.compile(rf",? (?:and|but|so) (?=(?:i|we|my|our|{_ASKING})\b)|[,;] (?=(?:{_ASKING})\b)", re.IGNORECASE)
_LOOKS_PROMISING = re.compile(rf"\b(?:{_EVENTS}|birthday|{_I_WILL}|{_GOING})\b", re.IGNORECASE)
_LONGEST_TIME = 7  # words


@dataclass(frozen=True)
class Upcoming:
    kind: Kind
    subject: str
    said: str
    day: date
    time: time | None


def spot(text: str, said_at: datetime, zone: ZoneInfo) -> Iterator[Upcoming]:
    for sentence in _SENTENCE.findall(text[:2000].replace("’", "'")):
        for clause in _CLAUSE.split(sentence):
            clause = " ".join(clause.split())
            is_plain = not (clause.endswith("?") or _UNSURE.search(clause) or looks_secret(clause))
            is_promising = len(clause) < 250 and _LOOKS_PROMISING.search(clause)
            if is_plain and is_promising and (found := _in_clause(clause.rstrip(".!"), said_at, zone)):
                yield found


def _in_clause(clause: str, said_at: datetime, zone: ZoneInfo) -> Upcoming | None:
    """Tries the longest stretches first as its time."""
    words = clause.split()
    for length in range(min(_LONGEST_TIME, len(words) - 1), 0, -1):
        for start in range(len(words) - length + 1):
            stretch = " ".join(words[start : start + length])
            rest = " ".join([*words[:start], _WHEN + "," * stretch.endswith(","), *words[start + length :]])
            for kind, shape in _SHAPES:
                if (match := re.search(shape, rest, re.IGNORECASE)) and (when := _when(stretch, kind, said_at, zone)):
                    return Upcoming(kind, match["subject"], clause, *when)
    return None


def _when(stretch: str, kind: Kind, said_at: datetime, zone: ZoneInfo) -> tuple[date, time | None] | None:
    phrase = grammar.parse(stretch.rstrip(","))
    if phrase is None or phrase.repeats or phrase.is_vague or (phrase.period and not phrase.weekdays):
        return None
    if not (phrase.has_day or (phrase.span and phrase.span.length >= timedelta(days=1))):
        return None
    if kind == "birthday":
        phrase = replace(phrase, year=None)  # It is the year of birth.
    if phrase.days_ahead == 0 and not phrase.has_time:
        return said_at.astimezone(zone).date(), None
    if not isinstance(timing := grammar.resolve(phrase, said_at, zone), Timing):
        return None
    local = timing.first.astimezone(zone)
    return local.date(), local.time() if phrase.has_time and kind == "event" else None
