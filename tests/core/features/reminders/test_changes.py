"""Repeats, changes, other people, and scheduled prompts. It is Tuesday 12 January 2027, 10:15 UTC."""

import pytest

from core.features.reminders import intents as reminder_intents
from tests.standins.model import call
from tests.support.account_steps import shown_for
from tests.support.waiting import eventually
from tests.support.world import FAMILY


def rings(world, user, *instants):
    """What the user has been sent by each instant, and had not been half a minute before it."""
    heard = []
    for instant in instants:
        world.clock.set(f"{instant}+00:00")
        world.clock.advance(seconds=-30)
        world.settle()
        assert not user.unread
        world.clock.advance(seconds=30)
        heard.append(user.hears())
        world.settle()
    return heard


def test_a_daily_reminder_keeps_its_wall_clock_through_a_clock_change(world, ada, clock):
    """Pitfall 2."""
    clock.set("2026-10-23T12:00:00+00:00")
    ada.asks("/timezone Berlin")
    confirmation = ada.asks("remind me every day at 9am to feed the cat")
    assert "When: Sat 24 Oct 2026, 09:00 (Europe/Berlin)\nRepeats: every day at 09:00" in confirmation
    heard = rings(world, ada, "2026-10-24T07:00:00", "2026-10-25T08:00:00")
    assert [sent.text for sent in heard] == ["⏰ Reminder: feed the cat"] * 2


def test_a_repeat_cancelled_from_outside_stays_cancelled(world, ada, clock):
    """Pitfall 5."""
    ada.asks("remind me every hour to stretch")
    world.rows("UPDATE reminders SET state = 'cancelled' RETURNING id")
    for _ in range(3):
        clock.advance(hours=1)
        world.settle()
    world.start().settle()
    assert not ada.unread
    assert ada.asks("/reminders").startswith("No reminders")


def test_missed_repeats_collapse_into_one(world, ada, clock):
    ada.asks("remind me every day at 11:00 to stretch")
    world.stop()
    clock.advance(days=5)
    world.start().settle()
    assert ["This is late" in sent.text for sent in ada.unread] == [True]
    ada.hears()
    assert "1. Sun 17 Jan 2027, 11:00: stretch (every day at 11:00)" in ada.asks("/reminders")


def test_a_new_zone_moves_repeats_and_leaves_the_rest(ada):
    for when in ("every day at 9am to wake", "tomorrow at 9am to fly", "every day at 9am Tokyo time to dial in"):
        ada.asks(f"remind me {when}")
    assert "keep their local times" in ada.asks("/timezone San Francisco")
    listing = ada.asks("/reminders")
    assert all(row in listing for row in ("9:00 AM: wake", "Jan 13, 2027, 1:00 AM: fly", "4:00 PM: dial in"))


def test_plain_words_move_cancel_and_undo_with_no_model(ada, model):
    ada.asks("remind me tomorrow at 9 about the dentist"), ada.asks("remind me at 5pm to leave")
    assert ada.asks("make that 6") == "Reminder moved\nWhat: leave\nWhen: Tue 12 Jan 2027, 18:00 (UTC)"
    assert "17:00" in ada.asks("undo")
    assert "Fri 15 Jan 2027, 09:00" in ada.asks("move the dentist reminder to Friday")
    ada.says("cancel my 5pm")
    cancelled = ada.hears()
    assert cancelled.text.startswith("Reminder cancelled\nWhat: leave")
    assert "leave" not in ada.asks("/reminders")
    ada.presses(cancelled, "Undo")
    eventually(lambda: cancelled.text.startswith("Undone"))
    assert "dentist" not in ada.asks("what reminders do I have today?")
    assert "cancelled" in ada.asks("/reminders cancel dentist")
    assert not model.requests


def test_naming_one_day_of_a_repeat_changes_that_time_alone(world, ada):
    ada.asks("remind me every weekday at 8am to take pills")
    assert ada.asks("cancel the pills reminder for thursday").startswith("Skipped, that one time: Thu 14 Jan")
    assert "Repeats: every weekday at 08:00" in ada.asks("move tomorrow's pills reminder to 10")
    rings(world, ada, "2027-01-13T10:00:00", "2027-01-15T08:00:00")
    assert "No longer repeats" in ada.asks("cancel my 8am")


