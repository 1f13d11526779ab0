"""The clock runs a year ahead, and is corrected."""

from datetime import UTC, datetime, timedelta

from tests.support.waiting import eventually

TRUE_TIME = "2027-01-12T10:30:00+00:00"


def corrected(world):
    world.settle()
    world.clock.set(TRUE_TIME)
    eventually(lambda: world.count("install WHERE clock_seen_at < '2027-01-12T10:40Z'"))
    for _ in list(world.ada.unread):
        world.ada.hears()


def test_reminders_ring_at_their_true_times_again(world, ada):
    for when in (
        "every day at 11:00 to stretch",
        "on 14 January at 9am to pay",
        "every day at 12:00 for 5 days to eat",
    ):
        ada.asks(f"remind me {when}")
    world.clock.advance(days=365)
    ada.hears()
    world.settle()
    ada.says("remind me every day at 13:00 to walk")
    corrected(world)
    listed = ada.asks("/reminders")
    assert all(row in listed for row in ("12 Jan 2027, 11:00: stretch", "12 Jan 2027, 12:00: eat"))
    assert all(row in listed for row in ("12 Jan 2027, 13:00: walk", "14 Jan 2027, 09:00: pay"))
    world.clock.set("2027-01-12T11:00:00+00:00")
    assert ada.hears().text == "⏰ Reminder: stretch"


def test_a_ring_that_came_on_time_is_not_repeated_after_a_small_correction(world, ada):
    ada.asks("remind me every day at 11:00 to stretch"), ada.asks("remind me at 11:00 to pay")
    world.clock.set("2027-01-12T11:00:00+00:00")
    ada.hears()
    corrected(world)
    world.clock.set("2027-01-12T11:05:00+00:00")
    world.settle()
    assert not ada.unread
    assert world.rows("SELECT min(next_at) FROM reminders") == [(datetime(2027, 1, 13, 11, tzinfo=UTC),)]


def test_briefs_chores_and_waits_follow_the_correction(world, ada):
    ada.asks("add milk to the shopping list"), ada.asks("/brief 11:00")
    world.clock.advance(days=365, hours=1)
    assert "milk" in ada.hears().text
    eventually(lambda: world.count("chores WHERE name = 'tidy' AND ran_at > '2028-01-01'"))
    ada.asks("/focus taxes for 10 minutes")
    world.rows("UPDATE chats SET paused_until = '2028-01-12T12:00Z' RETURNING id")
    corrected(world)
    soon = world.clock.now() + timedelta(days=8)
    eventually(lambda: world.rows("SELECT max(due_at) < %s FROM errands", soon) == [(True,)])
    assert world.count("focuses WHERE ends_at < '2027-01-12T10:45Z'") == 1
    world.clock.set("2027-01-12T11:00:00+00:00")
    assert "milk" in ada.hears().text
    world.clock.advance(days=2)
    eventually(lambda: world.count("chores WHERE name = 'tidy' AND ran_at BETWEEN '2027-01-13' AND '2027-01-15'"))


def test_a_clock_that_has_not_been_set_changes_nothing(world, ada):
    ada.asks("remind me every day at 11:00 to stretch")
    before = world.rows("SELECT repeat, due_at, created_at FROM reminders")
    world.clock.set("1970-01-01T00:00:00+00:00")
    world.settle()
    assert world.rows("SELECT repeat, due_at, created_at FROM reminders") == before
