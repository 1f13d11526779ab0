"""The ways in which OpenAI-compatible servers differ."""

import json
import threading

import pytest
from pydantic import BaseModel

from core.base.events import Sender
from core.llm import reasoning
from core.llm.dialect import Dialect
from core.llm.models import Models
from core.llm.slots import Slots
from core.llm.targets import Target
from core.llm.types import ChatMessage, ModelRefused, Prompt, Schema
from core.people import accounts
from tests.standins.model import Raw, fail, say
from tests.support.waiting import eventually

WITH_TOOLS = Prompt((ChatMessage("user", "Hi"),), (Schema("weather", "", {"type": "object"}),))


class City(BaseModel):
    name: str


class Bench:
    def __init__(self, world, **changes):
        runtime = world.start(roles=[], **changes).runtime
        self.server = world.model
        self.models = Models(runtime.settings, runtime.database, runtime.clock)
        with runtime.database.transaction() as tx:
            self.payer = accounts.ensure(tx, "terminal", Sender("ada", "Ada"), "local")

    def ask(self, prompt=WITH_TOOLS):
        return self.models.complete("reply", prompt, self.payer)

    def city(self):
        return self.models.structured("background", City, "Name a city.", "Go", self.payer)


@pytest.fixture
def bench(stopped):
    return Bench(stopped)


def test_a_strict_reasoning_model_is_learned_from_its_refusals(bench):
    def strict(asked):
        body = asked.body
        if "max_tokens" in body:
            return fail(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.")
        if "temperature" in body:
            return fail(400, "Unsupported value: 'temperature' does not support 0.6 with this model.")
        if body.get("reasoning_effort") != "none":
            return fail(400, "Function tools with reasoning_effort are not supported in /v1/chat/completions.")
        return "Fine."

    bench.server.otherwise = strict
    assert bench.ask().text == bench.ask().text == "Fine."
    assert len(bench.server.requests) == 5


@pytest.mark.parametrize(
    ("parameter", "complaint"),
    [
        ("tools", "gemma does not support tools"),
        ("tools", '"auto" tool choice requires --enable-auto-tool-choice'),
        ("stream_options", "Unrecognized request argument: stream_options"),
        ("max_tokens", "max_tokens is too large: 4096"),
    ],
)
def test_what_a_server_refuses_is_left_out(bench, parameter, complaint):
    refused = {parameter, "max_completion_tokens"}
    bench.server.otherwise = lambda asked: fail(400, complaint) if refused & asked.body.keys() else "Fine."
    assert bench.ask().text == "Fine."


def test_known_hosts_get_their_own_parameters_unasked():
    shaped = Prompt((ChatMessage("user", "Hi"),), answer=Schema("City", "", {}))
    openai, ollama, openrouter = (
        Dialect.guess(url).body(Target(url, "m"), shaped, 9, 0.5)
        for url in ("https://api.openai.com/v1", "http://localhost:11434/v1", "https://openrouter.ai/api/v1")
    )
    assert (openai["max_completion_tokens"], ollama["max_tokens"], ollama["temperature"]) == (9, 9, 0)
    assert openrouter["provider"] == {"require_parameters": True}


def fragment(arguments, name=None, **rest):
    return {"tool_calls": [{"function": {"name": name, "arguments": arguments}, **rest}]}


@pytest.mark.parametrize(
    "pieces",
    [
        [fragment('{"n"', "weather", index=0, id="a"), fragment("{", "weather", index=1, id="b"),
         fragment(": 1}", index=0), fragment('"n": 2}', index=1)],
        [fragment('{"n": 1}', "weather"), fragment('{"n"', "weather"), fragment(": 2}")],
        [fragment({"n": 1}, "weather", index=0, id="a"), fragment({"n": 2}, "weather", index=0, id="b")],
        [f'<tool_call>\n{{"name": "weather", "arguments": {{"n": {n}}}}}\n</tool_call>' for n in (1, 2)],
    ],
    ids=["interleaved", "no index or id", "one index", "as text"],
)  # fmt: skip
def test_tool_calls_are_put_together_however_they_come(bench, pieces):
    bench.server.will(say(*pieces))
    completion = bench.ask()
    assert [(call.name, json.loads(call.arguments)) for call in completion.calls] == [
        ("weather", {"n": 1}),
        ("weather", {"n": 2}),
    ]
    assert len({call.id for call in completion.calls}) == 2
    assert completion.text == ""


def test_a_signature_goes_back_with_its_call_and_broken_arguments_do_not(ada, model):
    signature = {"google": {"thought_signature": "abc"}}
    model.will(say(fragment('{"query": ', "recall", extra_content=signature)), "Sorry.")
    assert ada.asks("Look it up") == "Sorry."
    assert model.requests[1].messages[-2]["tool_calls"][0]["extra_content"] == signature
    assert model.requests[1].last.startswith("Error: the arguments are not valid JSON")


def test_a_server_that_does_not_stream_is_understood(bench):
    bench.server.will(Raw(200, {"choices": [{"message": {"content": "Whole."}, "finish_reason": "stop"}]}))
    assert bench.ask().text == "Whole."


def test_structured_output_falls_back_to_the_prompt_alone(bench):
    bench.server.otherwise = lambda asked: (
        fail(400, "response_format is not supported") if "response_format" in asked.body else '{"name": "Lima"}'
    )
    assert bench.city() == City(name="Lima")
    formats = [asked.body.get("response_format", {}).get("type") for asked in bench.server.requests]
    assert formats == ["json_schema", "json_object", None]
    assert '"required": ["name"]' in bench.server.requests[-1].system


def test_structured_output_that_never_fits_is_refused(bench):
    with pytest.raises(ModelRefused):
        bench.city()
    assert len(bench.server.requests) == 2


@pytest.mark.parametrize(("setting", "model"), [(None, "scripted"), ("cheap", "cheap")])
def test_the_background_model_defaults_to_the_reply_model(stopped, setting, model):
    bench = Bench(stopped, BETHINK_BACKGROUND_MODEL=setting)
    bench.server.will('{"name": "Lima"}')
    bench.city()
    assert bench.server.requests[0].body["model"] == model
    assert stopped.rows("SELECT role FROM usage") == [("background",)]


@pytest.mark.parametrize(
    ("written", "answer"),
    [
        ("<think>a ``` b</think>\nHi", "Hi"),
        ("a ``` b</think>Hi", "Hi"),
        ("Hi <thinking>a</thinking>there<think>unfinished", "Hi there"),
        ("Models write `<think>` and `</think>`.", "Models write `<think>` and `</think>`."),
        ("```\n<think>kept</think>\n```", "```\n<think>kept</think>\n```"),
        ("1 < 2 <", "1 < 2 <"),
    ],
)
def test_reasoning_is_told_from_an_answer(written, answer):
    assert reasoning.answer_in(written) == answer


def test_replies_get_a_free_slot_before_background_work():
    slots, order = Slots(1), []

    def wait(urgent):
        with slots.take(urgent=urgent):
            order.append(urgent)

    with slots.take(urgent=True):
        for urgent in (False, True):
            threading.Thread(target=wait, args=(urgent,)).start()
            eventually(lambda urgent=urgent: slots._urgent_waiters if urgent else slots._other_waiters)
    eventually(lambda: len(order) == 2)
    assert order == [True, False]
