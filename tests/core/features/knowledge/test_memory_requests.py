"""Which messages are about memory itself, and which only sound so."""

import pytest

from core.features.knowledge.intents import MemoryRequest, read
from tests.support.account_steps import make_owner, shown_for
from tests.support.memory_steps import held, id_of, number_of, pass_time, tells


@pytest.mark.parametrize(
    "text",
    [
        "Note that the function must return a list. Write it in Python",
        "Keep in mind that I'm vegan and suggest a dinner",
        "remember that I hate flying, so find me a train",
        "Remember that time we went to Paris",
        "Remember our trip to Rome",
        "Remember that!",
        "Never speak ill of the dead",
        "never answer the door to strangers",
        "Always use a sharp knife, my gran said",
        "From now on use metric and convert 5 miles",
        "from now on I cycle to work",
        "don't forget to water the plants",
        "forget about it",
    ],
)
def test_an_ordinary_message_is_left_to_the_model(text):
    assert read(text) is None


@pytest.mark.parametrize(
    ("text", "verb", "words"),
    [
        ("remember that Bo and I share a car", "remember", "Bo and I share a car"),
        ("Don’t forget that I’m vegan", "remember", "I’m vegan"),
        ("remember I teach maths and write novels", "remember", "I teach maths and write novels"),
        ("remember this: boil it, then make a paste", "remember", "boil it, then make a paste"),
        ("remember for everyone: we close at six", "remember", "for everyone: we close at six"),
        ("From now on don’t use emoji", "rule", "don’t use emoji"),
        ("from now on, be brief", "rule", "be brief"),
        ("always answer in German", "rule", "always answer in German"),
        ("never use emoji", "rule", "never use emoji"),
        ("Forget what I just said.", "forget", "what I just said"),
        ("forget that last message", "forget", "that last message"),
        ("forget that I live in Berlin", "forget", "I live in Berlin"),
        ("What do you know about me?", "show", ""),
    ],
)
def test_a_request_is_read(text, verb, words):
    assert read(text) == MemoryRequest(verb, words)


def test_a_note_that_only_begins_with_for_all_stays_private(world, ada, bo):
    make_owner(world, ada)
    ada.asks("remember that for all my flights I want the aisle"), ada.asks("/remember for everyone's sake I hide it")
    ada.asks("remember for everyone: we close at six")
    seen = bo.asks("/memory")
    assert ("aisle" in seen, "hide" in seen, "we close at six (a note for everyone" in seen) == (False, False, True)


def test_a_note_is_found_by_any_form_of_its_words_and_shown_once(world, ada):
    ada.asks("/remember my bees are Carniolan")
    assert "Carniolan" in ada.asks("/memory bee")
    assert shown_for(world, ada, "What are my bees?").count("Carniolan") == 1


def test_notes_that_differ_by_a_sign_are_two(ada):
    ada.asks("/remember my blood type is A+")
    assert ada.asks("/remember my blood type is A-").startswith("I'll remember")


def test_the_remember_command_corrects_a_fact(world, ada, model):
    tells(world, ada, "I live in Berlin", fact="Ada lives in Berlin")
    model.chore_answers["Consolidation"] = lambda asked: {
        "gist": "",
        "operations": [
            {
                "op": "supersede",
                "id": id_of(asked, "Berlin"),
                "text": "Ada lives in Lisbon",
                "sources": [number_of(asked, "Lisbon")],
            }
        ],
    }
    ada.asks("/remember the boxes are unpacked and Lisbon is home now")  # Only a model can tell what this replaces.
    pass_time(world, minutes=11)
    assert held(world) == ["Ada lives in Lisbon"]


def test_a_later_language_or_name_takes_the_earlier_ones_place(ada):
    for rule in ("answer in German", "call me Captain", "answer in rhymes", "reply in English", "call me Ada"):
        listed = ada.asks(f"from now on, {rule}")
    assert "1. answer in rhymes\n2. reply in English\n3. call me Ada\n" in listed
    assert "1. call me Ada\n\n" in ada.asks("/rules remove 1 and 2")
