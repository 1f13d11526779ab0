from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from core.reminders import reading
from core.when import grammar

BERLIN = ZoneInfo("Europe/Berlin")
TUESDAY = datetime(2027, 1, 12, 10, 15, tzinfo=BERLIN)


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
        ("remind me on 2027-03-28 at 2:30am to check", "check", "03-28 03:30:00"),
    ],
)
def test_requests(text, subject, due):
    wish = reading.read(text)
    assert wish.subject == subject
    assert f"{grammar.resolve(wish.when, TUESDAY, BERLIN).astimezone(BERLIN):%m-%d %T}" == due


@pytest.mark.parametrize(
    "text",
    [
        "remind me what her name was",
        "remind me about the Roman empire",
        "you remind me of my old teacher",
        "don't remind me, monday is going to be awful",
        "did you remind me about the rent yesterday?",
        "my sister will remind me on Saturday to bring the tent",
        "remind me at 9 to take pills every day",
        "remind me tomorrow at 3pm Tokyo time to join",
        "remind me at 25:00 to leave",
        "remind me at 5 to leave and what is the capital of Peru?",
    ],
)
def test_what_is_not_wholly_understood_is_left_alone(text):
    assert reading.read(text) is None
