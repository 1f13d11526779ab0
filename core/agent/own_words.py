"""What the asker wrote themselves, as against what a model made of outside text."""

from datetime import datetime

from core.agent import journal
from core.agent.named_reads import has_words
from core.agent.request import Request
from core.language import changes
from core.language.changes import Subject
from core.language.grammars import LANGUAGES
from core.language.time import grammar
from core.language.time.recurrence import Timing, Unclear


def of(request: Request) -> str:
    """Return the words that they have just sent. A scheduled prompt or a task's step has none."""
    return "\n".join(event.text for event in request.batch if event.origin == "member" and event.kind == "message")


def is_outside(request: Request, text: str) -> bool:
    """Return whether a text that the running call keeps must be marked as outside text.

    It must if it was written with such text in view, unless the asker wrote or approved it.
    """
    so_far = journal.read(request.tx, request.batch[0].id)
    if not (so_far.rounds and so_far.rounds[-1].is_tainted) or so_far.next_call_is("approved"):
        return False
    return not has_words(of(request), text)


def name_move(request: Request, subject: Subject, current: Timing, to: datetime) -> bool:
    """Return whether they ask to move the subject, and to this very time."""
    for written in changes.times_named(of(request), subject):
        for phrase in filter(None, (grammar.parse(written, language) for language in LANGUAGES)):
            meant = grammar.amend(phrase, current, request.event.sent_at, request.zone)
            if to in [each.first for each in (meant.readings if isinstance(meant, Unclear) else [meant])]:
                return True
    return False
