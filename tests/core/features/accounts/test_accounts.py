"""Invites, removal, links, and where reminders go."""

import pytest

from core.base.events import Sender
from core.people import access
from tests.standins.telegram_stage import ADA, BO, TelegramUser
from tests.support.account_steps import FROM_FIRST, code_in, link, make_owner, shown_for
from tests.support.waiting import eventually
from tests.support.world import FAMILY


@pytest.fixture
def owner(world):
    return make_owner(world, world.ada)


def test_an_invite_works_once_and_expires(world, owner, clock):
    kim = TelegramUser(world.telegram, "Kim", 7770, world.timestamp)
    first, second = code_in(owner.asks("/invite")), code_in(owner.asks("/invite"))
    assert "member already" in world.bo.asks(first)
    assert world.stranger.asks(f"Hi, my code is {first}.").startswith("Hi Sam")
    assert "Sam (telegram:6660) has joined" in owner.hears().text
    assert "already used" in kim.asks(first)
    clock.advance(hours=25)
    assert "expired" in kim.asks(second)
    world.settle()
    assert first not in world.dump()


def test_only_the_owner_invites_or_lists_and_only_in_private(world, owner, bo):
    assert bo.asks("/invite") == "Only my owner can use /invite."
    assert "/people" not in bo.asks("/help all")
    assert "only in a private chat" in owner.in_group(FAMILY).asks("/people")
    bo.presses(bo.screen[0], "person.remove:1")
    assert "Only the owner" in bo.hears().text


def test_a_code_shown_in_a_room_is_spent(world, owner):
    code = code_in(owner.asks("/invite"))
    assert "only in a private chat" in owner.in_group(FAMILY).asks(f"Sam, use {code}.")
    assert "already used" in world.stranger.asks(code)


def test_removal_overrides_the_settings_and_stops_reminders_until_a_new_invite(world, owner, bo, clock):
    bo.asks("My dog is Biscuit"), bo.asks("remind me in 1 minute to stir")
    owner.says("/people")
    owner.presses(listing := owner.hears(), "Remove 2")
    assert "2. Bo (telegram:1002)" in listing.text
    owner.presses(question := owner.hears(), "Remove")
    eventually(lambda: question.text.startswith("Removed Bo"))
    clock.advance(minutes=2)
    world.settle()
    assert "private assistant" in bo.asks("Quasars")
    assert "Bo" not in owner.asks("/people")
    bo.asks(code_in(owner.asks("/invite")))
    assert "Biscuit" in shown_for(world, bo, "What is my dog called?")
    assert bo.asks("/reminders").startswith("No reminders")


@pytest.mark.parametrize(
    ("platform", "sender", "is_in"),
    [
        ("slack", Sender("U1", "A"), True),
        ("slack", Sender("U1", "A", is_guest=True), False),
        ("slack", Sender("U2", "A", is_guest=True), True),
        ("matrix", Sender("@a:example.org", "A"), True),
        ("matrix", Sender("@a:example.org.evil.net", "A"), False),
        ("matrix", Sender("@a:example.org:8448", "A"), False),
    ],
)
def test_wildcards_let_in_only_their_own(stopped, platform, sender, is_in):
    runtime = stopped.start(roles=[], BETHINK_ALLOW="slack:*,slack:U2,matrix:*:example.org").runtime
    with runtime.database.transaction() as tx:
        assert (access.admit(tx, runtime.settings, platform, sender) is not None) == is_in


def test_linked_accounts_share_until_they_are_unlinked(world, ada, model):
    model.otherwise = lambda _: "Noted."
    other = world.stranger  # The link is what lets this account in.
    ada.asks("My dog is Biscuit"), ada.asks("remind me at 18:00 to leave"), ada.asks("/timezone Tokyo")
    link(ada, other)
    other.asks("My cat is Marble")
    assert "Biscuit" in shown_for(world, other, "What is my dog called?")
    assert "Marble" in shown_for(world, ada, "What is my cat called?")
    assert "(Asia/Tokyo)\n\n1. Wed 13 Jan 2027, 03:00: leave" in other.asks("/reminders")
    assert other.asks("/unlink").startswith("Unlinked from Ada")
    assert "no longer linked" in ada.hears().text
    for user, own, others in ((ada, "Biscuit", "Marble"), (other, "Marble", "Biscuit")):
        shown = shown_for(world, user, "What are my dog and my cat called?")
        assert (own in shown, others in shown) == (True, False)


