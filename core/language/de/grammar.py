"""The German grammar of times and reminders."""

from core.language.de.reminders.changes import CHANGES
from core.language.de.reminders.requests import REQUESTS
from core.language.de.reminders.subjects import SUBJECTS
from core.language.de.times import TIMES
from core.language.wording import Language

WORDS = Language("de", TIMES, SUBJECTS, REQUESTS, CHANGES)
