"""Putting off, ticking off and renaming: each applies to the occurrence that was shown."""

import re
from dataclasses import dataclass, field
from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from core.features.reminders import occurrences
from core.features.reminders.store import Reminder
from core.language.time.recurrence import Recurrence, Timing
from tests.standins.model import call
from tests.support.waiting import eventually

BERLIN = ZoneInfo("Europe/Berlin")
START = datetime(2027, 3, 25, 9, tzinfo=UTC)  # The clocks go forward three days later.
PILLS = "remind me to take pills every day at 8pm"


def daily(hour, first_day):
    repeat = Recurrence(unit="day", start=datetime.combine(first_day, time(hour)), times=(time(hour),))
    return Timing(datetime.combine(first_day, time(hour), BERLIN).astimezone(UTC), repeat)


def stored(timing):
    ids = dict.fromkeys(["id", "scope_id", "author_id", "for_id", "conversation_id", "asked_in", "version"], 1)
    words = {"author": "Ada", "whom": "Ada", "kind": "own", "text": "pills", "quote": ""}
    unset = dict.fromkeys(["next_at", "rang_at", "rang_for", "done_at"])
    return Reminder(**ids, **words, **unset, due_at=timing.first, repeat=timing.repeat)


@dataclass
class Doses:
    """The reference: every day's dose, written out, with when it is to ring."""

    waiting: dict = field(default_factory=dict)
    rung: list = field(default_factory=list)

    def next_ring(self):
        return min(self.waiting.values())

    def ring(self, now):
        due = [key for key, at in self.waiting.items() if at <= now]
        self.waiting = {key: at for key, at in self.waiting.items() if key not in due}
        self.rung.append(max(due))


STEPS = st.lists(
    st.tuples(
        st.sampled_from(["ring", "ring", "wait", "snooze", "move", "done"]),
        st.integers(-3, 3),  # A message that rang, counted from the last; or a row of the times to come.
        st.sampled_from([10, 60, 300, 1440, 2000]),
    ),
    max_size=25,
)


@settings(max_examples=200, deadline=None, derandomize=True, database=None)
@given(STEPS)
@example([("wait", 0, 2000), ("wait", 0, 2000), ("wait", 0, 2000), ("wait", 0, 2000)])
@example([("wait", 0, 1440), ("snooze", -1, 1440), ("ring", 0, 10), ("ring", 0, 10), ("wait", 0, 2000)])
def test_any_sequence_rings_as_a_written_out_list_of_doses_would(steps):
    now, reminder = START, stored(daily(20, START.date()))
    days = (START.date() + timedelta(days=ahead) for ahead in range(120))
    doses = Doses({(at := datetime.combine(day, time(20), BERLIN).astimezone(UTC)): at for day in days})
    for action, place, minutes in steps:
        length = timedelta(minutes=minutes)
        if action in ("ring", "wait"):
            now = doses.next_ring() if action == "ring" else now + length
            if doses.next_ring() <= now:
                doses.ring(now)
                reminder = occurrences.rung(reminder, 12, now, BERLIN)
                assert reminder.rang_for == doses.rung[-1]
        else:
            is_a_ring = -len(doses.rung) <= place < 0
            key = doses.rung[place] if is_a_ring else sorted(doses.waiting, key=doses.waiting.get)[abs(place)]
            shown = occurrences.find(reminder, key, now, BERLIN)
            if shown is None:  # It rang early, and another has rung since.
                assert key > now
                assert key not in doses.waiting
            elif action == "done":
                doses.waiting.pop(key, None)
                reminder = occurrences.finished(reminder, shown.key, now, BERLIN)
            elif action == "snooze":
                doses.waiting[key] = doses.waiting.get(key, now) + length
                reminder = occurrences.moved(reminder, shown.key, max(shown.at, now) + length, now, BERLIN)
            else:
                doses.waiting[key] = now + length
                reminder = occurrences.moved(reminder, shown.key, now + length, now, BERLIN)
        reminder = Reminder.model_validate_json(reminder.model_dump_json())
        assert min(filter(None, [reminder.due_at, reminder.again_at])) == doses.next_ring()
        coming = sorted((each.at, each.key) for each in occurrences.waiting(reminder, BERLIN))
        assert coming[:30] == sorted((at, key) for key, at in doses.waiting.items())[:30]


