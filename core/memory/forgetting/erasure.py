"""Erases messages and memories, with their source text and everything that was derived from them."""

from collections.abc import Collection
from datetime import datetime

from core.base.ids import ScopeId
from core.chat import parts, tool_results
from core.db.database import Tx
from core.memory import snapshot, summaries, tombstones
from core.memory.forgetting import reach
from core.memory.forgetting.reach import Count, Reach
from core.memory.forgetting.selection import Selection
from core.memory.knowledge import Knowledge, words_of

_EVENTS = """
    SELECT id FROM inbox WHERE message_id = ANY(%(messages)s)
    UNION SELECT event_id FROM tasks WHERE id = ANY(%(tasks)s)
"""


def erase(tx: Tx, now: datetime, message_ids: Collection[int], memory_ids: Collection[int] = ()) -> Count:
    """Erase exactly these and what was derived from them, whatever they are about."""
    return forget(tx, now, Selection(message_ids, memory_ids))


def forget(tx: Tx, now: datetime, chosen: Selection) -> Count:
    scopes = _raise_epochs(tx, reach.readers(tx, chosen.message_ids, chosen.memory_ids))
    affected = reach.of(tx, chosen)
    # An account that has since been unlinked can hold what was derived from them.
    scopes |= _raise_epochs(tx, set(reach.readers(tx, affected.messages, affected.memories)) - scopes)
    erased = reach.count(tx, affected)
    texts = {scope_id: _texts(tx, affected, scope_id) for scope_id in scopes}
    _delete(tx, affected)
    for remainder in chosen.remainders:
        said = remainder.of
        store = Knowledge.of_scope(tx, said.scope_id, now)
        if not store.same_as(remainder.text, "note"):
            store.add("note", remainder.text, [], author_id=said.author_id, origin=said.origin, at=said.at)
    for scope_id in scopes:
        tombstones.add(tx, scope_id, texts[scope_id])
        _clear_quotes(tx, scope_id, texts[scope_id])
        snapshot.refresh(Knowledge.of_scope(tx, scope_id, now))
    tool_results.drop_all(tx, scopes)  # They are not searched, and any of them may repeat it.
    summaries.plan_rewrites(tx, scopes, now)
    return erased


def _raise_epochs(tx: Tx, scopes: Collection[ScopeId]) -> set[ScopeId]:
    """Raise the scopes' epochs, so that no learning or answer in progress can commit."""
    return set(tx.column("UPDATE scopes SET epoch = epoch + 1 WHERE id = ANY(%(ids)s) RETURNING id", ids=list(scopes)))


def _texts(tx: Tx, affected: Reach, scope_id: ScopeId) -> list[str]:
    return tx.column(
        """
        SELECT text FROM messages WHERE id = ANY(%(messages)s) AND scope_id = %(scope_id)s
        UNION SELECT text FROM memories WHERE id = ANY(%(memories)s) AND scope_id = %(scope_id)s
        """,
        messages=affected.messages,
        memories=affected.memories,
        scope_id=scope_id,
    )


def _clear_quotes(tx: Tx, scope_id: ScopeId, texts: list[str]) -> None:
    """Clear the quotes of these texts.

    A quote is all or part of a text as its platform showed it, without the markup, so it is known by its words.
    """
    if not texts:
        return
    forgotten = [_word_set(text) for text in texts]
    for table in ("messages", "reminders"):
        quotes = tx.column(f"SELECT DISTINCT quote FROM {table} WHERE scope_id = %(id)s AND quote <> ''", id=scope_id)
        copies = [quote for quote in quotes if any(map(_word_set(quote).issubset, forgotten))]
        if copies:
            sql = f"UPDATE {table} SET quote = '' WHERE scope_id = %(id)s AND quote = ANY(%(copies)s)"
            tx.run(sql, id=scope_id, copies=copies)


def _word_set(text: str) -> set[str]:
    return set(words_of(text.replace("_", " ")))


def _delete(tx: Tx, affected: Reach) -> None:
    params = vars(affected)
    for outbox_id in tx.column(
        "SELECT id FROM outbox WHERE message_id = ANY(%(messages)s) AND state = 'pending'", **params
    ):
        parts.close(tx, outbox_id, "withheld")
    for statement in (
        "DELETE FROM reflexes WHERE id IN (SELECT reflex_id FROM decisions WHERE message_id = ANY(%(messages)s))",
        "DELETE FROM forget_requests WHERE words <> '' AND message_ids[cardinality(message_ids)] = ANY(%(messages)s)",
        "UPDATE captures SET receipt = '' WHERE message_id = ANY(%(messages)s)",
        # A moment that was only captioned from them stays pinned, without its caption.
        "UPDATE moments SET title = left(split_part(text, E'\\n', 1), 60), summary = '' WHERE id = ANY(%(moments)s)",
        """
        UPDATE memories SET title = '', embedding = NULL, embedder = NULL
        WHERE kind = 'moment' AND message_id IN (SELECT message_id FROM moments WHERE id = ANY(%(moments)s))
        """,
        f"UPDATE inbox SET state = 'stopped' WHERE id IN ({_EVENTS}) AND NOT finished",
        f"DELETE FROM journal WHERE event_id IN ({_EVENTS})",
    ):
        tx.run(statement, **params)
    for kind, table in (("memory", "memories"), ("message", "messages"), ("reminder", "reminders"), ("task", "tasks")):
        these = {"kind": kind, "ids": params[table]}
        tx.run("DELETE FROM sources WHERE kind = %(kind)s AND id = ANY(%(ids)s)", **these)
        tx.run("DELETE FROM sources WHERE source_kind = %(kind)s AND source_id = ANY(%(ids)s)", **these)
        tx.run(f"DELETE FROM {table} WHERE id = ANY(%(ids)s)", **these)
