"""Thoughts of Bethink's own, and what becomes of them."""

import pytest

from tests.standins.model import call
from tests.support.memory_steps import calls_for, tells
from tests.support.nudge_steps import get_acquainted, live_for, nudges_to, verdicts
from tests.support.waiting import eventually

GRAPH = {"concepts": [{"name": name, "text": f"Ada's {name}"} for name in ("bees", "garden", "honey")]}
STEPS = [{"text": "List hives"}, {"text": "Compare them", "after": [1]}]


def muses(world, thought, telling="I keep bees in my garden for honey", extra=GRAPH):
    world.model.chore_answers["Thought"] = thought
    tells(world, world.ada, telling, fact=telling.replace("I ", "Ada: "), extra=extra)
    live_for(world, hours=3)


def test_only_a_changed_memory_of_someone_idle_and_known_costs_a_thought(world, ada, model):
    muses(world, {"text": "Too soon.", "worth": 1}, "I sing")
    get_acquainted(world, ada)
    live_for(world, days=2)
    assert not calls_for(world, "Thought")
    muses(world, {"text": "Bees and singing both hum.", "worth": 0.9})
    assert len(calls_for(world, "Thought")) == 1
    assert "share this thought" in nudges_to(ada)[0].text
    assert "hum" not in ada.asks("/memory")
    live_for(world, days=2)
    calls = len(model.chores)
    live_for(world, days=30)
    assert len(model.chores) == calls


@pytest.mark.parametrize(
    ("thought", "purpose"),
    [
        ({"skill": "schedule", "worth": 0.6, "is_concern": True}, "offer your help"),
        ({"is_concern": True}, "ask gently"),
    ],
)
def test_a_thought_becomes_a_suggestion_or_a_check_in(world, ada, thought, purpose):
    get_acquainted(world, ada)
    muses(world, {"text": "The hives need looking after.", **thought})
    assert purpose in nudges_to(ada)[0].text


def test_the_same_thought_is_not_sent_twice(world, ada):
    get_acquainted(world, ada)
    muses(world, {"text": "Bees would like lavender.", "worth": 0.9})
    ada.presses(nudges_to(ada)[0], "Useful"), ada.hears()
    live_for(world, days=1)
    muses(world, {"text": "The bees would like some lavender.", "worth": 0.9}, "I planted thyme")
    live_for(world, days=1)
    muses(world, {"text": "Mead takes a year.", "worth": 0.9}, "I brew mead")
    assert ["lavender" in each.text for each in nudges_to(ada)] == [True, False]


def test_a_thought_is_not_sent_once_what_it_came_from_has_changed(world, ada):
    get_acquainted(world, ada)
    ada.asks("/focus for 6 hours")
    muses(world, {"text": "Rex would love the beach.", "worth": 0.9}, "I have a dog, Rex", {})
    world.model.chore_answers["Thought"] = {"text": "Nothing much."}
    tells(world, ada, "Rex died today", "supersede", "Ada's dog Rex has died", about="Rex")
    live_for(world, days=2)
    assert not nudges_to(ada)
    assert verdicts(world)[-1] == "discussed"


def test_a_reflection_stays_private_and_is_recalled_as_bethinks_own(world, ada, model):
    get_acquainted(world, ada)
    muses(world, {"text": "Beekeeping may be how Ada unwinds."})
    assert not nudges_to(ada)
    ada.asks("/new"), ada.asks("How do I unwind?")
    assert "thought of your own: Beekeeping may be" in model.requests[-1].last


def test_a_recurring_question_is_proposed_as_a_plan_and_runs_only_when_accepted(stopped):
    world = stopped.start(BETHINK_PERSONA__SUBSTANTIAL=1, BETHINK_DRIFT__ACTIVATED=1)
    ada, thought = (
        world.ada,
        {"text": "Would a second hive pay?", "kind": "question", "goal": "Price a hive", "steps": STEPS},
    )
    get_acquainted(world, ada, 9)
    for liking in ("bees", "honey", "garden"):
        tells(world, ada, f"I love {liking}", fact=f"Ada loves {liking}", kind="trait", extra=GRAPH)
    muses(world, thought)
    assert not nudges_to(ada)
    live_for(world, days=1)
    muses(world, thought, "I sold honey from my bees in the garden")
    [nudge] = nudges_to(ada)
    assert "1. List hives" in nudge.text
    assert "Your step" not in world.model.requests[-1].text
    ada.presses(nudge, "Accept")
    assert "Task 1 is done" in ada.hears().text


@pytest.mark.parametrize("answer", ["Lavender blooms until August.", "NOTHING"])
def test_a_curiosity_thread_asks_first_only_reads_and_surfaces_only_with_a_finding(world, ada, model, shed, answer):
    shed.add("look_up"), shed.add("post", "acts")
    get_acquainted(world, ada)
    digging = [call("post", what="x"), call("look_up", what="lavender"), call("look_up", what="Ada"), answer]
    model.otherwise = lambda asked: digging[len(asked.messages) // 2 - 1] if "Your question" in asked.text else "Yes."
    muses(world, {"text": "When does lavender bloom?", "kind": "question", "search": "lavender bloom"}, extra={})
    live_for(world, days=2)
    [question] = nudges_to(ada)
    assert (
        'When does lavender bloom?\nMay I look that up? I would search for words like "lavender bloom"' in question.text
    )
    assert not shed.calls
    ada.presses(question, "Look it up")
    live_for(world, days=5)
    assert model.requests[-1].tools == ["open_tools", "look_up"]
    assert "bees" not in model.requests[-1].text
    assert shed.calls == [("look_up", "lavender")] * (2 if answer == "NOTHING" else 1)
    assert [each.text for each in nudges_to(ada)[1:]] == [answer] * (answer != "NOTHING")


def test_research_that_meets_a_budget_is_done_on_a_later_day(world, ada, model, shed, monkeypatch):
    shed.add("look_up")
    get_acquainted(world, ada)
    muses(world, {"text": "When does lavender bloom?", "kind": "question", "search": "lavender bloom"}, extra={})
    live_for(world, days=2)
    with monkeypatch.context() as patch:
        patch.setattr("core.turn.overspending.budget_used_up", lambda request: request.event.is_unattended)
        ada.presses(nudges_to(ada)[0], "Look it up")
        live_for(world, days=3)
    assert not any("Your question" in asked.text for asked in model.requests)
    live_for(world, days=2)
    assert "Your question" in model.requests[-1].text


def test_a_pinned_moment_comes_up_when_it_has_become_relevant(world, ada, model):
    model.will("In Lisbon, eat grilled sardines in Alfama and take tram 28.")
    ada.asks("What is there to do in Lisbon?")
    model.chore_answers["Caption"] = {"title": "Lisbon tips", "summary": ""}
    ada.asks("/pin")
    live_for(world, days=5)
    muses(world, {"text": "x"}, "I sing", {})
    assert not nudges_to(ada)
    muses(world, {"text": "x"}, "I booked a holiday in Lisbon", {})
    live_for(world, days=1)  # She has only just come back.
    [nudge] = nudges_to(ada)
    ada.presses(nudge, "Show it")
    eventually(lambda: "tram 28" in ada.screen[-1].text and ada.screen[-1] is not nudge)