def test_second_thoughts_and_choices_are_read_as_they_were_meant(ada):
    ada.asks("remind me in 20 minutes to check the rice")
    assert "12 Jan 2027, 10:25" in ada.asks("make it 10")
    assert "12 Jan 2027, 19:00" in ada.asks("no, 7pm")
    ada.asks("remind me next friday at 5pm to dance")
    assert "Fri 22 Jan 2027, 17:00" in ada.asks("the second one")
    ada.asks("remind me to call Bo")
    assert ada.asks("one sec") == "You said: one sec"


@pytest.mark.parametrize(
    "words",
    [", did I pay rent on the 1st?", " is the party on Friday?", " at 7pm M-F to train", " at 5, no 6, to call"],
)
def test_a_question_or_a_time_not_wholly_read_sets_nothing(words):
    assert reminder_intents.read(f"remind me{words}") is None


def test_words_that_fit_no_reminder_go_to_the_model(ada):
    ada.asks("remind me at 5pm to leave"), ada.asks("Name a prime")
    for text in ("make that 6", "done", "cancel my subscription", "undo"):
        assert ada.asks(text) == f"You said: {text}"


def test_several_that_fit_are_offered_and_cancelling_all_is_confirmed(world, ada):
    for when in ("today at 5pm to call Bo", "tomorrow at 5pm to call Kim", "friday to rest"):
        ada.asks(f"remind me {when}")
    ada.says("cancel my 5pm reminder")
    assert list(ada.hears().buttons) == ["Cancel 1", "Cancel 2"]
    ada.says("cancel all my reminders")
    question = ada.hears()
    assert world.count("reminders WHERE state = 'open'") == 3
    ada.presses(question, "Cancel them all")
    eventually(lambda: question.text.startswith("3 reminders changed"))


def test_a_snooze_leaves_the_repeat_alone(world, ada):
    ada.asks("remind me every day at 11:00 to stretch")
    rings(world, ada, "2027-01-12T11:00:00")
    assert "Snoozed\nWhat: stretch\nWhen: Tue 12 Jan 2027, 11:20" in ada.asks("snooze 20m")
    [again] = rings(world, ada, "2027-01-12T11:20:10")
    ada.presses(again, "Snooze 1h")
    eventually(lambda: "12:20" in again.text)
    assert "Done for now\nWhat: stretch\nWhen: Wed 13 Jan 2027, 11:00" in ada.asks("done")
    rings(world, ada, "2027-01-13T11:00:00")


def test_a_reply_to_a_ring_means_that_reminder(world, ada, clock):
    ada.asks("remind me in 1 minute to stir"), ada.asks("remind me in 2 minutes to taste")
    clock.advance(minutes=2)
    stir, _ = ada.hears(), ada.hears()
    assert ada.asks("done", replying_to=stir) == "Done\nWhat: stir"


@pytest.mark.parametrize(("is_done", "times"), [(False, 4), (True, 1)])
def test_nagging_goes_on_until_it_is_done_within_a_bound(stopped, is_done, times):
    ada = stopped.start(BETHINK_REMINDERS__NAGS=3).ada
    assert "every 30 minutes, 3 times at most" in ada.asks(
        "remind me at 10:30 to file it and keep reminding me until it's done"
    )
    for step in range(6):
        stopped.clock.advance(minutes=31)
        stopped.settle()
        if is_done and step == 0:
            ada.presses(ada.screen[1], "Done")
            stopped.settle()
    assert len(ada.screen) - 1 == times
    assert ("last time" in ada.screen[-1].text) != is_done


def test_an_ambiguous_time_offers_its_readings(ada):
    ada.says("remind me next friday to bring the projector")
    question = ada.hears()
    assert list(question.buttons) == ["Fri 15 Jan 2027, 09:00", "Fri 22 Jan 2027, 09:00"]
    ada.presses(question, "Fri 22 Jan 2027, 09:00")
    eventually(lambda: "What: bring the projector\nWhen: Fri 22 Jan 2027, 09:00" in question.text)
    ada.asks("remind me on 03/04 at 7pm to renew")
    assert "Sat 3 Apr 2027, 19:00" in ada.asks("3 April")


def test_a_reply_keeps_the_quoted_message(world, ada):
    article = world.bo.says("Read *this*:\nhttps://example.org/a")
    world.bo.hears()
    ada.asks("remind me about this tomorrow", replying_to=article)
    [ring] = rings(world, ada, "2027-01-13T09:00:00")
    assert ring.styled("blockquote") == ["Read *this*:\nhttps://example.org/a"]


