"""Follow-ups, the gate in a running install, feedback, and the brief."""

import pytest

from tests.standins.model import call, fail
from tests.support.account_steps import FROM_FIRST, FROM_SECOND, link
from tests.support.external_tools import result_of
from tests.support.memory_steps import calls_for, forgets, id_of, number_of
from tests.support.nudge_steps import live_for, live_until, nudges_to, purposes, verdicts
from tests.support.waiting import eventually


def test_an_interview_gets_one_word_of_good_luck_and_why_explains_it(world, ada, model):
    model.chore_answers["Wording"] = {"text": "Good luck today!"}
    ada.asks("from now on, answer in German")
    ada.asks("my interview is on Thursday")
    live_until(world, "14 07:59")
    assert not nudges_to(ada)
    assert not calls_for(world, "Wording")
    live_until(world, "14 08:01")
    [nudge] = nudges_to(ada)
    assert (nudge.text, list(nudge.buttons)) == ("Good luck today!", ["Useful", "Less of this", "Stop"])
    assert "wish them well, as it is today" in (asked := calls_for(world, "Wording")[0].last)
    assert "answer in German" in asked
    why = ada.asks("/why")
    assert '2027-01-12: "my interview is on Thursday"' in why
    assert "quiet hours" in why
    ada.asks("thank you, I'm nervous")
    assert "Good luck today!" in model.requests[-1].text
    live_until(world, "20 12:00")
    assert len(nudges_to(ada)) == 2
    assert world.rows("SELECT is_wish, response FROM nudges ORDER BY id") == [(True, "replied"), (False, "ignored")]


def test_when_the_morning_is_taken_it_asks_afterwards_with_no_model(stopped):
    ada = stopped.start(BETHINK_MODEL=None, OPENAI_BASE_URL=None).ada
    ada.asks("my interview is on Thursday")
    live_until(stopped, "14 07:30")
    ada.asks("/focus for 4 hours")
    live_until(stopped, "15 10:01")
    assert [each.text for each in nudges_to(ada)] == [
        'You said "my interview is on Thursday". That was yesterday: how did it go?'
    ]
    assert "focus" in verdicts(stopped)


@pytest.mark.parametrize(("minutes", "then"), [(1, "never mind, they cancelled"), (300, "The interview is off")])
def test_what_was_cancelled_is_not_followed_up(world, ada, minutes, then):
    ada.asks("my interview is on Thursday")
    live_for(world, minutes=minutes)
    ada.asks(then)
    live_until(world, "17 12:00")
    assert not nudges_to(ada)
    assert verdicts(world) == ["discussed"]


@pytest.mark.parametrize("how", ["told", "edited"])
def test_a_follow_up_moves_with_its_date(world, ada, how):
    said = ada.says("my interview is on Thursday")
    live_for(world, hours=2)
    ada.says("the interview got moved to Saturday") if how == "told" else ada.edits(said, "my interview is on Saturday")
    live_until(world, "16 07:00")
    assert not nudges_to(ada)
    live_until(world, "16 09:00")
    assert len(nudges_to(ada)) == 1


def test_forgetting_reaches_a_follow_up_and_a_room_gets_none(world, ada):
    ada.in_group(-5).mentions("my exam is on Thursday")
    ada.asks("my biopsy is on Thursday")
    live_for(world, minutes=5)
    forgets(ada, "/forget biopsy")
    live_until(world, "16 12:00")
    assert not nudges_to(ada) + nudges_to(ada.in_group(-5))
    assert "biopsy" not in world.dump()


