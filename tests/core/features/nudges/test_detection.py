"""Which words tell of something ahead."""

from datetime import UTC, date, datetime, time
from zoneinfo import ZoneInfo

import pytest

from core.features.nudges import detection as nudge_detection

NOON, ZONE = datetime(2027, 1, 12, 12, tzinfo=UTC), ZoneInfo("UTC")


@pytest.mark.parametrize(
    ("text", "kind", "subject", "day", "clock"),
    [
        ("my interview is on Thursday", "event", "interview", 14, None),
        ("Ugh. I’ve got a dentist appointment tomorrow at 3pm!", "event", "dentist appointment", 13, time(15)),
        ("On Friday I have my driving test, any tips?", "event", "driving test", 15, None),
        ("I have an interview with Acme on 20 January and I'm nervous", "event", "interview with Acme", 20, None),
        ("the exam got moved to Saturday", "event", "exam", 16, None),
        ("We're flying to Rome in 3 days", "event", "flying to Rome", 15, None),
        ("my presentation is today", "event", "presentation", 12, None),
        ("I promised Sam I'd send the report by Friday", "commitment", "send the report", 15, None),
        ("My sister Mira's birthday is on January 30", "birthday", "My sister Mira's birthday", 30, None),
        ("my birthday is 17 January 1990", "birthday", "my birthday", 17, None),
        ("got an interview on Thursday", "event", "interview", 14, None),
        ("Job interview tomorrow!", "event", "Job interview", 13, None),
        ("im having surgery tomorrow", "event", "surgery", 13, None),
        ("I'm seeing the dentist on Friday", "event", "seeing the dentist", 15, None),
        ("I start my new job on Monday", "event", "start my new job", 18, None),
        ("my interview is tomorrow at 8, I'm not ready", "event", "interview", 13, time(8)),
        ("I have an exam tomorrow can you write me a study plan?", "event", "exam", 13, None),
        ("I have an interview on Thursday with Acme at 8am", "event", "interview", 14, time(8)),
        ("my exam was moved from Thursday to Friday", "event", "exam", 15, None),
        ("my essay is due on Friday", "commitment", "essay", 15, None),
        ("Btw Mum's bday is Friday", "birthday", "Mum's bday", 15, None),
    ],
)
def test_what_is_ahead_is_spotted(text, kind, subject, day, clock):
    [found] = nudge_detection.find_upcoming(text, NOON, ZONE)
    assert (found.kind, found.subject, found.day, found.time) == (kind, subject, date(2027, 1, day), clock)


@pytest.mark.parametrize(
    "text",
    [
        "my interview was on Monday",
        "Is my exam on Thursday?",
        "if my flight is on Friday I can come",
        "I don't have a meeting tomorrow",
        "my meeting is every Monday",
        "my test is green",
        "her wedding is on Saturday",
        "remind me that my interview is on Thursday",
        "I'll see you tomorrow",
        'translate "my exam is on Friday"',
        "Write an email to Bob: I will send the report by Friday",
        "Proofread this.\nBob, I will send the report by Friday.",
        'From Bo: "Sorry. I will send the money on Friday. Promise."',
        "I dreamt I have an exam tomorrow",
        "my exam is on Thursday or Friday",
        "my exam is on Friday the 20th",
        "my wedding is in 2 months",
        "my game is 2 days old",
        "I have an interview on Thursday that got cancelled",
        "I'll think about it tomorrow",
        "I'll call you tomorrow",
        "I have to go to work tomorrow",
        "I need to know the weather tomorrow",
        "I'm moving the sofa tomorrow",
        "My late father's birthday is on Friday",
        "cancel appointment tomorrow",
    ],
)
def test_what_only_looks_like_it_is_not(text):
    assert not list(nudge_detection.find_upcoming(text, NOON, ZONE))
