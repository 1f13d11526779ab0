"""Which tools a turn is sent, and what the model is told of them."""

import json

from core.agent.tools import Unavailable
from tests.standins.model import call
from tests.support.external_tools import result_of
from tests.support.memory_steps import calls_for, pass_time


def first_for(world, user, text):
    user.asks("/new")
    user.asks(text)
    return world.model.requests[-1].extra_tools[0]


def test_a_hundred_tools_leave_the_standing_prompt_small(world, ada, model, shed):
    for number in range(100):
        shed.add(f"widget_maker_{number}")
    shed.add("tides", triggers=("when is high tide",))
    ada.asks("Why is the sky blue?")
    assert model.requests[0].extra_tools == []
    assert len(json.dumps([model.requests[0].messages[0], model.requests[0].body["tools"]])) <= 4200
    assert first_for(world, ada, "What time is the tide highest in Dover?") == "tides"
    assert result_of(world, ada, call("open_tools", need="sea level at the coast, tide times")).startswith(
        "You can now call: tides"
    )


def test_tools_are_found_by_words_with_no_embedder(stopped, shed):
    shed.add("tides", triggers=("high tide",))
    ada = stopped.start(BETHINK_EMBEDDING_MODEL="none").ada
    assert first_for(stopped, ada, "High tide today?") == "tides"
    assert "call: schedule" in result_of(stopped, ada, call("open_tools", need="something for reminders"))


def test_the_model_writes_a_profile_once(world, ada, model, shed):
    shed.add("xq7", triggers=())
    model.chore_answers["Profiles"] = {"tools": [{"tool": "xq7", "triggers": ["water the plants"]}]}
    pass_time(world, minutes=1)
    assert not model.chores
    ada.asks("Quasars")
    pass_time(world, seconds=1)
    world.start()
    assert first_for(world, ada, "Please water the plants") == "xq7"
    pass_time(world, seconds=1)
    assert len(calls_for(world, "Profiles")) == 1


def test_failures_corrections_and_fading_preferences_rank_the_tools(world, ada, bo, shed):
    def down():
        raise Unavailable("it is down")

    for name in ("met_a", "met_b", "met_c"):
        shed.add(name, triggers=("weather",), **({"does": down} if name == "met_a" else {}))
    assert first_for(world, ada, "weather") == "met_a"
    result_of(world, ada, call("met_a"))
    assert first_for(world, ada, "weather") == "met_b"
    assert "fades over 30 days" in ada.asks("/tools prefer met_c")
    assert (first_for(world, ada, "weather"), first_for(world, bo, "weather")) == ("met_c", "met_b")
    world.clock.advance(days=31)
    assert first_for(world, ada, "weather") == "met_b"
    result_of(world, ada, call("met_b"))
    ada.asks("No, that's wrong")
    assert first_for(world, ada, "weather") == "met_c"


def test_hints_enter_the_prompt_after_eight_attempts(world, ada, bo, model, shed):
    shed.add("tides")
    model.will(*(call("tides", what=number) for number in range(7)), "No luck.")
    ada.asks("Quasars")
    first_for(world, bo, "tides")
    assert "bad arguments" not in model.requests[-1].last
    result_of(world, ada, call("tides", what="Dover"))
    first_for(world, bo, "tides")
    assert "7 of the last 8 calls of tides had bad arguments (what: Input should be a valid string)" in (
        model.requests[-1].last
    )
    assert "Dover" not in model.requests[-1].text
