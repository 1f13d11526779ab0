"""Which of a lane's waiting events to answer next."""

from collections.abc import Sequence
from datetime import datetime

from core.chat.inbox import InboxEvent
from core.db.pause import HELD


def next_batch(waiting: Sequence[InboxEvent], now: datetime, most: int) -> list[InboxEvent]:
    """The first event that is ready, with the sender's other messages that belong in the same answer."""
    waiting = [entry for entry in waiting if entry.not_before != HELD and not entry.is_behind_exact]
    head = next((entry for entry in waiting if entry.state != "parked" or entry.is_due(now)), None)
    if head is None or not head.is_due(now):  # A retry or an album holds the line, to keep the order.
        return []
    if head.kind != "message" or head.is_resumed or (head.exact and head.state == "pending"):
        return [head]
    if head.waits_apart or (head.failures and not head.has_journal):
        return [head]  # Alone, so that it cannot take the others down with it.
    batch: list[InboxEvent] = []
    for entry in waiting:
        is_alike = (entry.account_id, entry.topic_id, entry.kind) == (head.account_id, head.topic_id, "message")
        if not is_alike or entry.is_resumed or entry.waits_apart:
            continue
        if entry.is_fetching and entry.not_before and batch and batch[-1].not_before:
            return []  # The rest of an album.
        if entry.id > head.id and entry.state == "pending" and (entry.exact or not entry.is_due(now)):
            break
        batch.append(entry)
    return batch[:most]
