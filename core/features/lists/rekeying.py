"""Brings up to date the lists whose names were stored under another rule for comparing them."""

from collections.abc import Sequence
from dataclasses import dataclass

from core.base.ids import ListId, ScopeId
from core.db.database import Tx
from core.features.lists import names
from core.features.lists.store import ListItem

_LISTS = "SELECT id, scope_id, name, key FROM lists WHERE scope_id = ANY(%(scopes)s) AND NOT deleted ORDER BY id"


@dataclass(frozen=True)
class _Stored:
    id: ListId
    scope_id: ScopeId
    name: str
    key: str


def rekey(tx: Tx, scopes: Sequence[ScopeId]) -> None:
    """Give each list the key of its name. Two that turn out to have one name become one list."""
    if all(each.key == names.key(each.name) for each in tx.all(_Stored, _LISTS, scopes=list(scopes))):
        return
    oldest: dict[tuple[ScopeId, str], ListId] = {}
    for each in tx.all(_Stored, f"{_LISTS} FOR UPDATE", scopes=list(scopes)):
        kept_id = oldest.setdefault((each.scope_id, names.key(each.name)), each.id)
        if kept_id != each.id:
            _join(tx, each.id, kept_id)
    # One list may hold the key that another is about to get. No name has a key that begins with a space.
    tx.run("UPDATE lists SET key = ' ' || id WHERE id = ANY(%(ids)s)", ids=list(oldest.values()))
    for (_, key), list_id in oldest.items():
        tx.run("UPDATE lists SET key = %(key)s WHERE id = %(id)s", key=key, id=list_id)


def _join(tx: Tx, twin_id: ListId, kept_id: ListId) -> None:
    """Move the twin's items and history over. An item that is on both stays once, and open if either was."""
    for statement in (
        "UPDATE list_items SET list_id = %(kept)s WHERE list_id = %(twin)s",
        "UPDATE list_changes SET list_id = %(kept)s WHERE list_id = %(twin)s",
        """
        INSERT INTO sources SELECT kind, id, source_kind, %(kept)s FROM sources
        WHERE source_kind = 'list' AND source_id = %(twin)s ON CONFLICT DO NOTHING
        """,
        "DELETE FROM sources WHERE source_kind = 'list' AND source_id = %(twin)s",
        """
        INSERT INTO list_cards SELECT %(kept)s, chat_id, outbox_id FROM list_cards WHERE list_id = %(twin)s
        ON CONFLICT (list_id, chat_id) DO UPDATE SET outbox_id = greatest(list_cards.outbox_id, excluded.outbox_id)
        """,
        "UPDATE list_cards SET is_stale = true WHERE list_id = %(kept)s",
        """
        UPDATE lists SET changed_at = (SELECT max(changed_at) FROM lists WHERE id IN (%(kept)s, %(twin)s))
        WHERE id = %(kept)s
        """,
        "DELETE FROM lists WHERE id = %(twin)s",
    ):
        tx.run(statement, kept=kept_id, twin=twin_id)
    seen: list[str] = []
    sql = "SELECT id, list_id, text, state FROM list_items WHERE list_id = %(id)s AND state <> 'removed'"
    for item in tx.all(ListItem, f"{sql} ORDER BY state, id", id=kept_id):
        if any(names.is_same(item.text, text) for text in seen):
            tx.run("UPDATE list_items SET state = 'removed' WHERE id = %(id)s", id=item.id)
        seen.append(item.text)
