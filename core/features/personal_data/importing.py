"""An import from start to end, in the caller's transaction, so that it is stored whole or not at all."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import get_args
from zoneinfo import ZoneInfo

from core.base.text import clip
from core.chat import chats
from core.db.database import Tx
from core.features.personal_data import history
from core.features.personal_data.history import ImportCounts
from core.features.personal_data.importers import chatgpt, claude, jsonl, limits, slack, telegram, whatsapp
from core.features.personal_data.importers.dates import DateOrder
from core.features.personal_data.importers.files import File, files_at
from core.features.personal_data.importers.formats import Format, recognise
from core.features.personal_data.importers.importer import Importer
from core.features.personal_data.importers.left_out import TOO_LONG, Reason
from core.features.personal_data.importers.rows import CUT, Row, Unreadable
from core.features.personal_data.restoring import Restoration
from core.memory import tombstones
from core.people import accounts
from core.people.accounts import Account

OnProgress = Callable[[int, int], None]
"""Told how many bytes have been read, and of how many."""

_ENOUGH_TO_MISLEAD_THE_PLANNER = 1000
_READERS = {
    "jsonl": jsonl.read,
    "chatgpt": chatgpt.read,
    "claude": claude.read,
    "telegram": telegram.read,
    "whatsapp": whatsapp.read,
}


@dataclass(frozen=True)
class Hints:
    """What the person says about a history, where it does not say so itself."""

    date_order: DateOrder | None = None
    own_name: str | None = None


@dataclass(frozen=True)
class ImportOutcome:
    messages: ImportCounts
    memories: ImportCounts | None = None
    """Only our own export has any."""
    remarks: tuple[str, ...] = ()
    """Sentences on what was left out or assumed. Every report of an import shows them."""


def import_history(
    tx: Tx,
    account: Account,
    path: Path,
    zone: ZoneInfo,
    now: datetime,
    *,
    on_progress: OnProgress = lambda *_: None,
    hints: Hints | None = None,
) -> ImportOutcome:
    tx.lift_timeouts()
    tx.lock(f"import:{account.person_id}")
    audience = chats.private_audience(tx, account.id)
    importer = _importer(tx, account, zone, now, hints=hints or Hints(), path=path)
    present = history.known(tx, audience)
    forgotten = tombstones.of(tx, audience.readable)
    with files_at(path) as found:
        kind, files, others = recognise(path, found)
        files = _with_progress(files, on_progress)
        if kind == "bethink":
            restoration = Restoration(files[0], forgotten)
            messages = history.add(tx, account, restoration.rows(), present=present, forgotten=forgotten, now=now)
            outcome = ImportOutcome(messages, restoration.finish(tx, account, audience, present, now))
        else:
            rows = _within_limits(_rows(kind, files, importer), path, importer)
            messages = history.add(tx, account, rows, present=present, forgotten=forgotten, now=now)
            if messages == ImportCounts() and importer.left_out.first_faults:  # Nothing in it could be read.
                raise next(iter(importer.left_out.first_faults.values()))
            remarks = [importer.left_out.describe(), *importer.assumptions[:1]]
            if others:
                remarks.append(f"Not read, as it is another kind of history: {_names(others)}. Import that by itself.")
            if messages == ImportCounts() and not importer.left_out.total:
                remarks.append("It holds no messages. If it should, export it again.")
            outcome = ImportOutcome(messages, remarks=tuple(filter(None, remarks)))
    if outcome.messages.imported >= _ENOUGH_TO_MISLEAD_THE_PLANNER:
        tx.run("ANALYZE messages")
    # Forgetting updates its scope's row. Locking that only now keeps it waiting for a moment, not a whole import.
    tx.run("SELECT FROM scopes WHERE id = ANY(%(ids)s) ORDER BY id FOR SHARE", ids=list(audience.readable))
    if tombstones.of(tx, audience.readable) - forgotten:
        raise Unreadable(str(path), "something was forgotten while it was being read. Run the import again")
    return outcome


def _importer(tx: Tx, account: Account, zone: ZoneInfo, now: datetime, *, hints: Hints, path: Path) -> Importer:
    theirs = accounts.of_person(tx, account.person_id)
    names = frozenset(filter(None, [hints.own_name, *(each.name for each in theirs)]))
    addresses = frozenset((each.platform, each.address) for each in theirs)
    in_name = next((order for order in get_args(DateOrder) if order in path.name.lower()), None)
    return Importer(account.name, names, zone, addresses, now, hints.date_order or in_name)


def _rows(kind: Format, files: list[File], importer: Importer) -> Iterator[Row]:
    if kind == "slack":
        yield from slack.read(files, importer)
        return
    for file in files:
        yield from _READERS[kind](file, importer)


def _within_limits(rows: Iterable[Row], path: Path, importer: Importer) -> Iterator[Row]:
    for number, row in enumerate(rows, 1):
        if number > limits.MOST_MESSAGES:
            raise Unreadable(str(path), f"it is over the limit of {limits.MOST_MESSAGES:,} messages. Split it")
        if row.size > limits.LONGEST_TEXT or CUT in row.text:
            place = f"{path.name}, the message of {row.at.astimezone(importer.zone):%Y-%m-%d %H:%M}"
            importer.left_out.add(Reason.TOO_LARGE, Unreadable(place, TOO_LONG))
        else:
            yield row


def _names(files: list[File]) -> str:
    return clip(", ".join(str(file.path) for file in files), 300)


def _with_progress(files: list[File], on_progress: OnProgress) -> list[File]:
    done = 0
    total = sum(file.size for file in files)

    def advance(size: int) -> None:
        nonlocal done
        done += size
        on_progress(done, total)

    return [replace(file, on_read=advance) for file in files]
