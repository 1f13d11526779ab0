"""The finished steps of a turn. A retried turn replays them, so no effect happens twice."""

from collections.abc import Sequence
from dataclasses import dataclass

from pydantic import TypeAdapter

from core.database import Tx
from core.delivery.inbox import Entry
from core.ids import EventId, Item
from core.models.talk import Line
from core.replies import Reply


@dataclass(frozen=True)
class Step:
    line: Line
    """A model's calls, or the result of one."""
    confirmation: Reply | None = None
    drawn_from: tuple[Item, ...] = ()


_STORED = TypeAdapter(Step)


def read(tx: Tx, event_id: EventId) -> list[Step]:
    entries = tx.column("SELECT entry::text FROM journal WHERE event_id = %(id)s ORDER BY step", id=event_id)
    return [_STORED.validate_json(entry) for entry in entries]


def write(tx: Tx, event_id: EventId, number: int, step: Step) -> None:
    tx.run(
        "INSERT INTO journal VALUES (%(id)s, %(number)s, %(entry)s)",
        id=event_id,
        number=number,
        entry=_STORED.dump_json(step).decode(),
    )


def close(tx: Tx, batch: Sequence[Entry]) -> list[Step]:
    """Removes the journal of a turn that is ending, and returns it."""
    entries = tx.column(
        """
        WITH gone AS (DELETE FROM journal WHERE event_id = ANY(%(ids)s) RETURNING *)
        SELECT entry::text FROM gone ORDER BY event_id, step
        """,
        ids=[entry.id for entry in batch],
    )
    return [_STORED.validate_json(entry) for entry in entries]
