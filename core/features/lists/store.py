"""The lists that an audience may use. Every change is kept, so that it can be undone and asked about."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from core.base.audience import Audience
from core.base.ids import AccountId, ChatId, ListId, OutboxId, ScopeId
from core.db.database import Tx
from core.features.lists import names

State = Literal["open", "ticked", "removed"]
Verb = Literal["create", "add", "tick", "untick", "remove", "clear", "rename", "delete"]

_LIST = """
    SELECT l.id, l.scope_id, l.name, l.deleted, s.kind = 'room' AS is_shared, l.is_outside
    FROM lists l JOIN scopes s ON s.id = l.scope_id WHERE l.scope_id = ANY(%(scopes)s)
"""
_CHANGE = """
    SELECT c.id, c.list_id, l.name AS list_name, a.name AS who, c.verb, c.old_name, c.at, ARRAY(
        SELECT i.text FROM list_moves m JOIN list_items i ON i.id = m.item_id WHERE m.change_id = c.id ORDER BY i.id
    ) AS items, l.is_outside OR EXISTS (
        SELECT FROM list_moves m JOIN list_items i ON i.id = m.item_id WHERE m.change_id = c.id AND i.origin = 'outside'
    ) AS is_outside
    FROM list_changes c JOIN lists l ON l.id = c.list_id JOIN accounts a ON a.id = c.account_id
    WHERE l.scope_id = ANY(%(scopes)s) AND NOT c.undone
