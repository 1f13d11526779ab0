"""Splits long messages into passages, so that one sentence of many can be found and shown."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from core.db.database import Tx
from core.people.secrets import detection

LONG_MESSAGE = 600
"""Characters, beyond which a message is split. The index `long_messages` has this number too."""
PASSAGE_LENGTH = 400
MOST_INDEXED = 100_000  # characters of one message, as for its terms

UNSPLIT = f"""
    messages m WHERE searchable AND length(text) > {LONG_MESSAGE} AND seq IS NOT NULL
    AND NOT EXISTS (SELECT FROM message_passages WHERE message_id = m.id)
"""

_BREAKS = (
    ("\n\n",),
    (". ", "? ", "! ", ".\n", "?\n", "!\n", "。", "？", "！", "। "),
    ("\n",),
    ("; ", ", ", "，"),
    (" ",),
)


@dataclass(frozen=True)
class _Message:
    id: int
    text: str


def split(text: str, size: int = PASSAGE_LENGTH) -> list[tuple[int, int]]:
    """Return the start and stop of each passage. They end with a paragraph or a sentence where they can.

    None ends within a secret, as half of a card number or of a recovery phrase would not be known for one.
    """
    text = text[:MOST_INDEXED]
    length = len(text)
    values = {found.value for found in detection.find(text)} if length > size else set()
    secrets = sorted(found.span() for value in values for found in re.finditer(re.escape(value), text))
    ranges = []
    start = 0
    while length - start > size:
        stop = _last_break(text, start + size // 3, min(start + size, length - size // 3))
        for begins, ends in secrets:
            if begins < stop < ends:
                stop = ends
        ranges.append((start, stop))
        start = stop
    return [*ranges, (start, length)] if start < length else ranges


def _last_break(text: str, earliest: int, latest: int) -> int:
    for marks in _BREAKS:
        if ends := [at + len(mark) for mark in marks if (at := text.rfind(mark, earliest, latest)) != -1]:
            return max(ends)
    return latest


def count_waiting(tx: Tx, scope_id: int) -> int:
    """Return roughly how many passages the scope's unsplit messages will make."""
    characters = f"coalesce(sum(least(length(text), {MOST_INDEXED})), 0)"
    return int(tx.value(f"SELECT {characters} FROM {UNSPLIT} AND scope_id = %(id)s", id=scope_id)) // PASSAGE_LENGTH


def add(tx: Tx, message_ids: Sequence[int]) -> None:
    """Store the passages of these messages, which are then findable by their words."""
    # The lock keeps an edit from coming between the reading and the storing.
    messages = tx.all(
        _Message,
        f"SELECT id, left(text, {MOST_INDEXED}) AS text FROM {UNSPLIT} AND id = ANY(%(ids)s) ORDER BY id FOR SHARE",
        ids=list(message_ids),
    )
    rows = [(message, start, stop) for message in messages for start, stop in split(message.text)]
    tx.run(
        """
        INSERT INTO message_passages (message_id, scope_id, start, stop, terms, stems)
        SELECT id, scope_id, start, stop, strip(terms_of(passage)), stems_of(passage)
        FROM unnest(%(ids)s::bigint[], %(starts)s::integer[], %(stops)s::integer[], %(texts)s::text[])
             made (id, start, stop, passage)
        JOIN messages USING (id) ORDER BY id, start ON CONFLICT DO NOTHING
        """,
        ids=[message.id for message, _, _ in rows],
        starts=[start for _, start, _ in rows],
        stops=[stop for _, _, stop in rows],
        texts=[message.text[start:stop] for message, start, stop in rows],
    )