def test_a_one_way_link_keeps_home_from_work_even_as_more_are_linked(world, ada, bo, model):
    home, work, phone = ada, bo, world.stranger
    model.otherwise = lambda _: "Noted."
    link(home, work, FROM_FIRST)
    link(home, phone)
    home.asks("My secret is apricot"), work.asks("My secret is budget"), phone.asks("My secret is cricket")
    for user, words in ((home, "abc"), (work, "b"), (phone, "abc")):
        shown = shown_for(world, user, "What is my secret?")
        assert "".join(word[0] for word in ("apricot", "budget", "cricket") if word in shown) == words


def test_nothing_is_linked_without_the_first_chats_consent(world, ada, bo, clock):
    code = code_in(ada.asks("/link"))
    assert "for your other account" in ada.asks(f"/link {code}")
    bo.says(f"/link {code}")
    notice, question = bo.hears(), ada.hears()
    bo.presses(notice, question.buttons["Link both ways"])
    eventually(lambda: "expired or was already answered" in notice.text)
    clock.advance(minutes=11)
    ada.presses(question, "Link both ways")
    eventually(lambda: "expired" in question.text)
    assert world.count("account_links") == 0


def test_a_member_cannot_draw_the_owner_into_their_person(world, owner, bo):
    assert "You are the owner" in owner.asks(code_in(bo.asks("/link")))
    link(owner, bo)
    assert "/invite" in bo.asks("/help all")
    owner.asks("/unlink"), bo.hears()
    link(owner, bo, FROM_FIRST)
    assert bo.asks("/invite") == "Only my owner can use /invite."
    assert code_in(owner.asks("/invite"))


def test_a_members_guesses_are_limited_but_their_licence_keys_are_just_text(world, ada, bo):
    assert ada.asks("AAAA-BBBB-CCCC-DDDD") == "You said: AAAA-BBBB-CCCC-DDDD"
    for _ in range(5):
        ada.asks("/link AAAA-BBBB-CCCC-DDDD")
    assert "Too many wrong codes" in ada.asks(f"/link {code_in(bo.asks('/link'))}")


def test_a_reminder_whose_chat_is_gone_goes_to_the_home_chat(world, ada, bo, telegram, clock):
    link(ada, bo)
    for chat, home in ((-1, ada), (-2, bo)):
        room = ada.in_group(chat)
        room.mentions("remind me in 1 minute to cook")
        room.hears()
        telegram.blocked.add(chat)
        clock.advance(minutes=1)
        assert home.hears().text.startswith("⏰ Reminder: cook")
        assert "home chat" in bo.asks("/home")


def test_a_reminder_waits_rather_than_go_where_it_may_not_be_read(world, ada, bo, telegram, clock):
    link(ada, bo, FROM_FIRST)
    bo.asks("/home"), ada.asks("remind me in 1 minute to see the doctor")
    telegram.blocked.add(ADA)
    clock.advance(minutes=1)
    eventually(lambda: world.count("rings WHERE tries = 1 AND outbox_id IS NULL"))
    world.settle()
    assert not bo.unread
    assert len(telegram.called("sendMessage", BO)) == len(bo.screen)


def test_a_closed_terminals_reminder_goes_to_the_owners_chat(program):
    code = code_in(program.serve().output())
    program.ada.asks(code), program.ada.hears()
    program.run("chat", typed="My dog is Biscuit\nremind me in 2 hours to stir\n")
    program.make_reminders_due()
    assert program.ada.hears().text == "⏰ Reminder: stir"
    assert "Biscuit" in shown_for(program, program.ada, "What is my dog called?")
