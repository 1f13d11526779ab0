"""What is known, as rows to show and to change. Searching it is the business of recall."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime

from core.base.audience import Audience, Origin
from core.base.ids import AccountId, ChatId, Item, MessageId, ScopeId
from core.base.text import storable
from core.chat import sources
from core.db import scheduled_jobs
from core.db.database import Tx
from core.memory import decay, index
from core.memory.index import Kind
from core.memory.matching_sql import ALL_WORDS, STORED_FORMS

_COLUMNS = """
    id, kind, scope_id, author_id, message_id, title, text, category, confidence, at, valid_to, is_disputed,
    uses, coalesce(used_at, at) AS touched_at
"""


@dataclass(frozen=True)
class MemoryRow:
    id: int
    kind: Kind
    scope_id: ScopeId
    author_id: AccountId | None
    message_id: MessageId | None
    title: str
    text: str
    category: str
    confidence: float
    at: datetime
    valid_to: datetime | None
    is_disputed: bool
    uses: int
    touched_at: datetime

    @property
    def item(self) -> Item:
        return Item("memory", self.id)

    def strength(self, now: datetime) -> float:
        return decay.strength(self.kind, self.category, self.touched_at, self.uses, now)


def words_of(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold())


def _spelling(text: str) -> list[str]:
    """Return the words without case and punctuation, but with signs: blood type A+ is not A-."""
    return re.findall(r"[^\s.,;:!?*_\"'’()]+", text.casefold()) or [text]


@dataclass(frozen=True)
class Knowledge:
    """Reads all of an audience's scopes, and writes to its own."""

    tx: Tx
    audience: Audience
    now: datetime
    chat_id: ChatId | None = None
    """Where the change came from, for the jobs that it leads to."""

    @classmethod
    def of_scope(cls, tx: Tx, scope_id: ScopeId, now: datetime, chat_id: ChatId | None = None) -> "Knowledge":
        return cls(tx, Audience(scope_id, (scope_id,)), now, chat_id)

    def _select(self, rest: str, order: str = "id", **params: object) -> list[MemoryRow]:
        sql = f"SELECT {_COLUMNS} FROM memories WHERE scope_id = ANY(%(scopes)s) AND {rest} ORDER BY {order}"
        return self.tx.all(MemoryRow, sql, scopes=list(self.audience.readable), **params)

    def current(self, *kinds: Kind) -> list[MemoryRow]:
        return self._select(
            "kind = ANY(%(kinds)s::memory_kind[]) AND valid_to IS NULL AND NOT is_archived", kinds=list(kinds)
        )

    def with_words(self, words: str, *kinds: Kind) -> list[MemoryRow]:
        """Return the memories that hold now, and have all of the words in any of their forms."""
        having = self._select(f"coalesce({STORED_FORMS} @@ {ALL_WORDS}, true)", words=words)
        ids = {known.id for known in having}
        return [known for known in self.current(*kinds) if known.id in ids]

    def past(self) -> list[MemoryRow]:
        return self._select("kind IN ('fact', 'trait', 'note') AND valid_to IS NOT NULL")

    def page(self, kinds: Sequence[Kind], before: int | None, most: int, *, past: bool = False) -> list[MemoryRow]:
        """Return a page of memories, the latest first, faded ones too."""
        rest = "kind = ANY(%(kinds)s::memory_kind[]) AND (valid_to IS NOT NULL) = %(past)s"
        rest += " AND coalesce(id < %(before)s, true)"
        return self._select(rest, "id DESC LIMIT %(most)s", kinds=list(kinds), past=past, before=before, most=most)

    def versions(self, memory_id: int) -> list[MemoryRow]:
        """Return a memory, what it replaced and what replaced it, the oldest first."""
        line = """id IN (
            WITH RECURSIVE line (id) AS (
                SELECT %(id)s::bigint UNION SELECT from_id + to_id - line.id FROM line
                JOIN memory_links ON line.id IN (from_id, to_id) AND relation = 'supersedes'
            ) SELECT id FROM line
        )"""
        return self._select(line, "at, id", id=memory_id)

    def linked(self, memory_id: int) -> list[MemoryRow]:
        linked = """id IN (
            SELECT from_id + to_id - %(id)s FROM memory_links
            WHERE %(id)s IN (from_id, to_id) AND relation <> 'supersedes'
        )"""
        return self._select(linked, id=memory_id)

    def get_many(self, ids: Iterable[int]) -> list[MemoryRow]:
        return self._select("id = ANY(%(ids)s)", ids=list(ids))

    def same_as(self, text: str, *kinds: Kind) -> MemoryRow | None:
        own = (known for known in self.current(*kinds) if known.scope_id == self.audience.own)
        return next((known for known in own if _spelling(known.text) == _spelling(text)), None)

    def add(
        self,
        kind: Kind,
        text: str,
        drawn_from: Sequence[Item],
        *,
        author_id: AccountId | None = None,
        origin: Origin = "member",
        at: datetime | None = None,
        message_id: int | None = None,
        title: str = "",
        category: str = "",
        confidence: float = 1,
        salience: float = 0.5,
    ) -> int:
        memory_id = self.tx.value(
            """
            INSERT INTO memories (kind, scope_id, author_id, origin, message_id, title, text, at, category, confidence,
                                  salience)
            VALUES (%(kind)s, %(scope_id)s, %(author_id)s, %(origin)s, %(message_id)s, %(title)s, %(text)s, %(at)s,
                    %(category)s, %(confidence)s, %(salience)s)
            RETURNING id
            """,
            kind=kind,
            scope_id=self.audience.own,
            author_id=author_id,
            origin=origin,
            message_id=message_id,
            title=storable(title),
            text=storable(text),
            at=at or self.now,
            category=category,
            confidence=confidence,
            salience=salience,
        )
        sources.record(self.tx, Item("memory", memory_id), drawn_from)
        scheduled_jobs.plan(self.tx, index.JOB_KIND, self.audience.own, self.now, self.chat_id)
        return int(memory_id)

    def _update(self, ids: Sequence[int], change: str, **params: object) -> None:
        sql = f"UPDATE memories SET {change} WHERE id = ANY(%(ids)s) AND scope_id = ANY(%(scopes)s)"
        self.tx.run(sql, ids=list(ids), scopes=list(self.audience.readable), **params)

    def reinforce(self, memory_id: int, drawn_from: Sequence[Item]) -> None:
        """Record that a memory was said again, which makes it surer, no longer in dispute, and fresh."""
        change = "uses = uses + 1, used_at = %(now)s, confidence = (1 + confidence) / 2, is_disputed = false"
        self._update([memory_id], change, now=self.now)
        sources.record(self.tx, Item("memory", memory_id), drawn_from)

    def reword(self, memory_id: int, text: str, drawn_from: Sequence[Item], at: datetime) -> None:
        self._update(
            [memory_id], "text = %(text)s, at = %(at)s, embedding = NULL, embedder = NULL", text=storable(text), at=at
        )
        self.reinforce(memory_id, drawn_from)
        scheduled_jobs.plan(self.tx, index.JOB_KIND, self.audience.own, self.now, self.chat_id)

    def end(self, memory_id: int, at: datetime) -> None:
        self._update([memory_id], "valid_to = %(at)s, is_disputed = false", at=at)

    def dispute(self, one: int, other: int) -> None:
        self._update([one, other], "is_disputed = true")
        self.link(one, other, "contradicts")

    def archive(self, memory_id: int) -> None:
        self._update([memory_id], "is_archived = true")

    def accept(self, proposal_id: int) -> None:
        self._update([proposal_id], "kind = 'rule'")

    def link(self, from_id: int, to_id: int, relation: str) -> None:
        self.tx.run(
            """
            INSERT INTO memory_links SELECT a.id, b.id, %(relation)s FROM memories a JOIN memories b USING (scope_id)
            WHERE a.id = %(from_id)s AND b.id = %(to_id)s AND a.id <> b.id ON CONFLICT DO NOTHING
            """,
            from_id=from_id,
            to_id=to_id,
            relation=storable(relation),
        )

    def merge(self, gone_id: int, into_id: int) -> None:
        """Merge one memory into another, which takes over its sources, its links and versions, and what came of it."""
        params = {"gone": gone_id, "into": into_id}
        self.tx.run(
            """
            INSERT INTO sources
            SELECT kind, %(into)s, source_kind, source_id FROM sources WHERE (kind, id) = ('memory', %(gone)s)
            UNION SELECT kind, id, source_kind, %(into)s FROM sources
            WHERE (source_kind, source_id) = ('memory', %(gone)s)
            ON CONFLICT DO NOTHING
            """,
            **params,
        )
        self.tx.run(
            """
            INSERT INTO memory_links SELECT %(into)s, to_id, relation FROM memory_links
            WHERE from_id = %(gone)s AND relation = 'supersedes' AND to_id <> %(into)s
            ON CONFLICT (from_id, to_id) DO UPDATE SET relation = excluded.relation
            """,
            **params,
        )
        for other in self.tx.column(
            "SELECT from_id + to_id - %(gone)s FROM memory_links WHERE %(gone)s IN (from_id, to_id)", gone=gone_id
        ):
            self.link(into_id, other, "related")
        self.reinforce(into_id, [])
        self.remove(gone_id)

    def remove(self, memory_id: int) -> None:
        sources.drop(self.tx, Item("memory", memory_id))
        self.tx.run("DELETE FROM memories WHERE id = %(id)s", id=memory_id)


def raise_salience(tx: Tx, message_ids: Sequence[int], by: float) -> None:
    """Raise the salience of the episodes that these messages are part of."""
    tx.run(
        """
        UPDATE memories SET salience = least(salience + %(by)s, 1), is_archived = false
        WHERE kind = 'episode' AND id IN (
            SELECT id FROM sources WHERE kind = 'memory' AND source_kind = 'message' AND source_id = ANY(%(ids)s)
        )
        """,
        ids=list(message_ids),
        by=by,
    )
