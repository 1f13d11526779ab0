"""Where imported messages are kept: a closed chat of the account's own, to which nothing is ever sent."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime

from core.base.audience import Audience
from core.base.ids import ChatId, ConversationId, MessageId, ScopeId, TopicId
from core.base.text import clip, storable
from core.db.database import Tx
from core.features.personal_data.importers.rows import KEY_SQL, Row
from core.memory import tombstones
from core.people.accounts import Account

PLATFORM = "import"
API = "api"

_AT_ONCE = 2000
_CHARACTERS_AT_ONCE = 8_000_000
_LONGEST_NAME = 500  # Of a speaker or a conversation. Both are indexed, and an index takes 2,700 bytes.
_COLUMNS = """messages (conversation_id, seq, topic_id, scope_id, author_id, speaker, origin, text, quote, attachments,
                        at, searchable, consolidation, imported_id, import_key)"""


@dataclass
class ImportCounts:
    imported: int = 0
    already_there: int = 0
    forgotten: int = 0


@dataclass(frozen=True)
class KnownRows:
    key: bytes
    id: MessageId
    was_said_here: bool


@dataclass
class _Thread:
    name: str
    id: ConversationId
    topic_id: TopicId
    last_seq: int


def known(tx: Tx, audience: Audience) -> dict[bytes, KnownRows]:
    found = tx.all(
        KnownRows,
        f"SELECT {KEY_SQL} AS key, id, import_key IS NULL AS was_said_here FROM messages m"
        " WHERE scope_id = ANY(%(scopes)s)",
        scopes=list(audience.readable),
    )
    return {message.key: message for message in found}


def add(
    tx: Tx,
    account: Account,
    rows: Iterable[Row],
    *,
    present: Iterable[bytes],
    forgotten: set[bytes],
    now: datetime,
    live_in: ScopeId | None = None,
) -> ImportCounts:
    """Store the rows that are new, each after the last in its conversation.

    History is held until its person asks for it to be learned. What a program hands in, `live_in` a scope, is not.
    """
    scope_id, platform = (live_in, API) if live_in else (account.scope_id, PLATFORM)
    tally = ImportCounts()
    keys = set(present)
    corrected: dict[bytes, datetime] = {}

    def is_forgotten(text: str) -> bool:
        return bool(forgotten and text.strip()) and tombstones.digest(storable(text)) in forgotten

    def new_rows() -> Iterator[Row]:
        for row in rows:
            if row.key in keys:
                tally.already_there += 1
                if row.corrects_time:
                    corrected[row.key] = row.at
            elif row.rests_on_forgotten or is_forgotten(row.text) or is_forgotten(row.bare_text):
                tally.forgotten += 1
            else:
                tally.imported += 1
                keys.add(row.key)
                yield row

    def columns(row: Row, thread: _Thread) -> tuple[object, ...]:
        thread.last_seq += 1
        return (
            thread.id,
            thread.last_seq,
            thread.topic_id,
            scope_id,
            account.id if row.origin == "member" else None,
            row.speaker and clip(storable(row.speaker), _LONGEST_NAME),
            row.origin,
            storable(row.text),
            "" if is_forgotten(row.quote) else storable(row.quote),
            [storable(label) for label in row.attachments],
            row.at,
            row.searchable,
            "waiting" if live_in else "held",
            row.id and storable(row.id),
            row.key,
        )

    for batch in _batches(new_rows()):
        names = [clip(storable(row.conversation), _LONGEST_NAME) for row in batch]
        threads = _reserve_positions(tx, _chat_of(tx, platform, account, scope_id, now), Counter(names))
        tx.copy(_COLUMNS, (columns(row, threads[name]) for row, name in zip(batch, names, strict=True)))
    if corrected:
        _correct_times(tx, scope_id, corrected)
    return tally


def _batches(rows: Iterable[Row]) -> Iterator[list[Row]]:
    batch: list[Row] = []
    characters = 0
    for row in rows:
        batch.append(row)
        characters += row.size
        if len(batch) >= _AT_ONCE or characters >= _CHARACTERS_AT_ONCE:
            yield batch
            batch = []
            characters = 0
    if batch:
        yield batch


def _correct_times(tx: Tx, scope_id: ScopeId, times: dict[bytes, datetime]) -> None:
    """Move messages whose day and month were mixed up. A change of time zone moves none."""
    tx.run(
        """
        UPDATE messages m SET at = given.at
        FROM unnest(%(keys)s::bytea[], %(times)s::timestamptz[]) AS given (key, at)
        WHERE m.scope_id = %(scope_id)s AND m.import_key = given.key
        AND m.at NOT BETWEEN given.at - interval '2 days' AND given.at + interval '2 days'
        """,
        scope_id=scope_id,
        keys=list(times),
        times=list(times.values()),
    )


def _chat_of(tx: Tx, platform: str, account: Account, scope_id: ScopeId, now: datetime) -> ChatId:
    is_own = scope_id == account.scope_id
    names = {"platform": platform, "address": str(account.id) if is_own else f"{account.id}/{scope_id}"}
    return ChatId(
        tx.value(
            "SELECT id FROM chats WHERE platform = %(platform)s AND address = %(address)s AND NOT retired", **names
        )
        or tx.value(
            """
            WITH chat AS (
                INSERT INTO chats (platform, address, scope_id, account_id, closed_at)
                VALUES (%(platform)s, %(address)s, %(scope_id)s, %(id)s, %(now)s) RETURNING id
            )
            INSERT INTO conversations (chat_id, thread, link) SELECT id, '', '' FROM chat RETURNING chat_id
            """,
            **names,
            id=account.id if is_own else None,
            scope_id=scope_id,
            now=now,
        )
    )


def _reserve_positions(tx: Tx, chat_id: ChatId, sizes: Counter[str]) -> dict[str, _Thread]:
    """Reserve places in line in each named conversation, and return each as it stood before."""
    threads = tx.all(
        _Thread,
        """
        WITH wanted AS (
            SELECT * FROM unnest(%(names)s::text[], %(sizes)s::bigint[]) AS wanted (name, size)
        ), grown AS (
            INSERT INTO conversations AS v (chat_id, thread, link, last_seq)
            SELECT %(chat_id)s, name, '', size FROM wanted
            ON CONFLICT (chat_id, thread) DO UPDATE SET last_seq = v.last_seq + excluded.last_seq
            RETURNING id, thread AS name, last_seq
        ), topic AS (
            INSERT INTO topics (conversation_id, first_event_id) SELECT id, 0 FROM grown
            ON CONFLICT (conversation_id, first_event_id) DO UPDATE SET first_event_id = 0
            RETURNING conversation_id AS id, id AS topic_id
        )
        SELECT name, id, topic_id, last_seq - size AS last_seq FROM grown JOIN wanted USING (name) JOIN topic USING (id)
        """,
        chat_id=chat_id,
        names=list(sizes),
        sizes=list(sizes.values()),
    )
    return {thread.name: thread for thread in threads}
