"""A tool is a typed function. Its name, description and schema are read from it.

An internal tool works on what Bethink keeps, and commits with the record of having done so. An external tool holds no
transaction, has a timeout, and may end without anyone knowing what it did.
"""

import inspect
import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import TYPE_CHECKING, Any, Literal, TypedDict, Unpack, cast, get_type_hints
from zoneinfo import ZoneInfo

from pydantic import BaseModel, ValidationError, create_model

from core.agent.request import Request
from core.base.ids import Item
from core.base.replies import Reply
from core.base.text import is_storable
from core.config.settings import Settings
from core.llm.schemas import json_schema
from core.llm.structured import describe
from core.llm.types import Json, Schema

if TYPE_CHECKING:
    from core.agent.context import LoopContext

Effect = Literal["reads", "fetches", "keeps", "acts"]
"""reads: changes nothing, and nothing leaves. fetches: changes nothing, but its arguments leave this machine.
keeps: changes what Bethink keeps. acts: changes something outside, and so is never done twice."""

Arguments = Mapping[str, Any]


class BadArguments(Exception):
    """A call's arguments are invalid. It names the fields and what is wrong with them, and never their values."""


class Unavailable(Exception):
    """The tool's server or program failed, and certainly did nothing."""


class InDoubt(Exception):
    """The tool may or may not have done it."""


@dataclass(frozen=True)
class ToolOutcome:
    report: str
    """For the model."""
    confirmation: Reply | None = None
    """For the person, if something changed. They see it whatever the model goes on to say."""
    drawn_from: tuple[Item, ...] = ()
    is_outside: bool = False
    """The report holds outside text that `drawn_from` does not name."""


@dataclass(frozen=True)
class Description:
    """A call in a person's words and language, as plain text."""

    title: str
    """What it does, such as "Send an email". It holds none of the call's values."""
    fields: tuple[tuple[str, str], ...] = ()
    """Each value in full, under its label."""
    target: str = ""
    """What the arguments were taken to mean, if that can change. An approval holds only while it stays the same."""


Computation = Callable[[], ToolOutcome]
"""Slow work that changes nothing. A tool returns it in place of an outcome, and it is done with no transaction open."""


@dataclass(frozen=True)
class ToolContext:
    """What an external tool is given. It has no way to memory."""

    settings: Settings
    now: datetime
    zone: ZoneInfo
    key: str
    """Unique to this call, and safe in a URL or a header."""
    timeout: float
    """Seconds. Nobody waits for it after that, so it must have given up by then."""
    progress: Callable[[str], None]
    ask_model: Callable[[str], str]
    """Asks the model, which is given no memory and no tools."""


@dataclass(frozen=True, kw_only=True)
class Tool:
    schema: Schema
    check: Callable[[str], Arguments]
    """Reads the model's JSON, or raises `BadArguments`."""
    effect: Effect
    read_actions: tuple[str, ...] = ()
    """Values of its `action` argument with which it only reads."""
    triggers: tuple[str, ...] = ()
    """Phrases of people who want it. Without any, the model writes some."""
    guide: str = ""
    """Longer instructions, which the model can ask for."""
    is_private: bool = False
    """It is never offered in a room. An external one reaches the owner's things, so members need permission."""
    is_everyday: bool = False
    """Its schema is in every prompt."""
    is_common: bool = False
    """Its schema goes with every message in a language that has no trigger phrases."""
    is_added: bool = False
    """The owner added it, as an MCP server's or a local one. Its name and parameters are all that describes it."""
    titles: Mapping[str, str] = field(default_factory=dict)
    """What a call does, by its `action`, marked for translation. Otherwise the summary says it."""
    labels: Mapping[str, str] = field(default_factory=dict)
    """What a person calls each parameter, marked for translation."""
    describe: Callable[[Request, Arguments], Description] | None = None
    """For values that a person could not read as they are. It raises `Refused` if the call could not work."""
    is_harmless: "Callable[[LoopContext, Arguments], bool] | None" = None
    """Whether this call may run unasked even with outside text in view. No transaction is open."""
    reason_to_ask: "Callable[[LoopContext, Arguments], str | None] | None" = None
    """A sentence for the card, if this call must ask whatever is in view and whatever the owner has set."""

    @property
    def name(self) -> str:
        return self.schema.name

    @property
    def summary(self) -> str:
        return " ".join(self.schema.description.split()).partition(". ")[0].removesuffix(".")

    @property
    def parameters(self) -> Mapping[str, Any]:
        """The schema of each, by name."""
        return cast("Mapping[str, Any]", self.schema.parameters.get("properties", {}))

    def effect_of(self, arguments: Arguments) -> Effect:
        return "reads" if arguments.get("action") in self.read_actions else self.effect


