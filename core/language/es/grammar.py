"""The Spanish grammar of times and reminders."""

from core.language.es.reminders.changes import CHANGES
from core.language.es.reminders.requests import REQUESTS
from core.language.es.reminders.subjects import SUBJECTS
from core.language.es.times import TIMES
from core.language.wording import Language

WORDS = Language("es", TIMES, SUBJECTS, REQUESTS, CHANGES)
