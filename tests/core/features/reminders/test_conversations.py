"""Reminders that take several messages, in three languages. It is Tuesday 12 January 2027, 10:15 UTC."""

import pytest

from tests.support.waiting import eventually
from tests.support.world import FAMILY


def waiting(world):
    sql = "SELECT text, to_char(next_at AT TIME ZONE 'UTC', 'DD HH24:MI') FROM reminders WHERE next_at IS NOT NULL"
    return [tuple(row) for row in world.rows(f"{sql} ORDER BY id")]


def test_a_lead_goes_by_a_reminder_of_the_event_and_not_by_one_about_it(world, ada, model):
    ada.asks("remind me on Thursday at 8am to pack for my flight")
    ada.asks("remind me about my flight on Friday at 6pm")
    card = ada.asks("remind me 2 hours before my flight")
    assert "When: Fri 15 Jan 2027, 16:00" in card
    assert 'Going by: Fri 15 Jan 2027, 18:00: your reminder "my flight"' in card
    assert "What: my flight (Fri 15 Jan 2027, 18:00 UTC)" in card
    assert "When: Fri 15 Jan 2027, 17:50" in ada.asks("remind me 10 minutes before my flight")
    assert not model.requests


def test_a_lead_goes_by_what_was_last_said_of_the_event(world, ada, clock):
    ada.asks("My checkup is on Thursday at 2pm.")
    clock.advance(minutes=5)
    ada.asks("Good news. My checkup is on Friday at 11am.")
    ada.asks("I'll buy a card for the checkup nurse tomorrow at 9am")
    card = ada.asks("remind me an hour before my checkup to leave")
    assert "When: Fri 15 Jan 2027, 10:00" in card
    assert '"My checkup is on Friday at 11am.", from 12 Jan 2027' in card
    clock.advance(minutes=5)
    ada.asks("My checkup was cancelled")
    assert ada.asks("remind me a day before my checkup").startswith('When is "my checkup"?')


def test_a_room_does_not_count_back_from_what_was_said_in_private(world, ada):
    ada.asks("My checkup is on Thursday at 2pm.")
    ada.asks("remind me about my checkup on Thursday at 2pm")
    in_room = ada.in_group(FAMILY)
    in_room.mentions("remind me an hour before my checkup")
    assert 'When is "my checkup"?' in in_room.hears().text


def test_an_events_time_is_asked_for_until_it_is_enough(world, ada):
    assert ada.asks("remind me 30 minutes before the viewing").startswith('When is "the viewing"?')
    assert ada.asks("it's on Friday").startswith('At what time is "the viewing"?')
    assert "When: Fri 15 Jan 2027, 14:30" in ada.asks("3pm")


def test_a_lead_that_has_passed_asks_for_the_reminders_own_time(world, ada):
    assert "can't ring that long before" in ada.asks("remind me an hour before my 11am call")
    ada.asks("10:50")
    assert waiting(world) == [("my call (Tue 12 Jan 2027, 11:00 UTC)", "12 10:50")]


def test_two_events_of_one_name_are_offered(world, ada):
    ada.asks("remind me about the lesson on Thursday at 4pm"), ada.asks("remind me about the lesson on Friday at 5pm")
    ada.says("remind me an hour before the lesson")
    assert len(ada.hears().buttons) == 2
    assert "When: Fri 15 Jan 2027, 16:00" in ada.asks("the second one")


def test_a_lead_can_follow_the_reminder_just_set(world, ada):
    ada.asks("remind me at 5pm to leave")
    assert "When: Tue 12 Jan 2027, 16:45" in ada.asks("also remind me 15 minutes before that")


def test_each_of_several_people_is_reminded_or_named_as_out_of_reach(world, ada, bo, clock):
    bo.asks("/start")
    card = ada.asks("remind me, Bo and Kim at 6pm to vote")
    assert card.startswith("I know no member called Kim.")
    assert "For: Ada and Bo" in card
    assert ada.asks("make it 8:30 instead").startswith("2 reminders changed")
    clock.set("2027-01-12T20:30:00+00:00")
    assert (ada.hears().text, bo.hears().text) == ("⏰ Reminder: vote", "⏰ Reminder from Ada: vote")


def test_one_of_several_people_can_be_left_out_again(world, ada, bo):
    bo.asks("/start")
    ada.says("remind me and Bo at 6pm to vote")
    ada.presses(ada.hears(), "Undo for Bo")
    assert ada.hears().text.startswith("Reminder cancelled")
    assert waiting(world) == [("vote", "12 18:00")]


def test_someone_who_is_only_described_is_reminded_through_the_asker(world, ada):
    assert 'I don\'t know who "my husband" is' in ada.asks("remind my husband at 6pm to buy bread")
    ada.asks("remind me and the kids at 7pm to eat")
    assert waiting(world) == [("remind my husband: buy bread", "12 18:00"), ("eat (and remind the kids)", "12 19:00")]


