"""Knowing a model's window, and fitting the prompt to it."""

from contextlib import closing

import pytest

from cli import config
from core.llm import window
from core.llm.endpoint import Endpoint
from core.llm.server_errors import ServerError
from core.llm.targets import Target, targets
from core.llm.window import Window
from tests.standins.model import ModelServer, Provider, call, say
from tests.standins.providers import (
    PROVIDERS,
    VLLM,
    Groq,
    Kimi,
    Mistral,
    Ollama,
    OpenAI,
    OpenRouter,
    cap,
    prompt_tokens,
)


def window_of(provider, tmp_path, **variables):
    with closing(ModelServer()) as server:
        server.provider = provider
        variables |= {"BETHINK_HOME": str(tmp_path), "BETHINK_MODEL": "scripted", "OPENAI_BASE_URL": server.base_url}
        settings = config.load(variables)
        return Endpoint(targets(settings)["reply"], settings).window


@pytest.mark.parametrize("profile", [Kimi, OpenRouter, Mistral, VLLM, Ollama])
def test_the_server_is_asked(profile, tmp_path):
    assert window_of(profile(window=6000), tmp_path) == Window(6000, "its server")


def test_the_setting_fills_a_gap_or_lowers_the_window_but_cannot_raise_it(tmp_path):
    configured = Window(5000, "BETHINK_MODEL_CONTEXT")
    assert window_of(Provider(), tmp_path) is None
    assert window_of(Provider(), tmp_path, BETHINK_MODEL_CONTEXT="5000") == configured
    assert window_of(Groq(), tmp_path, BETHINK_MODEL_CONTEXT="5000") == configured
    assert window_of(Ollama(), tmp_path, BETHINK_MODEL_CONTEXT="5000") == Window(4096, "its server")


def test_a_hosted_model_is_found_in_the_table():
    assert window._from_table(Target("https://api.openai.com/v1", "gpt-4o")).tokens == 128_000
    assert window._from_table(Target("https://models.example.org/v1", "gpt-4o")) is None


@pytest.mark.parametrize(
    ("said", "tokens"),
    [
        ("This model's maximum prompt length is 131072 but the request contains 537812 tokens", 131_072),
        ("Your request exceeded model token limit: 262144 (requested: 291351)", 262_144),
        ("prompt is too long: 213462 tokens > 200000 maximum", 200_000),
        ("input length and `max_tokens` exceed context limit: 197000 + 4096 > 200000", 200_000),
        ("The input token count (1196265) exceeds the maximum number of tokens allowed (1048575)", 1_048_575),
        ("request (5010 tokens) exceeds the available context size (2048 tokens), try increasing it", 2048),
        ("Prompt contains 40,000 tokens, too large for model with 32,768 maximum context length", 32_768),
        ("Input is too long for requested model.", None),
        ("Please reduce the length of the messages or completion.", None),
    ],
)
def test_an_overflow_is_known_in_any_providers_words(said, tokens):
    complaint = ServerError(400, {"error": {"message": said}})
    assert (complaint.is_overflow, complaint.named_window) == (True, tokens)


def test_a_passing_rate_limit_is_no_overflow():
    assert not ServerError(429, {"message": "Too many tokens, please wait before trying again."}).is_overflow


def upload(user, name, text, caption):
    document = user.server.upload(text.encode()) | {"file_name": name, "mime_type": "text/plain"}
    user.says(document=document, caption=caption)


@pytest.mark.parametrize("profile", PROVIDERS)
def test_a_4k_model_holds_a_conversation_about_a_long_file_with_tools(stopped, profile):
    model, ada = stopped.model, stopped.ada
    model.provider = provider = profile(window=4096)
    stopped.start()
    model.will("Rivers are long. " * 230)
    ada.says("Tell me of rivers"), ada.hears()
    filler = "\n\n".join(f"Section {number} is about the weather. " * 20 for number in range(40))
    model.will(call("open_tools", need="recall, list, schedule"), call("recall", query="rivers"), "It is 4471.")
    upload(ada, "house.txt", f"{filler}\n\nThe boiler's serial number is 4471.", "What is the boiler's serial number?")
    assert ada.hears().text == "It is 4471."
    last = model.requests[-1]
    assert "serial number is 4471" in last.text
    assert "[Left out: " in last.text
    assert prompt_tokens(last) + min(cap(last), 512) <= 4096
    assert not getattr(provider, "cut", [])
    assert not stopped.count("inbox WHERE failures + parkings > 0")


@pytest.mark.parametrize("profile", [Ollama, OpenAI])
def test_a_message_longer_than_the_window_is_refused_and_never_cut(stopped, profile):
    stopped.model.provider = profile(window=2048)
    stopped.start()
    assert "2,048 个 token" in stopped.ada.asks("很长的消息。" * 680)
    assert not stopped.model.requests
    assert stopped.ada.asks("Name a river") == "You said: Name a river"


def test_the_answer_to_a_prompt_that_the_server_cut_is_not_delivered(stopped):
    stopped.model.provider = Ollama()
    stopped.start()
    stopped.model.will(say("It saw half of it.", prompt_tokens=4096), "It saw it all.")
    assert stopped.ada.asks("Tell me of rivers") == "It saw it all."


def test_a_prompt_is_cut_for_the_reply_model_before_the_fallback_is_sent_it(stopped):
    with closing(ModelServer()) as other:
        stopped.model.provider = VLLM(window=2048)
        stopped.start(BETHINK_FALLBACK_MODEL="spare", BETHINK_FALLBACK_BASE_URL=other.base_url)
        stopped.model.will("Rivers are long. " * 230)
        stopped.ada.asks("Tell me of rivers")
        assert stopped.ada.asks("And the longest?") == "You said: And the longest?"
        assert not other.requests
        other.will("Read it.")
        assert stopped.ada.asks("很长的消息。" * 680) == "Read it."
