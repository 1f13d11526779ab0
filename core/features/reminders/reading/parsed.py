"""What a message about reminders can ask for."""

from dataclasses import dataclass, field
from datetime import timedelta

from core.base.i18n import ENGLISH
from core.language.time.phrase import Phrase, Span
from core.language.wording import Verb

ME, US = "me", "us"


@dataclass(frozen=True)
class Lead:
    """How long ahead of an event a reminder is to ring."""

    span: Span
    event: str
    """Its name, such as "my flight". If that is empty, it is the reminder that was just spoken of."""
    in_the_evening: bool = False
    """As in "the night before"."""


@dataclass(frozen=True)
class ReminderRequest:
    subject: str
    when: Phrase | None
    """With a `lead`, the time of its event."""
    who: str = ME
    """Or `US`, or a person as written."""
    others: tuple[str, ...] = ()
    """Who else is to be reminded."""
    points_back: bool = False
    """The subject is only "this", "that" or "it"."""
    nags: bool = False
    nag_every: timedelta | None = None
    is_prompt: bool = False
    """The subject is a request for the assistant to carry out at that time."""
    lead: Lead | None = None
    language: str = field(default=ENGLISH, compare=False)

    @property
    def follows_the_last(self) -> bool:
        """It counts back from the reminder that was just spoken of."""
        return self.lead is not None and not (self.lead.event or self.when)


@dataclass(frozen=True)
class ReminderChange:
    """`words` and `at` pick the reminder; with neither, it is the last one."""

    verb: Verb
    words: str = ""
    at: Phrase | None = None
    to: Phrase | None = None
    everything: bool = False
    is_explicit: bool = False
    """The message says "reminder" or "snooze", so it cannot be about anything else."""
    text: str = ""
    """The new text of one that is renamed."""
    language: str = field(default=ENGLISH, compare=False)


@dataclass(frozen=True)
class ReminderQuery:
    words: str = ""
    at: Phrase | None = None
