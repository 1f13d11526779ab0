"""Finds what someone says is ahead of them: an event, a commitment or a birthday. Pure.

It takes only what it is sure of. Consolidation's model finds the rest.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from core.features.nudges.mentions import is_called_off
from core.features.nudges.patterns import PROMISING, SHAPES, WHEN, Kind
from core.language import upcoming
from core.language.time import grammar
from core.language.time.recurrence import Timing
from core.people.secrets.detection import holds_secret

# All that follows one of these is text to work on, or someone else's words.
_NOT_THEIRS = re.compile(
    r"(?:(?:^|[.!?,\n]|\b(?:please|you|me))[^\S\n]*(?:write|draft|compose|reply|translate|proofread|rewrite|rephrase|reword"
    r"|correct|summari[sz]e|tell(?! me)|(?:check|fix|improve) (?:this|my|the))\b"
    r"|\bhow (?:do|would) (?:you|i) say\b|\b(?:says|wrote|writes|saying)\b|^(?:dear\b|>)).*",
    re.IGNORECASE | re.DOTALL | re.MULTILINE,
)
_QUOTED = re.compile(r'"[^"]*"?|“[^”]*”?|```.*?(?:```|$)|`[^`]*`', re.DOTALL)
_SUPPOSED = re.compile(
    r"\b(if|maybe|might|perhaps|probably|imagine|suppose|pretend|remind|said|thought|wish(?! me)|hope|dream(t|ed)"
    r"|late \w+'s)\b",
    re.IGNORECASE,
)
_DENIED = re.compile(r"\b(not|no longer|never)\b|n't\b(?! (believe|wait))", re.IGNORECASE)
# Beside the time that was found, these show that it is only a part of it, or one of several.
_MORE_TIME = re.compile(
    r"(?<!from )\b((mon|tues|wednes|thurs|fri|satur|sun)day|tomorrow|the \d+(st|nd|rd|th)\b(?! \w)|(next|last) week)"
    rf"|{WHEN} (or|ago|old|ish)\b",
    re.IGNORECASE,
)
_CLOCK = re.compile(
    r"\b\d{1,2}(?:(?::\d\d)? ?[ap]m|:\d\d)\b|\bat \d{1,2}(?=$|[,.!?]| (?:on|tomorrow)\b)", re.IGNORECASE
)
_SENTENCE = re.compile(r"(?:[^.!?\n]|\.(?=\S))+[.!?]*")
_ASKING = r"can|could|what|how|any|do|wish"
_CLAUSE = re.compile(
    rf",? (?:and|but|so) (?=(?:i|we|my|our|an?|{_ASKING})\b)|(?:[,;]| [-–—]) (?=(?:{_ASKING})\b)"
    r"| (?=(?:can|could) you\b)",
    re.IGNORECASE,
)
_LONGEST_TIME = 7  # words
_ROUGH = timedelta(days=14)  # "In three weeks" names no day.


@dataclass(frozen=True)
class Upcoming:
    kind: Kind
    subject: str
    said: str
    day: date
    time: time | None


def find_upcoming(text: str, said_at: datetime, zone: ZoneInfo) -> Iterator[Upcoming]:
    for told in upcoming.events_in(text, said_at.astimezone(zone).date()):
        yield Upcoming("event", told.subject, told.said, told.day, told.time)
    own = _NOT_THEIRS.sub("", _QUOTED.sub("…", text[:2000].replace("’", "'").replace(WHEN, "")))
    for sentence in _SENTENCE.findall(own):
        for clause in _CLAUSE.split(sentence):
            clause = " ".join(clause.split())
            is_plain = not (clause.endswith("?") or holds_secret(clause))
            is_promising = len(clause) < 250 and PROMISING.search(clause)
            if is_plain and is_promising and (found := _in_clause(clause.rstrip(".!"), said_at, zone)):
                yield found


def clock_in(text: str) -> time | None:
    """Return the time of day that it names, if it names just one."""
    clocks = _CLOCK.findall(text)
    noon = datetime(2000, 1, 1, 12, tzinfo=UTC)  # Any day will do.
    when = _when(f"tomorrow {clocks[0]}", "event", noon, ZoneInfo("UTC")) if len(clocks) == 1 else None
    return when[1] if when else None


def _in_clause(clause: str, said_at: datetime, zone: ZoneInfo) -> Upcoming | None:
    """Find a dated event in a clause, trying the longest stretches first as its time."""
    words = clause.split()
    for length in range(min(_LONGEST_TIME, len(words) - 1), 0, -1):
        for start in range(len(words) - length + 1):
            stretch = " ".join(words[start : start + length])
            if grammar.parse(stretch.rstrip(",")) is None:  # Far cheaper than trying every shape.
                continue
            rest = " ".join([*words[:start], WHEN + ("," if stretch.endswith(",") else ""), *words[start + length :]])
            for kind, shape in SHAPES:
                if (match := shape.search(rest)) and (when := _when(stretch, kind, said_at, zone)):
                    day = when[0]
                    clock = when[1] or (clock_in(clause) if kind == "event" else None)
                    return Upcoming(kind, match["subject"], clause, day, clock) if _is_sure(match) else None
    return None


def _is_sure(match: re.Match[str]) -> bool:
    """Return whether it is stated, and not supposed or denied.

    A denial after it, or before a comma, is of something else: "my exam is tomorrow, I'm not ready".
    """
    before = match.string[: match.start()]
    after = match.string[match.end() :]
    return not (
        _SUPPOSED.search(match.string)
        or _DENIED.search(before.rpartition(",")[2] + match[0])
        or _MORE_TIME.search(match.string)
        or is_called_off(after)
    )


def _when(stretch: str, kind: Kind, said_at: datetime, zone: ZoneInfo) -> tuple[date, time | None] | None:
    phrase = grammar.parse(stretch.rstrip(","))
    if phrase is None or phrase.repeats or phrase.is_vague or phrase.limit or (phrase.period and not phrase.weekdays):
        return None
    if not (phrase.has_day or (phrase.span and timedelta(days=1) <= phrase.span.length <= _ROUGH)):
        return None
    if kind == "birthday":
        phrase = replace(phrase, year=None)  # It is the year of birth.
    if phrase.days_ahead == 0 and not phrase.has_time:
        return said_at.astimezone(zone).date(), None
    if not isinstance(timing := grammar.resolve(phrase, said_at, zone), Timing):
        return None
    local = timing.first.astimezone(zone)
    return local.date(), local.time() if phrase.has_time and kind == "event" else None
