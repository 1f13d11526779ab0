import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from core.scheduler.tick import tick
from tests.standins.model import call
from tests.standins.telegram_stage import ADA
from tests.support.waiting import eventually
from tests.support.world import FAMILY


def test_a_reminder_is_confirmed_and_rings_once_with_no_model(world, ada, model, clock):
    assert (
        ada.asks("remind me at 18:00 to *leave*") == "Reminder set\nWhat: *leave*\nWhen: Tue 12 Jan 2027, 18:00 (UTC)"
    )
    clock.set("2027-01-12T17:59:30+00:00")
    world.settle()
    assert not ada.unread
    clock.advance(seconds=30)
    assert ada.hears().text == "⏰ Reminder: *leave*"
    world.settle()
    assert not ada.unread
    assert not model.requests


def test_a_ringing_reminder_is_never_read_as_a_request(world, ada, clock):
    """Pitfall 1."""
    ada.asks("remind me in 1 minute to remind me in 1 minute to stretch")
    for _ in range(10):
        clock.advance(minutes=1)
        world.settle()
    assert [sent.text for sent in ada.unread] == ["⏰ Reminder: remind me in 1 minute to stretch"]
    assert world.count("reminders") == 1


def test_a_relative_time_holds_across_zones_and_a_restart(world, ada, clock):
    """Pitfall 3."""
    assert "now America/Chicago" in ada.asks("/timezone chicago")
    ada.says("remind me in 5 minutes to stir", date=int(clock.now().replace(second=0).timestamp()))
    assert "4:20 AM (America/Chicago)" in ada.hears().text
    clock.set("2027-01-12T10:19:40+00:00")
    world.start().settle()
    assert not ada.unread
    clock.advance(seconds=20)
    assert ada.hears().text == "⏰ Reminder: stir"


def test_relative_times_count_from_when_the_message_was_sent(stopped):
    stopped.ada.says("remind me in 30 minutes to stir")
    stopped.clock.advance(minutes=20)
    assert "10:45" in stopped.start().ada.hears().text


def test_after_downtime_a_reminder_comes_once_marked_late(world, ada, clock):
    ada.asks("remind me at 11:00 to stir")
    world.stop()
    clock.advance(hours=5)
    world.start()
    assert ada.hears().text == "⏰ Reminder: stir\n\nThis is late: it was due Tue 12 Jan 2027, 11:00 (UTC)."


def test_a_blocked_recipient_ends_one_reminder_and_not_the_next(world, ada, bo, telegram, clock):
    """Pitfall 6."""
    for user in (ada, bo):
        user.asks("remind me in 1 minute to stir")
    telegram.blocked.add(ADA)
    clock.advance(minutes=1)
    assert "stir" in bo.hears().text
    world.settle()
    clock.advance(hours=1)
    world.settle()
    assert len(telegram.called("sendMessage", ADA)) == 2
    telegram.blocked.clear()
    ada.says("/start")
    assert any(ada.hears().text.startswith("⏰ Reminder: stir\n\nThis is late") for _ in range(2))


@pytest.mark.full_world
def test_several_clocks_ring_each_reminder_once(stopped):
    for number in range(12):
        stopped.ada.says(f"remind me at 11:00 to do job {number}")
    stopped.start()
    eventually(lambda: stopped.count("reminders") == 12)
    stopped.start(roles=[]).clock.advance(hours=1)
    with ThreadPoolExecutor(4) as clocks:
        list(clocks.map(tick, [stopped.runtime] * 4))
    rung = "\n".join(text for (text,) in stopped.rows("SELECT reply ->> 'text' FROM outbox WHERE event_id IS NULL"))
    assert sorted(map(int, re.findall(r"do job (\d+)", rung))) == list(range(12))


def test_whatever_bethink_sent_is_in_the_history(ada, model, clock):
    ada.asks("remind me in 1 minute to call the vet")
    clock.advance(minutes=1)
    ada.hears()
    ada.asks("/usage")
    ada.asks("Who was I meant to call?")
    said = "\n".join(message["content"] for message in model.requests[0].messages if message["role"] == "assistant")
    assert all(text in said for text in ("Reminder set", "⏰ Reminder: call the vet", "no model calls"))


