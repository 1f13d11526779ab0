"""Whose fault a failure is, and what waits for it."""

import json
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest

from core.llm.server_errors import ServerError
from core.llm.types import ModelUnavailable, OutOfCredit, TimedOut
from tests.bots.telegram.test_sending import EAGER
from tests.core.llm.test_servers import Bench, City, fragment
from tests.standins.model import Raw, call, fail, say
from tests.standins.providers import OpenAI
from tests.support.waiting import eventually

KEEP_ALIVE = (b": still here\n\n", 0.1, {"role": "assistant", "content": ""}, 0.1) * 500


def test_a_request_too_large_for_the_rate_limit_is_refused_with_that_limit(ada, model):
    too_large = fail(429, "Request too large for gpt-4o on tokens per min (TPM): Limit 3000, Requested 9000.")
    model.otherwise = lambda asked: too_large if "Riemann" in asked.text else "Fine."
    assert "longer than it can read, which is 3,000 tokens" in ada.asks("Prove the Riemann hypothesis")
    assert ada.asks("Name a river") == "Fine."


def test_a_limit_that_no_request_fits_is_the_accounts_fault(ada, model):
    model.otherwise = lambda _: fail(429, "Request too large for gpt-4o on tokens per min (TPM): Limit 0, Requested 9.")
    assert "kept your message" in ada.asks("Name a river")
    model.otherwise = "The Nile."
    assert ada.hears().text == "The Nile."


def test_a_slow_prompt_is_set_aside_and_the_next_message_is_answered(stopped):
    ada, model = stopped.start(BETHINK_MODEL_TIMEOUT=0.5).ada, stopped.model
    model.otherwise = lambda asked: say(*KEEP_ALIVE) if "Riemann" in asked.text else "Fine."
    assert "it timed out" in ada.asks("Prove the Riemann hypothesis")
    ada.says("Name a river")
    assert "set it aside" in ada.hears().text
    assert ada.hears().text == "Fine."
    assert sum("Riemann" in asked.text for asked in model.requests) == 3


def test_something_flagged_in_the_history_does_not_block_the_chat(ada, model):
    ada.asks("Tell me of Grendel")
    model.otherwise = lambda asked: OpenAI.flagged if "Grendel" in asked.text else "Fine."
    assert ada.asks("Name a river") == "Fine."
    assert "were left out" in model.requests[-1].last


@pytest.mark.parametrize(
    "refusal",
    [
        fail(429, "Slow down"),
        fail(429, "This request would exceed your rate limit of input tokens.", headers=[("Retry-After", "0.3")]),
        fail(429, "Quota exceeded for metric: input_token_count, limit: 15000. Please retry in 0.3s."),
        fail(402, "Prompt tokens limit exceeded: 9000 > 3000. To increase, add more credits"),
        fail(404, "No endpoints found that can handle the requested parameters."),
        fail(503, "Overloaded", headers=[("Retry-After", "0.3")]),
    ],
)
def test_a_message_that_the_server_keeps_putting_off_waits_apart(world, ada, model, refusal):
    model.otherwise = lambda asked: refusal if "Riemann" in asked.text else "Fine."
    assert "kept your message" in ada.asks("Prove the Riemann hypothesis")
    assert ada.asks("Name a river") == "Fine."
    model.otherwise = lambda asked: f"At last: {asked.question}"
    assert ada.hears().text == "At last: Prove the Riemann hypothesis"


def test_a_message_that_waits_apart_keeps_its_retry_after_to_itself(world, ada, bo, model):
    soon, late = (fail(429, headers=[("Retry-After", seconds)]) for seconds in ("0.1", "3000"))
    model.will(soon, soon, soon, late)
    ada.asks("Prove the Riemann hypothesis")
    [(due_at,)] = eventually(lambda: world.rows("SELECT not_before FROM inbox WHERE waits_apart"))
    assert due_at - world.clock.now() > timedelta(minutes=45)
    assert bo.asks("Name a river") == "You said: Name a river"


def test_a_voice_note_that_waits_for_its_transcriber_holds_up_no_text(world, ada, model):
    model.transcribe = lambda _: fail(400, "Your credit balance is too low")
    ada.says(voice=ada.server.upload(b"Name a tree") | {"duration": 2, "mime_type": "audio/ogg"})
    assert "out of credit" in ada.hears().text
    assert ada.asks("Name a river") == "You said: Name a river"
    model.transcribe = lambda audio: Raw(200, {"text": audio.decode()})
    world.clock.advance(minutes=3)
    assert ada.hears().text.endswith("Name a tree")


def test_retry_after_holds_for_everybody(world, ada, bo, model):
    model.will(fail(429, headers=[("Retry-After", "2")]))
    assert "rate limit" in ada.asks("first")
    assert "rate limit" in bo.asks("second")
    assert (ada.hears().text, bo.hears().text) == ("You said: first", "You said: second")
    assert model.requests[1].at - model.requests[0].at >= 2
    assert not model.probes


@pytest.mark.parametrize(
    ("headers", "said", "seconds"),
    [
        ({"retry-after": "7"}, "", 7),
        ({"retry-after": "999999"}, "", 3600),
        ({"retry-after": "nan"}, "", 0),
        ({"retry-after": "soon"}, "", 0),
        ({}, "You exceeded your current quota. Please retry in 23.5s.", 23.5),
    ],
)
def test_retry_after_is_read_however_it_is_given(headers, said, seconds):
    error = ServerError(429, {"message": said}, headers).as_error()
    assert (type(error), error.retry_after.total_seconds()) == (ModelUnavailable, seconds)


