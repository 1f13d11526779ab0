"""Chats, the conversations in them, and who is listening."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime
from urllib.parse import quote

from core.base.audience import Audience
from core.base.events import ChatMoved, Overheard, Place
from core.base.ids import AccountId, ChatId, ConversationId, EventId, PersonId, ScopeId, TopicId
from core.chat import rooms
from core.db.database import Tx
from core.people.accounts import Account

_SELECT = """
    SELECT v.id, v.thread, v.link, v.asker_id, v.chat_id,
           c.platform, c.address, c.scope_id, c.account_id, c.closed, c.private_until, c.listening, c.paused_until
    FROM conversations v JOIN chats c ON c.id = v.chat_id
"""
WEB = "web"
"""The platform of the web chat. It has no accounts: any account can have a chat there."""

IS_ON_A_SCREEN = "c.platform IN ('terminal', 'web')"
"""Such a chat is open only while someone has it before them."""
IS_OPEN = f"""
    NOT c.closed AND (NOT {IS_ON_A_SCREEN} OR EXISTS (
        SELECT FROM leases WHERE name = concat_ws(':', 'bot', c.platform, c.address) AND expires_at > clock_timestamp()
    ))
"""
HOME_FIRST = f"c.id IS DISTINCT FROM p.home_chat_id, {IS_ON_A_SCREEN}, c.platform = 'web', c.id"


@dataclass(frozen=True)
class Conversation:
    id: ConversationId
    thread: str
    link: str
    asker_id: AccountId | None
    chat_id: ChatId
    platform: str
    address: str
    scope_id: ScopeId
    account_id: AccountId | None
    """Whose private chat it is in."""
    closed: bool
    private_until: datetime | None
    listening: bool
    paused_until: datetime | None

    @property
    def is_room(self) -> bool:
        return self.account_id is None

    @property
    def place(self) -> Place:
        return Place(self.platform, self.address, self.is_room, self.thread, self.link)

    def may_hear(self, said: Overheard) -> bool:
        """Return whether a fetched message may be used here.

        The bot can still fetch what was said here in private, and must not do so for a newcomer.
        """
        return self.private_until is None or said.at > self.private_until

    def link_to(self, platform_id: str) -> str:
        if not platform_id:
            return ""
        digits = "".join(filter(str.isdigit, platform_id))
        return self.link.replace("{id}", quote(platform_id, safe="")).replace("{digits}", digits)


@dataclass(frozen=True)
class _Scopes:
    readable: list[ScopeId]
    rooms: list[ScopeId]


def get(tx: Tx, conversation_id: ConversationId) -> Conversation:
    return tx.one(Conversation, _SELECT + "WHERE v.id = %(id)s", id=conversation_id)


def get_many(tx: Tx, ids: Iterable[ConversationId]) -> dict[ConversationId, Conversation]:
    return {each.id: each for each in tx.all(Conversation, _SELECT + "WHERE v.id = ANY(%(ids)s)", ids=list(ids))}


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


def root_at(tx: Tx, platform: str, address: str) -> Conversation | None:
    """Return a chat's conversation outside its threads, which every chat has."""
    return find(tx, Place(platform, address, is_room=False))


def private_of(tx: Tx, account_id: AccountId) -> Conversation | None:
    return tx.first(
        Conversation,
        _SELECT
        + "WHERE c.account_id = %(id)s AND v.thread = '' AND NOT c.closed"
        + " ORDER BY c.platform = 'web', c.id DESC LIMIT 1",
        id=account_id,
    )


def home_of(tx: Tx, person_id: PersonId) -> Conversation | None:
    """Return a person's home chat: their first private one, unless they chose another."""
    return tx.first(
        Conversation,
        _SELECT
        + f"""
        JOIN accounts a ON a.id = c.account_id JOIN people p ON p.id = a.person_id
        WHERE p.id = %(id)s AND v.thread = '' AND NOT c.closed
        ORDER BY {HOME_FIRST} LIMIT 1
        """,
        id=person_id,
    )


def is_open(tx: Tx, conversation: Conversation) -> bool:
    return bool(tx.run(f"SELECT FROM chats c WHERE id = %(id)s AND {IS_OPEN}", id=conversation.chat_id))


def for_proactive_message(tx: Tx, account_id: AccountId) -> Conversation | None:
    """Return the chat for a message that nobody asked for.

    That is their home chat if it may read this account, and otherwise the account's own. It is never a room.
    """
    home = home_of(tx, tx.value("SELECT person_id FROM accounts WHERE id = %(id)s", id=account_id))
    scope_id = tx.value("SELECT scope_id FROM accounts WHERE id = %(id)s", id=account_id)
    for chat in (home, private_of(tx, account_id)):
        if chat and scope_id in audience_of(tx, chat).readable and is_open(tx, chat):
            return chat
    return None


