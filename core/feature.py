"""How a feature declares itself, and how the engine finds what the features have declared."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import TYPE_CHECKING, Any, TypeVar

from core.agent.request import Request
from core.agent.toolbox import BuiltinTool, Toolbox, ToolSource
from core.agent.tools import InternalTool
from core.base.i18n import N_
from core.base.ids import ChatId, Item
from core.base.replies import Reply
from core.chat import inbox
from core.config.settings import Settings
from core.db.database import Tx
from core.db.runtime import Runtime
from core.db.scheduled_jobs import ScheduledJob
from core.db.tables import Table
from core.hooks import Hook
from core.llm.models import Models
from core.routing.commands import ButtonHandler, Command
from core.routing.intents import Intent

if TYPE_CHECKING:
    from core.turn.turn import Turn

Value = TypeVar("Value")


@dataclass(frozen=True)
class Job:
    """A kind of scheduled job. Its name is stored with each job that is planned."""

    kind: str
    run: Callable[[Runtime, Models, ScheduledJob], datetime | None]
    """Returns when to run it again, if ever."""
    is_timed: bool = field(default=False, kw_only=True)
    """Somebody expects it at its time, so it does not queue behind bulk work."""
    nightly_subjects: str = field(default="", kw_only=True)
    """SQL for the ids of all its subjects, if it runs at the time of `patterns` and is switched off with that."""


@dataclass(frozen=True)
class PeriodicJob:
    """Work for the whole install, timed by the setting of its name under `[schedule]`."""

    name: str
    summary: str
    run: Callable[[Runtime, Models], object]
    is_needed: Callable[[Tx], bool] = field(default=lambda _: True, kw_only=True)


@dataclass(frozen=True)
class DueRows:
    """Rows that hold their own times. The clock works through them itself, so `run` must be quick."""

    condition: str
    """SQL that is true while any is due at `%(now)s`. Every tick runs it."""
    run: Callable[[Runtime, datetime, ChatId | None], None]
    """It is given a chat if only that one is served."""


@dataclass(frozen=True)
class PromptQuery:
    """What a prompt section is chosen for."""

    request: Request
    label: str
    """The router's guess at what the message is about."""
    rules: Sequence[str]


@dataclass(frozen=True)
class PromptLine:
    text: str
    source: Item | None = None


@dataclass(frozen=True)
class PromptSection:
    heading: str
    lines: Callable[[PromptQuery], Sequence[PromptLine]]
    is_memory: bool = field(default=True, kw_only=True)
    """It is left out whenever recall is, and shortened for a small model."""


@dataclass(frozen=True)
class Specialist:
    """`@name` at the start of a message hands it to the model with these tools."""

    name: str
    tools: Sequence[str]
    own_tools: Sequence[InternalTool] = field(default=(), kw_only=True)
    """They are offered nowhere else, and lookups leave its messages to them."""
    with_external_tools: bool = field(default=False, kw_only=True)
    intercept: Callable[[Request], Reply | None] = field(default=lambda _: None, kw_only=True)
    """Returns a refusal, or an answer that needs no model."""


@dataclass(frozen=True)
class Help:
    """Where /help shows a feature. Both are marked with `N_`."""

    subject: str
    """Features may share one."""
    examples: Sequence[str] = ()
    """Things to try, as a person would type them."""


_NO_SUBJECT = Help(N_("More"))


@dataclass(frozen=True, kw_only=True)
class Feature:
    name: str
    help: Help = _NO_SUBJECT
    commands: Sequence[Command] = ()
    buttons: Mapping[str, ButtonHandler] = field(default_factory=dict)
    """By action. An action stays in the messages that carry it, and so is never renamed."""
    intents: Sequence[Intent] = ()
    lookups: Mapping[str, Callable[[Request, str], Reply | None]] = field(default_factory=dict)
    """For words that no intent took, and that need no model only if something is stored. /why shows the name."""
    tools: Sequence[InternalTool] = ()
    builtin_tools: Sequence[BuiltinTool] = ()
    tool_sources: Sequence[Callable[[Settings], ToolSource]] = ()
    specialists: Sequence[Specialist] = ()
    prompt_sections: Sequence[PromptSection] = ()
    background_turns: Mapping[inbox.Kind, Callable[["Turn"], None]] = field(default_factory=dict)
    """By the kind of the event that the feature has put in a conversation's `task` lane."""
    jobs: Sequence[Job | PeriodicJob | DueRows] = ()
    listeners: Mapping[type[Hook[Any]], Callable[[Any], object]] = field(default_factory=dict)
    tables: Sequence[Table] = ()


class Features:
    """All that some features declare, in their order."""

    def __init__(self, *features: Feature) -> None:
        def declared(part: Callable[[Feature], Iterable[Value]]) -> list[Value]:
            return [each for feature in features for each in part(feature)]

        self.declared = tuple(_by_name("feature", features).values())
        self.commands = _by_name("command", declared(lambda feature: feature.commands))
        self.buttons = _unique("button", declared(lambda feature: feature.buttons.items()))
        self.intents = declared(lambda feature: feature.intents)
        self.lookups = _unique("lookup", declared(lambda feature: feature.lookups.items()))
        self.tools = _by_name("tool", declared(lambda feature: feature.tools))
        self.builtin_tools = declared(lambda feature: feature.builtin_tools)
        self.tool_sources = declared(lambda feature: feature.tool_sources)
        self.specialists = _by_name("specialist", declared(lambda feature: feature.specialists))
        self.prompt_sections = declared(lambda feature: feature.prompt_sections)
        self.background_turns = _unique("kind of turn", declared(lambda feature: feature.background_turns.items()))
        self.tables = _by_name("table", declared(lambda feature: feature.tables))
        jobs = declared(lambda feature: feature.jobs)
        self.jobs = _unique("job", [(job.kind, job) for job in jobs if isinstance(job, Job)])
        self.periodic_jobs = _by_name("job", [job for job in jobs if isinstance(job, PeriodicJob)])
        self.due_rows = [job for job in jobs if isinstance(job, DueRows)]

    def __contains__(self, name: str) -> bool:
        return any(feature.name == name for feature in self.declared)

    def toolbox(self, settings: Settings) -> Toolbox:
        return Toolbox(settings, self.builtin_tools, self.tool_sources)

    def notify(self, hook: Hook[Value]) -> list[Value]:
        """Call every listener for the hook, and return the results that are not None."""
        return list(self._results(hook))

    def ask(self, hook: Hook[Value]) -> Value | None:
        """Call listeners for the hook until one has a result, and return that."""
        return next(self._results(hook), None)

    def _results(self, hook: Hook[Value]) -> Iterator[Any]:
        for feature in self.declared:
            listener = feature.listeners.get(type(hook))
            if listener and (result := listener(hook)) is not None:
                yield result


Named = TypeVar("Named", Feature, Command, InternalTool, Specialist, Table, PeriodicJob)


def _by_name(noun: str, things: Iterable[Named]) -> dict[str, Named]:
    return _unique(noun, [(thing.name, thing) for thing in things])


def _unique(noun: str, pairs: Iterable[tuple[str, Value]]) -> dict[str, Value]:
    found: dict[str, Value] = {}
    for name, value in pairs:
        if name in found:
            raise ValueError(f"The {noun} {name!r} is declared twice.")
        found[name] = value
    return found
