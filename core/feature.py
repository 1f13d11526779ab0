"""How a feature declares itself, and how the engine finds what the features have declared."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, TypeVar

from core.agent.journal import Journal
from core.agent.request import Request
from core.agent.tools import InternalTool
from core.base.ids import OutboxId
from core.base.replies import Reply
from core.chat.inbox import Ending
from core.db.runtime import Runtime
from core.db.scheduled_jobs import ScheduledJob
from core.db.tables import Table
from core.llm.models import Models
from core.routing.commands import ButtonHandler, Command

Value = TypeVar("Value")


@dataclass(frozen=True)
class Job:
    """A kind of scheduled job. Its name is stored with each job that is planned."""

    kind: str
    run: Callable[[Runtime, Models, ScheduledJob], datetime | None]
    """Returns when to run it again, if ever."""
    is_timed: bool = field(default=False, kw_only=True)
    """Somebody expects it at its time, so it does not queue behind bulk work."""


@dataclass(frozen=True)
class TurnEnded:
    """A turn's events are finished, and its reply is about to be posted."""

    ending: Ending
    journal: Journal
    reply: Reply | None
    is_searchable: bool


@dataclass(frozen=True)
class ReplyPosted:
    """A turn's reply, or a tool's confirmation, is in the outbox."""

    reply: Reply
    outbox_id: OutboxId


@dataclass(frozen=True)
class ChangedOverHttp:
    """The API or the dashboard has changed something. Its confirmation is posted in no chat."""

    confirmation: Reply


@dataclass(frozen=True, kw_only=True)
class Feature:
    name: str
    commands: Sequence[Command] = ()
    buttons: Mapping[str, ButtonHandler] = field(default_factory=dict)
    """By action. An action stays in the messages that carry it, and so is never renamed."""
    tools: Sequence[InternalTool] = ()
    jobs: Sequence[Job] = ()
    listeners: Mapping[type, Callable[[Request, Any], None]] = field(default_factory=dict)
    """By the class of the event."""
    tables: Sequence[Table] = ()


class Features:
    """All that some features declare, in their order."""

    def __init__(self, *features: Feature) -> None:
        self.declared = tuple(_unique("feature", ((feature.name, feature) for feature in features)).values())
        self.commands = _unique("command", ((each.name, each) for feature in features for each in feature.commands))
        self.buttons = _unique("button", (pair for feature in features for pair in feature.buttons.items()))
        self.tools = _unique("tool", ((each.name, each) for feature in features for each in feature.tools))
        self.jobs = _unique("job", ((each.kind, each) for feature in features for each in feature.jobs))
        self.tables = _unique("table", ((each.name, each) for feature in features for each in feature.tables))

    def notify(self, request: Request, event: object) -> None:
        """Call each feature's listener for the event, in the request's transaction."""
        for feature in self.declared:
            if listener := feature.listeners.get(type(event)):
                listener(request, event)


def _unique(noun: str, pairs: Iterable[tuple[str, Value]]) -> dict[str, Value]:
    found: dict[str, Value] = {}
    for name, value in pairs:
        if name in found:
            raise ValueError(f"The {noun} {name!r} is declared twice.")
        found[name] = value
    return found
