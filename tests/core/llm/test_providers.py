"""One suite over every provider's profile."""

from contextlib import closing

import pytest

from cli import config
from cli.checks import check_part
from core.agent.arguments import Parameters
from core.llm.types import ChatMessage, Prompt, Schema
from tests.core.llm.test_servers import WITH_TOOLS, Bench
from tests.standins.model import ModelServer, call, calls, fail
from tests.standins.providers import PROVIDERS, Anthropic, DeepSeek, Gemini, Groq, Kimi, Mistral, OpenAI, OpenRouter
from tests.support.memory_steps import held, number_of, pass_time, tells
from tests.support.waiting import eventually

every_provider = pytest.mark.parametrize("profile", PROVIDERS)
ACCOUNT_FAULTS = [
    pytest.param(profile, fault, said, id=f"{profile.__name__}-{fault}")
    for profile in PROVIDERS
    for fault, said in (("no_credit", "out of credit"), ("bad_key", "refused the API key"))
    if getattr(profile, fault)
]


@every_provider
def test_a_plain_turn_a_tool_round_trip_and_consolidation(stopped, profile):
    model, ada = stopped.model, stopped.ada
    model.provider = profile()
    stopped.start()
    assert ada.asks("Name a river") == "You said: Name a river"
    model.will(
        call("open_tools", need="recall, list"),
        calls(call("recall", query="kiln"), call("list", action="add", name="shopping", items=["clay"])),
        "It is on the list.",
    )
    assert ada.asks("I need something for the kiln").startswith("It is on the list.\n\nAdded clay")
    tells(stopped, ada, "I live in Lisbon", fact="Ada lives in Lisbon")
    assert held(stopped) == ["Ada lives in Lisbon"]
    assert not stopped.count("inbox WHERE failures + parkings > 0")
    assert "Thinking" not in stopped.dump()


def findings_for(profile, tmp_path, *answers):
    with closing(ModelServer()) as server:
        server.provider = profile
        server.will(*answers)
        variables = {"BETHINK_HOME": str(tmp_path), "BETHINK_MODEL": "scripted", "OPENAI_BASE_URL": server.base_url}
        return {finding.part: finding for finding in check_part(config.load(variables), "reply")}, server


@every_provider
def test_the_check_makes_a_tool_round_trip_and_asks_for_a_structured_answer(profile, tmp_path):
    findings, server = findings_for(profile(), tmp_path, call("get_weather", city="Lima"), "Mild.", {"city": "Lima"})
    assert [findings[f"reply model{part}"].level for part in ("", "'s tools", "'s JSON")] == ["ok"] * 3
    assert server.requests[1].last == "19 degrees and cloudy"


def test_the_check_finds_a_model_that_talks_but_cannot_act_or_learn(tmp_path):
    findings, _ = findings_for(OpenAI(), tmp_path, call("get_weather", city="Lima"), fail(400, "bad role: tool"))
    assert findings["reply model's tools"].level == "fault"
    assert "bad role: tool" in findings["reply model's tools"].text
    assert "did not answer in the form" in findings["reply model's JSON"].text


@pytest.mark.parametrize(("profile", "fault", "said"), ACCOUNT_FAULTS)
def test_an_accounts_fault_is_named_and_is_not_the_messages(profile, fault, said, tmp_path):
    provider = profile()
    provider.account_fault = getattr(provider, fault)
    findings, _ = findings_for(provider, tmp_path)
    assert said in findings["reply model"].text


@pytest.mark.parametrize(
    "fault",
    [Anthropic.no_credit, Gemini.bad_key, fail(400, "Organisation suspended"), fail(403, "Not in your region")],
    ids=["no credit", "bad key", "unknown 400", "unknown 403"],
)
def test_nothing_is_lost_to_an_accounts_fault(stopped, fault):
    model, ada = stopped.model, stopped.ada
    model.provider = OpenAI()
    stopped.start()
    ada.asks("I live in Lisbon")
    model.provider.account_fault = fault
    eventually(lambda: stopped.clock.advance(minutes=2) or stopped.count("errands WHERE failures > 3"))
    assert "kept your message" in ada.asks("Name a river")
    eventually(lambda: stopped.count("inbox WHERE parkings > 3"))
    model.chore_answers["Consolidation"] = lambda asked: {
        "gist": "",
        "operations": [{"op": "add", "text": "Ada lives in Lisbon", "sources": [number_of(asked, "Lisbon")]}],
    }
    model.provider.account_fault = None
    stopped.clock.advance(minutes=3)
    assert ada.hears().text == "You said: Name a river"
    pass_time(stopped, hours=1)
    assert held(stopped) == ["Ada lives in Lisbon"]


