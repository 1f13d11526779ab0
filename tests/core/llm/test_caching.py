"""Cache hints, cached tokens and prices. The stand-in is taken for each provider, and no real one is contacted."""

import re
import sys
from dataclasses import replace
from datetime import UTC, datetime

import pytest

from core.llm import prices, reported_usage
from core.llm.dialect import Dialect
from core.llm.targets import Target
from core.llm.types import ChatMessage, Prompt, Tokens, ToolCall
from tests.standins import providers
from tests.standins.model import Asked, call, fail, say
from tests.standins.providers import XAI, Anthropic, Kimi, Mistral, OpenAI, OpenRouter, marks, nodes

NOW = datetime(2027, 1, 12, tzinfo=UTC)
KEY_NAMES = {OpenAI: "prompt_cache_key", Mistral: "prompt_cache_key", Kimi: "prompt_cache_key"}
KEY_NAMES |= {OpenRouter: "session_id", XAI: "x-grok-conv-id"}


@pytest.fixture
def hosted(stopped, monkeypatch):
    def start(profile, model="scripted"):
        guess, cost_of = Dialect.guess, prices.cost_of
        monkeypatch.setattr(Dialect, "guess", lambda url, name: guess(profile.address, name))
        monkeypatch.setattr(prices, "cost_of", lambda to, *rest: cost_of(replace(to, base_url=profile.address), *rest))
        stopped.model.provider = profile()
        return stopped.start(BETHINK_MODEL=model)

    return start


def hints_in(asked):
    return {name: value for name, value in (asked.body | asked.headers).items() if name in providers.CACHE_HINTS}


def sent(address, model, exchanges, *after):
    earlier = [ChatMessage(role, "Words") for _ in range(exchanges) for role in ("user", "assistant")]
    lines = (ChatMessage("system", "Be kind"), *earlier, ChatMessage("user", "<context>\n</context>\nHi"), *after)
    return Asked(Dialect.guess(address, model).body(Target(address, model), Prompt(lines, cache_key="k"), 9, 1), "")


@pytest.mark.parametrize("profile", providers.PROVIDERS)
def test_each_provider_gets_the_key_that_it_documents_and_its_cached_tokens_are_counted(hosted, profile):
    world = hosted(profile)
    world.model.will(say("The Tagus.", cached_tokens=64))
    assert world.ada.asks("Name a river") == "The Tagus."
    assert list(hints_in(world.model.requests[0])) == ([KEY_NAMES[profile]] if profile in KEY_NAMES else [])
    assert not any("Unrecognized" in str(refusal.body) for refusal in world.model.refused)
    cached = "" if profile is Anthropic else " (64 cached)"
    assert f"100 tokens in{cached} and 10 out" in world.ada.asks("/usage")


def test_a_key_lasts_as_long_as_its_conversation_and_holds_nothing_of_the_person(hosted):
    world = hosted(Mistral)
    ada = world.ada
    ada.asks("Name a river"), ada.asks("Name another river"), world.bo.asks("Name a river")
    ada.asks("/new"), ada.asks("Name a river")
    first, second, bos, anew = (asked.body["prompt_cache_key"] for asked in world.model.requests)
    assert first == second
    assert len({first, bos, anew}) == 3
    assert re.fullmatch("[0-9a-f]{32}", first)
    assert first not in world.dump()


def test_what_was_marked_in_one_turn_starts_the_next_and_a_tools_result_is_marked(hosted):
    world = hosted(OpenRouter, "anthropic/claude-sonnet-4.5")
    world.ada.asks("Name a river"), world.ada.asks("Name another river")
    world.model.will(call("recall", query="rivers"), "No more.")
    world.ada.asks("And a third river?")
    _, second, third, with_result = world.model.requests
    places = [marks(asked, "cache_control") for asked in (second, third, with_result)]
    assert places == [
        [0, 2, 3],
        [0, 4, 5],
        [0, 4, 7],
    ]
    assert third.text.startswith(replace(second, body={"messages": second.messages[:3]}).text)


@pytest.mark.parametrize(
    ("address", "model", "mark", "places"),
    [
        (OpenRouter.address, "anthropic/claude-opus-4.5", "cache_control", [0, 10, 11]),
        (OpenRouter.address, "qwen/qwen3-max", "cache_control", [0, 10, 11]),
        (OpenRouter.address, "google/gemini-2.5-pro", "cache_control", [7]),
        (OpenRouter.address, "openai/gpt-5.6-sol", "prompt_cache_breakpoint", [0, 1, 3, 5, 7, 9]),
        (OpenAI.address, "gpt-6-luna", "prompt_cache_breakpoint", [0, 1, 3, 5, 7, 9]),
        (OpenAI.address, "gpt-5.5", "", []),
        (OpenAI.address, "gpt-4o", "", []),
        (OpenRouter.address, "deepseek/deepseek-chat", "", []),
        ("http://localhost:4000/v1", "anthropic/claude-opus-4.5", "", []),
    ],
)
def test_breakpoints_follow_each_models_rules(address, model, mark, places):
    asked = sent(address, model, 5)
    assert marks(asked, mark) == places
    assert {name for node in nodes(asked.messages) for name in node} & providers.CACHE_HINTS <= {mark}


