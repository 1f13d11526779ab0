import json
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from core.features.reminders import intents as reminder_intents
from core.features.reminders import planning
from core.features.reminders.intents import ReminderChange, ReminderQuery, ReminderRequest
from core.language.time import grammar
from core.language.time.grammar import parse
from core.language.time.recurrence import Unclear
from tests.support.paths import DATA

BERLIN = ZoneInfo("Europe/Berlin")
TUESDAY = datetime(2027, 1, 12, 10, 15, tzinfo=BERLIN)
# Model-written and model-labelled.
ROWS = [
    json.loads(line)
    for name in ("reminders.jsonl", "reminders-es.jsonl")
    for line in (DATA / name).read_text().splitlines()
]


@pytest.mark.parametrize("row", ROWS, ids=lambda row: row["text"])
def test_labelled_requests(row):
    wish, zone = reminder_intents.read(row["text"]), ZoneInfo(row["tz"])
    if row["expect"] == "none":
        assert not isinstance(wish, ReminderRequest)
        return
    assert row["subject_has"] in wish.subject
    timing = planning.ring_timing(wish, datetime.fromisoformat(row["now"]), zone)
    if row["expect"] == "ask":
        assert isinstance(timing, Unclear)
    else:
        assert timing.fires(zone, 3) == [datetime.fromisoformat(due) for due in row["fires"]]


@pytest.mark.parametrize(
    ("text", "subject", "due"),
    [
        ("remind me in 90 seconds to stir", "stir", "01-12 10:16:30"),
        ("Remind me to stir in 1h 30m.", "stir", "01-12 11:45:00"),
        ("remind me in half an hour about the oven", "the oven", "01-12 10:45:00"),
        ("can you remind me at 18:00 to leave?", "leave", "01-12 18:00:00"),
        ("remind me at 09:00 to leave", "leave", "01-13 09:00:00"),
        ("remind me to take 2 pills at 8", "take 2 pills", "01-12 20:00:00"),
        ("remind me tomorrow at 9 to call Bo", "call Bo", "01-13 09:00:00"),
        ("remind me tomorrow to call Bo at 3", "call Bo", "01-13 15:00:00"),
        ("tomorrow evening, remind me to call Bo", "call Bo", "01-13 18:00:00"),
        ("thanks, now remind me tonight at 11 to lock up", "lock up", "01-12 23:00:00"),
        (
            "remind me on tuesday to read https://example.org/1/2?a=b",
            "read https://example.org/1/2?a=b",
            "01-19 09:00:00",
        ),
        ("remind me in 5 minutes to book the 3pm slot", "book the 3pm slot", "01-12 10:20:00"),
        ("remind me to call Bo at 5 about the party", "call Bo about the party", "01-12 17:00:00"),
        ("remind me tomorrow to run for 20 minutes", "run for 20 minutes", "01-13 09:00:00"),
        ("remind me about movie night tomorrow", "movie night", "01-13 09:00:00"),
        ("remind me to go to room 5 tomorrow", "go to room 5", "01-13 09:00:00"),
        ("remind me to turn it on tomorrow", "turn it on", "01-13 09:00:00"),
        ("remind me on 2027-03-28 at 2:30am to check", "check", "03-28 03:30:00"),
    ],
)
def test_requests(text, subject, due):
    wish = reminder_intents.read(text)
    assert wish.subject == subject
    assert f"{grammar.resolve(wish.when, TUESDAY, BERLIN).first.astimezone(BERLIN):%m-%d %T}" == due


@pytest.mark.parametrize(
    "text",
    [
        "remind me what her name was",
        "remind me about the Roman empire",
        "you remind me of my old teacher",
        "don't remind me, monday is going to be awful",
        "did you remind me about the rent yesterday?",
        "my sister will remind me on Saturday to bring the tent",
        "remind me every day except sunday to take pills",
        "remind me tomorrow at 3pm Narnia time to join",
        "remind me at 5 or 6 to leave",
        "remind me an hour after my meeting tomorrow",
        "remind me to watch Rocky 4 tomorrow",
        "remind me tomorrow at 9 to call Bo and friday at 5 to call Al",
        "every monday I go running",
        "tell me the weather tomorrow at 8",
        "cancel my gym membership",
        "make it shorter",
        "remind me at 25:00 to leave",
        "remind me at 5 to leave and what is the capital of Peru?",
    ],
)
def test_what_is_not_wholly_understood_is_left_alone(text):
    assert reminder_intents.read(text) is None


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("remind us at 5 to leave", ReminderRequest("leave", parse("at 5"), who="us")),
        ("remind @Sam tomorrow to pay", ReminderRequest("pay", parse("tomorrow"), who="Sam")),
        ("remind me about this tomorrow", ReminderRequest("this", parse("tomorrow"), points_back=True)),
        ("keep reminding me to pay until it's done", ReminderRequest("pay", None, nags=True)),
        (
            "remind me at 5 to pay and nag me every 15 min",
            ReminderRequest("pay", parse("at 5"), nags=True, nag_every=timedelta(minutes=15)),
        ),
        (
            "every Monday summarise my tasks",
            ReminderRequest("summarise my tasks", parse("every monday"), is_prompt=True),
        ),
        ("cancel the dentist reminder", ReminderChange("cancel", "dentist", is_explicit=True)),
        ("cancel my 5pm", ReminderChange("cancel", at=parse("5pm"))),
        ("delete all my reminders", ReminderChange("cancel", everything=True, is_explicit=True)),
        ("no, make that 6", ReminderChange("move", to=parse("6"))),
        ("move my 5pm to friday", ReminderChange("move", at=parse("5pm"), to=parse("friday"))),
        ("push it back an hour", ReminderChange("move", to=parse("an hour later"))),
        ("snooze 20m", ReminderChange("snooze", to=parse("in 20 minutes"), is_explicit=True)),
        ("done!", ReminderChange("complete")),
        ("keep reminding me until it's done", ReminderChange("nag")),
        ("show my reminders", ReminderQuery()),
        ("what reminders do I have for tomorrow?", ReminderQuery(at=parse("tomorrow"))),
        ("did I set a reminder about the rent?", ReminderQuery("rent")),
    ],
)
def test_what_is_wanted(text, expected):
    assert reminder_intents.read(text) == expected


