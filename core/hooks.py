"""What the engine tells the features, and asks of them. A feature listens for a hook by its class.

Listeners run in the caller's transaction, in the registry's order.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING, Generic, TypeVar

from core.agent.journal import Journal
from core.agent.request import Request
from core.base.events import Location
from core.base.ids import AccountId, ChatId, EventId, Item, MessageId, OutboxId
from core.base.replies import Reply
from core.base.signals import Signals
from core.chat.attachments import FetchedAttachment
from core.chat.chats import Conversation
from core.chat.inbox import Ending
from core.config.settings import Settings
from core.db.database import Tx
from core.language.yes_no import Answer
from core.llm.embedder import Vector
from core.people.accounts import Account

if TYPE_CHECKING:
    from core.routing.intents import Intent  # noqa: F401 - it is named in strings

Result = TypeVar("Result")


class Hook(Generic[Result]):
    """Something that the engine announces or asks. `Result` is what a listener may return instead of None."""


@dataclass(frozen=True)
class CardUpdate:
    card_id: OutboxId
    write: Callable[[], Reply]


# As an event arrives


@dataclass(frozen=True)
class AnswerExpected(Hook["Intent"]):
    """Return how to read an answer, if this account has a question open in this chat. Change nothing."""

    tx: Tx
    chat_id: ChatId
    account_id: AccountId


@dataclass(frozen=True)
class MessageOverheard(Hook[None]):
    """A room that is being listened to has stored a message that needs no answer."""

    tx: Tx
    settings: Settings
    room: Conversation
    now: datetime


@dataclass(frozen=True)
class LocationShared(Hook[Reply]):
    tx: Tx
    settings: Settings
    conversation: Conversation
    account: Account
    location: Location
    now: datetime


@dataclass(frozen=True)
class PinRemoved(Hook[CardUpdate]):
    tx: Tx
    chat_id: ChatId
    mark: str


@dataclass(frozen=True)
class MessageDeleted(Hook[CardUpdate]):
    """Its author has deleted a stored message, which is about to be erased."""

    tx: Tx
    message_id: MessageId


# In a turn, before any model


@dataclass(frozen=True)
class MessagePinned(Hook[Reply]):
    request: Request
    fetched: Sequence[FetchedAttachment]
    """The message, if Bethink had never stored it."""


@dataclass(frozen=True)
class MessageEdited(Hook[Reply]):
    """A member has edited a message that was answered. The first listener that replies has dealt with it."""

    request: Request
    command: str | None
    words: str
    """The new text, or what follows the command's name."""


@dataclass(frozen=True)
class LineCaptured(Hook[None]):
    """Something that was written outside any chat, in a vault's page, has reached its turn."""

    request: Request


@dataclass(frozen=True)
class AnswerDue(Hook["Intent"]):
    """Return how to read this message as the answer to an open question, and wait for no later one."""

    request: Request


@dataclass(frozen=True)
class AnswerTyped(Hook[Reply]):
    """The message is a plain yes or no. Return the reply if it answers a card of this feature's."""

    request: Request
    answer: Answer


@dataclass(frozen=True)
class UndoAsked(Hook[Reply]):
    request: Request


@dataclass(frozen=True)
class Greeted(Hook[Reply]):
    """Return what to say instead of a greeting."""

    request: Request


@dataclass(frozen=True)
class Corrected(Hook[None]):
    """The message says that the last one was misunderstood."""

    request: Request
    message_id: MessageId
    about: str
    """The name of a tool, or "memory"."""


@dataclass(frozen=True)
class ModelMissing(Hook[Reply]):
    """The install has no model. Return an answer to a question about the asker, if one is stored."""

    request: Request


@dataclass(frozen=True)
class RequestUnread(Hook[str]):
    """No grammar read the message, and there is no model. Return how to word a request with this label."""

    label: str
    text: str


# As a turn ends


@dataclass(frozen=True)
class AnswerWritten(Hook[str]):
    """Return a footnote to the model's answer."""

    request: Request
    answer: str
    shown: Sequence[Item]
    journal: Journal


@dataclass(frozen=True)
class TurnEnded(Hook[None]):
    """A turn's events are finished, and its reply is about to be posted."""

    request: Request
    ending: Ending
    journal: Journal
    reply: Reply | None
    is_searchable: bool


@dataclass(frozen=True)
class PromptSkipped(Hook[None]):
    """A scheduled prompt was not carried out, as a budget is used up until `lifts_at`."""

    request: Request
    lifts_at: datetime


@dataclass(frozen=True)
class ReplyPosted(Hook[None]):
    """A turn's reply, or a tool's confirmation, is in the outbox."""

    request: Request
    reply: Reply
    outbox_id: OutboxId


@dataclass(frozen=True)
class Chatted(Hook[Reply]):
    """The model has answered without using a tool. Return an aside to follow its answer."""

    request: Request
    vector: Vector | None


@dataclass(frozen=True)
class ChangedOutsideChat(Hook[None]):
    """The API, the dashboard or a vault's page has changed something. Its confirmation is posted in no chat."""

    request: Request
    confirmation: Reply


@dataclass(frozen=True)
class ApprovalAnswered(Hook[None]):
    tx: Tx
    signals: Signals
    event_id: EventId
    now: datetime


@dataclass(frozen=True)
class ApprovalWithdrawn(Hook[None]):
    tx: Tx
    event_id: EventId
    journal: Journal
    """What the turn had done."""
    now: datetime


# From the scheduler


@dataclass(frozen=True)
class Tidying(Hook[None]):
    """Drop what is no longer needed."""

    tx: Tx
    now: datetime
    finished_before: datetime


@dataclass(frozen=True)
class ClockSetBack(Hook[None]):
    """Mend the stored times that a table's `past_times` and `deadline` do not cover."""

    tx: Tx
    settings: Settings
    now: datetime