def test_the_model_finds_other_languages_and_what_is_settled(world, ada, model):
    def finding(asked):
        ahead = [("Prüfung", "2027-01-14"), ("Umzug", "2027-01-18")]
        source = number_of(asked, "Donnerstag")
        return {"gist": "", "upcoming": [{"kind": "event", "name": n, "on": on, "source": source} for n, on in ahead]}

    model.chore_answers["Consolidation"] = finding
    ada.asks("/language en")
    ada.asks("Donnerstag ist meine Prüfung, Montag der Umzug")
    live_for(world, hours=1)
    assert "Tue 2027-01-12 Ada" in calls_for(world, "Consolidation")[0].last
    model.chore_answers["Consolidation"] = lambda asked: {"gist": "", "settled": [id_of(asked, "Umzug")]}
    ada.asks("Wir bleiben doch hier wohnen")
    model.chore_answers["Wording"] = fail(500)
    live_until(world, "21 12:00")
    wish, question = nudges_to(ada)
    assert "I hope it goes well" in wish.text
    assert "That was yesterday: how did it go?" in question.text


def test_commitments_and_birthdays_come_on_their_day_and_a_birthday_again(world, ada):
    ada.asks("I'll send the report by Thursday. Mira's birthday is on 20 January.")
    live_until(world, "14 10:01")
    assert "meant to do by today" in nudges_to(ada)[0].text
    ada.says("done")
    live_until(world, "20 08:01")
    ada.presses(nudges_to(ada)[1], "Useful")
    live_for(world, days=365)
    assert ["mention this birthday" in each.text for each in nudges_to(ada)] == [False, True, True]


def test_ignored_nudges_back_off_and_then_stop_until_asked_for(world, ada):
    events = ("exam", "flight", "race", "audition", "wedding", "surgery", "concert", "trial", "pitch")
    ada.asks(" ".join(f"My {event} is on {14 + 2 * n} January." for n, event in enumerate(events)))
    for day in range(14, 29):
        live_until(world, f"{day} 12:00")
        nudges_to(ada), ada.asks("How tall is Everest?")
    assert purposes(ada) == ["wish", "ask"] * 3
    assert {"backing_off", "given_up"} < set(verdicts(world))
    assert "I have stopped" in ada.asks("/nudges")
    assert ada.asks("/nudges on") == "Nudges are on: at most one a day."
    live_until(world, "30 12:00")
    assert len(nudges_to(ada)) > 6


@pytest.mark.parametrize(("button", "later"), [("Useful", 3), ("Less of this", 1), ("Stop", 0)])
def test_feedback_changes_what_comes_next(world, ada, bo, button, later):
    ada.asks("My exam is on Thursday. My flight is on Saturday. Mira's birthday is on 19 January.")
    live_until(world, "14 08:30")
    bo.asks("/start"), bo.presses(bo.screen[0], nudges_to(ada)[0].buttons["Stop"])
    assert "no longer works" in bo.hears().text
    ada.presses(nudges_to(ada)[0], button)
    live_until(world, "20 12:00")
    assert len(nudges_to(ada)) == 1 + later


def test_less_of_this_names_what_it_silences_and_can_be_taken_back(world, ada):
    ada.asks("My exam is on Thursday. My flight is on Saturday.")
    live_until(world, "14 08:30")
    ada.presses(nudges_to(ada)[0], "Less of this")
    assert "no words about your events until 28 January" in ada.hears().text
    assert "until 28 January" in ada.asks("/nudges")
    ada.asks("/nudges on")
    live_until(world, "16 12:00")
    assert purposes(ada) == ["wish", "ask", "wish"]


@pytest.mark.parametrize(
    ("minutes", "text", "response"),
    [
        (60, "Thanks, I'm so nervous", "replied"),
        (5, "Danke dir, wird schon", "replied"),
        (26 * 60, "the interview was a disaster", "replied"),
        (60, "Less of this, please", "less"),
        (60, "stop", "stop"),
        (60, "good morning", "ignored"),
        (60, "What goes with fish?", "ignored"),
        (60, "Où est Lyon ?", "ignored"),
    ],
)
def test_what_counts_as_an_answer(world, ada, minutes, text, response):
    ada.asks("my interview with Acme is on Thursday")
    live_until(world, "15 10:00:30")
    live_for(world, minutes=minutes)
    ada.says(text)
    live_until(world, "17 14:00")
    assert world.rows("SELECT response FROM nudges WHERE NOT is_wish") == [(response,)]
    assert world.rows("SELECT is_off FROM rapports") == [(response == "stop",)]
    assert any("Nudges are off" in sent.text for sent in ada.screen) == (response == "stop")


