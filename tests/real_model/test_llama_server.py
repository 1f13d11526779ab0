"""The protocol against a real llama-server. The model is tiny, so little is asked of its sense."""

import json
from typing import Literal

import pytest
from pydantic import BaseModel

from core.llm.types import ChatMessage, Prompt, PromptTooLong, Schema, ToolCall
from tests.core.llm.test_servers import Bench

CITY = {"type": "object", "properties": {"city": {"type": "string"}}, "required": ["city"]}
WEATHER = Schema("get_weather", "The weather in a city.", CITY)


def test_a_telegram_turn_is_streamed_answered_and_counted(stopped, llama):
    ada = stopped.start(**llama, BETHINK_DELIVERY__PREVIEW_AFTER=0.1).ada
    ada.says("Describe the capital of France in three sentences.")
    answer = ada.hears(patience=300)
    stopped.settle()
    assert "Paris" in answer.text
    assert stopped.count("usage WHERE prompt_tokens > 100 AND NOT estimated")


def test_a_tool_call_and_its_result_make_the_round_trip(stopped, llama):
    bench = Bench(stopped, **llama)
    lines = [ChatMessage("system", "Call the tool for every question about the weather.")]
    for city, degrees in (("Oslo", 3), ("Cairo", 31)):  # So small a model needs examples.
        lines += [
            ChatMessage("user", f"Weather in {city}?"),
            ChatMessage("assistant", "", (ToolCall(city, WEATHER.name, json.dumps({"city": city})),)),
            ChatMessage("tool", f"{degrees} degrees", answers=city),
            ChatMessage("assistant", f"It is {degrees} degrees."),
        ]
    lines.append(ChatMessage("user", "Weather in Lima?"))
    [call] = bench.ask(Prompt(tuple(lines), (WEATHER,))).calls
    assert (call.name, json.loads(call.arguments)) == ("get_weather", {"city": "Lima"})
    lines += [ChatMessage("assistant", "", (call,)), ChatMessage("tool", "19 degrees", answers=call.id)]
    assert "19" in bench.ask(Prompt(tuple(lines), (WEATHER,))).text


def test_bethink_run_holds_a_conversation_in_which_the_model_calls_a_tool(embedded, llama):
    embedded.serve(**llama, BETHINK_ACT__SECONDS=500)
    ada = embedded.ada
    ada.says("Describe the capital of France in three sentences.")
    assert "Paris" in ada.hears(patience=300).text
    ada.says("remind me of laundry once an hour has passed")  # The grammar leaves this to the model.
    answer = ada.hears(patience=500).text
    assert "I stopped" not in answer
    assert "Reminder set\nWhat: laundry" in (answer if "Reminder set\n" in answer else ada.hears().text)
    assert "laundry" in ada.asks("/reminders")


def test_structured_output_fits_its_schema(stopped, llama):
    class Sorted(BaseModel):
        kind: Literal["fruit", "tool"]
        edible: bool

    bench = Bench(stopped, **llama)
    bench.models.structured("background", Sorted, "Sort the thing.", "An apple", bench.payer)
    assert stopped.count("usage") == 1  # The server kept to the schema, so it took no second try.


def test_an_overflow_is_recognised(stopped, llama):
    with pytest.raises(PromptTooLong):
        Bench(stopped, **llama).ask(Prompt((ChatMessage("user", "word " * 5000),)))


def test_doctor_accepts_it(program, llama):
    report = program.run("doctor", **llama).stdout
    assert "ok     reply model: smol" in report
    assert "4,096 tokens, going by its server" in report
