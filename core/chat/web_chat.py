"""The web chat's screen. Its adapter posts here, and any web process reads it."""

import base64
from dataclasses import dataclass
from datetime import datetime, timedelta

from pydantic import BaseModel, TypeAdapter

from core.base.ids import EventId, MessageId
from core.base.replies import Action
from core.chat.chats import WEB, Conversation
from core.chat.parts import Part, Upload
from core.db import leases
from core.db.database import Tx

_ACTIONS = TypeAdapter(tuple[Action, ...])

_PRESENCE = timedelta(seconds=8)  # The web chat counts as open for this long after it was looked at.
_KEEP_TRANSIENT = timedelta(minutes=15)  # how long the web chat keeps a file or a code


class Post(BaseModel):
    actions: tuple[Action, ...] = ()
    passing: str | None = None
    """What to show instead of its message, which keeps no codes."""


class WebChatLine(BaseModel):
    post_id: int | None
    """None for the person's own."""
    message_id: MessageId
    text: str
    actions: tuple[Action, ...]
    file_name: str | None
    at: datetime


@dataclass(frozen=True)
class _StoredFile:
    name: str
    text: str


def post(tx: Tx, part: Part, shown: Post, now: datetime, file_name: str | None = None) -> str | None:
    """Show a part in the web chat, and return its post's id. Sent twice, it is there once."""
    params = {
        "key": part.key,
        "message_id": part.message_id,
        "actions": _ACTIONS.dump_json(shown.actions).decode(),
        "passing": shown.passing,
    }
    change = "message_id = m.id, actions = %(actions)s, passing = %(passing)s"
    if part.replaces:
        sql = f"UPDATE web_posts p SET {change} FROM messages m WHERE m.id = %(message_id)s AND p.id = %(id)s"
        if tx.run(sql, **params, id=int(part.replaces)):
            return part.replaces
    if part.is_passing:
        return None
    post_id: str | None = tx.value(
        """
        INSERT INTO web_posts (key, message_id, actions, file_name, passing, at)
        SELECT %(key)s, id, %(actions)s, %(file_name)s, %(passing)s, %(now)s FROM messages WHERE id = %(message_id)s
        ON CONFLICT (key) DO UPDATE SET key = excluded.key RETURNING id::text
        """,
        **params,
        file_name=file_name,
        now=now,
    )
    return post_id


def expire(tx: Tx, now: datetime) -> None:
    before = now - _KEEP_TRANSIENT
    tx.run("DELETE FROM web_posts WHERE passing IS NOT NULL AND at < %(at)s AND file_name IS NOT NULL", at=before)
    tx.run("UPDATE web_posts SET passing = NULL WHERE passing IS NOT NULL AND at < %(at)s", at=before)


def mark_watched(tx: Tx, conversation: Conversation) -> None:
    """Record that someone has the chat before them, so that for a moment reminders may ring in it."""
    leases.touch(tx, f"bot:{WEB}:{conversation.address}", _PRESENCE.total_seconds())


_LINE = """
    p.id AS post_id, m.id AS message_id, coalesce(p.actions, '[]') AS actions, p.file_name, coalesce(p.at, m.at) AS at,
    CASE WHEN p.file_name IS NULL THEN coalesce(p.passing, m.text) ELSE '' END AS text
"""


def lines(tx: Tx, conversation: Conversation, most: int) -> list[WebChatLine]:
    """Return the latest lines, oldest first."""
    return tx.all(
        WebChatLine,
        f"""
        SELECT {_LINE} FROM (
            SELECT * FROM messages WHERE conversation_id = %(id)s ORDER BY seq DESC NULLS FIRST LIMIT 2 * %(most)s
        ) m LEFT JOIN web_posts p ON p.message_id = m.id
        WHERE p.id IS NOT NULL OR m.platform_id IS NOT NULL
        ORDER BY at DESC, p.id DESC NULLS LAST LIMIT %(most)s
        """,
        id=conversation.id,
        most=most,
    )[::-1]


def answers(tx: Tx, event_id: EventId) -> list[WebChatLine]:
    """Return the lines that answer an event.

    They are its own or, if it was answered together with later ones, theirs; and those of a turn that it let go on.
    What was said as it arrived names no event, and is known by its time.
    """
    return tx.all(
        WebChatLine,
        f"""
        WITH asked AS (SELECT * FROM inbox WHERE id = %(id)s), since AS (
            SELECT o.event_id, o.message_id FROM asked JOIN messages m USING (conversation_id)
            JOIN outbox o ON o.message_id = m.id WHERE m.at >= asked.received_at
        ), answered_as AS (
            SELECT min(event_id) AS id FROM since, asked WHERE event_id = asked.id OR event_id > asked.id AND EXISTS (
                SELECT FROM sources s WHERE (s.kind, s.id, s.source_kind) = ('message', since.message_id, 'message')
                AND s.source_id = asked.message_id
            )
        )
        SELECT {_LINE} FROM since JOIN messages m ON m.id = since.message_id JOIN web_posts p ON p.message_id = m.id
        WHERE event_id = (SELECT id FROM answered_as) OR event_id IS NULL AND m.at = (SELECT received_at FROM asked)
        OR event_id < %(id)s AND EXISTS (SELECT FROM inbox WHERE id = event_id AND is_resumed AND lane <> 'task')
        ORDER BY m.id, p.id
        """,
        id=event_id,
    )


_OWN = "web_posts p JOIN messages m ON m.id = p.message_id WHERE p.id = %(id)s AND m.conversation_id = %(here)s"


def actions_of(tx: Tx, conversation: Conversation, post_id: int) -> tuple[Action, ...]:
    return _ACTIONS.validate_python(tx.value(f"SELECT actions FROM {_OWN}", id=post_id, here=conversation.id) or ())


def file_of(tx: Tx, conversation: Conversation, post_id: int) -> Upload | None:
    sql = f"SELECT file_name AS name, passing AS text FROM {_OWN} AND file_name IS NOT NULL"
    file = tx.first(_StoredFile, sql, id=post_id, here=conversation.id)
    return Upload(file.name, base64.b64decode(file.text)) if file else None
