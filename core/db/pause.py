"""A restored install says and starts nothing unasked, since the original may have done it after the backup."""

from datetime import UTC, datetime

from core.db.database import Tx

HELD = datetime(9999, 1, 1, tzinfo=UTC)
"""What the events that were unfinished in the backup are parked until."""

NOTICE = "Sending is paused, because this install was restored from a backup. To go on, run: bethink resume"


def is_on(tx: Tx) -> bool:
    return bool(tx.value("SELECT paused_as_of IS NOT NULL FROM install"))