def test_remind_us_posts_in_the_room_and_anyone_there_may_finish_it(world):
    ada, bo = world.ada.in_group(FAMILY), world.bo.in_group(FAMILY)
    ada.mentions("remind us at 18:00 to eat")
    assert "For: everyone here" in ada.hears().text
    [ring] = rings(world, ada, "2027-01-12T18:00:00")
    assert ring.text == "⏰ Reminder for everyone: eat"
    bo.presses(ring, "Done")
    eventually(lambda: ring.text.startswith("Done"))


def test_a_reminder_for_a_fellow_member_says_who_asked_and_can_be_refused(world, ada, bo):
    assert "no member called Kim" in ada.asks("remind Kim at 18:00 to cook")
    bo.asks("/start")
    assert "For: Bo" in ada.asks("remind Bo every day at 18:00 to cook")
    assert "cook (every day at 18:00; from Ada)" in bo.asks("/reminders")
    [ring] = rings(world, bo, "2027-01-12T18:00:00")
    assert ring.text == "⏰ Reminder from Ada: cook"
    bo.presses(ring, "Refuse")
    assert ada.hears().text == "Bo refused your reminder: cook"
    eventually(lambda: "Refuse all from Ada" in ring.buttons)
    bo.presses(ring, "Refuse all from Ada")
    eventually(lambda: "no longer" in ring.text)
    assert "asked not to get reminders" in ada.asks("remind Bo tomorrow to cook")
    assert not world.count("reminders WHERE state = 'open'")


def test_a_scheduled_prompt_runs_a_turn_and_cannot_schedule_more(world, ada, model):
    assert ada.asks("every Monday summarise my open tasks").startswith("Prompt scheduled")
    model.will(call("schedule", action="set", text="more", in_seconds=60), lambda asked: asked.last)
    [answer] = rings(world, ada, "2027-01-18T09:00:00")
    assert model.requests[0].question == "summarise my open tasks"
    assert answer.text.startswith("Error: A scheduled prompt cannot schedule anything.")
    world.rows("UPDATE reminders SET text = 'remind me in 1 minute to loop' RETURNING id")
    assert "cannot schedule" in rings(world, ada, "2027-01-25T09:00:00")[0].text
    assert world.count("reminders") == 1


def test_limits_on_frequency_are_stated(world, ada):
    assert "every minute at most" in ada.asks("remind me every 10 seconds to blink")
    assert "every 15 minutes at most" in ada.asks("every 5 minutes tell me a joke")
    assert not world.count("reminders")


def test_the_model_gives_a_repeat_as_a_rule_that_code_checks(ada, model):
    fields = {"action": "set", "text": "Müll", "at": "2027-01-19T19:00"}
    model.will(
        call("schedule", **fields, rrule="FREQ=NEVER"),
        call("schedule", **fields, rrule="FREQ=WEEKLY;INTERVAL=2"),
        "Gut.",
    )
    ada.says("Ricordami la spazzatura un martedì sì e uno no")
    assert "Repeats: every other Tuesday at 19:00" in ada.hears().text
    assert model.requests[1].last.startswith("Error:")
    model.will(call("schedule", action="cancel", id=1), "Weg.")
    assert ada.asks("Doch nicht").startswith("Weg.\n\nReminder cancelled")


def test_a_promise_with_no_reminder_behind_it_does_not_stand(world, ada, model):
    model.will(*["Reminder set! I'll remind you then."] * 2)
    assert ada.asks("ping me when the match starts").startswith("I haven't actually set or changed a reminder")
    assert "Reminder set!" not in shown_for(world, ada, "What did you say about my reminder?")


@pytest.mark.parametrize(("hours", "next_on"), [(4, "Wed 13 Jan"), (21, "Thu 14 Jan")])
def test_done_in_words_means_the_nearer_time_of_a_repeat(world, ada, hours, next_on):
    ada.asks("remind me every day at 22:00 to stretch")
    world.clock.advance(hours=11, minutes=45), ada.hears()
    world.clock.advance(hours=hours)
    assert next_on in ada.asks("complete the stretch reminder")


def test_a_suggested_repeat_is_shown_with_all_its_times(ada):
    assert "every day at 09:00 and 21:00" in ada.asks("remind me to take pills twice a day")
