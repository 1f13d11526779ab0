"""Follow-ups are neither lost nor doubled by what else is said, and are worded with tact."""

import pytest

from tests.standins.model import call
from tests.support.external_tools import result_of
from tests.support.memory_steps import calls_for, number_of
from tests.support.nudge_steps import live_for, live_until, nudges_to, purposes


def finds(model, words, kind, name, on):
    model.chore_answers["Consolidation"] = lambda asked: {
        "gist": "",
        "upcoming": [{"kind": kind, "name": name, "on": f"2027-01-{on}", "source": number_of(asked, words)}],
    }


def days_ahead(world):
    return [day.day for (day,) in world.rows("SELECT day FROM nudges WHERE state = 'waiting' ORDER BY day")]


@pytest.mark.parametrize(
    ("told", "minutes", "then", "nudges"),
    [
        ("my driving test is on Thursday", 300, "How do I write a unit test?", 2),
        ("my driving test is on Thursday", 300, "What should I bring to the test?", 2),
        ("my driving test is on Thursday", 3420, "How do I write a unit test?", 2),
        ("my driving test is on Thursday", 3420, "When do I hear about the test?", 1),
        ("my first day is on Thursday", 300, "What a day", 2),
        ("I'll send the report by Thursday", 300, "How do I send a parcel?", 1),
        ("I'll send the report by Thursday", 1, "remind me on Thursday at 9 to send the report", 0),
        ("my interview is on Thursday", 1, "How do I cancel Netflix?", 2),
        ("my interview is on Thursday", 300, "ugh, they cancelled", 0),
    ],
)
def test_only_words_about_it_settle_a_follow_up(world, ada, told, minutes, then, nudges):
    ada.asks(told)
    live_for(world, minutes=minutes)
    ada.asks(then)
    live_until(world, "15 12:00")
    assert len(nudges_to(ada)) == nudges


@pytest.mark.parametrize(
    ("first", "second", "days"),
    [
        ("I have a meeting on Thursday", "I have a meeting on Friday", [14, 15]),
        ("my flight is on Thursday", "my return flight is on Sunday", [14, 17]),
        ("my mum's birthday is on Thursday", "my birthday is on Friday", [14, 15]),
        ("my job interview is on Thursday", "actually my interview is on Friday", [15]),
        ("my job interview is on Thursday", "my Acme interview is on Thursday", [14]),
    ],
)
def test_a_second_of_its_kind_is_not_a_new_date_for_the_first(world, ada, first, second, days):
    ada.asks(first), ada.asks(second)
    live_for(world, minutes=5)
    assert days_ahead(world) == days


def test_told_again_after_its_wish_it_gets_no_second_wish(world, ada):
    ada.asks("my interview is on Thursday")
    live_until(world, "14 08:30")
    ada.says("my job interview is today")
    live_until(world, "17 12:00")
    assert purposes(ada) == ["wish", "ask"]


def test_the_model_does_not_overrule_a_pattern(world, ada, model):
    finds(model, "interview", "event", "interview", 15)
    ada.asks("my interview is on Thursday")
    live_for(world, minutes=15)
    assert (len(calls_for(world, "Consolidation")), days_ahead(world)) == (1, [14])


@pytest.mark.parametrize(
    "text", ["I have to pay the rent on Friday, so ping me in time", "rent's payable Friday, so ping me in time"]
)
def test_a_commitment_that_came_with_a_reminder_gets_no_nudge(world, ada, model, text):
    finds(model, "rent", "commitment", "pay rent", 15)
    result_of(world, ada, call("schedule", action="set", text="pay the rent", in_seconds=3 * 86400), text)
    live_until(world, "16 12:00")
    assert not nudges_to(ada)
    assert "pay the rent" in ada.screen[-1].text


def test_an_early_event_that_the_model_found_is_not_wished_luck_afterwards(world, ada, model):
    finds(model, "teeth", "event", "wisdom teeth", 14)
    ada.asks("they're taking my wisdom teeth out on Thursday, 7:30am")
    live_until(world, "13 22:00")
    assert "as it is tomorrow" in nudges_to(ada)[0].text


def test_a_birthday_is_not_lost_to_an_event_that_can_wait(world, ada):
    ada.asks("My exam is on Thursday. Mira's birthday is on Thursday.")
    live_until(world, "14 08:30")
    ada.presses(nudges_to(ada)[0], "Useful")
    live_until(world, "15 12:00")
    birthday, exam = nudges_to(ada)
    assert "Mira" in birthday.text
    assert "ask how it went" in exam.text


@pytest.mark.parametrize(
    ("told", "heard"),
    [
        ("my grandma's funeral is on Thursday", ["I'm thinking of you today."]),
        ("my birthday is on Thursday", ["Happy birthday!"]),
        ("today is Mira's birthday", []),
    ],
)
def test_the_words_fit_the_occasion(stopped, told, heard):
    ada = stopped.start(BETHINK_MODEL=None, OPENAI_BASE_URL=None).ada
    ada.asks(told)
    live_until(stopped, "14 12:00")
    assert [each.text for each in nudges_to(ada)] == heard
