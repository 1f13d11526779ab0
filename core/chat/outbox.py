"""Writing to the outbox. Everything that Bethink says goes through here, and so into the transcript."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from pydantic import TypeAdapter

from core.base.i18n import current_locale, speaking
from core.base.ids import EventId, Item, OutboxId, ScopeId
from core.base.replies import Reply, instead_of_file
from core.base.signals import Signals
from core.base.text import literal, storable
from core.chat import chats, command_prefixes, sources, transcript
from core.chat.chats import Conversation
from core.chat.inbox import InboxEvent
from core.db.database import Tx
from core.people.secrets import store as secrets
from core.people.secrets.masking import PLACEHOLDER

STORED_REPLY = TypeAdapter(Reply)

_NOT_IN_A_NAME = re.compile(r"[/\\\x00-\x1f\x7f-\x9f]")
_MOST_BYTES = 200_000_000  # Of one reply's files. A jsonb value ends at 256 MiB.


@dataclass(frozen=True)
class _PostedCard:
    lead: str | None
    locale: str


def post(
    tx: Tx,
    signals: Signals,
    conversation: Conversation,
    reply: Reply,
    now: datetime,
    *,
    scopes: Sequence[ScopeId],
    answering: InboxEvent | None = None,
    drawn_from: Iterable[Item] = (),
    searchable: bool = False,
    is_tainted: bool = False,
    is_traced: bool = False,
) -> OutboxId:
    """Queue a reply that may have drawn on `scopes`. It is sent only if its chat can still read them.

    With `is_traced`, the caller has already looked for outside text in what it was drawn from.
    """
    if not searchable:
        reply = replace(reply, text=command_prefixes.rewrite(reply.text, conversation.platform))
    event_id = answering.id if answering else None
    target = answering.platform_id if answering and answering.platform_id else None
    pressed = answering is not None and answering.kind == "button"
    reply = _with_storable_files(reply)
    drawn_from = [*drawn_from, *reply.about]
    is_tainted = is_tainted or reply.quotes_outside
    if not is_tainted and not is_traced:
        is_tainted = bool(sources.outside_among(tx, drawn_from))
    message_id = transcript.add_outgoing(
        tx,
        conversation,
        _transcript_text(reply),
        now,
        event_id,
        searchable=searchable,
        is_tainted=is_tainted,
        drawn_from=drawn_from,
        is_aside=reply.is_aside or bool(reply.reaction and not reply.text),
    )
    outbox_id = tx.value(
        """
        INSERT INTO outbox (conversation_id, message_id, event_id, reply, scope_ids, reply_to, replaces, created_at,
                            locale)
        VALUES (%(conversation_id)s, %(message_id)s, %(event_id)s, %(reply)s, %(scopes)s, %(reply_to)s,
                %(replaces)s, %(now)s, %(locale)s)
        RETURNING id
        """,
        conversation_id=conversation.id,
        message_id=message_id,
        event_id=event_id,
        reply=STORED_REPLY.dump_json(_with_secrets(tx, conversation, reply, scopes)).decode(),
        scopes=list(scopes),
        reply_to=target,
        replaces=target if pressed and reply.in_place else None,
        now=now,
        locale=str(current_locale()),
    )
    tx.once_committed(signals.tell_gateway, conversation.platform)
    return OutboxId(outbox_id)


def _transcript_text(reply: Reply) -> str:
    lines = [reply.remembered or reply.markdown]
    lines += [literal(f"[file: {file.name}]") for file in reply.files]
    return "\n".join(filter(None, lines))


def _with_secrets(tx: Tx, conversation: Conversation, reply: Reply, scopes: Sequence[ScopeId]) -> Reply:
    """Fill in the placeholders of secrets that the chat may read. The transcript keeps the placeholders."""
    if not PLACEHOLDER.search(reply.text):
        return reply
    readable = set(scopes) & set(chats.audience_of(tx, conversation).readable)
    return replace(reply, text=secrets.revealed(tx, reply.text, readable))


def _with_storable_files(reply: Reply) -> Reply:
    """Return the reply with files that can be stored and sent.

    A name is never a path, and a file that the outbox has no room for gives way to a line that says so.
    """
    files = []
    text = reply.text
    bytes_left = _MOST_BYTES
    for given in reply.files:
        name = _NOT_IN_A_NAME.sub("_", storable(given.name)).strip(". ") or "file"
        file = replace(given, name=name, text=storable(given.text))
        if (size := len(file.text.encode())) <= bytes_left:
            files.append(file)
            bytes_left -= size
        else:
            text = "\n\n".join(filter(None, [text, instead_of_file(file.name, "too_large")]))
    return replace(reply, text=text, files=tuple(files))


def update(tx: Tx, signals: Signals, card_id: OutboxId, write: Callable[[], Reply], now: datetime) -> None:
    """Rewrite a card that was posted before, quietly and in its own language, in its chat and in the transcript."""
    sql = "SELECT lead, locale FROM outbox o LEFT JOIN messages m ON m.id = o.message_id WHERE o.id = %(id)s"
    if (card := tx.first(_PostedCard, sql, id=card_id)) is None:
        return
    with speaking(card.locale):
        reply = write().under(card.lead or "")
        markdown = reply.markdown
    platform = tx.value(
        """
        WITH queued AS (
            INSERT INTO outbox (conversation_id, message_id, reply, scope_ids, updates_id, created_at, locale)
            SELECT conversation_id, message_id, %(reply)s, scope_ids, id, %(now)s, locale FROM outbox WHERE id = %(id)s
            RETURNING conversation_id, message_id
        ), rewritten AS (
            UPDATE messages SET text = %(text)s WHERE id = (SELECT message_id FROM queued)
        ), no_longer_held AS (
            DELETE FROM secrets WHERE holder = 'messages' AND holder_id = (SELECT message_id FROM queued)
            AND strpos(%(text)s, value) = 0
        )
        SELECT c.platform FROM queued JOIN conversations v ON v.id = conversation_id JOIN chats c ON c.id = v.chat_id
        """,
        id=card_id,
        reply=STORED_REPLY.dump_json(replace(reply, files=())).decode(),
        text=markdown,
        now=now,
    )
    tx.when_committed.append(lambda: signals.tell_gateway(platform))


def keep_lead(tx: Tx, card_id: OutboxId, lead: str) -> None:
    """Have the words above a card stay there when the card is updated."""
    sql = "UPDATE messages SET lead = %(lead)s WHERE id = (SELECT message_id FROM outbox WHERE id = %(id)s)"
    tx.run(sql, id=card_id, lead=storable(lead))


def is_pressed(tx: Tx, outbox_id: OutboxId, event: InboxEvent) -> bool:
    """Return whether the event is a press on this very reply."""
    return event.kind == "button" and has_part(tx, outbox_id, event.platform_id)


def has_part(tx: Tx, outbox_id: OutboxId, platform_id: str) -> bool:
    sql = "SELECT FROM outbox_parts WHERE outbox_id = %(id)s AND platform_id = %(platform_id)s"
    return bool(tx.run(sql, id=outbox_id, platform_id=platform_id))


def has_answered(tx: Tx, conversation: Conversation, event_id: EventId | None) -> bool:
    """Return whether the event has had all that it will get for now. An approval sets an earlier event going again."""
    sql = """
        SELECT FROM inbox WHERE conversation_id = %(id)s AND NOT finished AND lane <> 'task' AND state <> 'parked'
        AND (id = %(event_id)s OR is_resumed)
        UNION ALL SELECT FROM outbox WHERE conversation_id = %(id)s AND state = 'pending'
    """
    return not tx.run(sql, id=conversation.id, event_id=event_id)
