"""What is said to a model, what comes back, and the ways in which that fails."""

from dataclasses import dataclass, field
from datetime import timedelta
from typing import Literal

from pydantic import JsonValue

from core.base.i18n import _

Role = Literal["reply", "background", "fallback", "triage"]
Json = dict[str, JsonValue]


@dataclass(frozen=True)
class ToolCall:
    id: str
    name: str
    arguments: str
    """JSON as the model wrote it, so possibly invalid."""
    extra_content: JsonValue = None
    """Gemini's signature, which it wants back with the call."""


@dataclass(frozen=True)
class ChatMessage:
    """One entry of a prompt's `messages`."""

    role: Literal["system", "user", "assistant", "tool"]
    text: str
    calls: tuple[ToolCall, ...] = ()
    answers: str | None = None
    """The id of the call whose result this is."""
    images: tuple[str, ...] = ()
    """Data URLs."""
    written_by: str = ""
    """The name of the endpoint that made the calls."""
    reasoning: Json = field(default_factory=dict)
    """The fields in which it reasoned before them. They go back to that endpoint, and nowhere else."""


@dataclass(frozen=True)
class Schema:
    """A tool, or the shape of a structured answer."""

    name: str
    description: str
    parameters: Json


@dataclass(frozen=True)
class Prompt:
    lines: tuple[ChatMessage, ...]
    tools: tuple[Schema, ...] = ()
    answer: Schema | None = None
    can_shrink: bool = False
    """Its caller has a shorter one to offer, should this one be too long."""
    cache_key: str = ""
    """The same for every prompt of a conversation. Only a prompt that has one is sent with cache hints."""


@dataclass(frozen=True)
class Tokens:
    prompt: int
    completion: int
    estimated: bool = False
    cached: int = 0
    """Those of the prompt that the server read from its cache."""
    cache_written: int = 0
    """Those of the prompt that it wrote there, which some providers charge more for."""
    cost: float | None = None
    """US dollars, if the provider says what it charged."""


@dataclass(frozen=True)
class Completion:
    text: str
    calls: tuple[ToolCall, ...]
    tokens: Tokens
    cut_short: bool
    """It reached the output cap."""
    written_by: str
    reasoning: Json

    @property
    def as_message(self) -> ChatMessage:
        """This completion as part of the next prompt."""
        return ChatMessage("assistant", self.text, self.calls, written_by=self.written_by, reasoning=self.reasoning)


class ModelError(Exception):
    """A call failed. Its text is ours and safe to show. What the server said goes to the log, as `detail`."""

    def __init__(self, reason: str, detail: str = "", status: int = 0, retry_after: timedelta = timedelta()) -> None:
        super().__init__(reason.replace("{status}", str(status)))
        self.reason = reason
        self.detail = detail
        self.status = status
        self.retry_after = retry_after

    @property
    def translated(self) -> str:
        """Its text for a chat. Logs and checks get the English."""
        return _(self.reason).replace("{status}", str(self.status))


class ModelUnavailable(ModelError):
    """The endpoint or its account is answering nobody, so the request can wait for it."""


class OutOfCredit(ModelUnavailable):
    """It will not pass until somebody pays."""


class RequestDeferred(ModelUnavailable):
    """The endpoint answers others, but keeps putting this request off, as when it needs more than a rate limit has."""


class ModelFailed(ModelUnavailable):
    """The endpoint took the request and then failed, which may be the fault of either."""


class TimedOut(ModelFailed):
    pass


class ModelRefused(ModelError):
    """The endpoint works, but not for this request."""


class PromptTooLong(ModelRefused):
    pass


class TooSlow(ModelRefused):
    pass


class NoImages(ModelRefused):
    pass


class AnswerFiltered(ModelRefused):
    """The provider broke off the answer for its content."""


class UnusableAnswer(ModelRefused):
    """The model answered with nothing, or not in the form asked for."""