def test_the_list_cancels_by_button_and_updates_in_place(world, ada, telegram, clock):
    ada.asks("/remind tomorrow at 9 to call Bo")
    ada.asks("remind me in 90 seconds to stir")
    ada.says("what are my reminders?")
    listing = ada.hears()
    assert listing.text.endswith("1. Tue 12 Jan 2027, 10:16: stir\n2. Wed 13 Jan 2027, 09:00: call Bo")
    ada.presses(listing, "Cancel 1")
    eventually(lambda: "Reminder cancelled" in listing.text)
    assert list(listing.buttons) == ["Cancel 1"]
    assert eventually(lambda: telegram.called("answerCallbackQuery"))
    clock.advance(minutes=5)
    world.settle()
    assert not ada.unread


def test_a_button_acts_only_for_someone_entitled_to_it(world, ada, bo):
    ada.says("remind me at 18:00 to leave")
    private = ada.hears()
    bo.says("/help")
    bo.presses(bo.hears(), private.buttons["Undo"])
    assert "can't find that reminder" in bo.hears().text
    ada_there, bo_there = ada.in_group(FAMILY), bo.in_group(FAMILY)
    ada_there.mentions("remind me at 19:00 to cook")
    bo_there.presses(card := bo_there.hears(), "Undo")
    assert "Only the person who set" in bo_there.hears().text
    bo_there.presses(card, "reminder.undo:nonsense")
    assert bo_there.hears().text == "That button no longer works."
    assert world.count("reminders WHERE state = 'open'") == 2


def test_a_groups_reminder_rings_there_and_says_whose_it_is(world, clock):
    ada = world.ada.in_group(FAMILY, topic=7)
    ada.mentions("remind me in 1 minute to cook")
    ada.hears()
    clock.advance(minutes=1)
    ring = ada.hears()
    assert (ring.text, ring.params["message_thread_id"]) == ("⏰ Reminder for Ada: cook", 7)


def test_a_missing_or_past_time_is_asked_for(ada, model):
    assert ada.asks("remind me to call Bo") == "When should I remind you?"
    assert "That time has passed" in ada.asks("today at 9am")
    assert "What: call Bo\nWhen: Tue 12 Jan 2027, 17:00" in ada.asks("5")
    assert ada.asks("6") == "You said: 6"


def test_editing_the_request_changes_the_reminder(world, ada):
    request = ada.says("remind me at 17:00 to leave")
    ada.hears()
    ada.edits(request, "remind me at 18:00 to leave")
    assert ada.hears().text.startswith("Reminder changed")
    assert ada.asks("/reminders").endswith("\n1. Tue 12 Jan 2027, 18:00: leave")


def test_the_model_sets_a_reminder_and_code_confirms_it(ada, model):
    model.will(
        call("schedule", action="set", text="Oma anrufen", at="2026-01-13T09:00"),
        call("schedule", action="set", text="Oma anrufen", at="whenever"),
        call("schedule", action="set", text="Oma anrufen", at="2027-01-13T09:00"),
        "Mache ich, um zehn.",
    )
    ada.says("Erinnere mich morgen nach dem Frühsport an Oma")
    assert (
        ada.hears().text
        == "Mache ich, um zehn.\n\nErinnerung gestellt\nWas: Oma anrufen\nWann: Mi., 13. Jan. 2027, 09:00 (UTC)"
    )
    assert model.requests[1].last.startswith("Error: Diese Zeit ist vorbei.")
    assert model.requests[2].last.startswith("Error: at:")


def test_a_forwarded_request_is_not_obeyed(world, ada, model):
    origin = {"type": "hidden_user", "date": 1, "sender_user_name": "Someone"}
    ada.asks("remind me at 18:00 to pay", forward_origin=origin)
    assert "[forwarded from someone else]" in model.requests[0].last
    assert world.count("reminders") == 0
    assert world.count("messages WHERE origin = 'outside'") == 1


def test_the_limit_on_open_reminders_is_stated(stopped):
    ada = stopped.start(BETHINK_REMINDERS__OPEN_PER_PERSON=2).ada
    answers = [ada.asks(f"remind me at 18:00 to do job {number}") for number in range(3)]
    assert answers[2] == "You have 2 reminders waiting, which is the limit. See /reminders."
