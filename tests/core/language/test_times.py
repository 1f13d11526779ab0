from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from core.language.time.describing import describe_repeat
from core.language.time.grammar import amend, complete, covers, parse, resolve
from core.language.time.recurrence import Timing, Unclear
from core.language.time.structured import from_fields
from core.language.time.zones import find_zone

BERLIN = ZoneInfo("Europe/Berlin")
TUESDAY = datetime(2027, 1, 12, 10, 15, tzinfo=BERLIN)


def meaning(text, now=TUESDAY):
    return resolve(parse(text), now, BERLIN)


def local(timing, count=1):
    return ", ".join(f"{due.astimezone(BERLIN):%m-%d %H:%M}" for due in timing.fires(BERLIN, count))


@pytest.mark.parametrize(
    ("text", "due"),
    [
        ("20m", "01-12 10:35"),
        ("2h", "01-12 12:15"),
        ("in 1h30", "01-12 11:45"),
        ("in two and a half hours", "01-12 12:45"),
        ("in three quarters of an hour", "01-12 11:00"),
        ("in 3 days", "01-15 10:15"),
        ("at 09:00", "01-13 09:00"),
        ("at 11", "01-12 11:00"),
        ("seven oh five pm", "01-12 19:05"),
        ("quarter to 1", "01-12 12:45"),
        ("tonight at 1", "01-13 01:00"),
        ("friday at midnight", "01-16 00:00"),
        ("tuesday", "01-19 09:00"),
        ("this tuesday at 5", "01-12 17:00"),
        ("wendesday evening", "01-13 18:00"),
        ("next week on thursday", "01-21 09:00"),
        ("friday week", "01-22 09:00"),
        ("the twenty-first of march at 19h30", "03-21 19:30"),
        ("13/4", "04-13 09:00"),
        ("end of the month", "01-31 09:00"),
        ("the monday after easter", "03-29 09:00"),
        ("2 days before christmas", "12-23 09:00"),
        ("3pm Mumbai time", "01-12 10:30"),
        ("14:00 UTC+2", "01-12 13:00"),
    ],
)
def test_single_times(text, due):
    assert local(meaning(text)) == due


@pytest.mark.parametrize(
    ("text", "described", "dues"),
    [
        ("mon-fri at 8", "every weekday at 08:00", "01-13 08:00, 01-14 08:00, 01-15 08:00"),
        ("every other monday", "every other Monday at 09:00", "01-18 09:00, 02-01 09:00, 02-15 09:00"),
        ("every day at 8 and 8", "every day at 08:00 and 20:00", "01-12 20:00, 01-13 08:00, 01-13 20:00"),
        ("daily for 2 days", "every day at 09:00, until 14 Jan 2027", "01-13 09:00, 01-14 09:00"),
        ("every 90 minutes 2 times", "every 90 minutes, 2 times", "01-12 11:45, 01-12 13:15"),
        ("hourly until 12:30", "every hour, until 12 Jan 2027 at 12:30", "01-12 11:15, 01-12 12:15"),
        (
            "every 2 hours from 9 to 5 on fridays",
            "every Friday, every 2 hours from 09:00 to 17:00",
            "01-15 09:00, 01-15 11:00, 01-15 13:00",
        ),
        (
            "the last working day of each month",
            "every month on the last weekday at 09:00",
            "01-29 09:00, 02-26 09:00, 03-31 09:00",
        ),
    ],
)
def test_repeats(text, described, dues):
    timing = meaning(text)
    assert (describe_repeat(timing.repeat, BERLIN), local(timing, 3)) == (described, dues)


@pytest.mark.parametrize(
    ("text", "readings"),
    [
        ("03/04", ["03-04 09:00", "04-03 09:00"]),
        ("next friday at 5", ["01-15 17:00", "01-22 17:00"]),
        ("monday 13 january", ["01-13 09:00"]),
        ("today at 9", ["01-12 21:00", "01-13 09:00"]),
        ("twice a day", ["01-12 21:00"]),
        ("feb 30", []),
        ("every feb 30", []),
        ("after work", []),
        ("later tomorrow", []),
        ("mother's day", []),
        ("in 999999 years", []),
    ],
)
def test_what_is_unclear_is_asked_about(text, readings):
    assert [local(each) for each in meaning(text).readings] == readings


@pytest.mark.parametrize(
    ("earlier", "answer", "due"),
    [
        ("03/04 at 5", "the 3rd of April", "04-03 17:00"),
        ("today at 9am", "tomorrow", "01-13 09:00"),
        ("today at 9am", "in 5 minutes", "01-12 10:20"),
        ("this morning", "5", "01-12 17:00"),
        ("feb 30", "the 28th", "02-28 09:00"),
        ("next week", "thursday", "01-21 09:00"),
        ("next friday", "next friday", "01-22 09:00"),
        ("twice a day", "8 and 8", "01-12 20:00"),
        ("daily starting next friday", "the 22nd", "01-22 09:00"),
    ],
)
def test_an_answer_completes_a_phrase_and_survives_as_text(earlier, answer, due):
    whole = complete(parse(earlier), parse(answer))
    assert parse(whole.text) == whole
    assert local(resolve(whole, TUESDAY, BERLIN)) == due


