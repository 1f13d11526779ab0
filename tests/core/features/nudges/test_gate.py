"""The pure parts of speaking first: the gate, context, habits and the persona."""

from dataclasses import replace
from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cli import config
from core.base import geohash
from core.features.nudges import gate, task_proposals
from core.features.nudges.gate import Candidate, PersonState
from core.features.persona import context, dimensions, habits
from core.features.persona.context import Context, Sense
from core.features.persona.habits import Habit

NOON = datetime(2027, 1, 12, 12, tzinfo=UTC)
HOUR = timedelta(hours=1)
FREE = PersonState(now=NOON, zone=ZoneInfo("UTC"), quiet=(time(22), time(8)), phase="connected")


@pytest.fixture(scope="module")
def tuned(tmp_path_factory):
    return config.load({"BETHINK_HOME": str(tmp_path_factory.mktemp("home"))})


@pytest.mark.parametrize(
    ("changes", "reason", "hours", "holds_follow_ups"),
    [
        ({"is_off": True}, "off", 24, True),
        ({"ignored": 3}, "given_up", 24, True),
        ({"zone": ZoneInfo("Asia/Dhaka"), "quiet": (time(17), time(20))}, "quiet_hours", 2, True),
        ({"zone": ZoneInfo("America/New_York")}, "quiet_hours", 1, True),
        ({"focus_until": NOON + HOUR}, "focus", 1, True),
        ({"heard_at": NOON}, "conversation", 0.25, True),
        ({"sent_at": NOON - 20 * HOUR}, "cap", 4, True),
        ({"sent_at": NOON - 30 * HOUR, "pace": -1}, "cap", 42, True),
        ({"sent_at": NOON - 13 * HOUR, "pace": 1, "is_awaiting": True}, "unanswered", 11, True),
        ({"sent_at": NOON - 50 * HOUR, "ignored": 2}, "backing_off", 46, True),
        ({"phase": "surface"}, "too_early", 24, False),
        ({"dated_at": NOON + 20 * HOUR}, "giving_way", 21, False),
        ({"mused_at": NOON - 48 * HOUR}, "cap", 24, False),
        ({"unsettled_until": NOON + HOUR}, "unsettled", 1, False),
        ({"habit": Habit([6, 19], [2])}, "unusual_time", 31, False),
    ],
)
def test_each_rule_holds_a_nudge_until_its_end(changes, reason, hours, holds_follow_ups):
    standing = replace(FREE, **changes)
    assert gate.judge(Candidate("message"), FREE).has_passed
    assert gate.judge(Candidate("message"), standing) == gate.GateVerdict(reason, NOON + hours * HOUR)
    assert gate.judge(Candidate("event"), standing).has_passed != holds_follow_ups


@given(
    st.datetimes(datetime(2027, 1, 1), datetime(2028, 1, 1), timezones=st.just(UTC)),  # noqa: DTZ001
    st.sampled_from(["Europe/Berlin", "America/Santiago", "Australia/Lord_Howe", "Asia/Kathmandu"]),
    st.tuples(st.times(), st.times()),
)
def test_nothing_passes_in_quiet_hours_and_every_hold_ends_later(now, zone, quiet):
    standing = replace(FREE, now=now, zone=ZoneInfo(zone), quiet=quiet)
    verdict = gate.judge(Candidate("event"), standing)
    start, end, clock = (
        timedelta(hours=each.hour, minutes=each.minute, seconds=each.second, microseconds=each.microsecond)
        for each in (*quiet, now.astimezone(standing.zone))
    )
    assert verdict.has_passed == ((clock - start) % (24 * HOUR) >= (end - start) % (24 * HOUR))
    assert verdict.has_passed or verdict.until > now


def test_a_change_of_context_is_an_event_once_it_is_confident_and_stable():
    seen = Context(settled={"energy": "usual", "tempo": "slow"})

    def after(seconds, **senses):
        nonlocal seen
        seen, event = context.advance(seen, senses, NOON + timedelta(seconds=seconds))
        return event

    tired = {"energy": Sense("low"), "tempo": Sense("rapid")}
    assert not after(0, energy=Sense("low", 0.3)) | after(100, energy=Sense("low", 0.3))
    assert not after(200, **tired) | after(250, energy=Sense("usual")) | after(300, **tired) | after(389, **tired)
    assert after(390, **tired) == {"energy": "low", "tempo": "rapid"}
    assert not after(400, energy=Sense("high")) | after(500, energy=Sense("high"))
    assert not after(2200, energy=Sense("low"))
    assert after(2300, energy=Sense("low")) == {"energy": "low"}


def test_timing_shows_attention_tempo_energy_and_a_return():
    night = NOON + timedelta(days=5, hours=15)
    seen = Context(times=(NOON, *(night + timedelta(seconds=20 * n) for n in range(6))), platform="slack")
    senses = context.sense(seen, seen.times[-1])
    assert [sense.value for sense in senses.values()] == ["absorbed", "rapid", "low", "slack", "returned"]


def test_habits_need_many_days():
    evenings = {NOON + timedelta(days=day, hours=hour) for day in range(28) for hour in (7, 8) if day % 7 < 4}
    assert habits.find_habit(evenings, 14) == Habit([19, 20], [1, 2, 3, 4])
    assert habits.find_habit({NOON + hour * HOUR for hour in range(20)}, 14) is None


@given(st.lists(st.sampled_from(sorted(dimensions._MOVES)), max_size=30), st.integers(1, 40))
def test_the_persona_stays_in_bounds_and_coherent(causes, times):
    persona = dimensions.BASELINE
    for cause in causes * times:
        persona = dimensions.moved(persona, cause, persona)
    assert all(abs(value - dimensions.BASELINE[name]) <= 0.3501 for name, value in persona.items())
    assert max(persona["playfulness"], persona["intensity"]) <= persona["warmth"] + 0.2001
    assert persona["assertiveness"] + persona["skepticism"] <= persona["warmth"] + 1.0001


@pytest.mark.parametrize(
    "fault",
    [
        {"is_open_question": False},
        {"activation": 0.7},
        {"recurrence": 0.2},
        {"names_action": False},
        {"likeness": 0.9},
        {"active_tasks": 5},
        {"since_last": 47 * HOUR},
    ],
)
def test_each_of_seven_gates_stops_a_plan(tuned, fault):
    case = task_proposals.Case(True, 2.1, 0.7, True, 0.1, 4, 48 * HOUR)
    assert task_proposals.passes(case, tuned)
    assert not task_proposals.passes(replace(case, **fault), tuned)


def test_a_geohash_is_the_usual_one():
    assert geohash.encode(57.64911, 10.40744) == "u4pruy"
    assert geohash.kilometres(geohash.centre("u4pruy"), (57.64911, 10.40744)) < 0.7
    assert geohash.encode(float("nan"), 0) == geohash.encode(91, 0) == ""