def test_one_that_could_not_be_delivered_was_not_ignored(world, ada, telegram):
    ada.asks("my interview is on Thursday")
    telegram.blocked.add(ada.id)
    live_until(world, "16 12:00")
    telegram.refused.clear()
    assert world.rows("SELECT response, ignored FROM nudges, rapports WHERE sent_at IS NOT NULL") == [("lost", 0)]


def test_the_gate_is_asked_again_at_sending(world, ada):
    ada.asks("my interview is on Thursday")
    live_until(world, "14 07:59")
    world.start(roles=("worker", "clock")).clock.advance(minutes=2)
    eventually(lambda: world.count("nudges WHERE state = 'queued'"))
    world.clock.advance(hours=15)
    world.start()
    live_until(world, "15 09:00")
    assert not nudges_to(ada)
    assert "wish them well" not in world.dump()
    live_until(world, "15 10:01")
    assert ["ask how it went" in each.text for each in nudges_to(ada)] == [True]


@pytest.mark.parametrize(("how", "at_home"), [(FROM_FIRST, True), (FROM_SECOND, False)])
def test_a_nudge_goes_home_only_if_home_may_read_it(world, ada, bo, how, at_home):
    link(ada, bo, how)
    bo.asks("my interview is on Thursday")
    live_until(world, "14 09:00")
    assert (len(nudges_to(ada)), len(nudges_to(bo))) == (at_home, not at_home)


def test_a_wish_for_no_nudges_survives_linking_and_unlinking(ada, bo):
    bo.asks("/nudges off")
    link(ada, bo)
    assert "are off" in ada.asks("/nudges")
    bo.asks("/unlink")
    assert "are off" in bo.asks("/nudges")


def test_settings_are_confirmed_with_no_model_and_followed(world, ada, model):
    assert ada.asks("/nudges less") == "Nudges are on: at most one every 3 days."
    assert [ada.asks("/nudges more") for _ in range(2)][1] == "Nudges are on: at most 2 a day."
    assert "on, off, less or more" in ada.asks("/nudges loud")
    assert "two different times" in ada.asks("/quiet 25:00-7")
    assert "no quiet hours" in ada.asks("/quiet off")
    assert "22:00 to 07:00" in ada.asks("/quiet 10-7")
    assert "21:30 to 09:00 (UTC)" in ada.asks("/quiet 9:30pm to 9")
    assert not model.requests
    ada.asks("my interview is on Thursday"), ada.asks("/timezone Tokyo")
    live_until(world, "13 23:59")
    assert not nudges_to(ada)
    live_until(world, "14 00:01")
    assert len(nudges_to(ada)) == 1
    assert "are off" in result_of(world, ada, call("nudges", setting="nudges", value="off"))


def test_the_brief_needs_no_model_and_is_not_sent_empty_or_long_after(world, ada, model):
    assert "comes at 08:00 (UTC)" in ada.asks("/brief 8")
    live_until(world, "13 12:00")
    assert not ada.unread
    ada.asks("remind me tomorrow at 9 to call Bo"), ada.asks("add milk to the shopping list")
    live_until(world, "14 08:01")
    assert (
        ada.hears().text
        == "Your Thursday, 14 January\n\nReminders\n\n• 09:00 call Bo\n\nOpen items\n\n• Shopping list: milk"
    )
    live_until(world, "14 12:00")
    ada.hears(), world.clock.advance(days=3, hours=4)
    live_for(world, minutes=1)
    assert not ada.unread
    assert "no daily brief" in ada.asks("/brief off")
    live_for(world, days=2)
    assert not ada.unread + model.requests + model.chores
