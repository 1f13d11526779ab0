"""What an event needs from its platform. The gateway fetches it, and the event waits until then."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal

from pydantic import TypeAdapter

from core.base.events import Attachment, FileKind, Overheard
from core.base.i18n import _, format_number
from core.base.ids import ChatId, ConversationId, EventId, MessageId
from core.base.signals import Lane
from core.base.text import storable
from core.db.database import Tx

Kind = FileKind | Literal["thread", "message"]

_OVERHEARD = TypeAdapter(list[Overheard])

FETCH_TIMEOUT = timedelta(minutes=1)


@dataclass(frozen=True)
class PendingAttachment:
    id: int
    kind: Kind
    ref: str
    tries: int
    conversation_id: ConversationId
    lane: Lane


@dataclass(frozen=True)
class FetchedAttachment:
    id: int
    message_id: MessageId | None
    kind: Kind
    name: str
    mime: str
    state: Literal["fetched", "read", "failed"]
    problem: str
    data: bytes

    @property
    def overheard(self) -> list[Overheard]:
        """The messages that it holds, if it is a thread or a message."""
        return _OVERHEARD.validate_json(self.data) if self.data else []


def pack(messages: Sequence[Overheard]) -> bytes:
    return _OVERHEARD.dump_json([Overheard(storable(said.speaker), storable(said.text), said.at) for said in messages])


def too_large(limit: int) -> str:
    return _("it is over the limit of {size} MB", size=format_number(limit / 2**20))


def queue_file(tx: Tx, event_id: EventId, message_id: MessageId, file: Attachment, limit: int) -> None:
    attachment_id = _add(tx, event_id, message_id, kind=file.kind, name=file.name, mime=file.mime, ref=file.ref)
    if file.size > limit:
        fail(tx, attachment_id, too_large(limit))


def queue_thread(tx: Tx, event_id: EventId, before: str) -> None:
    _add(tx, event_id, None, kind="thread", name="the thread", ref=before)


def queue_message(tx: Tx, event_id: EventId, platform_id: str, given: Overheard | None) -> None:
    attachment_id = _add(tx, event_id, None, kind="message", name="that message", ref=platform_id)
    if given:
        save(tx, attachment_id, pack([given]))


def _add(
    tx: Tx, event_id: EventId, message_id: MessageId | None, *, kind: str, name: str, ref: str, mime: str = ""
) -> int:
    return int(
        tx.value(
            """
            INSERT INTO attachments (event_id, message_id, kind, name, mime, ref, state)
            VALUES (%(event_id)s, %(message_id)s, %(kind)s, %(name)s, %(mime)s, %(ref)s, 'wanted') RETURNING id
            """,
            event_id=event_id,
            message_id=message_id,
            kind=kind,
            name=storable(name)[:200],
            mime=storable(mime),
            ref=storable(ref),
        )
    )


def claim(tx: Tx, platform: str, *, busy: Sequence[int], most: int, only: ChatId | None) -> list[PendingAttachment]:
    """Return attachments that are still to be fetched, and count a try of each."""
    return tx.all(
        PendingAttachment,
        """
        WITH next AS (
            SELECT a.id, i.conversation_id, i.lane FROM attachments a JOIN inbox i ON i.id = a.event_id
            JOIN conversations v ON v.id = i.conversation_id JOIN chats c ON c.id = v.chat_id
            WHERE a.state = 'wanted' AND c.platform = %(platform)s AND c.id = coalesce(%(only)s, c.id)
            AND a.id <> ALL(%(busy)s) ORDER BY a.kind DESC, a.id LIMIT %(most)s
        )
        UPDATE attachments a SET tries = tries + 1 FROM next WHERE a.id = next.id
        RETURNING a.id, a.kind, a.ref, a.tries, next.conversation_id, next.lane
        """,
        platform=platform,
        busy=list(busy),
        most=most,
        only=only,
    )


def save(tx: Tx, attachment_id: int, data: bytes, state: Literal["fetched", "read"] = "fetched") -> None:
    tx.run(
        "UPDATE attachments SET state = %(state)s, data = %(data)s, ref = '' WHERE id = %(id)s",
        id=attachment_id,
        data=data,
        state=state,
    )


def add_pages(tx: Tx, attachment_id: int, jpegs: Sequence[bytes]) -> None:
    """Add the pages of a scan to its message, as images."""
    tx.run(
        """
        INSERT INTO attachments (event_id, message_id, kind, name, mime, ref, state, data)
        SELECT event_id, message_id, 'image', name, 'application/pdf', '', 'read', jpeg
        FROM attachments, unnest(%(jpegs)s::bytea[]) WITH ORDINALITY AS pages (jpeg, number)
        WHERE id = %(id)s ORDER BY number
        """,
        id=attachment_id,
        jpegs=list(jpegs),
    )


def fail(tx: Tx, attachment_id: int, problem: str) -> None:
    tx.run(
        "UPDATE attachments SET state = 'failed', problem = %(problem)s, data = NULL, ref = '' WHERE id = %(id)s",
        id=attachment_id,
        problem=storable(problem),
    )


def of_events(tx: Tx, event_ids: Sequence[EventId]) -> list[FetchedAttachment]:
    return tx.all(
        FetchedAttachment,
        """
        SELECT id, message_id, kind, name, mime, state, problem, coalesce(data, '') AS data
        FROM attachments WHERE event_id = ANY(%(ids)s) AND state <> 'wanted' ORDER BY id
        """,
        ids=list(event_ids),
    )


def images_of(tx: Tx, message_ids: Sequence[MessageId]) -> list[bytes]:
    return tx.column(
        """
        SELECT data FROM attachments WHERE message_id = ANY(%(ids)s) AND kind = 'image' AND state = 'read'
        ORDER BY id
        """,
        ids=list(message_ids),
    )


def release(tx: Tx, event_ids: Sequence[EventId]) -> None:
    """Delete the attachments of events that have ended. Only their images are kept, for a while."""
    tx.run(
        "DELETE FROM attachments WHERE event_id = ANY(%(ids)s) AND NOT (kind = 'image' AND state = 'read')",
        ids=list(event_ids),
    )


def prune(tx: Tx, before: datetime) -> None:
    tx.run(
        "DELETE FROM attachments USING inbox i WHERE i.id = event_id AND i.finished AND i.received_at < %(before)s",
        before=before,
    )
