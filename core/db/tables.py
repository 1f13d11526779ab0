"""How a table is declared: whose its rows are, and what an export does with them. Erasure and export follow this."""

from collections.abc import Sequence
from dataclasses import dataclass

OF_ACCOUNTS = "account_id = ANY(%(accounts)s)"
OF_PERSON = "person_id IN (SELECT person_id FROM accounts WHERE id = ANY(%(accounts)s))"


def account_label(column: str) -> str:
    """Return SQL for the name and platform of the account whose id is in the column."""
    return f"(SELECT name || ' (' || platform || ')' FROM accounts WHERE id = {column})"


@dataclass(frozen=True)
class ByAccount:
    """A row is deleted when an account in any of these columns is erased."""

    columns: tuple[str, ...] = ("account_id",)


@dataclass(frozen=True)
class ByScope:
    """A row is deleted when the account whose scope is its `scope_id` is erased."""


@dataclass(frozen=True)
class ByPerson:
    """A row is deleted when the last account of its `person_id` is erased."""


@dataclass(frozen=True)
class ByParent:
    """A row goes with its row in another table, by a foreign key that cascades."""

    table: str


@dataclass(frozen=True)
class ByCode:
    """Erasure has code of its own for the table, as its rows are shared, or are emptied and kept."""


@dataclass(frozen=True)
class NotPersonal:
    pass


@dataclass(frozen=True)
class Records:
    """Rows that are exported as they are selected, under `records`.

    The query is given `%(accounts)s` and `%(scopes)s`. In a room's export there are no accounts.
    """

    name: str
    query: str


@dataclass(frozen=True)
class PartOf:
    """It is exported within this field of the document, or these records."""

    name: str


@dataclass(frozen=True)
class NotExported:
    reason: str


Owner = ByAccount | ByScope | ByPerson | ByParent | ByCode | NotPersonal
Export = Records | PartOf | NotExported

OF_THE_INSTALL = NotExported("It is the install's, and says nothing of any person.")
UNDER_WAY = NotExported("It is work under way or the record of a delivery, and the messages hold what was said.")
DERIVED = NotExported("It is worked out from texts that are exported.")
DIGESTS = NotExported("It holds only digests, from which nothing can be read.")


class Table:
    """A table, its rows' owner, and its export.

    The other two say how to mend it after a clock that ran ahead is set back. `past_times` are the columns that say
    when something last happened or a short wait ends, which cannot be far ahead. A `deadline` keeps the time that it
    had left.
    """

    def __init__(
        self,
        name: str,
        owner: Owner,
        export: Export,
        *more_records: Records,
        past_times: Sequence[str] = (),
        deadline: str = "",
    ) -> None:
        self.name = name
        self.owner = owner
        self.exports = (export, *more_records)
        self.past_times = past_times
        self.deadline = deadline