"""


@dataclass(frozen=True)
class List:
    id: ListId
    scope_id: ScopeId
    name: str
    deleted: bool
    is_shared: bool
    is_outside: bool = False
    """Its name is outside text."""


@dataclass(frozen=True)
class ListItem:
    id: int
    list_id: ListId
    text: str
    state: State
    is_outside: bool = False


@dataclass(frozen=True)
class ListChange:
    id: int
    list_id: ListId
    list_name: str
    who: str
    verb: Verb
    old_name: str
    at: datetime
    items: list[str]
    is_outside: bool = False


@dataclass(frozen=True)
class Lists:
    tx: Tx
    audience: Audience

    @property
    def _scopes(self) -> list[ScopeId]:
        return list(self.audience.with_rooms)

    def all(self) -> list[List]:
        """Return the lists, the last changed first."""
        return self.tx.all(List, f"{_LIST} AND NOT l.deleted ORDER BY l.changed_at DESC, l.id", scopes=self._scopes)

    def lock(self, list_id: int) -> List | None:
        """Lock a list and return it. Whoever else is changing it finishes first, so two people at once lose nothing."""
        return self.tx.first(List, f"{_LIST} AND l.id = %(id)s FOR UPDATE OF l", scopes=self._scopes, id=list_id)

    def ensure(self, name: str, author_id: AccountId, now: datetime) -> List:
        list_id = self.tx.value(
            """
            INSERT INTO lists (scope_id, author_id, name, key, changed_at)
            VALUES (%(scope_id)s, %(author_id)s, %(name)s, %(key)s, %(now)s)
            ON CONFLICT (scope_id, key) WHERE NOT deleted DO UPDATE SET changed_at = excluded.changed_at RETURNING id
            """,
            scope_id=self.audience.own,
            author_id=author_id,
            name=name,
            key=names.key(name),
            now=now,
        )
        made = self.lock(list_id)
        assert made
        return made

    def items(self, of: List) -> list[ListItem]:
        """Return a list's items, the open ones first."""
        return self.tx.all(
            ListItem,
            """
            SELECT id, list_id, text, state, origin = 'outside' AS is_outside FROM list_items
            WHERE list_id = %(id)s AND state <> 'removed' ORDER BY state, id
            """,
            id=of.id,
        )

    def ticked_since(self, start: datetime) -> set[int]:
        sql = """
            SELECT item_id FROM lists l JOIN list_changes c ON c.list_id = l.id JOIN list_moves ON change_id = c.id
            WHERE l.scope_id = ANY(%(scopes)s) AND l.changed_at >= %(start)s AND c.at >= %(start)s AND c.verb = 'tick'
        """
        return set(self.tx.column(sql, scopes=self._scopes, start=start))

    def list_of_item(self, item_id: int) -> List | None:
        return self.lock(self.tx.value("SELECT list_id FROM list_items WHERE id = %(id)s", id=item_id) or 0)

    def new_item(self, of: List, text: str, author_id: AccountId, *, is_outside: bool = False) -> ListItem:
        """Insert an item. It counts as removed until a change opens it."""
        return self.tx.one(
            ListItem,
            """
            INSERT INTO list_items (list_id, author_id, origin, text, state)
            VALUES (%(list_id)s, %(author_id)s, %(origin)s, %(text)s, 'removed')
            RETURNING id, list_id, text, state, origin = 'outside' AS is_outside
            """,
            list_id=of.id,
            author_id=author_id,
            origin="outside" if is_outside else "member",
            text=text,
        )

    def mark_name_outside(self, of: List) -> None:
        self.tx.run("UPDATE lists SET is_outside = true WHERE id = %(id)s", id=of.id)

    def change(
        self,
        of: List,
        verb: Verb,
        by: AccountId,
        now: datetime,
        *,
        items: Sequence[ListItem] = (),
        to: State = "removed",
    ) -> None:
        self.tx.run(
            """
            WITH change AS (
                INSERT INTO list_changes (list_id, account_id, verb, old_name, at)
                VALUES (%(list_id)s, %(by)s, %(verb)s, %(name)s, %(now)s) RETURNING id
            ), moves AS (
                INSERT INTO list_moves
                SELECT change.id, i.id, i.state, %(to)s FROM change, list_items i WHERE i.id = ANY(%(ids)s)
            ), moved AS (
                UPDATE list_items SET state = %(to)s WHERE id = ANY(%(ids)s)
            )
            UPDATE lists SET changed_at = %(now)s, deleted = %(deletes)s WHERE id = %(list_id)s
            """,
            list_id=of.id,
            by=by,
            verb=verb,
            name=of.name,
            now=now,
            ids=[item.id for item in items],
            to=to,
            deletes=verb == "delete",
        )

    def rename(self, of: List, name: str) -> bool:
        """Rename a list, and bring it back if it was deleted. Return False if another has the name."""
        return bool(
            self.tx.run(
                """
                UPDATE lists l SET name = %(name)s, key = %(key)s, deleted = false WHERE id = %(id)s AND NOT EXISTS (
                    SELECT FROM lists WHERE scope_id = l.scope_id AND key = %(key)s AND id <> l.id AND NOT deleted
                )
                """,
                id=of.id,
                name=name,
                key=names.key(name),
            )
        )

    def history(self, of: List | None = None, *, by: AccountId | None = None, most: int = 2000) -> list[ListChange]:
        """Return the changes, the latest first."""
        return self.tx.all(
            ListChange,
            f"""
            {_CHANGE} AND l.id = coalesce(%(list_id)s, l.id) AND a.id = coalesce(%(by)s, a.id)
            ORDER BY c.id DESC LIMIT %(most)s
            """,
            scopes=self._scopes,
            list_id=of.id if of else None,
            by=by,
            most=most,
        )

    def history_of(self, item: str) -> list[ListChange]:
        """Return the changes that moved something by this name, the latest first."""
        stem = max(names.words(item), key=len, default=item)
        changes = self.tx.all(
            ListChange,
            f"""
            {_CHANGE} AND EXISTS (
                SELECT FROM list_moves m JOIN list_items i ON i.id = m.item_id
                WHERE m.change_id = c.id AND strpos(lower(i.text), %(stem)s) > 0
            ) ORDER BY c.id DESC LIMIT 200
            """,
            scopes=self._scopes,
            stem=stem.removesuffix("y"),
        )
        return [change for change in changes if any(names.is_within(item, text) for text in change.items)]

    def undo(self, of: List, change: ListChange) -> bool:
        """Take a change back. What someone else has moved since then stays as they left it."""
        if change.verb in ("rename", "delete") and not self.rename(of, change.old_name):
            return False
        self.tx.run(
            """
            WITH restored AS (
                UPDATE list_items i SET state = m.before FROM list_moves m
                WHERE m.change_id = %(id)s AND i.id = m.item_id AND i.state = m.after
            ), later AS (
                UPDATE list_moves since SET before = m.before FROM list_moves m
                WHERE m.change_id = %(id)s AND since.item_id = m.item_id AND since.change_id > %(id)s
                AND since.before = m.after
            )
            UPDATE list_changes SET undone = true WHERE id = %(id)s
            """,
            id=change.id,
        )
        if change.verb == "create" and not self.items(of):
            self.tx.run("UPDATE lists SET deleted = true WHERE id = %(id)s", id=of.id)
        return True

    def mark_cards_stale(self, of: List) -> None:
        self.tx.run("UPDATE list_cards SET is_stale = true WHERE list_id = %(id)s", id=of.id)

    def take_stale_cards(self, of: List) -> list[OutboxId]:
        sql = "UPDATE list_cards SET is_stale = false WHERE list_id = %(id)s AND is_stale RETURNING outbox_id"
        return self.tx.column(sql, id=of.id)

    def set_card(self, of: List, chat_id: ChatId, outbox_id: OutboxId) -> None:
        self.tx.run(
            """
            INSERT INTO list_cards VALUES (%(id)s, %(chat_id)s, %(outbox_id)s)
            ON CONFLICT (list_id, chat_id) DO UPDATE SET outbox_id = excluded.outbox_id
            """,
            id=of.id,
            chat_id=chat_id,
            outbox_id=outbox_id,
        )