@pytest.mark.parametrize("profile", [OpenAI, DeepSeek, Kimi, OpenRouter])
def test_a_flagged_message_is_set_aside_and_blocks_no_other(stopped, profile):
    stopped.start().model.otherwise = lambda asked: profile.flagged if "Grendel" in asked.text else "Fine."
    stopped.ada.says("Tell me of Grendel")
    assert "moderation refused it" in stopped.ada.hears().text
    assert stopped.ada.asks("Name a river") == "Fine."
    assert stopped.model.requests[-1].body["temperature"] == 0.6


@pytest.mark.parametrize("first", [DeepSeek, Gemini, OpenRouter])
@pytest.mark.parametrize("second", [Mistral, Kimi, Gemini, Groq])
def test_a_fallback_takes_over_inside_a_loop_and_is_sent_none_of_the_reasoning(stopped, first, second):
    with closing(ModelServer()) as other:
        bench = Bench(stopped, BETHINK_FALLBACK_MODEL="scripted", BETHINK_FALLBACK_BASE_URL=other.base_url)
        bench.server.provider, other.provider = first(), second()
        bench.server.will(call("weather"))
        calling = bench.ask()
        result = ChatMessage("tool", "19 degrees", answers=calling.calls[0].id)
        bench.server.go_down()
        assert (
            bench.ask(Prompt((*WITH_TOOLS.lines, calling.as_message, result), WITH_TOOLS.tools)).text == "You said: Hi"
        )
        [token] = bench.server.provider.issued.values()
        assert token not in str(other.requests[0].body)


def test_reasoning_is_journalled_so_a_restart_inside_a_loop_still_sends_it_back(stopped):
    model = stopped.model
    model.provider = Kimi()
    stopped.start().model.will(call("recall", query="kiln"))
    model.otherwise = lambda _: fail(429)
    assert "kept your message" in stopped.ada.asks("What was it about the kiln?")
    stopped.start()
    model.otherwise = lambda _: "Nothing."
    assert stopped.ada.hears().text == "Nothing."
    assert model.requests[-1].messages[-2]["reasoning_content"].startswith("Thinking ")


def test_a_call_that_groq_withholds_as_its_tool_was_not_sent_is_made_all_the_same(stopped):
    stopped.model.provider = Groq()
    stopped.start().model.will(call("memorize", text="The clay is grey"), "There.")
    assert stopped.ada.asks("Quasars") == "There.\n\nI'll remember: The clay is grey"
    assert "memorize" not in stopped.model.requests[0].tools


def test_a_small_balance_lowers_the_cap_and_never_removes_it(stopped):
    bench = Bench(stopped)
    bench.server.provider = provider = OpenRouter()
    provider.affordable = 900
    assert bench.ask().text == "You said: Hi"
    provider.affordable = 12
    with pytest.raises(Exception, match="out of credit"):
        bench.ask()
    provider.affordable = None
    bench.ask()
    assert [asked.body["max_tokens"] for asked in bench.server.requests] == [900, 4096]


def test_a_foreign_tools_schema_is_shown_in_a_form_that_openai_takes(stopped):
    by_id = {"properties": {"id": {"type": "integer"}}, "required": ["id"]}
    by_tags = {"properties": {"tags": {"type": "array"}}, "required": ["tags"]}
    parameters = Parameters({"anyOf": [by_id, by_tags]})
    bench = Bench(stopped)
    bench.server.provider = OpenAI()
    bench.ask(Prompt(WITH_TOOLS.lines, (Schema("find", "", parameters.portable),)))
    assert bench.server.requests[0].body["tools"][0]["function"]["parameters"]["properties"].keys() == {"id", "tags"}
    with pytest.raises(Exception, match="anyOf"):
        parameters.check("{}")
