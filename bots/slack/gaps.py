"""The stretches of time in which Bethink may have missed messages."""

from decimal import Decimal
from hashlib import sha256

from pydantic import BaseModel

_SKEW = 1  # Seconds by which Slack's clock may be ahead of ours. Past that, its retries still deliver.
_RETRIED_FOR = 600


class Gaps(BaseModel):
    """The stored record of gaps. Times are in seconds, as a message's `ts` is."""

    heard: Decimal
    """That of the latest message to Bethink that was taken in. The next gap starts here."""
    unread: dict[Decimal, Decimal] = {}
    """The end of each gap, by its start."""
    taken: dict[str, Decimal] = {}
    """The times of the gaps' messages that are dealt with. The inbox knows neither strangers' nor erased ones."""

    def open(self, now: Decimal, earliest: Decimal) -> None:
        stretches = sorted((self.unread | {self.heard: now + _SKEW}).items())
        self.unread = {max(start, earliest): end for start, end in stretches if end > max(start, earliest)}

    def close(self, now: Decimal) -> None:
        self.unread = {}
        self.taken = {name: ts for name, ts in self.taken.items() if ts > now - _RETRIED_FOR}

    def is_missing(self, channel: str, ts: str) -> bool:
        return any(start < Decimal(ts) <= end for start, end in self.unread.items()) and not self.is_handled(
            channel, ts
        )

    def is_handled(self, channel: str, ts: str) -> bool:
        return _message_hash(channel, ts) in self.taken

    def mark_handled(self, channel: str, ts: str) -> None:
        self.taken[_message_hash(channel, ts)] = Decimal(ts)


def _message_hash(channel: str, ts: str) -> str:
    """Return an opaque name for a message. A DM's id would say who wrote, and strangers leave no trace."""
    return sha256(f"{channel}:{ts}".encode()).hexdigest()[:16]
