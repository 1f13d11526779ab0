"""What rings, where, and in which order, when the outbox is slow or the world has changed."""

import pytest

from tests.support.waiting import eventually
from tests.support.world import FAMILY

PAUSE_CHATS = "UPDATE chats SET paused_until = '2027-01-12T12:00Z' RETURNING id"


def held_in_the_outbox(world):
    """Lets what is set for 11:00 go off while no chat can be sent to."""
    world.settle()
    world.rows(PAUSE_CHATS)
    world.clock.set("2027-01-12T11:00:00+00:00")
    eventually(lambda: world.count("rings WHERE outbox_id IS NOT NULL"))


def released(world, user):
    eventually(lambda: not world.count("inbox WHERE NOT finished"))
    world.rows("UPDATE chats SET paused_until = NULL RETURNING id")
    eventually(lambda: world.settle() or not world.count("rings"))
    return [user.hears().text for _ in list(user.unread)]


def has_read(world, user, text):
    before = world.count("outbox")
    user.says(text)
    eventually(lambda: world.count("outbox") > before)


@pytest.mark.parametrize(
    ("change", "ring"),
    [
        ("cancel the stir reminder", "⏰ Reminder: taste"),
        ("mark the stir reminder done", "⏰ Reminder: taste"),
        ("move the stir reminder to 5pm", "⏰ Reminder: taste"),
        ("snooze the stir reminder for 1 hour", "⏰ Reminder: taste"),
        ("rename the stir reminder to whisk", "⏰ 2 reminders\n\n1: whisk\n\n2: taste"),
    ],
)
def test_a_ring_in_the_outbox_follows_a_change(world, ada, change, ring):
    ada.asks("remind me at 11:00 to stir"), ada.asks("remind me at 11:00 to taste")
    held_in_the_outbox(world)
    has_read(world, ada, change)
    assert released(world, ada)[1:] == [ring]
    assert world.count("messages WHERE text LIKE '⏰%'") == 1


def test_a_forgotten_reminder_in_the_outbox_does_not_ring(world, ada):
    request = ada.says("remind me at 11:00 to stir")
    ada.hears(), ada.asks("remind me at 11:00 to taste")
    world.clock.set("2027-01-12T10:58:00+00:00")
    ada.says("/forget", replying_to=request)
    offer = ada.hears()
    held_in_the_outbox(world)
    ada.presses(offer, next(iter(offer.buttons)))
    eventually(lambda: world.count("reminders") == 1)
    assert [text for text in released(world, ada) if "⏰" in text] == ["⏰ Reminder: taste"]


def test_a_reply_passes_its_chats_rings_which_come_together(world, ada):
    ada.asks("remind me at 11:00 to do job 1")
    columns = "scope_id, author_id, origin, for_id, asked_in, conversation_id, kind, quote, state, skipped, nags_left"
    world.rows(
        f"""
        INSERT INTO reminders ({columns}, created_at, due_at, text)
        SELECT {columns}, created_at, due_at, 'do job ' || n FROM reminders, generate_series(2, 25) n RETURNING id
        """
    )
    held_in_the_outbox(world)
    has_read(world, ada, "Why is the sky blue?")
    answer, *rings = released(world, ada)
    assert answer == "You said: Why is the sky blue?"
    assert [ring.count("do job") for ring in rings] == [10, 10, 5]


def test_each_ring_of_a_shared_message_has_its_own_buttons(world, ada):
    for subject in ("stir", "taste", "serve"):
        ada.asks(f"remind me at 11:00 to {subject}")
    world.clock.set("2027-01-12T11:00:00+00:00")
    rings = ada.hears()
    ada.presses(rings, "Done 1")
    assert ada.hears().text == "Done\nWhat: stir"
    ada.presses(rings, "Snooze 3: 1h")
    assert ada.hears().text.startswith("Snoozed\nWhat: serve\nWhen: Tue 12 Jan 2027, 12:00")
    assert rings.text == "⏰ 3 reminders\n\n1: stir\n\n2: taste\n\n3: serve"
    assert ada.asks("done", replying_to=rings).startswith("Which one?")


@pytest.mark.parametrize("is_in_the_outbox", [False, True])
def test_someone_who_has_left_the_room_is_reminded_in_private(world, ada, bo, is_in_the_outbox):
    ada.asks("/start")
    ada_there, bo_there = ada.in_group(FAMILY), bo.in_group(FAMILY)
    for user, text in ((ada_there, "remind me every day at 11:00 to pay"), (bo_there, "remind us at 11:00 to eat")):
        user.mentions(text)
        ada_there.hears()
    if is_in_the_outbox:
        held_in_the_outbox(world)
    ada_there.leaves()
    eventually(lambda: world.count("room_members") == 1)
    world.clock.set("2027-01-12T11:00:05+00:00")
    assert released(world, ada_there) == ["⏰ Reminder for everyone: eat"]
    assert ada.hears().text == "⏰ Reminder: pay"
    assert ada.asks("cancel the pay reminder").startswith("Reminder cancelled")


def test_a_departure_that_was_not_reported_is_found_out(world, ada, telegram):
    ada.asks("/start")
    there = ada.in_group(FAMILY)
    there.mentions("remind me at 11:00 to pay")
    there.hears()
    telegram.members.clear()
    world.clock.advance(minutes=10)
    eventually(lambda: not world.count("room_members"))
    world.clock.set("2027-01-12T11:00:00+00:00")
    assert ada.hears().text == "⏰ Reminder: pay"
    assert not there.unread


def roll_is_called(world):
    """Twice, so that the first has been recorded."""
    for _ in range(2):
        calls = len(world.telegram.called("getChatMemberCount"))
        world.clock.advance(minutes=6)
        eventually(lambda calls=calls: len(world.telegram.called("getChatMemberCount")) > calls)


@pytest.mark.parametrize("error", ["member not found", "PARTICIPANT_ID_INVALID", "CHAT_ADMIN_REQUIRED"])
def test_someone_of_whom_telegram_will_not_tell_is_still_in_the_room(world, ada, bo, telegram, error):
    there = ada.in_group(FAMILY)
    telegram.untold = {ada.id: error, bo.id: error}
    there.mentions("remind me at 11:00 to pay")
    there.hears()
    roll_is_called(world)
    assert world.rows("SELECT address FROM room_members") == [(ada.address,)]
    world.clock.set("2027-01-12T11:00:00+00:00")
    assert "pay" in there.hears().text


@pytest.mark.parametrize("sign", ["the group has shrunk", "the bot is an admin"])
def test_they_count_as_gone_once_there_is_a_sign_of_it(world, ada, telegram, sign):
    there = ada.in_group(FAMILY)
    telegram.untold = {ada.id: "member not found"}
    there.mentions("remind me at 11:00 to pay")
    there.hears()
    roll_is_called(world)
    if sign == "the group has shrunk":
        telegram.members.clear()
    else:
        telegram.is_admin = True
    roll_is_called(world)
    assert not world.count("room_members")


def test_a_ring_speaks_the_language_of_its_chat(world, ada, clock):
    ada.asks("remind me in 10 minutes to stir")
    world.rows("UPDATE people SET language = 'de' RETURNING id")
    clock.advance(hours=1)
    world.settle()
    assert "Di., 12. Jan. 2027, 10:25" in ada.hears().text
