"""The reminders that an audience may see."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from core.audience import Audience
from core.database import Tx
from core.ids import AccountId, ConversationId, ReminderId, ScopeId
from core.people.accounts import Account

COLUMNS = "r.id, r.scope_id, r.author_id, r.conversation_id, r.text, r.state, r.due_at"


@dataclass(frozen=True)
class Reminder:
    id: ReminderId
    scope_id: ScopeId
    author_id: AccountId
    conversation_id: ConversationId
    text: str
    state: Literal["scheduled", "fired", "cancelled"]
    due_at: datetime


@dataclass(frozen=True)
class Draft:
    id: ReminderId
    text: str


def cancel_all_by(tx: Tx, author_ids: list[AccountId]) -> None:
    tx.run(
        """
        WITH silenced AS (DELETE FROM rings USING reminders r WHERE r.id = reminder_id AND r.author_id = ANY(%(ids)s))
        UPDATE reminders SET state = 'cancelled' WHERE author_id = ANY(%(ids)s) AND state IN ('draft', 'scheduled')
        """,
        ids=author_ids,
    )


@dataclass(frozen=True)
class Reminders:
    tx: Tx
    audience: Audience

    def add(
        self, author: Account, conversation_id: ConversationId, text: str, due_at: datetime | None, now: datetime
    ) -> ReminderId:
        """Without a time it is a draft, which the author's next message may complete."""
        return ReminderId(
            self.tx.value(
                """
                INSERT INTO reminders (scope_id, author_id, origin, conversation_id, text, state, due_at, created_at)
                VALUES (%(scope_id)s, %(author_id)s, 'member', %(conversation_id)s, %(text)s, %(state)s,
                        %(due_at)s, %(now)s)
                RETURNING id
                """,
                scope_id=self.audience.own,
                author_id=author.id,
                conversation_id=conversation_id,
                text=text,
                state="scheduled" if due_at else "draft",
                due_at=due_at,
                now=now,
            )
        )

    def _select(self, rest: str, **params: object) -> list[Reminder]:
        return self.tx.all(
            Reminder,
            f"SELECT {COLUMNS} FROM reminders r WHERE r.scope_id = ANY(%(scopes)s) AND r.due_at IS NOT NULL {rest}",
            scopes=list(self.audience.readable),
            **params,
        )

    def get(self, reminder_id: int) -> Reminder | None:
        """Locked, so that it cannot fire while it is being changed."""
        return next(iter(self._select("AND r.id = %(id)s FOR UPDATE", id=reminder_id)), None)

    def upcoming(self) -> list[Reminder]:
        return self._select("AND r.state = 'scheduled' ORDER BY r.due_at, r.id")

    def undelivered(self) -> list[Reminder]:
        return self._select("AND r.id IN (SELECT reminder_id FROM rings WHERE outbox_id IS NULL) ORDER BY r.due_at")

    def cancel(self, reminder: Reminder) -> None:
        self.tx.run("UPDATE reminders SET state = 'cancelled' WHERE id = %(id)s", id=reminder.id)

    def count_open(self, author: Account) -> int:
        return int(
            self.tx.value(
                """
                SELECT count(*) FROM reminders r JOIN accounts a ON a.id = r.author_id
                WHERE a.person_id = %(person_id)s AND r.state = 'scheduled'
                """,
                person_id=author.person_id,
            )
        )

    def take_draft(self, author: Account, conversation_id: ConversationId, since: datetime) -> Draft | None:
        """Closes the author's draft, and returns it if it is recent. It is good for one message only."""
        return self.tx.first(
            Draft,
            """
            WITH taken AS (
                UPDATE reminders SET state = 'cancelled'
                WHERE author_id = %(author_id)s AND conversation_id = %(conversation_id)s AND state = 'draft'
                RETURNING id, text, created_at
            )
            SELECT id, text FROM taken WHERE created_at > %(since)s ORDER BY id DESC
            """,
            author_id=author.id,
            conversation_id=conversation_id,
            since=since,
        )
