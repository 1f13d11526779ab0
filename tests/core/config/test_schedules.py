"""The times of the schedule are read whole, or refused."""

from datetime import UTC, datetime, time
from zoneinfo import ZoneInfo

import pytest

from core.config import schedules as config_schedules
from core.features.local_tools import schedules
from core.language.time import periodic

TUESDAY = datetime(2027, 1, 12, 10, 15, tzinfo=UTC)


@pytest.mark.parametrize(
    ("written", "first", "second"),
    [
        ("monthly 03:00", "02-01 03:00", "03-01 03:00"),
        ("Mon 03:00", "01-18 03:00", "01-25 03:00"),
        ("Mondays 03:00", "01-18 03:00", "01-25 03:00"),
        ("thurs 03:00", "01-14 03:00", "01-21 03:00"),
    ],
)
def test_a_day_has_its_meaning(written, first, second):
    zone, read = ZoneInfo("Europe/Berlin"), config_schedules.read(written)
    due = periodic.next_after(read, TUESDAY, zone)
    again = periodic.next_after(read, due, zone)
    assert [f"{at.astimezone(zone):%m-%d %H:%M}" for at in (due, again)] == [first, second]


@pytest.mark.parametrize(
    ("written", "last", "due"),
    [
        ("02:30", "03-28 03:10", "03-28 03:30"),
        ("every 1d", "03-27 12:00", "03-28 13:00"),
        ("every 90m", "03-28 01:00", "03-28 03:30"),
    ],
)
def test_a_change_of_the_clocks_loses_no_run(written, last, due):
    zone = ZoneInfo("Europe/Berlin")
    last, due = (datetime.fromisoformat(f"2027-{each}").replace(tzinfo=zone).astimezone(UTC) for each in (last, due))
    assert periodic.next_after(config_schedules.read(written), last, zone) == due


@pytest.mark.parametrize(
    "written",
    ["month 03:00", "sunset 18:00", "satsun 03:00", "monwedfri 03:00", "every 1M", "0٣:00", time(3, 0, 30), True],
)
def test_what_is_not_wholly_understood_is_refused(written):
    with pytest.raises(ValueError, match="must look like"):
        config_schedules.read(written)


@pytest.mark.parametrize("written", ["monthly 03:00", "sunset 18:00", "every monday 03:00 unless it rains"])
def test_a_local_tool_is_not_run_weekly_by_mistake(written):
    first = schedules.next_run(written, TUESDAY, None, ZoneInfo("UTC"))
    assert (
        schedules.problem(written) or (schedules.next_run(written, TUESDAY, first, ZoneInfo("UTC")) - first).days > 27
    )
