"""Typed answers to the cards that ask whether to forget or to erase."""

import pytest

from tests.standins.model import call
from tests.support.memory_steps import pass_time
from tests.support.waiting import eventually
from tests.support.world import FAMILY


def asked_to_forget(person):
    person.asks("/remember my cat is called Zorro")
    person.says("/forget Zorro")
    return person.hears()


@pytest.mark.parametrize("yes", ["yes", "ja", "sí", "да", "是的"])
def test_a_typed_yes_forgets_and_overwrites_the_card(world, ada, model, yes):
    card = asked_to_forget(ada)
    ada.asks(yes)
    eventually(lambda: "Zorro" not in card.text and not card.buttons)
    world.settle()
    assert "Zorro" not in world.dump()
    assert not model.requests


def test_a_typed_no_keeps_it_and_closes_the_card(ada, model):
    card = asked_to_forget(ada)
    assert ada.asks("no") == "Nothing was erased."
    eventually(lambda: not card.buttons)
    ada.asks("yes")
    assert "Zorro" in ada.asks("/memory")


def test_thanks_leaves_the_card_open(ada):
    asked_to_forget(ada)
    assert ada.asks("thanks").startswith("I haven't done it yet")
    assert ada.asks("yes").startswith("Forgotten")


def test_a_yes_answers_the_card_that_the_model_put_up(ada, model):
    ada.asks("/remember my cat is called Zorro")
    model.will(call("memorize", text="Zorro", action="forget"), "Please confirm.")
    assert "Forget these" in ada.asks("delete what I told you regarding the cat")
    assert ada.asks("yes").startswith("Forgotten")


def test_a_yes_to_something_later_forgets_nothing(ada, model):
    asked_to_forget(ada)
    model.will("Shall I go on?", "Here is more.")
    ada.asks("Quasars")
    assert ada.asks("yes") == "Here is more."
    assert "Zorro" in ada.asks("/memory")


def test_a_late_yes_forgets_nothing(world, ada):
    asked_to_forget(ada)
    pass_time(world, minutes=16)
    assert not ada.asks("yes").startswith("Forgotten")
    assert "Zorro" in ada.asks("/memory")


def test_only_the_asker_can_answer(ada, bo):
    ada, bo = ada.in_group(FAMILY), bo.in_group(FAMILY)
    ada.mentions("remember that my cat is called Zorro")
    ada.hears()
    ada.mentions("forget my cat")
    card = ada.hears()
    bo.mentions("yes")
    assert not ada.hears().text.startswith("Forgotten")
    assert card.buttons


def test_erasing_a_person_takes_the_button(world, ada):
    ada.asks("/remember my cat is called Zorro")
    ada.asks("/erase")
    assert "press the button" in ada.asks("yes")
    assert ada.asks("no") == "Nothing was erased."
    assert "Zorro" in ada.asks("/memory")


def test_the_card_writes_dates_as_the_chat_does(ada):
    ada.asks("/language de")
    assert "12. Jan. 2027" in asked_to_forget(ada).text.replace("\\", "")
