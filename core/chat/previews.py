"""Previews that are real messages. They are stored so that even after a crash the reply overwrites them."""

from core.base.ids import EventId
from core.db.database import Tx


def find(tx: Tx, event_id: EventId) -> str | None:
    platform_id: str | None = tx.value("SELECT platform_id FROM previews WHERE event_id = %(id)s", id=event_id)
    return platform_id


def save(tx: Tx, event_id: EventId, platform_id: str) -> None:
    tx.run(
        """
        INSERT INTO previews VALUES (%(id)s, %(platform_id)s)
        ON CONFLICT (event_id) DO UPDATE SET platform_id = excluded.platform_id
        """,
        id=event_id,
        platform_id=platform_id,
    )


def drop(tx: Tx, event_id: EventId) -> None:
    tx.run("DELETE FROM previews WHERE event_id = %(id)s", id=event_id)
