"""Whose history is being read, what they said about it, and what they are to be told."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from zoneinfo import ZoneInfo

from core.features.personal_data.importers import streams
from core.features.personal_data.importers.dates import DateOrder
from core.features.personal_data.importers.files import File
from core.features.personal_data.importers.left_out import LeftOut
from core.features.personal_data.importers.rows import Row, keyword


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
        return keyword(speaker) in self._plain_names

    @cached_property
    def _plain_names(self) -> set[object]:
        return {*map(keyword, self.names), "me", "user"}


def read_conversations(
    file: File, importer: Importer, rows_of: Callable[[object, str, Importer], Iterator[Row]]
) -> Iterator[Row]:
    """Yield the rows of each conversation in a JSON array. One that cannot be read is counted."""
    for number, element in enumerate(streams.elements(file), 1):
        place = f"{file.path}, conversation {number}"
        with importer.left_out.attempt(place):
            yield from rows_of(streams.checked(element), place, importer)