def test_a_new_time_for_the_whole_repeat_keeps_its_skipped_and_moved_days():
    reminder, day = stored(daily(20, START.date())), timedelta(days=1)
    reminder = occurrences.finished(reminder, reminder.due_at + day, START, BERLIN)
    reminder = occurrences.moved(reminder, reminder.due_at + 2 * day, START + 2 * day, START, BERLIN)
    reminder = occurrences.retimed(reminder, daily(21, START.date()), BERLIN)
    coming = [f"{each.at.astimezone(BERLIN):%d %H:%M}" for each in occurrences.waiting(reminder, BERLIN)]
    assert coming[:3] == ["25 21:00", "27 10:00", "28 21:00"]


def next_ring(world):
    return f"{world.rows('SELECT next_at FROM reminders')[0][0].astimezone(UTC):%d %H:%M}"


def rings_at(world, instant):
    world.clock.set(f"2027-01-{instant}:00+00:00")
    ring = world.ada.hears()
    world.settle()
    return ring


def click(browser, path, label):
    """Sends the form of the page's first button with that label."""
    forms = re.findall(r'<form[^>]*action="([^"]+)"(.*?)</form>', browser.get(path).text, re.DOTALL)
    action, form = next(each for each in forms if f">{label}</button>" in each[1])
    assert browser.post(action, data=dict(re.findall(r'name="(\w+)" value="([^"]*)"', form))).is_success


@pytest.fixture(params=["words", "api", "dashboard"])
def ways(request, site):
    """The world, and how to put the pills off by an hour and tick them off."""
    ada = site.world.ada
    ada.asks(PILLS)
    if request.param == "words":
        return site.world, lambda: ada.asks("snooze 1h"), lambda: ada.asks("mark the pills reminder done")
    if request.param == "api":
        api, path = site.api(ada), "/v1/reminders/1"
        return (
            site.world,
            lambda: api.post(f"{path}/snooze", json={"minutes": 60}),
            lambda: api.post(f"{path}/complete"),
        )
    browser, page = site.browser(ada), "/dashboard/reminders"
    return site.world, lambda: click(browser, page, "+1 hour"), lambda: click(browser, page, "Done")


def test_no_dose_is_lost_or_doubled(ways):
    world, snooze, done = ways
    snooze(), snooze()
    assert next_ring(world) == "12 22:00"
    done()
    assert next_ring(world) == "13 20:00"
    rings_at(world, "13T20:00")
    world.clock.set("2027-01-14T14:35:00+00:00")
    snooze()
    assert next_ring(world) == "14 21:00"
    rings_at(world, "14T21:00")
    world.clock.set("2027-01-15T14:35:00+00:00")
    done()
    assert next_ring(world) == "16 20:00"
    rings_at(world, "16T20:00")
    snooze()
    assert next_ring(world) == "16 21:00"
    rings_at(world, "16T21:01")
    done()
    assert next_ring(world) == "17 20:00"


def test_yesterdays_ring_does_not_come_back_once_todays_dose_is_ticked_off(ways):
    world, snooze, done = ways
    rings_at(world, "12T20:00")
    world.clock.set("2027-01-13T14:35:00+00:00")
    done(), snooze()
    assert next_ring(world) == "14 21:00"


def test_a_page_that_is_sent_twice_ticks_off_one_dose(site):
    site.world.ada.asks(PILLS)
    api = site.api(site.world.ada)
    shown = {"occurrence": api.get("/v1/reminders").json()[0]["occurrence"]}
    assert [api.post("/v1/reminders/1/complete", json=shown).is_success for _ in range(2)] == [True, False]
    assert next_ring(site.world) == "13 20:00"


