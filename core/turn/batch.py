"""Which of a lane's waiting events to answer next."""

from collections.abc import Sequence
from datetime import datetime

from core.chat.inbox import InboxEvent
from core.db.pause import HELD


def next_batch(waiting: Sequence[InboxEvent], now: datetime, most: int) -> list[InboxEvent]:
    """Return the first event that is ready, with the sender's other messages that belong in the same answer."""
    waiting = [event for event in waiting if event.not_before != HELD and not event.is_behind_exact]
    head = next((event for event in waiting if event.state != "parked" or event.is_due(now)), None)
    if head is None or not head.is_due(now):  # A retry or an album holds the line, to keep the order.
        return []
    if head.kind != "message" or head.is_resumed or (head.exact and head.state == "pending"):
        return [head]
    if head.waits_apart or (head.failures and not head.has_journal):
        return [head]  # Alone, so that it cannot take the others down with it.
    batch: list[InboxEvent] = []
    for event in waiting:
        belongs = event.kind == "message" and event.account_id == head.account_id and event.topic_id == head.topic_id
        if not belongs or event.is_resumed or event.waits_apart:
            continue
        if event.is_fetching and event.not_before and batch and batch[-1].not_before:
            return []  # The rest of an album.
        if event.id > head.id and event.state == "pending" and (event.exact or not event.is_due(now)):
            break
        batch.append(event)
    return batch[:most]
