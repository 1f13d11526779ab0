"""Emptying the outbox: each reply is rendered into stored parts, which are sent one by one."""

import base64
import logging
import mimetypes
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from core.base.events import Place
from core.base.i18n import N_, _, speaking
from core.base.ids import ChatId, ConversationId, EventId, MessageId, OutboxId, ScopeId
from core.base.replies import Mishap, Reply, instead_of_file
from core.chat import chats, farewell, languages, outbox, transcript
from core.chat.chats import Conversation
from core.chat.outbox import STORED_REPLY
from core.config.settings import Settings
from core.db.database import Tx
from core.db.runtime import Runtime
from core.people import access, accounts

log = logging.getLogger(__name__)

_WITHHELD = N_("My answer drew on something that this chat can no longer read, so I held it back. Please ask again.")

# A file's part is this mark, its name, a line break and its text. What an adapter renders is JSON, so never starts so.
_FILE_MARK = "\x1c"
_BASE64_MARK = "\x1d"  # It follows the first, if the text stands for other bytes.

Render = Callable[[Reply], list[str]]


@dataclass(frozen=True)
class DueReply:
    """The reply at the head of a chat's line."""

    outbox_id: OutboxId
    chat_id: ChatId
    is_room: bool
    event_id: EventId | None
    is_awaited: bool
    """Someone is waiting for it, or for a reply behind it."""
    is_begun: bool


@dataclass(frozen=True)
class Part:
    """One platform message, ready to send."""

    place: Place
    body: str
    key: str
    """The same on every try, for platforms that can recognise a repeat."""
    written_at: datetime
    reply_to: str | None = None
    replaces: str | None = None
    is_repeat: bool = False
    """An earlier try may have been sent."""
    is_passing: bool = False
    """A preview, or a card's update. If what it replaces is gone, it is not sent as a new message."""
    message_id: MessageId | None = None


@dataclass(frozen=True)
class Upload:
    """A reply's file, ready to send."""

    name: str
    data: bytes = field(repr=False)

    @property
    def mime(self) -> str:
        return mimetypes.guess_type(self.name)[0] or "text/plain"

    @property
    def is_picture(self) -> bool:
        return self.data.startswith(b"\x89PNG")


@dataclass(frozen=True)
class Attempt:
    outbox_id: OutboxId
    number: int
    tries: int
    doubts: int
    part: Part
    file: Upload | None = None
    """With one, the part has no body."""


@dataclass(frozen=True)
class _QueuedReply:
    conversation_id: ConversationId
    message_id: MessageId | None
    event_id: EventId | None
    reply: str
    has_files: bool
    scope_ids: list[ScopeId]
    reply_to: str | None
    replaces: str | None
    is_update: bool
    created_at: datetime
    locale: str


@dataclass(frozen=True)
class _PendingPart:
    number: int
    body: str
    tries: int
    doubts: int


def due(tx: Tx, platform: str, now: datetime, *, busy: Sequence[ChatId], only: ChatId | None) -> list[DueReply]:
    """Return one reply for each chat that may be sent to now, the awaited first.

    Those pass their own chat's reminders.
    """
    return tx.all(
        DueReply,
        """
        SELECT o.id AS outbox_id, head.chat_id, head.is_room, head.is_awaited, o.event_id,
               EXISTS (SELECT FROM outbox_parts WHERE outbox_id = o.id) AS is_begun
        FROM (
            SELECT min(o.id) AS outbox_id, c.id AS chat_id, c.account_id IS NULL AS is_room,
                   bool_or(o.event_id IS NOT NULL) AS is_awaited
            FROM outbox o JOIN conversations v ON v.id = o.conversation_id JOIN chats c ON c.id = v.chat_id
            WHERE o.state = 'pending' AND c.platform = %(platform)s AND c.id = coalesce(%(only)s, c.id)
            AND c.id <> ALL(%(busy)s) AND coalesce(c.paused_until <= %(now)s, true)
            GROUP BY c.id ORDER BY is_awaited DESC, outbox_id LIMIT 100
        ) head JOIN outbox o ON o.id = CASE WHEN NOT head.is_awaited THEN head.outbox_id ELSE (
            SELECT min(n.id) FROM outbox n JOIN conversations v ON v.id = n.conversation_id
            WHERE v.chat_id = head.chat_id AND n.state = 'pending' AND (
                NOT EXISTS (SELECT FROM shown_rings WHERE message_id = n.message_id)
                OR EXISTS (SELECT FROM outbox_parts WHERE outbox_id = n.id)
            )
        ) END
        ORDER BY is_awaited DESC, o.id
        """,
        platform=platform,
        now=now,
        busy=list(busy),
        only=only,
    )