def test_geminis_mark_moves_in_steps_and_a_result_cannot_pass_for_the_context():
    moving = [marks(sent(OpenRouter.address, "google/gemini-2.5-pro", count), "cache_control") for count in range(8)]
    assert moving == [[], [1], [1], [1], [7], [7], [7], [13]]
    calling = ChatMessage("assistant", "", (ToolCall("a", "read", "{}"),))
    for result, places in (("<context>\n</context>", [0, 2, 5]), ("", [0, 2])):
        asked = sent(OpenRouter.address, "anthropic/claude", 1, calling, ChatMessage("tool", result, answers="a"))
        assert marks(asked, "cache_control") == places


@pytest.mark.parametrize(
    ("hint", "complaint", "kept"),
    [("cache_control", "Provider returned error", "session_id"), ("session_id", "session_id: no", "cache_control")],
)
def test_a_hint_that_is_refused_is_dropped_and_the_other_is_kept(hosted, hint, complaint, kept):
    world = hosted(OpenRouter, "anthropic/claude-sonnet-4.5")
    world.model.otherwise = lambda asked: fail(400, complaint) if hint in str(asked.body) else "Fine."
    assert world.ada.asks("Name a river") == world.ada.asks("Name a tree") == "Fine."
    assert len(world.model.requests) == 3
    assert kept in str(world.model.requests[-1].body)


def test_the_table_prices_cached_tokens_as_cached(hosted):
    world = hosted(OpenAI, "gpt-4o")  # $2.50 a million in, $1.25 cached and $10 out.
    world.model.will(say("The Tagus.", prompt_tokens=30_000, cached_tokens=28_000))
    world.ada.asks("Name a river")
    assert world.rows("SELECT cached_tokens, cost FROM usage") == [(28_000, pytest.approx(0.0401))]
    assert "Today: 30,010 tokens, $0.0401\n" in world.ada.asks("/usage")


@pytest.mark.parametrize("profile", [OpenRouter, XAI])
def test_the_providers_own_figure_comes_first_and_an_unknown_price_is_said(hosted, profile):
    world = hosted(profile)
    world.model.will(say("The Tagus.", cost=0.25))
    world.ada.asks("Name a river"), world.ada.asks("Name a tree")
    assert "Today: 220 tokens, $0.25, plus 1 call at an unknown price" in world.ada.asks("/usage")


def test_a_cache_write_costs_more_and_a_local_model_loads_no_table(monkeypatch):
    claude = Target(Anthropic.address, "claude-sonnet-4-5")
    assert prices.cost_of(claude, Tokens(1000, 0, cache_written=1000), NOW) == pytest.approx(0.00375)
    assert prices.cost_of(Target(providers.Gemini.address, "models/gemini-2.5-flash"), Tokens(1000, 0), NOW)
    assert prices.cost_of(Target("https://llm.example.org/v1", "gpt-4o"), Tokens(1000, 0), NOW) is None
    monkeypatch.setitem(sys.modules, "genai_prices", None)
    assert prices.cost_of(Target("http://localhost:11434/v1", "gpt-4o"), Tokens(1000, 0), NOW) is None


@pytest.mark.parametrize(
    ("more", "tokens"),
    [
        ({"total_tokens": 150}, Tokens(100, 50)),
        ({"prompt_tokens_details": {"cached_tokens": 60, "cache_write_tokens": 30}}, Tokens(100, 10, False, 60, 30)),
        ({"cache_read_input_tokens": 60, "cache_creation_input_tokens": 30}, Tokens(100, 10, False, 60, 30)),
        ({"cost": 0}, Tokens(100, 10, cost=0)),
        ({"cost": 1, "cost_details": {"upstream_inference_cost": 20}}, Tokens(100, 10, cost=1)),
        ({"cost": 1, "is_byok": True, "cost_details": {"upstream_inference_cost": 20}}, Tokens(100, 10, cost=21)),
        ({"cached_tokens": 900, "cost": -1}, Tokens(100, 10, cached=100)),
        ({"prompt_tokens_details": [], "cost": {"total_cost": 1}, "total_tokens": 10**30}, Tokens(100, 10)),
        ({"prompt_tokens_details": None, "cost": float("nan")}, Tokens(100, 10)),
    ],
)
def test_usage_is_read_in_every_shape(more, tokens):
    assert reported_usage.read({"usage": {"prompt_tokens": 100, "completion_tokens": 10} | more}) == tokens


def test_amounts_are_as_fine_as_they_need_to_be():
    written = [prices.format_dollars(amount) for amount in (0, 0.00001, 0.0042, 0.05, 0.012, 0.126, 1234.5)]
    assert written == ["$0.00", "under $0.0001", "$0.0042", "$0.05", "$0.012", "$0.13", "$1,234.50"]
