"""A model is asked for times on the person's clock, and may append a zone all the same."""

import json
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from core.features.calendar import spans
from core.features.registry import FEATURES
from tests.standins.model import call

BERLIN = ZoneInfo("Europe/Berlin")
WINTER = datetime(2027, 1, 12, tzinfo=UTC)
BUILT_IN = [each.tool for each in FEATURES.builtin_tools]


@pytest.mark.parametrize("tool", [*FEATURES.tools.values(), *BUILT_IN], ids=lambda tool: tool.name)
def test_no_schema_demands_a_zone(tool):
    schema = json.dumps(tool.schema.parameters)
    assert '"format": "date-time"' not in schema
    assert '"format": "time"' not in schema


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("2027-01-15T08:00", "01-15 08:00"),
        ("2027-01-15T08:00:00Z", "01-15 08:00"),
        ("2027-01-15T08:00:00+01:00", "01-15 08:00"),
        ("2027-07-15T08:00:00+01:00", "07-15 08:00"),
        ("2027-07-15T08:00:00+02:00", "07-15 08:00"),
        ("2027-01-15T15:00:00+09:00", "01-15 07:00"),
        ("2027-01-15T08:00:00+00:00", "01-15 09:00"),
    ],
)
def test_the_calendar_keeps_only_a_zone_that_is_meant(written, meant):
    assert f"{spans.read(spans.as_intended(written, WINTER, BERLIN), BERLIN):%m-%d %H:%M}" == meant


def test_a_reminder_is_on_the_persons_clock_unless_they_named_utc(ada, model):
    ada.asks("/timezone Berlin"), ada.asks("/language English")
    for text, clock in (("Weck mich Freitag um 8", "08:00"), ("Weck mich Freitag um 8 UTC", "09:00")):
        model.will(call("schedule", action="set", text="wach", at="2027-01-15T08:00:00Z"), "Gut.")
        assert f"When: Fri 15 Jan 2027, {clock} (Europe/Berlin)" in ada.asks(text)


def test_a_date_with_no_time_of_day_is_not_set_for_midnight(world, ada, model):
    bare, timed = (call("schedule", action="set", text="Oma", at=at) for at in ("2027-01-15", "2027-01-15T09:00"))
    model.will(bare, timed, "Gut.")
    assert "When: Fri 15 Jan 2027, 09:00" in ada.asks("Ricordami venerdì la nonna")
    assert "give the time of day too" in model.requests[1].last
    assert world.count("reminders") == 1
