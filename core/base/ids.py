"""One type for each kind of id, so that they cannot be mixed up."""

from dataclasses import dataclass
from typing import Literal, NewType

AccountId = NewType("AccountId", int)
ChatId = NewType("ChatId", int)
ConversationId = NewType("ConversationId", int)
EventId = NewType("EventId", int)
ListId = NewType("ListId", int)
MessageId = NewType("MessageId", int)
MomentId = NewType("MomentId", int)
OutboxId = NewType("OutboxId", int)
PersonId = NewType("PersonId", int)
ReminderId = NewType("ReminderId", int)
ScopeId = NewType("ScopeId", int)
TaskId = NewType("TaskId", int)
TopicId = NewType("TopicId", int)

ItemKind = Literal["message", "reminder", "moment", "list", "memory", "task"]


@dataclass(frozen=True)
class Item:
    """Anything stored that can be a source, or be derived from one."""

    kind: ItemKind
    id: int