def begin(tx: Tx, runtime: Runtime, due: DueReply, render: Render) -> Attempt | None:
    """Return the reply's next part, and count a try of it. Return None if there is nothing to send after all."""
    row = tx.first(
        _QueuedReply,
        """
        SELECT conversation_id, message_id, event_id, scope_ids, reply_to, created_at, locale,
               (reply - 'files')::text AS reply, reply #> '{files,0}' IS NOT NULL AS has_files,
               updates_id IS NOT NULL AS is_update, coalesce(
                   replaces, (SELECT platform_id FROM outbox_parts WHERE outbox_id = o.updates_id AND number = 1)
               ) AS replaces
        FROM outbox o WHERE id = %(id)s AND state = 'pending' FOR UPDATE
        """,
        id=due.outbox_id,
    )
    if row is None:
        return None
    conversation = chats.get(tx, row.conversation_id)
    now = runtime.clock.now()
    if conversation.paused_until and conversation.paused_until > now:
        return None
    if not _may_receive(tx, runtime.settings, conversation, row.scope_ids):
        log.warning("outbox.withheld outbox=%d", due.outbox_id)
        close(tx, due.outbox_id, "withheld")
        if row.message_id and not row.is_update:
            transcript.erase(tx, row.message_id)  # Or the model would read it there, and say it after all.
        if row.event_id:
            with languages.speaking_in(tx, runtime.settings, conversation):
                outbox.post(tx, runtime.signals, conversation, Reply(_(_WITHHELD)), now, scopes=())
        return None
    if conversation.closed or (row.is_update and not row.replaces):
        close(tx, due.outbox_id, "undeliverable")
        return None
    replaces = row.replaces
    if not due.is_begun:
        reply = STORED_REPLY.validate_json(row.reply)
        is_only_files = row.has_files and not (reply.markdown or reply.actions)
        with speaking(row.locale):
            bodies = [] if is_only_files else render(reply)
        _store(tx, due.outbox_id, bodies[:1] if row.is_update else bodies)
        if row.has_files:
            _move_files(tx, due.outbox_id, after=len(bodies))
        if bodies and not (replaces or reply.reaction):
            replaces = _adopt_preview(tx, due.outbox_id, row)
    part = tx.one(
        _PendingPart,
        """
        UPDATE outbox_parts SET tries = tries + 1
        WHERE outbox_id = %(id)s
        AND number = (SELECT min(number) FROM outbox_parts WHERE outbox_id = %(id)s AND state = 'pending')
        RETURNING number, body, tries, doubts
        """,
        id=due.outbox_id,
    )
    is_first = part.number == 1
    file = _file_in(part.body)
    return Attempt(
        due.outbox_id,
        part.number,
        part.tries,
        part.doubts,
        Part(
            conversation.place,
            "" if file else part.body,
            key=f"{due.outbox_id}.{part.number}.{row.created_at.timestamp():.0f}",
            written_at=row.created_at,
            reply_to=row.reply_to if is_first else None,
            replaces=replaces if is_first and not file else None,
            is_repeat=part.tries > 1,
            is_passing=row.is_update,
            message_id=row.message_id,
        ),
        file,
    )


def _may_receive(tx: Tx, settings: Settings, conversation: Conversation, scopes: list[ScopeId]) -> bool:
    if conversation.account_id and not access.is_member(settings, accounts.get(tx, conversation.account_id)):
        return farewell.is_parting(tx, conversation.chat_id)
    return set(scopes) <= set(chats.audience_of(tx, conversation).with_rooms)


def _store(tx: Tx, outbox_id: OutboxId, bodies: list[str]) -> None:
    tx.run(
        """
        INSERT INTO outbox_parts (outbox_id, body, number)
        SELECT %(id)s, * FROM unnest(%(bodies)s::text[]) WITH ORDINALITY
        ON CONFLICT DO NOTHING
        """,
        id=outbox_id,
        bodies=bodies,
    )


def _move_files(tx: Tx, outbox_id: OutboxId, *, after: int) -> None:
    """Move a reply's files into parts, so that each is gone once it is sent, and is read only when its turn comes."""
    tx.run(
        """
        WITH moved AS (
            INSERT INTO outbox_parts (outbox_id, body, number)
            SELECT id, concat(%(mark)s::text, CASE WHEN file ->> 'is_base64' = 'true' THEN %(base64)s END,
                              file ->> 'name', chr(10), file ->> 'text'), %(after)s + place
            FROM outbox, jsonb_array_elements(reply -> 'files') WITH ORDINALITY AS files (file, place)
            WHERE id = %(id)s
        )
        UPDATE outbox SET reply = reply - 'files' WHERE id = %(id)s
        """,
        id=outbox_id,
        mark=_FILE_MARK,
        base64=_BASE64_MARK,
        after=after,
    )


def _file_in(body: str) -> Upload | None:
    if not body.startswith(_FILE_MARK):
        return None
    name, _break, text = body.removeprefix(_FILE_MARK).partition("\n")
    if name.startswith(_BASE64_MARK):
        return Upload(name.removeprefix(_BASE64_MARK), base64.b64decode(text))
    return Upload(name, text.encode())


