"""Whose history is being read, what they said about it, and what they are to be told."""

import unicodedata
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from zoneinfo import ZoneInfo

from core.archive.dates import DateOrder
from core.archive.left_out import LeftOut


@dataclass(frozen=True)
class Importer:
    name: str
    names: frozenset[str]
    """What they may be called in a history."""
    zone: ZoneInfo
    addresses: frozenset[tuple[str, str]]
    """The platform and address of each of their accounts."""
    now: datetime
    date_order: DateOrder | None = None
    left_out: LeftOut = field(default_factory=LeftOut)
    assumptions: list[str] = field(default_factory=list)

    def is_called(self, speaker: str) -> bool:
        return _plain(speaker) in self._plain_names

    @cached_property
    def _plain_names(self) -> set[str]:
        return {*map(_plain, self.names), "me", "user"}


def _plain(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold().strip(".: ")