def test_todays_page_ticks_off_todays_dose_however_early(site):
    world = site.world
    world.ada.asks(PILLS)
    rings_at(world, "12T20:00")
    world.clock.set("2027-01-13T06:00:00+00:00")
    browser = site.browser(world.ada)
    click(browser, "/dashboard", "Done")
    assert next_ring(world) == "14 20:00"
    assert '<span class="done">take pills</span><small>20:00' in browser.get("/dashboard").text


def test_an_earlier_rings_buttons_and_replies_leave_todays_dose_alone(world, ada):
    ada.asks(PILLS)
    monday, tuesday = rings_at(world, "12T20:00"), rings_at(world, "13T20:00")
    ada.asks("snooze 1h")
    ada.presses(monday, "Done")
    eventually(lambda: monday.text.startswith("Done"))
    assert next_ring(world) == "13 21:00"
    rings_at(world, "13T21:01")
    world.clock.set("2027-01-14T19:00:00+00:00")
    ada.asks("done", replying_to=tuesday)
    assert next_ring(world) == "14 20:00"


def test_buttons_that_name_no_occurrence_mean_the_last_ring(world, ada):
    ada.asks(PILLS)
    ring = rings_at(world, "12T20:00")
    ada.presses(ring, "reminder.snooze:1:60")
    eventually(lambda: next_ring(world) == "12 21:00")
    world.rows("UPDATE reminders SET put_off = '[]' RETURNING id")  # As 0.1.0 stored a snooze.
    ada.presses(ring, "reminder.done:1")
    eventually(lambda: next_ring(world) == "13 20:00")


def test_words_move_one_time_and_keep_the_others(world, ada):
    ada.asks(PILLS)
    assert "Moved, that one time" in ada.asks("push it back an hour")
    assert "12 Jan 2027, 22:00" in ada.asks("make that 10")
    assert "13 Jan 2027, 18:00" in ada.asks("move tomorrow's pills reminder to 6")
    for instant, then in (("12T22:00", "13 18:00"), ("13T18:00", "14 20:00")):
        rings_at(world, instant)
        assert next_ring(world) == then


def test_a_contrast_moves_the_reminder_and_makes_no_second(world, ada, model):
    ada.asks("remind me to pack lunch today at 6pm")
    answer = ada.asks("remind me to pack lunch tomorrow instead of today")
    assert answer == "Reminder moved\nWhat: pack lunch\nWhen: Wed 13 Jan 2027, 18:00 (UTC)"
    assert (world.count("reminders"), model.requests) == (1, [])


def test_renaming_says_what_changed(site):
    world, ada = site.world, site.world.ada
    ada.asks(PILLS)
    renamed = ada.asks("rename the pills reminder to take iron")
    assert renamed.startswith("Reminder renamed\nWhat: take iron\nWhen: Tue 12 Jan 2027, 20:00")
    assert renamed.endswith("Was: take pills")
    assert "What: take pills" in ada.asks("undo")
    for arguments, title in (
        ({"action": "rename", "text": "Eisen"}, "Erinnerung umbenannt"),
        ({"action": "move", "text": "Zink", "at": "2027-01-12T20:00"}, "Erinnerung umbenannt"),
        (
            {"action": "move", "text": "Jod", "at": "2027-01-12T21:00", "rrule": "FREQ=DAILY"},
            "Erinnerung umbenannt und verschoben",
        ),
        ({"action": "move", "text": "Jod", "at": "2027-01-12T22:00", "rrule": "FREQ=DAILY"}, "Erinnerung verschoben"),
    ):
        world.model.will(call("schedule", id=1, **arguments), "Gut.")
        assert ada.asks("Ändere meine Erinnerung").startswith(f"Gut.\n\n{title}\nWas: {arguments['text']}\n")
    assert site.api(ada).patch("/v1/reminders/1", json={"text": "tea"}).json()["text"] == "tea"
    assert "Renamed: cocoa" in site.browser(ada).submit("/reminders/1/rename", text="cocoa").text
    assert rings_at(world, "12T22:00").text == "⏰ Erinnerung: cocoa"