@pytest.mark.parametrize(
    ("old", "change", "due"),
    [
        ("Thursday at 8pm", "make it 8:30 instead", "14 20:30"),
        ("Thursday at 8am", "make it 8:30 instead", "14 08:30"),
        ("Thursday at 8pm", "make it Friday at 8:30", "15 20:30"),
        ("Thursday at 7am", "make it 2", "14 14:00"),
    ],
)
def test_a_new_time_keeps_the_day_and_its_half(world, ada, old, change, due):
    ada.asks("remind me tomorrow to rest"), ada.asks(f"remind me {old} to call"), ada.asks(change)
    assert waiting(world) == [("rest", "13 09:00"), ("call", due)]


def test_a_change_that_fits_several_asks_which_and_is_then_made(world, ada, clock, model):
    ada.asks("remind me at 5pm to call Bo"), ada.asks("remind me at 5pm to feed the cat")
    clock.set("2027-01-12T17:00:00+00:00")
    ada.hears()
    assert ada.asks("make it 8:30 instead").startswith("Which one?")
    assert "What: feed the cat" in ada.asks("the cat one")
    ada.asks("remind me tomorrow to wash the cat")
    ada.says("rename the cat reminder to brush Tom")
    question = ada.hears()
    ada.presses(question, "2")
    eventually(lambda: question.text.startswith("Reminder renamed"))
    ada.asks("call it brush Tom well")
    assert waiting(world) == [("feed the cat", "12 20:30"), ("brush Tom well", "13 09:00")]
    assert not model.requests


GERMAN = {
    "ask": "Erinnere mich daran, Mama anzurufen",
    "answer": "morgen Abend um acht",
    "move": "mach halb neun daraus",
    "list": "Welche Erinnerungen habe ich morgen?",
    "rename": "Benenne die Erinnerung in Oma anrufen um",
    "snooze": "in 10 Minuten nochmal",
    "done": "erledigt",
    "command": "/remind übermorgen um 9 Zahnarzt",
    "cancel": "lösch die Zahnarzt-Erinnerung",
}
SPANISH = {
    "ask": "recuerdame que llame a mamá",
    "answer": "mañana a las ocho de la tarde",
    "move": "mejor a las ocho y media",
    "list": "¿Qué recordatorios tengo mañana?",
    "rename": "renómbralo como visitar al abuelo",
    "snooze": "pospón 10 minutos",
    "done": "hecho",
    "command": "/remind pasado mañana a las 9 dentista",
    "cancel": "borra el recordatorio del dentista",
}


@pytest.mark.parametrize(
    ("says", "subject", "renamed"),
    [(GERMAN, "Mama anrufen", "Oma anrufen"), (SPANISH, "llamar a mamá", "visitar al abuelo")],
)
def test_the_life_of_a_reminder_with_no_model(world, ada, clock, model, says, subject, renamed):
    ada.asks("/language English")
    assert ada.asks(says["ask"]) == "When should I remind you?"
    ada.asks(says["answer"]), ada.asks(says["move"])
    assert waiting(world) == [(subject, "13 20:30")]
    ada.asks(says["rename"])
    assert f"20:30: {renamed}" in ada.asks(says["list"])
    clock.set("2027-01-13T20:30:00+00:00")
    ada.hears(), ada.asks(says["snooze"])
    assert waiting(world) == [(renamed, "13 20:40")]
    ada.asks(says["done"])
    assert "Fri 15 Jan 2027, 09:00" in ada.asks(says["command"])
    ada.asks(says["cancel"])
    assert waiting(world) == []
    assert not model.requests


OTHER_LANGUAGES = [
    "Rappelle-moi demain à 8h d'appeler maman",
    "Напомни мне завтра в 8:00 позвонить",
    "明天八点提醒我打电话",
]


@pytest.mark.parametrize("text", OTHER_LANGUAGES)
def test_another_language_reaches_the_model_with_the_tool_in_hand(world, ada, model, text):
    ada.asks(text)
    assert "schedule" in model.requests[0].tools
    assert world.count("reminders") == 0


def test_another_language_with_no_model_is_told_which_ones_work(stopped):
    ada = stopped.start(BETHINK_MODEL=None, OPENAI_BASE_URL=None).ada
    ada.asks("/language English")
    for text in OTHER_LANGUAGES:
        assert "only in English, German and Spanish" in ada.asks(text)


def test_an_events_time_stays_true_after_a_change_of_zone(world, ada):
    ada.asks("/timezone Berlin")
    ada.asks("remind me 30 minutes before my scan on Friday at 3pm")
    ada.asks("/timezone London")
    assert "13:30: my scan (Fri 15 Jan 2027, 15:00 Europe/Berlin)" in ada.asks("/reminders")


@pytest.mark.parametrize(("answer", "repeats"), [("the first one", False), ("the second one", True), ("monthly", True)])
def test_a_weekday_of_the_month_may_be_once_or_monthly(world, ada, answer, repeats):
    assert "Once, or every month?" in ada.asks("remind me on the first Monday of the month at 9 to pay")
    assert ("every month on the 1st Monday" in ada.asks(answer)) == repeats
    assert waiting(world) == [("pay", "01 09:00")]
