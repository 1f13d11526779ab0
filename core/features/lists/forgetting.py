"""The lists and list items that go when something is forgotten."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from core.base.ids import AccountId, ListId, ScopeId
from core.db.database import Tx
from core.memory import tombstones
from core.memory.forgetting.word_forms import has_words

_ITEMS = """
    SELECT i.id AS item_id, l.id AS list_id, l.name AS list_name, i.text
    FROM list_items i JOIN lists l ON l.id = i.list_id JOIN scopes s ON s.id = l.scope_id
    WHERE l.scope_id = ANY(%(scopes)s) AND (s.kind <> 'room' OR i.author_id = ANY(%(by)s))
"""


@dataclass(frozen=True)
class ListEntry:
    item_id: int | None
    """None for a whole list, whose name has the words."""
    list_id: ListId
    list_name: str
    text: str


def with_words(tx: Tx, scopes: Sequence[ScopeId], by: Sequence[AccountId], words: str) -> list[ListEntry]:
    """Find the lists and items that have the words.

    Removed ones too, since undo keeps them. In a room, only what is the asker's alone.
    """
    return tx.all(
        ListEntry,
        f"""
        SELECT NULL::bigint AS item_id, l.id AS list_id, name AS list_name, name AS text
        FROM lists l JOIN scopes s ON s.id = l.scope_id
        WHERE l.scope_id = ANY(%(scopes)s) AND {has_words("name")} AND (
            s.kind <> 'room' OR l.author_id = ANY(%(by)s)
            AND NOT EXISTS (SELECT FROM list_items WHERE list_id = l.id AND author_id <> ALL(%(by)s))
        )
        UNION ALL {_ITEMS} AND {has_words("i.text")} ORDER BY list_id, item_id
        """,
        scopes=list(scopes),
        by=list(by),
        words=words,
    )


def added_by(
    tx: Tx, scopes: Sequence[ScopeId], by: Sequence[AccountId], message_ids: Collection[int]
) -> list[ListEntry]:
    """Return the items that these messages name, on the lists that their answers showed as changed."""
    return tx.all(
        ListEntry,
        f"""
        {_ITEMS} AND EXISTS (
            SELECT FROM messages m JOIN sources answer ON (answer.source_kind, answer.source_id) = ('message', m.id)
            JOIN sources shown ON (shown.kind, shown.id) = (answer.kind, answer.id)
            JOIN messages card ON ('message'::item_kind, card.id) = (answer.kind, answer.id)
            JOIN list_changes c ON c.list_id = l.id AND c.verb = 'add' AND c.account_id = m.author_id
            JOIN list_moves move ON move.change_id = c.id AND move.item_id = i.id
            WHERE m.id = ANY(%(ids)s) AND (shown.source_kind, shown.source_id) = ('list', l.id)
            AND c.at BETWEEN m.at AND card.at AND strpos(lower(m.text), lower(i.text)) > 0
        ) ORDER BY i.id
        """,
        scopes=list(scopes),
        by=list(by),
        ids=list(message_ids),
    )


def shown_in(tx: Tx, entries: Sequence[ListEntry]) -> list[int]:
    """Return Bethink's messages that show them, in any chat."""
    return tx.column(
        """
        SELECT DISTINCT m.id FROM unnest(%(lists)s::bigint[], %(texts)s::text[]) entry (list_id, text)
        JOIN sources s ON (s.kind, s.source_kind, s.source_id) = ('message', 'list', entry.list_id)
        JOIN messages m ON m.id = s.id WHERE strpos(lower(replace(m.text, '\\', '')), lower(entry.text)) > 0
        """,
        lists=[entry.list_id for entry in entries],
        texts=[entry.text for entry in entries],
    )


def erase(tx: Tx, entries: Sequence[ListEntry]) -> None:
    """Erase lists and items. The cards of the lists that stay are marked as stale."""
    for entry in entries:
        tombstones.add(tx, tx.value("SELECT scope_id FROM lists WHERE id = %(id)s", id=entry.list_id), [entry.text])
    names = {
        "items": [entry.item_id for entry in entries if entry.item_id],
        "lists": [entry.list_id for entry in entries if not entry.item_id],
        "touched": [entry.list_id for entry in entries],
    }
    for statement in (
        "SELECT FROM lists WHERE id = ANY(%(touched)s) ORDER BY id FOR UPDATE",
        """
        DELETE FROM list_changes c WHERE id IN (SELECT change_id FROM list_moves WHERE item_id = ANY(%(items)s))
        AND NOT EXISTS (SELECT FROM list_moves WHERE change_id = c.id AND item_id <> ALL(%(items)s))
        """,
        "DELETE FROM list_items WHERE id = ANY(%(items)s)",
        "DELETE FROM sources WHERE source_kind = 'list' AND source_id = ANY(%(lists)s)",
        "DELETE FROM lists WHERE id = ANY(%(lists)s)",
        "UPDATE list_cards SET is_stale = true WHERE list_id = ANY(%(touched)s)",
    ):
        tx.run(statement, **names)