def test_other_providers_words_for_an_overflow_are_known():
    assert ServerError(400, {"message": "Prompt exceeds max length"}).is_overflow
    assert ServerError(400, {"message": "Current length is 9000 while limit is 8192"}).named_window == 8192


def test_retry_after_may_be_a_date():
    date = format_datetime(datetime.now(UTC) + timedelta(minutes=10), usegmt=True)
    assert timedelta(minutes=9) < ServerError(503, "", {"retry-after": date}).retry_after <= timedelta(minutes=10)


def test_an_empty_account_is_tried_less_and_less_often(stopped):
    stopped.start(BETHINK_TURNS__PARKED_RETRY=60, BETHINK_TURNS__PARKED_RETRY_LONGEST=10)
    stopped.model.otherwise = lambda _: OpenAI.no_credit
    assert "out of credit" in stopped.ada.asks("Quasars")
    [(due_at,)] = stopped.rows("SELECT not_before FROM inbox")
    assert due_at - stopped.clock.now() > timedelta(seconds=30)
    assert isinstance(ServerError(429, OpenAI.no_credit.body).as_error(), OutOfCredit)


def test_keep_alives_do_not_extend_a_deadline_but_reasoning_does(stopped):
    bench = Bench(stopped, BETHINK_MODEL_TIMEOUT=1)
    bench.server.will(say(*KEEP_ALIVE), say(*({"reasoning": "hm"}, 0.1) * 15, "Done."))
    with pytest.raises(TimedOut):
        bench.ask()
    assert bench.ask().text == "Done."


@pytest.mark.full_world
def test_stop_ends_a_call_that_sends_only_comments(world, ada, model):
    model.will(say(*(b": still here\n\n", 0.1) * 3000))
    ada.says("Quasars")
    eventually(lambda: model.in_flight)
    assert ada.asks("/stop") == "Stopped."
    eventually(lambda: not model.in_flight)


@pytest.mark.parametrize(
    "ending",
    [
        {"finish_reason": "content_filter"},
        {"finish_reason": "content_filter: PROHIBITED_CONTENT"},
        {"finish_reason": "stop", "native_finish_reason": "RECITATION"},
        {"finish_reason": "stop", "delta": {"refusal": "I can't go on."}},
    ],
)
def test_a_filtered_half_answer_is_not_delivered(world, ada, model, ending):
    model.will(say("First you take the", f"data: {json.dumps({'choices': [ending]})}\n\n".encode(), finish=None))
    answer = ada.asks("Quasars")
    assert "content filter stopped the answer" in answer
    assert "First you take" not in answer + world.dump()


def test_an_account_that_may_not_stream_is_asked_for_whole_answers(stopped):
    bench = Bench(stopped)
    whole = Raw(200, {"choices": [{"message": {"content": "Whole."}, "finish_reason": "stop"}]})
    unverified = fail(400, "Your organization must be verified to stream this model.", param="stream")
    bench.server.otherwise = lambda asked: unverified if asked.body["stream"] else whole
    assert bench.ask().text == "Whole."
    assert "stream_options" not in bench.server.requests[-1].body


def test_one_failed_generation_changes_nothing_for_later_requests(stopped):
    bench = Bench(stopped)
    quoting = fail(400, "Failed to call a function.", failed_generation='{"temperature": 20, "max_tokens": 1}')
    not_json = fail(400, "Failed to validate JSON.", code="json_validate_failed", failed_generation="")
    bench.server.will(quoting, not_json, {"name": "Lima"}, {"name": "Oslo"})
    with pytest.raises(Exception, match="HTTP 400"):
        bench.ask()
    assert [bench.city(), bench.city()] == [City(name="Lima"), City(name="Oslo")]
    body = bench.server.requests[-1].body
    assert (body["temperature"], body["max_tokens"], body["response_format"]["type"]) == (0, 4096, "json_schema")


def test_two_calls_at_one_index_with_empty_ids_stay_two(stopped):
    bench = Bench(stopped)
    same = {"name": "weather", "index": 0, "id": ""}
    bench.server.will(say(fragment('{"n"', **same), fragment(": 1}", **same), fragment('{"n": 2}', **same)))
    assert [json.loads(each.arguments) for each in bench.ask().calls] == [{"n": 1}, {"n": 2}]


def shown_for(world, message):
    """Every text that the chat showed on the way to the answer, and the answer."""
    earlier = len(world.ada.screen)
    world.ada.says(message)
    eventually(lambda: world.ada.screen[earlier:])
    world.settle()
    return [text for sent in world.ada.screen[earlier:] for text in sent.versions]


@pytest.mark.full_world
def test_a_new_endpoints_first_answer_has_no_preview_as_it_may_begin_with_reasoning(stopped):
    stopped.start(BETHINK_MODEL="new", **EAGER).model.will(say("First", 0.7, "."), say("Second", 0.7, "."))
    assert shown_for(stopped, "One") == ["First."]
    assert shown_for(stopped, "Two") == ["Second", "Second."]


@pytest.mark.full_world
@pytest.mark.parametrize(
    ("message", "claim"),
    [("The dentist is at three", "I've set a reminder for three."), ("Can you ping me when it's time?", "Done!")],
)
def test_no_preview_shows_a_claim_that_no_tool_has_made_true(stopped, message, claim):
    setting = call("schedule", action="set", text="dentist", in_seconds=600)
    stopped.start(**EAGER).model.will(say(claim, 0.7, " I'll remind you."), setting, "There.")
    shown = shown_for(stopped, message)
    assert shown[-1].startswith("There.")
    assert not any(claim in text for text in shown)
