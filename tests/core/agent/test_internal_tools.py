"""The skills that have no story elsewhere."""

import threading

import pytest

from tests.standins.model import call, say
from tests.support.external_tools import result_of
from tests.support.memory_steps import forgets, pass_time, tells
from tests.support.waiting import eventually


def test_memorize_keeps_a_note_or_a_rule(world, ada, model):
    model.will(call("memorize", text="Adas Spind hat die Nummer 42"), "Gemerkt.")
    assert ada.asks("Spind 42, okay?") == "Gemerkt.\n\nI'll remember: Adas Spind hat die Nummer 42"
    assert "Nummer 42" in ada.asks("/memory")
    result_of(world, ada, call("memorize", text="Auf Deutsch antworten", action="rule"))
    assert "Auf Deutsch" in ada.asks("/rules")
    result_of(world, ada, call("memorize", text="for everyone: the safe is behind the clock"))
    assert "safe" not in world.bo.asks("/memory")


def test_memorize_offers_to_forget(world, ada, model):
    ada.asks("My therapist is Quintero")
    model.will(call("memorize", text="Quintero", action="forget"), "Have a look.")
    ada.says("Bitte lösche das mit dem Therapeuten")
    ada.presses(ada.hears(), "Vergessen")
    eventually(lambda: "Quintero" not in world.dump())


@pytest.mark.full_world
def test_an_answer_in_progress_does_not_outlive_what_it_drew_on(world, ada, model):
    ada.asks("My therapist is Quintero")
    model.will(say(gate := threading.Event(), "It is Quintero."), "I don't know.")
    ada.says("Who is my therapist?")
    eventually(lambda: len(model.requests) == 2)
    forgets(ada, "/forget Quintero")
    gate.set()
    assert ada.hears().text == "I don't know."
    assert "Quintero" not in world.dump() + model.requests[-1].text


def test_editing_a_request_to_remember_rewords_its_note(ada):
    said = ada.says("remember that my locker is 42")
    ada.hears(), ada.edits(said, "remember that my locker is 43")
    assert ada.hears().text == "I'll remember instead: my locker is 43"
    assert "42" not in ada.asks("/memory")


def test_introspect_tells_what_is_known_how_surely_and_why(world, ada):
    tells(world, ada, "I keep bees", fact="Ada keeps bees", confidence=0.7)
    known = result_of(world, ada, call("introspect", about="knowledge", words="bees"))
    assert "You hold 1 fact," in known
    assert 'Ada keeps bees (core fact, 70% sure, from "I keep bees"' in known
    ada.asks("/new"), ada.asks("Do I keep bees?")
    why = result_of(world, ada, call("introspect", about="last_answer"))
    assert "Do I keep bees?" in why
    assert "Drew on the fact: Ada keeps bees" in why
    assert "bees" not in result_of(world, world.bo, call("introspect", about="knowledge"))


def test_associate_follows_links_and_the_autobiography_is_read(world, ada, model):
    concepts = [{"name": "Mira", "text": "Ada's sister"}, {"name": "Porto", "text": "A city"}]
    graph = {"concepts": concepts, "relations": [{"concept": "Mira", "relation": "lives in", "other": "Porto"}]}
    assert "No story" in result_of(world, ada, call("autobiography"))
    tells(world, ada, "My sister Mira is in Porto", fact="Ada has a sister", extra=graph)
    found = result_of(world, ada, call("associate", subject="Mira"))
    assert '"Porto"' in found
    assert "] lives in [" in found
    assert "connects nothing" in result_of(world, world.bo, call("associate", subject="Mira"))
    model.chore_answers["Night"] = {"story": "Ada is close to her sister.", "changed": "Mira came up."}
    pass_time(world, days=1)
    story = result_of(world, ada, call("autobiography"))
    assert "close to her sister" in story
    assert "Mira came up" in story


def test_moment_pins_finds_and_removes(world, ada, model):
    model.will("Soak the beans overnight.")
    ada.asks("How are beans cooked?")
    assert "Pinned" in result_of(world, ada, call("moment", action="pin"), "keep that one")
    assert "id 1," in (found := result_of(world, ada, call("moment", action="find", query="beans")))
    assert "Soak the beans" in found
    assert "gone" in result_of(world, world.bo, call("moment", action="remove", id=1))
    result_of(world, ada, call("moment", action="remove", id=1))
    assert "No moments yet" in ada.asks("/moments")


def test_a_focus_is_set_checked_and_cleared(world, ada):
    assert "on the plan for Monday until Tue 12 Jan 2027, 11:45" in ada.asks(
        "/focus on the plan for Monday for 90 minutes"
    )
    assert "Focusing until Tue 12 Jan 2027, 15:00" in ada.asks("/focus until 3pm")
    assert "Focusing until Tue 12 Jan 2027, 10:4" in ada.asks("/focus 25m")
    assert "up to 12 hours" in ada.asks("/focus on sleep for 3 days")
    assert "focusing" in result_of(world, ada, call("focus", action="check"))
    result_of(world, ada, call("focus", action="clear"))
    assert "no focus" in ada.asks("/focus")
    result_of(world, ada, call("focus", action="set", subject="taxes", minutes=5))
    assert "on taxes" in ada.asks("/focus")
    world.clock.advance(minutes=6)
    assert "no focus" in ada.asks("/focus")


def test_drifting_off_a_focus_is_noticed_once(world, ada):
    ada.asks("/focus on my tax return")
    for text in ("Who won the World Cup?", "Name a jazz album", "Are office costs deductible from income?"):
        ada.asks(text)
    for text in ("How big is Saturn?", "Name a dog breed", "Who painted Guernica?"):
        assert ada.asks(text) == f"You said: {text}"
    assert "you meant to focus on my tax return" in ada.hears().text
    ada.asks("Name a river")
    world.settle()
    assert not ada.unread
