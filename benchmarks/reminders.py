"""Reminder requests as people typed them: TOPv2's in English, xSID's in German, and a model-labelled Spanish set."""

import re
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

from benchmarks.explained import explained, read_rows
from benchmarks.harness import Figure
from benchmarks.times import is_right

SPANISH = Path(__file__).parent.parent / "tests" / "data" / "reminders-es.jsonl"
ZONE = ZoneInfo("America/New_York")
NOW = datetime(2027, 1, 12, 6, 15, tzinfo=ZONE)  # A Tuesday, so early that "today at 9" is still to come.
SETS = (("topv2-reminders.jsonl", "create_reminder", 85), ("xsid-de.jsonl", "reminder/set_reminder", 75))

# The check of a time against its label shares no code with the grammar.
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_CLOCK = re.compile(
    r"(?:\b(?:at|from|between) |\b(?=\d\d?(?::\d\d| ?[ap]\.? ?m\b|[ap]\b)))"
    r"(?P<hour>\d\d?)(?:[:. ] ?(?P<minute>\d\d))?(?: ?(?P<half>[ap])(?:\.? ?m)?)?\b"
)
_COUNTS_FROM_IT = re.compile(r"\b(?:before|prior|ahead|advance|earl\w+|starting|until|from to(?:day|morrow))\b")
_SMALL_WORDS = {"the", "that", "this", "for", "and", "about", "are", "have", "has", "with", "there", "her", "him"}
_TIME_WORDS = {*_WEEKDAYS, "today", "tomorrow", "tonight", "day", "times", "every", "next"}  # To-dos often hold these.


def _slots(row, kind):
    return [slot[1].lower() for slot in row["slots"] if not isinstance(slot, str) and kind in slot[0]]


def _is_timed(row):
    return any("date" in (slot if isinstance(slot, str) else slot[0]) for slot in row["slots"])


def _is_other_time(said, fires):
    """Whether a weekday, "today", "tomorrow" or a clock in the label is not that of the first ring."""
    first = datetime.fromisoformat(fires[0]).astimezone(ZONE)
    if _COUNTS_FROM_IT.search(said):
        return False
    weekdays = [number for number, name in enumerate(_WEEKDAYS) if name in said]
    is_range = re.search(r"day (?:thru|through|to|-) ", said)
    if weekdays and first.weekday() not in weekdays and not is_range:
        return True
    days_ahead = 1 if "tomorrow" in said else 0 if re.search("today|tonight", said) else None
    if days_ahead is not None and (first.date() - NOW.date()).days != days_ahead:
        return True
    clocks = [_hours_and_minute(found) for found in _CLOCK.finditer(said)]
    return bool(clocks) and not any(first.hour in hours and first.minute == minute for hours, minute in clocks)


def _hours_and_minute(clock):
    number = int(clock["hour"]) % 12
    hours = {"a": [number], "p": [number + 12]}.get(clock["half"], [number, number + 12])
    return hours, int(clock["minute"] or 0)


def _is_other_subject(todos, subject):
    """Whether the subject lacks more than half of the words of each labelled to-do."""

    def words(text):
        return set(re.findall(r"[a-z]{3,}", text.lower())) - _SMALL_WORDS - _TIME_WORDS

    labelled = [words(todo) for todo in todos if words(todo)]
    return bool(labelled) and all(2 * len(each & words(subject)) < len(each) for each in labelled)


def is_contradicted(row, answer, creates):
    if not answer["fires"]:
        return False
    times, todos = " ".join(_slots(row, "date_time")), _slots(row, "todo")
    return (
        row["intent"] != creates
        or _is_other_time(times, answer["fires"])
        or _is_other_subject(todos, answer["subject"])
    )


def measure(data):
    contradicted = total = 0
    for name, creates, target in SETS:
        rows = read_rows(data / name)
        answers = explained([{"text": row["text"], "now": NOW.isoformat(), "tz": ZONE.key} for row in rows])
        pairs = list(zip(rows, answers, strict=True))
        timed = [answer for row, answer in pairs if row["intent"] == creates and _is_timed(row)]
        are_set = sum(bool(answer["fires"]) for answer in timed)
        are_read = sum(answer["direct"] and answer["intent"] == "reminder_set" for answer in timed)
        wrong = sum(is_contradicted(row, answer, creates) for row, answer in pairs)
        untimed = sum(bool(answer["fires"]) and not _is_timed(row) for row, answer in pairs)
        yield Figure(f"{name}: % set, of {len(timed)} timed", 100 * are_set / len(timed), at_least=target)
        yield Figure("  % set, or asked about with no model", 100 * are_read / len(timed))
        yield Figure(f"  contradicted by the labels, of {len(pairs)} rows", wrong)
        yield Figure("  set, though no time is labelled", untimed)
        contradicted, total = contradicted + wrong, total + len(pairs)
    yield Figure(f"contradicted in 1,000, of {total} rows", 1000 * contradicted / total, at_most=2)
    rows = read_rows(SPANISH)
    yield Figure(f"Spanish: right, of {len(rows)}", sum(map(is_right, rows, explained(rows))), at_least=len(rows))
