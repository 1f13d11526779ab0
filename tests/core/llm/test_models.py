"""Outages, fallbacks, reasoning and usage, as a person in a chat meets them."""

import threading
from contextlib import closing

import pytest

from tests.bots.telegram.test_sending import EAGER
from tests.standins.model import ModelServer, Raw, fail, say
from tests.support.waiting import eventually


@pytest.fixture
def other():
    with closing(ModelServer()) as server:
        yield server


def test_with_the_model_down_it_says_so_once_and_answers_when_it_is_back(world, ada, model, clock):
    model.go_down()
    assert "isn't answering: it cannot be reached" in ada.asks("first")
    ada.says("second")
    assert ada.asks("remind me in 1 minute to stir").startswith("Reminder set")
    assert "stir" in ada.asks("/reminders")
    clock.advance(minutes=1)
    assert ada.hears().text == "⏰ Reminder: stir"
    eventually(lambda: world.count("inbox WHERE parkings > 3") == 2)
    world.start()
    model.come_up()
    assert ada.hears().text == "You said: first\n\nsecond"
    world.settle()
    assert not ada.unread


@pytest.mark.parametrize(
    "fault",
    [
        fail(500),
        fail(429),
        fail(401),
        say("Half an ans", finish=None),
        Raw(200, {"error": {"message": "upstream is down"}}),
        Raw(200, b'data: {"error": {"message": "upstream is down"}}\n\n', "text/event-stream"),
        Raw(200, b"<html>Sign in</html>", "text/html"),
    ],
)
def test_no_kind_of_outage_loses_the_message_or_passes_for_an_answer(world, ada, model, fault):
    model.otherwise = lambda _: fault
    assert "kept your message" in ada.asks("Quasars")
    eventually(lambda: world.count("inbox WHERE parkings > 4"))
    model.otherwise = lambda _: "Back."
    assert ada.hears().text == "Back."


@pytest.mark.full_world
def test_a_silent_model_times_out(stopped):
    stopped.start(BETHINK_MODEL_TIMEOUT=0.5).model.will(say(threading.Event()))
    assert "it timed out" in stopped.ada.asks("Quasars")
    assert stopped.ada.hears().text == "You said: Quasars"


def test_stop_drops_a_message_that_waits_for_the_model(world, ada, model):
    model.go_down()
    ada.asks("first")
    assert ada.asks("/stop") == "Stopped."
    assert not world.count("inbox WHERE NOT finished")


def test_with_no_model_it_says_how_to_add_one_and_serves_the_rest(stopped):
    ada = stopped.start(BETHINK_MODEL=None, OPENAI_BASE_URL=None).ada
    assert "bethink setup" in ada.asks("What is a quasar?")
    assert ada.asks("remind me at 18:00 to leave").startswith("Reminder set")
    assert ada.asks("remind me whenever the cows come home").startswith("I haven't set a reminder")


def test_the_fallback_answers_and_is_not_sent_the_first_servers_key(stopped, other):
    stopped.start(OPENAI_API_KEY="first-key", BETHINK_FALLBACK_MODEL="spare", BETHINK_FALLBACK_BASE_URL=other.base_url)
    stopped.model.will(say("Half", finish=None))
    assert stopped.ada.asks("Quasars") == "You said: Quasars"
    assert (stopped.model.requests[0].key, other.requests[0].key) == ("first-key", "unused")
    assert "fallback: 1 call" in stopped.ada.asks("/usage")


def test_triage_settles_only_doubtful_routes_and_may_fail(stopped, other):
    ada, model = stopped.start(BETHINK_TRIAGE_MODEL="tiny", BETHINK_TRIAGE_BASE_URL=other.base_url).ada, stopped.model
    ada.asks("Name a river")
    assert not other.requests
    other.will('{"mode": "dance"}', 'Sure:\n```json\n{"mode": "respond"}\n```', fail(500))
    ada.asks("remind me what her name was")
    assert "wants something done" not in model.requests[-1].last
    assert "mode: Input should be" in other.requests[1].last
    ada.asks("remind me what her name was")
    assert "wants something done" in model.requests[-1].last
    assert "triage: 2 calls" in ada.asks("/usage")


@pytest.mark.full_world
def test_reasoning_is_never_shown_or_stored(stopped):
    """Pitfall 27."""
    gate = threading.Event()
    pieces = ({"reasoning": "secret"}, {"reasoning_content": "secret"}, "<thi", 0.4, "nk>secret", 0.4, "</think>")
    stopped.start(**EAGER).model.will(say(*pieces, "Quasars", gate))
    stopped.ada.says("Greet me")
    preview = stopped.ada.hears()
    gate.set()
    stopped.settle()
    assert preview.versions == ["Quasars"]
    assert "secret" not in stopped.dump()


@pytest.mark.full_world
def test_an_endpoint_seen_to_only_close_its_reasoning_gets_no_preview_before_the_tag(stopped):
    stopped.start().model.will("secret</think>First.")
    assert stopped.ada.asks("One") == "First."
    gate = threading.Event()
    stopped.start(**EAGER).model.will(say("secret", 0.6, " more</th", 0.3, "ink>Second.", gate))
    stopped.ada.says("Two")
    assert stopped.ada.hears().versions == ["Second."]


def test_reasoning_that_uses_up_the_cap_gets_a_larger_one(ada, model):
    model.will(say("<think>on and on", finish="length"), say("A start", finish="length"))
    assert ada.asks("A hard one").startswith("A start\n\n(I ran out of room")
    assert model.requests[1].body["max_tokens"] == 4 * model.requests[0].body["max_tokens"]


def test_a_prompt_that_overflows_is_sent_again_without_history(ada, model):
    ada.asks("Name a river")
    model.otherwise = lambda asked: fail(400, "exceed_context_size_error") if "river" in asked.text else "Short."
    assert ada.asks("Name a tree") == "Short."
    assert "longer than it can read" in ada.asks("A river again")


def test_usage_is_counted_per_person_and_capped_per_day(stopped):
    ada, bo = stopped.start(BETHINK_DAILY_TOKENS=200).ada, stopped.bo
    ada.asks("one"), ada.asks("two")
    assert "today's limit of 200 tokens" in ada.asks("three")
    assert "Today: 220 tokens, price unknown\n\n• reply: 2 calls, 200 tokens in and 20 out" in ada.asks("/usage")
    assert ada.asks("remind me at 18:00 to leave").startswith("Reminder set")
    stopped.model.will(say("Uncounted.", usage=False))
    assert bo.asks("one") == "Uncounted."
    assert "1 call, about " in bo.asks("/usage")
    stopped.clock.advance(days=1)
    ada.hears()
    assert ada.asks("four") == "You said: four"


@pytest.mark.full_world
def test_an_endpoint_gets_no_more_calls_at_once_than_its_limit(stopped):
    stopped.start(BETHINK_MODEL_CONCURRENCY=1).model.otherwise = lambda _: say(0.4, "Done.")
    stopped.ada.says("one"), stopped.bo.says("two")
    assert stopped.ada.hears().text == stopped.bo.hears().text == "Done."
    first, second = stopped.model.requests
    assert second.at - first.at >= 0.4
