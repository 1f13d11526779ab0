"""The English grammar of times and reminders."""

from core.language.en.reminders.changes import CHANGES
from core.language.en.reminders.requests import REQUESTS
from core.language.en.reminders.subjects import SUBJECTS
from core.language.en.times import TIMES
from core.language.wording import Language

WORDS = Language("en", TIMES, SUBJECTS, REQUESTS, CHANGES)
