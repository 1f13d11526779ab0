"""The stretches of time in which no gateway heard Slack, as the ledger keeps them."""

from decimal import Decimal

from pydantic import BaseModel

_SKEW = 1  # Seconds by which Slack's clock may be ahead of ours. Past that, its retries still deliver.


class Gaps(BaseModel):
    """Times are in seconds, as a message's `ts` is."""

    heard: Decimal
    """That of the latest message to Bethink that was taken in. Nothing up to it is ever read back a second time."""
    unread: dict[Decimal, Decimal] = {}
    """The end of each gap, by its start."""

    def open(self, now: Decimal, earliest: Decimal) -> None:
        stretches = sorted((self.unread | {self.heard: now + _SKEW}).items())
        self.unread = {max(start, earliest): end for start, end in stretches if end > max(start, earliest)}

    def close(self, read: dict[Decimal, Decimal]) -> None:
        self.unread = dict(self.unread.items() - read.items())

    def covers(self, ts: str) -> bool:
        return any(start < Decimal(ts) <= end for start, end in self.unread.items())
