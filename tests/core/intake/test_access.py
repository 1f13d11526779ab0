import re

import pytest

from tests.standins.telegram_stage import BO, STRANGER, TelegramUser
from tests.support.waiting import eventually
from tests.support.world import FAMILY


def printed_code(capsys):
    return re.search(r"\w{4}(-\w{4}){3}", capsys.readouterr().out)[0]


def test_a_stranger_gets_one_refusal_with_their_id_and_leaves_no_trace(world, model):
    sam = world.stranger
    assert f"telegram:{STRANGER}" in sam.asks("let me in, xylophone")
    sam.says("/help"), sam.in_group(FAMILY).mentions("hello"), sam.presses(sam.screen[0], "reminder.undo:1")
    world.ada.asks("/help")
    world.settle()
    assert len(world.telegram.sent) == 2
    assert not model.requests
    assert not re.search(rf"xylophone|Sam|\b{STRANGER}\b|{FAMILY}", world.dump())


@pytest.mark.full_world
def test_the_code_makes_its_first_sender_the_owner(stopped, capsys):
    sam = stopped.start(BETHINK_ALLOW=None).stranger
    code = printed_code(capsys)
    stopped.start()  # A restart prints another, and the first stays good.
    later = printed_code(capsys)
    assert "wrong, expired or already used" in sam.asks("AAAA-BBBB-CCCC-DDDD")
    assert sam.asks(f"/start {code.lower()}") == "You are now the owner of this Bethink."
    assert sam.hears().text.startswith("Hi Sam")
    assert sam.asks("Quasars") == "You said: Quasars"
    assert code not in stopped.dump().upper()
    assert all("wrong, expired or already used" in stopped.bo.asks(used) for used in (code, later))
    stopped.start()
    assert not capsys.readouterr().out


@pytest.mark.full_world
def test_a_member_who_claims_keeps_what_they_had(stopped, capsys):
    ada = stopped.start().ada
    ada.asks("/timezone Tokyo"), ada.asks("remind me at 21:00 to leave")
    ada.asks(printed_code(capsys)), ada.hears()
    stopped.start(BETHINK_ALLOW=None)
    assert "(Asia/Tokyo)\n\n1. Tue 12 Jan 2027, 21:00: leave" in ada.asks("/reminders")


@pytest.mark.full_world
def test_guessing_is_limited(stopped, capsys):
    sam = stopped.start().stranger
    code = printed_code(capsys)
    for _ in range(5):
        sam.asks("AAAA-BBBB-CCCC-DDDD")
    assert "Too many wrong codes" in sam.asks(code)
    sam.says(code)
    stopped.settle()
    assert stopped.count("accounts") == 0
    stopped.clock.advance(hours=2)
    assert "now the owner" in sam.asks(code)


@pytest.mark.full_world
def test_a_claim_code_that_a_room_has_seen_makes_nobody_the_owner(stopped, capsys):
    there = stopped.start().ada.in_group(FAMILY)
    there.mentions(code := printed_code(capsys))
    assert "get a new one" in there.hears().text
    assert "already used" in TelegramUser(stopped.telegram, "Kim", 7770).asks(code)
    stopped.start()
    assert "now the owner" in stopped.ada.asks(printed_code(capsys))


def test_someone_taken_off_the_list_is_a_stranger_and_gets_no_reminder(world, ada):
    ada.asks("remind me in 1 minute to stir")
    world.start(BETHINK_ALLOW=f"telegram:{BO}").clock.advance(minutes=2)
    world.settle()
    assert "private assistant" in ada.asks("Quasars")


def test_an_anonymous_admin_is_nobody(stopped):
    everyone = TelegramUser(stopped.telegram, "Group", 1087968824).in_group(FAMILY)
    stopped.start(BETHINK_ALLOW="telegram:1087968824")
    everyone.mentions("hello", sender_chat={"id": FAMILY, "type": "supergroup", "title": "Home"})
    assert "private assistant" in eventually(lambda: everyone.screen)[0].text
