"""What a person has said that they are concentrating on, and until when."""

from dataclasses import dataclass
from datetime import datetime

from core.base.audience import Audience
from core.base.ids import AccountId, MessageId, PersonId
from core.db.database import Tx


@dataclass(frozen=True)
class Focus:
    account_id: AccountId
    message_id: MessageId | None
    subject: str
    ends_at: datetime
    strays: int


def current(tx: Tx, audience: Audience, now: datetime) -> Focus | None:
    return tx.first(
        Focus,
        """
        SELECT f.* FROM focuses f JOIN accounts a ON a.id = f.account_id
        WHERE a.scope_id = ANY(%(scopes)s) AND f.ends_at > %(now)s ORDER BY f.ends_at DESC LIMIT 1
        """,
        scopes=list(audience.readable),
        now=now,
    )


def ends_at(tx: Tx, person_id: PersonId) -> datetime | None:
    """Return the end of a person's focus, on whichever account it was set. It may be past."""
    end: datetime | None = tx.value(
        "SELECT max(ends_at) FROM focuses JOIN accounts a ON a.id = account_id WHERE a.person_id = %(id)s", id=person_id
    )
    return end


def save(tx: Tx, focus: Focus) -> None:
    tx.run(
        """
        INSERT INTO focuses VALUES (%(account_id)s, %(message_id)s, %(subject)s, %(ends_at)s, %(strays)s)
        ON CONFLICT (account_id) DO UPDATE SET (message_id, subject, ends_at, strays)
            = (excluded.message_id, excluded.subject, excluded.ends_at, excluded.strays)
        """,
        **vars(focus),
    )


def clear(tx: Tx, audience: Audience) -> None:
    tx.run(
        "DELETE FROM focuses USING accounts a WHERE a.id = account_id AND a.scope_id = ANY(%(scopes)s)",
        scopes=list(audience.readable),
    )
