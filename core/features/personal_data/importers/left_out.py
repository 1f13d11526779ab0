"""What an import leaves out, counted by reason."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from enum import Enum

from core.base.text import one_line, storable
from core.features.personal_data.importers import limits
from core.features.personal_data.importers.rows import Unreadable, located

TOO_LONG = f"it is over the limit of {limits.LONGEST_TEXT:,} characters"


class Reason(Enum):
    """Each value reads well after a number."""

    NOTICE = "from the app itself, such as joins and calls"
    NO_TEXT = "with no text, such as photos"
    DELETED = "deleted"
    NOT_EXPORTED = "that the app could not export"
    INTERNAL = "of instructions, reasoning or tool use"
    REPLACED = "replaced by an edit or another answer"
    TOO_LARGE = "too large"
    UNREADABLE = "unreadable"
    DAMAGED_FILE = "damaged, whole files or their ends"


class TooLarge(Exception):
    """A record is past a limit. Says which."""


class LeftOut:
    def __init__(self) -> None:
        self.counts: Counter[Reason] = Counter()
        self.first_faults: dict[Reason, Unreadable] = {}
        self.total = 0

    def add(self, reason: Reason, fault: Unreadable | None = None) -> None:
        self.counts[reason] += 1
        self.total += 1
        if fault:
            self.first_faults.setdefault(reason, fault)
        if self.total > limits.MOST_MESSAGES:
            first = next(iter(self.first_faults.values()), None)
            problem = f"over {limits.MOST_MESSAGES:,} rows had to be left out, which is the limit"
            raise Unreadable(first.place if first else "The history", problem)

    @contextmanager
    def attempt(self, place: str) -> Iterator[None]:
        """Count the record at `place` and go on, if it turns out to be unreadable inside."""
        try:
            with located(place):
                yield
        except TooLarge as limit:
            self.add(Reason.TOO_LARGE, Unreadable(place, str(limit)))
        except Unreadable as fault:
            if self.total > limits.MOST_MESSAGES:
                raise
            self.add(Reason.UNREADABLE, fault)

    def describe(self) -> str:
        """Return a sentence with the count for each reason and the first fault of each kind, or nothing."""
        parts = []
        for reason in filter(self.counts.get, Reason):
            part = f"{self.counts[reason]:,} {reason.value}"
            if fault := self.first_faults.get(reason):
                lead = "the first is " if self.counts[reason] > 1 else ""
                part += f" ({lead}{one_line(storable(f'{fault.place}: {fault.problem}'), 500)})"
            parts.append(part)
        return f"{self.total:,} left out: {'; '.join(parts)}." if parts else ""
