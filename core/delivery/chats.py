"""Chats, the conversations in them, and who is listening."""

from dataclasses import dataclass
from datetime import datetime

from core.audience import Audience
from core.database import Tx
from core.events import ChatMoved, Place
from core.ids import AccountId, ChatId, ConversationId, EventId, ScopeId
from core.people.accounts import Account

_SELECT = """
    SELECT v.id, v.thread, v.chat_id, c.platform, c.address, c.scope_id, c.account_id, c.paused_until
    FROM conversations v JOIN chats c ON c.id = v.chat_id
"""


@dataclass(frozen=True)
class Conversation:
    id: ConversationId
    thread: str
    chat_id: ChatId
    platform: str
    address: str
    scope_id: ScopeId
    account_id: AccountId | None
    """Whose private chat it is in."""
    paused_until: datetime | None

    @property
    def is_room(self) -> bool:
        return self.account_id is None

    @property
    def place(self) -> Place:
        return Place(self.platform, self.address, self.is_room, self.thread)


def get(tx: Tx, conversation_id: ConversationId) -> Conversation:
    return tx.one(Conversation, _SELECT + "WHERE v.id = %(id)s", id=conversation_id)


def find(tx: Tx, place: Place) -> Conversation | None:
    return tx.first(
        Conversation,
        _SELECT
        + "WHERE c.platform = %(platform)s AND c.address = %(address)s AND NOT c.retired"
        + " AND v.thread = %(thread)s",
        platform=place.platform,
        address=place.address,
        thread=place.thread,
    )


def ensure(tx: Tx, place: Place, account: Account) -> Conversation:
    """The conversation at `place`, made when `account` is the first to speak there."""
    if conversation := find(tx, place):
        return conversation
    tx.lock(f"chat:{place.platform}:{place.address}")
    if conversation := find(tx, place):
        return conversation
    conversation_id = tx.value(
        "INSERT INTO conversations (chat_id, thread) VALUES (%(chat_id)s, %(thread)s) RETURNING id",
        chat_id=_chat_at(tx, place.platform, place.address) or _create_chat(tx, place, account),
        thread=place.thread,
    )
    start_topic(tx, conversation_id, EventId(0))
    return get(tx, conversation_id)


def _chat_at(tx: Tx, platform: str, address: str) -> ChatId | None:
    chat_id: ChatId | None = tx.value(
        "SELECT id FROM chats WHERE platform = %(platform)s AND address = %(address)s AND NOT retired",
        platform=platform,
        address=address,
    )
    return chat_id


def _create_chat(tx: Tx, place: Place, account: Account) -> ChatId:
    room_scope = place.is_room and tx.value("INSERT INTO scopes (kind) VALUES ('room') RETURNING id")
    return ChatId(
        tx.value(
            """
            INSERT INTO chats (platform, address, scope_id, account_id)
            VALUES (%(platform)s, %(address)s, %(scope_id)s, %(account_id)s) RETURNING id
            """,
            platform=place.platform,
            address=place.address,
            scope_id=room_scope or account.scope_id,
            account_id=None if place.is_room else account.id,
        )
    )


def start_topic(tx: Tx, conversation_id: ConversationId, first_event_id: EventId) -> None:
    tx.run(
        "INSERT INTO topics (conversation_id, first_event_id) VALUES (%(conversation_id)s, %(event_id)s)",
        conversation_id=conversation_id,
        event_id=first_event_id,
    )


def audience_of(tx: Tx, conversation: Conversation) -> Audience:
    """A room reads its own scope and the install's. A private chat also reads its person's other accounts."""
    others = tx.column(
        """
        SELECT scope_id FROM install
        UNION ALL
        SELECT linked.scope_id FROM accounts own JOIN accounts linked USING (person_id)
        WHERE own.id = %(account_id)s AND linked.id <> own.id
        """,
        account_id=conversation.account_id,
    )
    return Audience(conversation.scope_id, (conversation.scope_id, *others))


def move(tx: Tx, moved: ChatMoved) -> None:
    """Follows a chat to its new address, with all that it remembers."""
    tx.lock(f"chat:{moved.platform}:{moved.new_address}")
    if chat_id := _chat_at(tx, moved.platform, moved.old_address):
        # Someone may have written at the new address first. That stub is still answered, but then ends.
        tx.run(
            "UPDATE chats SET retired = true WHERE id = %(id)s",
            id=_chat_at(tx, moved.platform, moved.new_address),
        )
        tx.run("UPDATE chats SET address = %(address)s WHERE id = %(id)s", address=moved.new_address, id=chat_id)


def pause(tx: Tx, chat_id: ChatId, until: datetime) -> None:
    tx.run(
        "UPDATE chats SET paused_until = greatest(paused_until, %(until)s) WHERE id = %(id)s",
        until=until,
        id=chat_id,
    )