def _adopt_preview(tx: Tx, outbox_id: OutboxId, row: _QueuedReply) -> str | None:
    """Have the reply overwrite a preview, and return that preview's id, if there is one.

    A turn that has ended, however it ended, leaves its preview to be overwritten by what is said next.
    """
    platform_id: str | None = tx.value(
        """
        WITH preview AS (
            DELETE FROM previews WHERE event_id = (
                SELECT min(i.id) FROM previews p JOIN inbox i ON i.id = p.event_id
                WHERE i.conversation_id = %(conversation_id)s AND i.state <> 'thinking' AND i.id <= %(event_id)s
            ) RETURNING platform_id
        )
        UPDATE outbox SET replaces = preview.platform_id FROM preview WHERE id = %(id)s RETURNING replaces
        """,
        id=outbox_id,
        conversation_id=row.conversation_id,
        event_id=row.event_id,
    )
    return platform_id


def finish(
    tx: Tx,
    attempt: Attempt,
    state: Literal["sent", "unconfirmed", "failed"],
    now: datetime,
    platform_id: str | None = None,
) -> None:
    """End a part, and with the last part its reply. If it brought a reminder, note how late."""
    # The reply before its part, as an erasure locks them, or each could wait for the other.
    tx.run("SELECT FROM outbox WHERE id = %(id)s FOR NO KEY UPDATE", id=attempt.outbox_id)
    tx.run(
        """
        WITH timed AS (
            INSERT INTO measurements SELECT 'reminder_late', %(platform)s, extract(epoch FROM %(now)s - due_at)
            FROM rings WHERE outbox_id = %(id)s AND %(has_arrived)s
        )
        UPDATE outbox_parts SET state = %(state)s, platform_id = %(platform_id)s, body = NULL
        WHERE outbox_id = %(id)s AND number = %(number)s
        """,
        id=attempt.outbox_id,
        number=attempt.number,
        state=state,
        platform_id=platform_id,
        platform=attempt.part.place.platform,
        has_arrived=state == "sent" and attempt.number == 1,
        now=now,
    )
    states = tx.column("SELECT state FROM outbox_parts WHERE outbox_id = %(id)s", id=attempt.outbox_id)
    if "pending" not in states:
        close(tx, attempt.outbox_id, "undeliverable" if "failed" in states else "sent")
        farewell.after_sending(tx, attempt.outbox_id)


def replace_with_notice(tx: Tx, attempt: Attempt, failure: Mishap, render: Render) -> None:
    """Give up a file. A message that says so takes its place in line."""
    assert attempt.file
    with speaking(tx.value("SELECT locale FROM outbox WHERE id = %(id)s", id=attempt.outbox_id)):
        text = instead_of_file(attempt.file.name, failure)
    message_id = tx.value(
        """
        UPDATE outbox_parts p SET body = %(body)s, tries = 0, doubts = 0 FROM outbox o
        WHERE o.id = %(id)s AND p.outbox_id = o.id AND p.number = %(number)s AND p.state = 'pending'
        RETURNING o.message_id
        """,
        id=attempt.outbox_id,
        number=attempt.number,
        body=render(Reply(text))[0],
    )
    if message_id:
        transcript.append(tx, message_id, text)


def refund_try(tx: Tx, attempt: Attempt) -> None:
    """Take back the try that `begin` counted."""
    tx.run(
        """
        UPDATE outbox_parts SET tries = tries - 1
        WHERE outbox_id = %(id)s AND number = %(number)s AND tries = %(tries)s
        """,
        id=attempt.outbox_id,
        number=attempt.number,
        tries=attempt.tries,
    )


def mark_uncertain(tx: Tx, attempt: Attempt) -> None:
    """Count a try that may or may not have arrived."""
    tx.run(
        "UPDATE outbox_parts SET doubts = doubts + 1 WHERE outbox_id = %(id)s AND number = %(number)s",
        id=attempt.outbox_id,
        number=attempt.number,
    )


def close(tx: Tx, outbox_id: OutboxId, state: Literal["sent", "undeliverable", "withheld"]) -> None:
    """Finish a reply. It keeps its ids, and not its text."""
    tx.run(
        """
        WITH unsent AS (
            UPDATE outbox_parts SET state = 'failed', body = NULL WHERE outbox_id = %(id)s AND state = 'pending'
        )
        UPDATE outbox o SET state = %(state)s, reply = NULL, is_verbatim = CASE
            WHEN %(is_undeliverable)s AND reply ->> 'card' IS NULL
            THEN EXISTS (SELECT FROM messages WHERE id = o.message_id AND text = reply ->> 'text') ELSE false
        END
        WHERE id = %(id)s
        """,
        is_undeliverable=state == "undeliverable",
        id=outbox_id,
        state=state,
    )
