"""The readers that see every message. One that backtracks would hold up the gateway, and here runs into the timeout."""

from datetime import UTC, datetime
from functools import partial
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bots.matrix import translate
from bots.matrix.payloads import parse
from core.base.markup import slack
from core.base.text import storable
from core.features.knowledge import intents as knowledge_intents
from core.features.lists import intents as lists
from core.features.nudges.detection import find_upcoming
from core.features.registry import FEATURES
from core.features.reminders import matching
from core.features.reminders.drafts import Draft
from core.features.reminders.intents import ReminderRequest, read
from core.features.vault import notes
from core.language.time.grammar import Timing, Unclear, resolve
from core.routing import router
from core.routing.intents import Match
from tests.bots.matrix.test_translating import ADA, ME, ROOM
from tests.core.language.test_time_properties import WORDS, ZONES
from tests.support.odd_text import BROKEN, MEGABYTE, NESTED, RIGHT_TO_LEFT, made_of, seeded

NOW = datetime(2027, 1, 12, tzinfo=UTC)
times = made_of(WORDS, between=" ", most=3)
instants = st.datetimes(
    datetime.fromisoformat("2000-01-01"), datetime.fromisoformat("2100-01-01"), timezones=st.just(UTC)
)


@seeded(150)
@given(
    st.sampled_from(["", "at 2:30", "in 3", "every", "every day until", "on the"]),
    times,
    instants,
    st.sampled_from(ZONES),
)
def test_a_time_is_ahead_or_is_asked_about_whenever_and_wherever_it_is_said(lead, words, now, key):
    zone, wish = ZoneInfo(key), read(f"remind me {lead} {words} to go")
    if isinstance(wish, ReminderRequest) and wish.when:
        result = resolve(wish.when, now, zone)
        assert isinstance(result, Unclear) or (isinstance(result, Timing) and result.first > now)
    assert all(found.subject for found in find_upcoming(f"My exam is {lead} {words}", now, zone))


@pytest.mark.parametrize(
    ("opening", "run", "is_exact"),
    [
        ("remember that x", "\n", True),
        ("remember that x ", "and ", True),
        ("forget about x", ".", True),
        ("", "ok ", False),
        ("remind me ", "at 5 ", False),
        ("add ", "a to ", False),
    ],
)
def test_a_long_run_of_one_thing_is_read_in_one_pass(opening, run, is_exact):
    situation = router.Situation(FEATURES.intents, answer=partial(matching.match_answer, Draft()))
    read = router.read(f"{opening}{run * (MEGABYTE // 4 // len(run))}x", situation)
    assert isinstance(read, Match) == is_exact


def test_a_word_that_can_be_matched_in_two_ways_does_not_double_the_work_each_time():
    assert read("whats " * 100 + "reminder zebra") is None


def test_long_gaps_are_only_gaps():
    gap = " " * (MEGABYTE // 4)
    assert lists.split(f"milk{gap}powder{gap},{gap}eggs") == (f"milk{gap}powder", "eggs")
    assert knowledge_intents.read(f"remember that I'm vegan.{gap}\n{gap}suggest a dinner") is None
    assert slack.plain(slack.without_mention(f"<@U1>{gap}hi{gap}<@U1>", "U1"), {}) == "hi"


@pytest.mark.parametrize("text", [BROKEN, RIGHT_TO_LEFT, *NESTED.values(), "x" * MEGABYTE], ids=len)
def test_a_matrix_message_and_a_note_are_read_whatever_they_hold(text):
    pill = '<a href="https://matrix.to/#/@' + " " * 60_000
    content = {"msgtype": "m.text", "body": f"Bethink: {text}", "formatted_body": text + pill}
    event = parse("!room", {"event_id": "$1", "type": "m.room.message", "sender": ADA, "content": content}, NOW)
    message = translate.message(event, translate.EventContext(ME, ROOM, True), None)
    assert (message.addressed, message.text) == (True, text)
    assert notes.read("a.md", f"---\ntitle: Kept\nrest: {storable(text[:5000])}\n---\n#tag").tags == ("tag",)