def ensure(tx: Tx, place: Place, account: Account, now: datetime) -> Conversation:
    """Find or make the conversation at `place`, where `account` has just acted.

    So the chat is open, and they are in it.
    """
    conversation = find(tx, place)
    if conversation is None or not _is_same_chat(conversation, place, account):
        tx.lock(f"chat:{place.platform}:{place.address}")
        root = root_at(tx, place.platform, place.address)
        private_until = None
        if root and not _is_same_chat(root, place, account):
            if not root.closed:
                close(tx, root.chat_id, now)
            private_until = tx.value(
                "UPDATE chats SET retired = true WHERE id = %(id)s RETURNING closed_at", id=root.chat_id
            )
            root = None
        if root is None:
            chat_id = _create_chat(tx, place, account, private_until)
            root = ensure_thread(tx, chat_id, replace(place, thread="", link=""))
        conversation = ensure_thread(tx, root.chat_id, place)
    if conversation.closed:
        tx.run("UPDATE chats SET closed_at = NULL WHERE id = %(id)s", id=conversation.chat_id)
    if place.link and place.link != conversation.link:
        tx.run("UPDATE conversations SET link = %(link)s WHERE id = %(id)s", link=place.link, id=conversation.id)
    if conversation.is_room:
        rooms.set_presence(tx, conversation.chat_id, account.address, is_in=True)
    return replace(conversation, closed=False, link=place.link or conversation.link)


def web_of(tx: Tx, account: Account, now: datetime) -> Conversation:
    return ensure(tx, Place(WEB, str(account.id), is_room=False), account, now)


def _is_same_chat(conversation: Conversation, place: Place, account: Account) -> bool:
    """Return whether the stored chat goes on.

    A private chat that gains a member becomes a new room, with none of the history.
    """
    return conversation.is_room or (not place.is_room and conversation.account_id == account.id)


def ensure_thread(tx: Tx, chat_id: ChatId, place: Place) -> Conversation:
    params = {"chat_id": chat_id, "thread": place.thread, "link": place.link}
    new_id = tx.value(
        """
        INSERT INTO conversations (chat_id, thread, link) VALUES (%(chat_id)s, %(thread)s, %(link)s)
        ON CONFLICT DO NOTHING RETURNING id
        """,
        **params,
    )
    if new_id:
        start_topic(tx, new_id, EventId(0))
    return tx.one(Conversation, _SELECT + "WHERE v.chat_id = %(chat_id)s AND v.thread = %(thread)s", **params)


def _chat_at(tx: Tx, platform: str, address: str) -> ChatId | None:
    chat_id: ChatId | None = tx.value(
        "SELECT id FROM chats WHERE platform = %(platform)s AND address = %(address)s AND NOT retired",
        platform=platform,
        address=address,
    )
    return chat_id


def _create_chat(tx: Tx, place: Place, account: Account, private_until: datetime | None) -> ChatId:
    if place.is_room:
        scope_id = tx.value("INSERT INTO scopes (kind) VALUES ('room') RETURNING id")
        account_id = None
    else:
        scope_id = account.scope_id
        account_id = account.id
    return ChatId(
        tx.value(
            """
            INSERT INTO chats (platform, address, scope_id, account_id, private_until)
            VALUES (%(platform)s, %(address)s, %(scope_id)s, %(account_id)s, %(private_until)s) RETURNING id
            """,
            private_until=private_until,
            platform=place.platform,
            address=place.address,
            scope_id=scope_id,
            account_id=account_id,
        )
    )


def start_topic(tx: Tx, conversation_id: ConversationId, first_event_id: EventId) -> None:
    tx.run(
        """
        INSERT INTO topics (conversation_id, first_event_id) VALUES (%(conversation_id)s, %(event_id)s)
        ON CONFLICT DO NOTHING
        """,
        conversation_id=conversation_id,
        event_id=first_event_id,
    )


def tools_of_topic(tx: Tx, topic_id: TopicId) -> list[str]:
    return list(tx.value("SELECT tools FROM topics WHERE id = %(id)s", id=topic_id) or ())


def set_tools_of_topic(tx: Tx, topic_id: TopicId, names: list[str]) -> None:
    tx.run("UPDATE topics SET tools = %(names)s WHERE id = %(id)s", id=topic_id, names=names)


def audience_of(tx: Tx, conversation: Conversation) -> Audience:
    """Return what a conversation may read. A room reads its own scope and the install's, and never a private one."""
    if conversation.account_id:
        return private_audience(tx, conversation.account_id)
    return Audience(conversation.scope_id, (conversation.scope_id, tx.value("SELECT scope_id FROM install")))


def private_audience(tx: Tx, account_id: AccountId) -> Audience:
    """Return what an account may read in private.

    That is its own scope, those linked to it and the install's; and the rooms that those accounts are in.
    """
    scopes = tx.one(
        _Scopes,
        """
        WITH readable AS (
            SELECT * FROM accounts
            WHERE id = ANY(%(id)s::bigint || ARRAY(SELECT source_id FROM account_links WHERE reader_id = %(id)s))
        )
        SELECT ARRAY(SELECT scope_id FROM readable ORDER BY id <> %(id)s) || (SELECT scope_id FROM install) AS readable,
               ARRAY(
                   SELECT DISTINCT c.scope_id FROM readable a JOIN room_members m USING (address)
                   JOIN chats c ON c.id = m.chat_id AND c.platform = a.platform
               ) AS rooms
        """,
        id=account_id,
    )
    return Audience(scopes.readable[0], tuple(scopes.readable), tuple(scopes.rooms))


def close(tx: Tx, chat_id: ChatId, now: datetime) -> None:
    tx.run("UPDATE chats SET closed_at = %(now)s, listening = false WHERE id = %(id)s", id=chat_id, now=now)
    tx.run("DELETE FROM room_members WHERE chat_id = %(id)s", id=chat_id)


def move(tx: Tx, moved: ChatMoved) -> None:
    """Follow a chat to its new address, with all that it remembers."""
    tx.lock(f"chat:{moved.platform}:{moved.new_address}")
    if chat_id := _chat_at(tx, moved.platform, moved.address):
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
