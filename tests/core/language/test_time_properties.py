import random
from datetime import UTC, datetime, time, timedelta
from itertools import islice, takewhile
from zoneinfo import ZoneInfo

import pytest
from dateutil import rrule

from core.features.reminders.intents import ReminderRequest, read, read_time
from core.language.en import time_words
from core.language.time.describing import describe_repeat
from core.language.time.grammar import amend, complete, covers, parse, resolve
from core.language.time.recurrence import Recurrence, Timing

ZONES = [
    *("UTC", "Europe/London", "Europe/Berlin", "America/New_York", "America/Santiago"),
    *("America/Nuuk", "Asia/Kolkata", "Africa/Cairo", "Australia/Lord_Howe", "Pacific/Chatham"),
]
FREQUENCIES = {"day": rrule.DAILY, "week": rrule.WEEKLY, "month": rrule.MONTHLY, "year": rrule.YEARLY}


def random_recurrence(dice):
    unit = dice.choice(["hour", "day", "day", "week", "month", "month", "year"])
    start = datetime.fromisoformat("2027-01-01") + timedelta(days=dice.randrange(365))
    until = start + timedelta(days=dice.randrange(300), hours=12)
    fields = dice.choice([{}, {}, {"count": dice.randint(1, 30)}, {"until": until}])
    if unit == "hour":
        return Recurrence(unit=unit, interval=dice.randint(20, 90), start=start.replace(tzinfo=UTC), **fields)
    hours = dice.sample([0, 1, 2, 3, 9, 23], dice.randint(1, 3))  # Clocks change in the night.
    fields["times"] = [time(hour, dice.choice([0, 15, 30])) for hour in hours]
    if unit == "week" or (unit != "day" and dice.random() < 0.5):
        fields["weekdays"] = dice.sample(range(7), dice.randint(1, 5))
        fields["nths"] = [] if unit == "week" else [dice.choice([1, 2, 4, -1, -2])]
    elif unit != "day":
        fields["month_days"] = [dice.choice([1, 15, 29, 30, 31, -1])]
    if unit == "year":
        fields["months"] = [dice.randint(1, 12)]
    return Recurrence(unit=unit, interval=dice.choice([1, 1, 2, 3]), start=start, **fields)


def by_dateutil(repeat, zone, end):
    """The same instants by other means: dateutil's rules for the days, and offsets for the clock changes."""

    def to_utc(wall):
        before, after = (zone.utcoffset(wall + timedelta(days=days)) for days in (-2, 2))
        options = [(wall - offset).replace(tzinfo=UTC) for offset in (before, after)]
        return min((due for due in options if due.astimezone(zone).replace(tzinfo=None) == wall), default=options[0])

    if repeat.unit == "hour":
        dues = [repeat.start + timedelta(hours=repeat.interval * n) for n in range(repeat.count or 500)]
        return [due for due in dues if due < end and (not repeat.until or due <= to_utc(repeat.until))]
    is_clamped = repeat.month_days and repeat.month_days[0] > 28
    days = rrule.rrule(
        FREQUENCIES[repeat.unit],
        dtstart=repeat.start,
        interval=repeat.interval,
        wkst=rrule.MO,
        byweekday=repeat.weekdays or None,
        bymonth=repeat.months or None,
        bymonthday=range(28, repeat.month_days[0] + 1) if is_clamped else repeat.month_days or None,
        bysetpos=-1 if is_clamped else repeat.nths or None,
    )
    walls = islice((datetime.combine(day, clock) for day in days for clock in sorted(repeat.times)), repeat.count)
    dues = {to_utc(wall) for wall in takewhile(lambda wall: wall.year < 2030 and wall <= (repeat.until or wall), walls)}
    return sorted(due for due in dues if due < end)


@pytest.mark.parametrize("key", ZONES)
def test_a_year_of_random_recurrences(key):
    dice, zone = random.Random(key), ZoneInfo(key)
    for _ in range(25):
        repeat = Recurrence.model_validate_json(random_recurrence(dice).model_dump_json())
        due = repeat.start.replace(tzinfo=UTC) - timedelta(days=2)
        end, fired = due + timedelta(days=370), []
        while (due := repeat.next_after(due, zone)) and due < end:
            fired.append(due)
        assert fired == by_dateutil(repeat, zone, end), repeat


WORDS = [
    *time_words.WEEKDAYS,
    *time_words.MONTHS[:3],
    *time_words.UNITS,
    *time_words.ADVERBS,
    *("at", "on", "in", "the", "of", "to", "and", "every", "every", "other", "next", "last", "until", "from", "for"),
    *("a", "half", "past", "before", "after", "later", "twice", "times", "end", "tomorrow", "night", "noon", "easter"),
    *("0", "1", "5", "12", "31", "99", "2028", "999999", "0th", "1st", "31st", "1/2", "3/4/0000", "24:00", "0.1", "pm"),
    *("UTC+99", "ET", "time", "weekdays", "weekend", "²", "٣", "İ", "ſ", "→", '"', ",", "-", "\0", "\ud800", "it"),
]
OPENINGS = ["remind me", "remind me to go", "nag me", "move it", "snooze", "cancel my", "reminders", "tell me", ""]


def test_random_text_never_raises():
    dice, zone = random.Random(0), ZoneInfo("Europe/Berlin")
    now = datetime(2027, 1, 12, 10, 15, tzinfo=zone)
    earlier = parse("every friday")
    current = resolve(earlier, now, zone)
    for _ in range(3000):
        words = " ".join(dice.choices(WORDS, k=dice.randint(1, 5)))
        wish = read(f"{dice.choice(OPENINGS)} {words}")
        for phrase in filter(None, [read_time(words), isinstance(wish, ReminderRequest) and wish.when]):
            whole = complete(earlier, phrase)
            assert (parse(phrase.text, phrase.language), parse(whole.text, whole.language)) == (phrase, whole)
            covers(phrase, now, now, zone)
            for result in resolve(phrase, now, zone), resolve(whole, now, zone), amend(phrase, current, now, zone):
                if isinstance(result, Timing):
                    assert result.first > now
                    assert result.repeat is None or describe_repeat(result.repeat, zone)
                    current = result
            earlier = phrase if "→" not in phrase.text else earlier


def test_a_huge_message_is_left_alone():
    assert read("remind me at 5 " * 70_000) is None