@pytest.mark.parametrize(
    ("old", "new", "dues"),
    [
        ("thursday 5pm", "6", "01-14 18:00"),
        ("thursday 7am", "6", "01-14 06:00"),
        ("today 11am", "9", "01-12 21:00"),
        ("thursday 5pm", "friday", "01-15 17:00"),
        ("thursday 5pm", "an hour later", "01-14 18:00"),
        ("thursday 5pm", "in an hour", "01-12 11:15"),
        ("thursday 5pm", "weekly", "01-14 17:00, 01-21 17:00"),
        ("thursday 5pm UTC", "6", "01-14 19:00"),
        ("every thursday 5pm", "6", "01-14 18:00, 01-21 18:00"),
        ("every thursday 5pm", "friday", "01-15 17:00, 01-22 17:00"),
        ("every thursday 5pm", "every monday", "01-18 17:00, 01-25 17:00"),
        ("daily at 5pm", "8am", "01-13 08:00, 01-14 08:00"),
        ("monthly on the 20th", "the 25th", "01-25 09:00, 02-25 09:00"),
    ],
)
def test_moving_keeps_what_is_not_mentioned(old, new, dues):
    assert local(amend(parse(new), meaning(old), TUESDAY, BERLIN), 2) == dues


def test_what_describes_an_instant():
    due = datetime(2027, 1, 13, 17, tzinfo=BERLIN)
    fitting = ["5pm", "5", "tomorrow", "wednesday", "this week", "tomorrow evening", "13 jan", "this month"]
    others = ["5am", "today", "friday", "next week", "tomorrow morning", "tomorrow at 6", "in an hour"]
    assert [text for text in fitting + others if covers(parse(text), due, TUESDAY, BERLIN)] == fitting


def test_a_repeat_follows_its_owner_unless_a_zone_was_named():
    tokyo = ZoneInfo("Asia/Tokyo")
    assert meaning("daily at 9").repeat.next_after(TUESDAY, tokyo) == datetime(2027, 1, 13, 9, tzinfo=tokyo)
    assert meaning("daily at 9 UTC").repeat.next_after(TUESDAY, tokyo) == datetime(2027, 1, 13, 9, tzinfo=UTC)


def test_the_shortest_gap_may_cross_midnight():
    assert meaning("daily at 1am and 11pm").repeat.shortest_gap == timedelta(hours=2)


def fields(at=None, in_seconds=None, rrule=None):
    return from_fields(TUESDAY, BERLIN, at=at and datetime.fromisoformat(at), in_seconds=in_seconds, rrule=rrule)


def test_a_models_fields():
    assert fields(at="2027-01-13T08:00") == Timing(datetime(2027, 1, 13, 7, tzinfo=UTC))
    assert local(fields(in_seconds=600)) == "01-12 10:25"
    assert local(fields("2027-01-13T08:00", rrule="RRULE:FREQ=DAILY;COUNT=2"), 3) == "01-13 08:00, 01-14 08:00"
    assert local(fields(rrule="FREQ=MONTHLY;BYDAY=-1FR;BYHOUR=7;UNTIL=20270301"), 3) == "01-29 07:00, 02-26 07:00"


@pytest.mark.parametrize(
    "given",
    [
        {},
        {"at": "2020-01-01T08:00"},
        {"in_seconds": 10**20},
        {"at": "2027-02-01T08:00", "in_seconds": 60},
        {"rrule": "daily"},
        {"rrule": "FREQ=DAILY;INTERVAL=0"},
        {"rrule": "FREQ=YEARLY;BYWEEKNO=3"},
        {"rrule": "FREQ=MONTHLY;BYDAY=1MO,2TU"},
    ],
)
def test_fields_that_do_not_hold(given):
    assert isinstance(fields(**given), Unclear)


@pytest.mark.parametrize(
    ("name", "key"),
    [
        ("america/new_york", "America/New_York"),
        ("São Paulo", "America/Sao_Paulo"),
        ("San Francisco", "America/Los_Angeles"),
        ("Japan", "Asia/Tokyo"),
        ("EST", "America/New_York"),
        ("UTC+2", "Etc/GMT-2"),
        ("GMT+5:30", "Asia/Kolkata"),
        ("Australia", None),
        ("UTC+40", None),
        ("../etc", None),
    ],
)
def test_zones(name, key):
    assert find_zone(name) == (key and ZoneInfo(key))