@dataclass(frozen=True, kw_only=True)
class InternalTool(Tool):
    perform: Callable[[Request, Arguments], ToolOutcome | Computation]


@dataclass(frozen=True, kw_only=True)
class ExternalTool(Tool):
    is_private: bool = True
    perform: Callable[[ToolContext, Arguments], str]
    """It may raise `Refused`, `Unavailable` or `InDoubt`. What it returns counts as outside text."""
    timeout: float | None = None
    """Seconds, if not the usual."""
    lists_addresses: bool = False
    """A line of its result that is nothing but a URL comes from a search engine, and no page has written it."""
    confirm: Callable[[ToolContext, Arguments], Reply | None] | None = None
    """Returns the card for a call that has worked, in place of a row under the answer."""
    can_be_local: bool = False
    """Only the owner can tell whether it merely reads, and keeps that on this machine."""
    is_remote: bool = False
    """Its address is another host's, so no card suggests that it is local."""


class ToolOptions(TypedDict, total=False):
    read_actions: tuple[str, ...]
    triggers: tuple[str, ...]
    guide: str
    is_everyday: bool
    is_common: bool
    titles: Mapping[str, str]
    labels: Mapping[str, str]
    describe: Callable[[Request, Arguments], Description]
    is_harmless: "Callable[[LoopContext, Arguments], bool]"
    reason_to_ask: "Callable[[LoopContext, Arguments], str | None]"


def internal_tool(
    effect: Literal["reads", "keeps"], *, is_private: bool = False, **options: Unpack[ToolOptions]
) -> Callable[[Callable[..., ToolOutcome | Computation]], InternalTool]:
    """Make an internal tool of a function whose first parameter is a `Request`."""

    def make(function: Callable[..., ToolOutcome | Computation]) -> InternalTool:
        schema, check = _schema_and_check(function)
        return InternalTool(
            schema=schema,
            check=check,
            effect=effect,
            is_private=is_private,
            perform=lambda request, given: function(request, **given),
            **options,
        )

    return make


def external_tool(
    effect: Literal["reads", "fetches", "acts"],
    *,
    is_private: bool = True,
    lists_addresses: bool = False,
    confirm: Callable[[ToolContext, Arguments], Reply | None] | None = None,
    **options: Unpack[ToolOptions],
) -> Callable[[Callable[..., str]], ExternalTool]:
    """Make an external tool of a function whose first parameter is a `ToolContext`."""

    def make(function: Callable[..., str]) -> ExternalTool:
        schema, check = _schema_and_check(function)
        return ExternalTool(
            schema=schema,
            check=check,
            effect=effect,
            is_private=is_private,
            lists_addresses=lists_addresses,
            confirm=confirm,
            perform=lambda context, given: function(context, **given),
            **options,
        )

    return make


def _schema_and_check(function: Callable[..., object]) -> tuple[Schema, Callable[[str], Arguments]]:
    hints = get_type_hints(function, include_extras=True)
    fields: dict[str, Any] = {
        parameter.name: (hints[parameter.name], ... if parameter.default is parameter.empty else parameter.default)
        for parameter in list(inspect.signature(function).parameters.values())[1:]
    }
    model: type[BaseModel] = create_model(function.__name__, **fields)

    def check(written: str) -> Arguments:
        given = {name: value for name, value in as_object(written).items() if value is not None}
        if given.keys() - fields.keys():  # Left unsaid, an approval would show something that is not done.
            raise BadArguments(f"it takes only {', '.join(fields)}")
        try:
            return dict(model.model_validate_json(json.dumps(given)))
        except ValidationError as error:
            raise BadArguments(describe(error)) from None

    description = " ".join((function.__doc__ or "").split())
    return Schema(function.__name__.removesuffix("_"), description, json_schema(model)), check


def as_object(written: str) -> Json:
    """Parse a call's arguments, or raise `BadArguments`."""
    try:
        given = json.loads(written or "{}")
        can_be_stored = is_storable(given)
    except (ValueError, RecursionError):
        raise BadArguments("the arguments are not valid JSON") from None
    if not can_be_stored:
        raise BadArguments("the arguments hold a NUL, or half of a character")
    if not isinstance(given, dict):
        raise BadArguments("the arguments must be a JSON object")
    return given