def test_a_message_that_is_only_a_time():
    assert reminder_intents.read_time("at 6 please") == reminder_intents.read_time("6") == parse("6 o'clock")
    assert reminder_intents.read_time("6 eggs") is None


# Model-written: each holds a correction, an exception, a condition, a second request or another language.
NOT_WHOLLY_READ = (DATA / "reminders-left-alone.txt").read_text().splitlines()


@pytest.mark.parametrize("text", NOT_WHOLLY_READ)
def test_words_that_bear_on_the_time_are_never_left_in_the_subject(text):
    assert reminder_intents.read(text) is None


@pytest.mark.parametrize(
    ("text", "subject", "when"),
    [
        ("remind me in 4h did you call the bank?", "did you call the bank", "in 4h"),
        ("remind me tomorrow to buy tea instead of coffee", "buy tea instead of coffee", "tomorrow"),
        ("remind me at 5 to stretch before dinner", "stretch before dinner", "at 5"),
        ("remind me every day at 9 to take pills after breakfast", "take pills after breakfast", "every day at 9"),
        ("remind me tomorrow to ask Bo when he arrives", "ask Bo when he arrives", "tomorrow"),
        ("remind me tomorrow to check if the parcel came", "check if the parcel came", "tomorrow"),
        ("remind me on Friday to look after the kids", "look after the kids", "on Friday"),
        ("remind me 3 days before Christmas to buy gifts", "buy gifts", "3 days before Christmas"),
        ("remind me every day at 8 until March to run", "run", "every day at 8 until March"),
        ("remind me tomorrow to work on my birthday speech", "work on my birthday speech", "tomorrow"),
        ("remind me at 5 to ask about payday", "ask about payday", "at 5"),
        ("make a reminder to say hello tomorrow", "say hello", "tomorrow"),
        ("I need a reminder for myself to pay tomorrow", "pay", "tomorrow"),
    ],
)
def test_words_that_only_look_like_those_stay_in_the_subject(text, subject, when):
    assert reminder_intents.read(text) == ReminderRequest(subject, parse(when))


@pytest.mark.parametrize(
    ("text", "words", "old", "new"),
    [
        ("remind me to pack lunch tomorrow instead of today", "pack lunch", "today", "tomorrow"),
        ("remind me to call Bo at 6 rather than 5", "call Bo", "5", "at 6"),
        ("remind me to call Bo tomorrow, not today", "call Bo", "today", "tomorrow"),
        ("remind me to call Bo on Friday instead", "call Bo", "", "on Friday"),
        ("remind me to pack lunch an hour later", "pack lunch", "", "an hour later"),
        ("change the gym reminder to tomorrow instead of today", "gym", "today", "tomorrow"),
    ],
)
def test_a_contrast_of_two_times_is_a_move(text, words, old, new):
    change = reminder_intents.read(text)
    assert (change.verb, change.words, change.at, change.to) == ("move", words, parse(old), parse(new))


@pytest.mark.parametrize(
    ("text", "words", "new_text"),
    [
        ("rename the dentist reminder to go to the vet at 5", "dentist", "go to the vet at 5"),
        ("rename my reminder to call Bo to call Al", "call Bo", "call Al"),
        ("change the milk reminder to say buy oat milk", "milk", "buy oat milk"),
        ('change the text of the milk reminder to "oat milk"', "milk", "oat milk"),
    ],
)
def test_renaming(text, words, new_text):
    assert reminder_intents.read(text) == ReminderChange("rename", words, is_explicit=True, text=new_text)


def test_this_morning_picks_no_other_morning():
    assert reminder_intents.read("delete the reminders set for this morning").at == parse("this morning")


@pytest.mark.parametrize(
    ("now", "clock", "meant"),
    [
        ("23:28", "11:30", ["12 23:30"]),
        ("19:00", "11", ["12 23:00"]),
        ("10:15", "11", ["12 11:00"]),
        ("23:40", "11:30", ["13 11:30"]),
        ("23:28", "12:15", ["13 00:15"]),
        ("00:20", "12:45", ["12 00:45"]),
        ("05:40", "6", ["12 06:00"]),
        ("18:30", "5", ["13 17:00"]),
        ("13:00", "11", ["12 23:00", "13 11:00"]),
        ("23:00", "6", ["13 06:00", "13 18:00"]),
        ("01:00", "6", ["12 06:00", "12 18:00"]),
    ],
)
def test_a_bare_hour_at_night_is_meant_if_it_is_near_and_else_asked_about(now, clock, meant):
    timing = grammar.resolve(parse(f"at {clock}"), datetime.fromisoformat(f"2027-01-12T{now}+01:00"), BERLIN)
    readings = timing.readings if isinstance(timing, Unclear) else [timing]
    assert [f"{each.first.astimezone(BERLIN):%d %H:%M}" for each in readings] == meant
