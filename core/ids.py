"""One type for each kind of id, so that they cannot be mixed up."""

from typing import NewType

AccountId = NewType("AccountId", int)
ChatId = NewType("ChatId", int)
ConversationId = NewType("ConversationId", int)
EventId = NewType("EventId", int)
MessageId = NewType("MessageId", int)
MomentId = NewType("MomentId", int)
OutboxId = NewType("OutboxId", int)
PersonId = NewType("PersonId", int)
ReminderId = NewType("ReminderId", int)
ScopeId = NewType("ScopeId", int)
TopicId = NewType("TopicId", int)
