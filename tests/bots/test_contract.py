"""What every platform's adapter must do."""

import pytest

from core.base.replies import File, Reply
from tests.standins.model import call
from tests.support import samples
from tests.support.stage import PLATFORMS, post, stage_of
from tests.support.waiting import eventually

pytestmark = pytest.mark.full_world


@pytest.fixture(params=PLATFORMS)
def stage(request, stopped):
    stage = stopped.add(stage_of(request.param))
    stopped.start()
    return stage


def test_a_private_chat_is_answered_and_a_stranger_refused(stopped, stage):
    assert stage.ada.asks("Is 1 < 2 & 3 > 2?") == "You said: Is 1 < 2 & 3 > 2?"
    assert stage.ada.asks("!stop") == "Nothing is running."
    spelt = {"telegram": "/help", "slack": "/bethink help", "matrix": "!help"}[stage.platform]
    assert f" {spelt} shows" in stage.ada.asks("!start") + stage.ada.asks("!start")
    ada, sam = stage.room(stage.ada, stage.stranger)
    sam.mentions("let me in")
    assert f"{stage.platform}:{sam.address}" in ada.hears().text
    assert len(stopped.model.requests) == 1


def test_what_is_sent_during_a_restart_is_answered_once(stopped, stage):
    stage.ada.asks("one")
    stopped.settle()
    stopped.stop()
    stage.ada.says("two")
    stopped.start()
    assert stage.ada.hears().text == "You said: two"
    stopped.start().settle()
    assert not stage.ada.unread


def test_an_approval_shows_its_arguments_exactly_and_is_answered_on_its_card(stopped, stage, shed):
    shed.add("post", "acts")
    stopped.model.will(call("post", what="a ` then /etc <!channel> *x*"), "Posted.")
    stage.ada.says("Quasars")
    card = stage.ada.hears()
    assert "a ` then /etc <!channel> *x*" in card.text
    stage.ada.presses(card, "Approve")
    assert stage.ada.hears().text.startswith("Posted.")
    assert len(shed.calls) == 1


def test_a_long_answer_arrives_whole_and_in_order(stopped, stage):
    words = [f"w{number}" for number in range(1900)]
    stopped.model.will(" ".join(words))
    stage.ada.says("Write a lot")
    heard = []
    while len(heard) < len(words):
        heard += stage.ada.hears().text.split()
    assert heard == words


def test_a_room_needs_a_mention_and_learns_nothing_private(stopped, stage):
    """Pitfall 23."""
    stage.ada.asks("My safe word is xylophone")
    asked = len(stopped.model.requests)
    ada, bo = stage.room(stage.ada, stage.bo)
    bo.says("a marmalade aside")
    ada.mentions("what is my safe word?")
    offer = ada.hears()
    stage.bo.asks("What is my safe word?")
    assert not any("xylophone" in request.text for request in stopped.model.requests[asked:])
    assert "marmalade" not in stopped.dump()
    ada.presses(offer, "Answer in private")
    assert stage.ada.hears().text.startswith("You said: what is my safe word?")
    assert "xylophone" in stopped.model.requests[-1].text


def test_a_button_updates_its_card_and_a_reminder_rings(stopped, stage):
    ada = stage.ada
    ada.says("remind me in 10 minutes to stir")
    ada.presses(ada.hears(), "Undo")
    eventually(lambda: "Reminder cancelled" in ada.screen[0].text)
    ada.asks("remind me in 10 minutes to taste")
    stopped.clock.advance(minutes=10)
    assert "Reminder: taste" in ada.hears().text
    stopped.settle()
    assert not ada.unread


def test_an_edit_corrects_the_history(stopped, stage):
    stopped.model.otherwise = lambda _: "Noted."
    message = stage.ada.says("I live in Pariss")
    stage.ada.hears()
    stage.ada.edits(message, "I live in Lyon")
    stopped.settle()
    stage.ada.asks("Name a river")
    assert stopped.model.requests[-1].messages[1]["content"].endswith("] I live in Lyon")


def test_a_reaction_pins_a_reply_and_taking_it_back_unpins(stopped, stage):
    ada = stage.ada
    stopped.model.will("Fry an onion, then add black beans.")
    ada.says("Dinner?")
    ada.pins(answer := ada.hears())
    assert "Fry an onion, then add black beans." in ada.hears().text
    eventually(lambda: "A scripted title" in ada.screen[1].text)
    assert "Remove" in ada.screen[1].buttons
    ada.unpins(answer)
    eventually(lambda: "Unpinned" in ada.screen[1].text)
    assert ada.asks("!moments").startswith("No moments yet")


def test_files_images_and_voice_notes_are_read(stopped, stage):
    ada, model = stage.ada, stopped.model
    ada.sends_file("lease.pdf", samples.pdf("The rent is 950 a month"), "application/pdf")
    ada.hears()
    assert "The rent is 950 a month" in model.requests[-1].last
    ada.sends_file("dot.png", samples.png(), "image/png", caption="What colour?")
    assert "What colour?" in ada.hears().text
    assert len(model.requests[-1].images) == 1
    ada.sends_voice(b"Remind me in 10 minutes to stir.")
    assert "Reminder set" in ada.hears().text


def test_files_follow_their_text_in_order_and_leave_only_their_names(stopped, stage):
    ada, files = stage.ada, (File("données.json", '{"word": "xylophone 😀"}\r\n'), File("notes.md", "\n# Marmalade"))
    ada.asks("!stop")
    post(stopped, Reply("Here it is.", files=files))
    post(stopped, Reply("That was all."))
    assert [ada.hears().text for _ in range(4)] == ["Here it is.", "données.json", "notes.md", "That was all."]
    stopped.settle()
    assert not ada.unread
    assert ada.files == {file.name: file.text.encode() for file in files}
    kept = stopped.dump()
    assert "notes.md" in kept
    assert "xylophone" not in kept
    assert "Marmalade" not in kept


def test_who_is_in_a_room_is_followed(stopped, stage):
    ada, bo = stage.room(stage.ada, stage.bo)
    for user in (ada, bo):
        user.mentions("Quasars")
    eventually(lambda: stopped.count("room_members") == 2)
    bo.leaves()
    eventually(lambda: stopped.count("room_members") == 1)
