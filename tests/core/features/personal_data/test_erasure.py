"""Erasing a person is done when it is said to be, whatever they do next, and warns the owner."""

import pytest

from tests.support.account_steps import code_in, make_owner
from tests.support.waiting import eventually


def erases(user):
    user.says("/erase")
    user.presses(question := user.hears(), "Erase everything")
    eventually(lambda: question.text.startswith("Everything is erased"))
    return question


def test_nothing_is_left_for_background_work(world, bo):
    bo.asks("I breed axolotls"), bo.asks("/timezone Asia/Tokyo"), bo.asks("/nudges off")
    world.rows(
        "INSERT INTO leases SELECT 'errand:erase:' || id, nextval('fences'), now() + '1 hour' FROM accounts RETURNING 1"
    )
    erases(bo)
    eventually(lambda: not world.count("chats WHERE address <> ''"))
    assert world.count("errands WHERE kind = 'erase'") == 1
    assert [world.count(table) for table in ("messages", "inbox", "rapports", "usage")] == [0, 0, 0, 0]
    assert world.rows("SELECT name, address FROM accounts") == [("someone", "erased-1")]
    assert not [word for word in ("axolotl", "Tokyo") if word in world.dump()]


@pytest.mark.full_world
def test_someone_who_writes_again_at_once_is_a_newcomer(world, bo):
    bo.asks("I breed axolotls"), bo.asks("/timezone Asia/Tokyo")
    erases(bo)
    assert bo.asks("I keep bees").endswith("I keep bees")
    world.clock.advance(minutes=6)
    eventually(lambda: not world.count("errands WHERE kind = 'erase'"))
    assert world.rows("SELECT name FROM accounts ORDER BY id") == [("someone",), ("Bo",)]
    assert [word in world.dump() for word in ("axolotl", "Tokyo", "bees")] == [False, False, True]


def test_the_owner_is_warned_in_chat_and_given_a_way_back(world, ada):
    asked, done = erases(make_owner(world, ada)).versions
    assert "I will have no owner" in asked
    assert code_in(done) not in world.dump()
    assert "now the owner" in ada.asks(code_in(done))


def test_the_owner_must_agree_on_the_dashboard_and_in_the_api(site):
    world = site.world
    api, browser = site.api(world.ada), site.browser(world.ada)
    refused = api.post("/v1/erase", json={"confirm": "erase everything"})
    assert (refused.status_code, refused.json()["field"]) == (409, "give_up_ownership")
    assert "I will have no owner" in browser.get("/dashboard/account").text
    assert "no owner" not in site.browser(world.bo).get("/dashboard/account").text
    assert browser.submit("/account/erase", confirm="erase everything").status_code == 409
    assert api.get("/v1/me").json()["is_owner"]

    page = browser.submit("/account/erase", confirm="erase everything", give_up_ownership="true").text
    assert not world.count("accounts WHERE name = 'Ada'")
    assert "now the owner" in world.ada.asks(code_in(page.partition("private chat")[2]))
    erased = site.api(world.ada).post("/v1/erase", json={"confirm": "erase everything", "give_up_ownership": True})
    assert code_in(erased.json()["claim_code"])
