"""The protocol against a real llama-server. The model is tiny, so little is asked of its sense."""

import json
import subprocess
import urllib.request
from contextlib import suppress
from pathlib import Path
from typing import Literal

import pytest
from pydantic import BaseModel

from cli import config
from cli.servers import packages
from core.models.talk import Line, Prompt, PromptTooLong, Schema, ToolCall
from tests.program import free_port, inherited
from tests.real_model import weights
from tests.test_model_servers import Bench
from tests.waiting import eventually

CITY = {"type": "object", "properties": {"city": {"type": "string"}}, "required": ["city"]}
WEATHER = Schema("get_weather", "The weather in a city.", CITY)


@pytest.fixture(scope="module")
def llama(tmp_path_factory):
    folder = tmp_path_factory.mktemp("llama")
    cache = config.load(inherited() | {"BETHINK_HOME": str(folder)}).cache
    prefix = packages.install(cache, ["llama.cpp * cpu*"], "llama-server")
    model = cache / f"{weights.MODEL.partition('/')[2]}.gguf"
    if not model.exists():
        weights.convert(model.with_suffix(".part"))
        model.with_suffix(".part").rename(model)
    port = free_port()
    options = ["--host", "127.0.0.1", "--port", str(port), "--ctx-size", "2048", "--parallel", "1", "--jinja"]
    options += ["--chat-template-file", Path(__file__).with_name("template.jinja")]
    with (folder / "log").open("w") as log:
        server = subprocess.Popen([prefix / "bin" / "llama-server", "-m", model, *options], stdout=log, stderr=log)

    def is_up():
        assert server.poll() is None, (folder / "log").read_text()
        with suppress(OSError):
            return urllib.request.urlopen(f"http://127.0.0.1:{port}/health")

    try:
        eventually(is_up, patience=120)
        yield {
            "OPENAI_BASE_URL": f"http://127.0.0.1:{port}/v1",
            "BETHINK_MODEL": "smol",
            "BETHINK_MODEL_TIMEOUT": 300,
            "BETHINK_MODELS__TEMPERATURE": 0,
            "BETHINK_MODELS__OUTPUT_TOKENS": 60,
        }
    finally:
        server.kill()
        server.wait()


def test_a_telegram_turn_is_streamed_answered_and_counted(stopped, llama):
    ada = stopped.start(**llama).ada
    ada.says("Describe the capital of France in three sentences.")
    assert "Paris" in ada.hears(patience=300).text
    assert stopped.telegram.called("sendMessageDraft")
    assert stopped.count("usage WHERE prompt_tokens > 100 AND NOT estimated")


def test_a_tool_call_and_its_result_make_the_round_trip(stopped, llama):
    bench = Bench(stopped, **llama)
    lines = [Line("system", "Call the tool for every question about the weather.")]
    for city, degrees in (("Oslo", 3), ("Cairo", 31)):  # So small a model needs examples.
        lines += [
            Line("user", f"Weather in {city}?"),
            Line("assistant", "", (ToolCall(city, WEATHER.name, json.dumps({"city": city})),)),
            Line("tool", f"{degrees} degrees", answers=city),
            Line("assistant", f"It is {degrees} degrees."),
        ]
    lines.append(Line("user", "Weather in Lima?"))
    [call] = bench.ask(Prompt(tuple(lines), (WEATHER,))).calls
    assert (call.name, json.loads(call.arguments)) == ("get_weather", {"city": "Lima"})
    lines += [Line("assistant", "", (call,)), Line("tool", "19 degrees", answers=call.id)]
    assert "19" in bench.ask(Prompt(tuple(lines), (WEATHER,))).text


def test_the_server_takes_bethinks_own_tool_schemas(stopped, llama):
    ada = stopped.start(**llama).ada
    ada.says("could you ping me when the match starts")
    ada.hears(patience=500)
    assert stopped.rows("SELECT state, failures, parkings FROM inbox") == [("done", 0, 0)]


def test_structured_output_fits_its_schema(stopped, llama):
    class Sorted(BaseModel):
        kind: Literal["fruit", "tool"]
        edible: bool

    bench = Bench(stopped, **llama)
    bench.models.structured("background", Sorted, "Sort the thing.", "An apple", bench.payer)
    assert stopped.count("usage") == 1  # The server kept to the schema, so it took no second try.


def test_an_overflow_is_recognised(stopped, llama):
    with pytest.raises(PromptTooLong):
        Bench(stopped, **llama).ask(Prompt((Line("user", "word " * 5000),)))


def test_doctor_accepts_it(program, llama):
    assert "ok     reply model: smol" in program.run("doctor", **llama).stdout
