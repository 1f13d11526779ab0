"""An import from start to end, in the caller's transaction, so that it is stored whole or not at all."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

from core.archive import chatgpt, history, jsonl, slack, telegram
from core.archive.files import File, files_at
from core.archive.formats import Format, recognise
from core.archive.history import Tally
from core.archive.restoring import Restoration
from core.archive.rows import Importer, Row, Unreadable
from core.database import Tx
from core.delivery import chats
from core.memory import tombstones
from core.people import accounts
from core.people.accounts import Account

OnProgress = Callable[[int, int], None]
"""Told how many bytes have been read, and of how many."""

_ENOUGH_TO_MISLEAD_THE_PLANNER = 1000


@dataclass(frozen=True)
class Outcome:
    messages: Tally
    memories: Tally | None = None
    """Only our own export has any."""


def import_history(
    tx: Tx,
    account: Account,
    path: Path,
    zone: ZoneInfo,
    now: datetime,
    slack_text: slack.PlainText,
    on_progress: OnProgress = lambda *_: None,
) -> Outcome:
    tx.take_time()
    tx.lock(f"import:{account.person_id}")
    audience = chats.private_audience(tx, account.id)
    theirs = accounts.of_person(tx, account.person_id)
    names = frozenset(each.name for each in theirs)
    importer = Importer(account.name, names, zone, frozenset((each.platform, each.address) for each in theirs))
    present, forgotten = history.known(tx, audience), tombstones.of(tx, audience.readable)
    with files_at(path) as found:
        kind, files = recognise(path, found)
        files = _watched(files, on_progress)
        if kind == "bethink":
            restoration = Restoration(files[0], forgotten)
            messages = history.add(tx, account, restoration.rows(), present, forgotten, now)
            outcome = Outcome(messages, restoration.finish(tx, account, audience, present, now))
        else:
            rows = slack.read(files, importer, slack_text) if kind == "slack" else _rows(kind, files, importer)
            outcome = Outcome(history.add(tx, account, rows, present, forgotten, now))
    if outcome.messages.imported >= _ENOUGH_TO_MISLEAD_THE_PLANNER:
        tx.run("ANALYZE messages")
    # Forgetting updates its scope's row. Locking that only now keeps it waiting for a moment, not a whole import.
    tx.run("SELECT FROM scopes WHERE id = ANY(%(ids)s) ORDER BY id FOR SHARE", ids=list(audience.readable))
    if tombstones.of(tx, audience.readable) - forgotten:
        raise Unreadable(str(path), "something was forgotten while it was being read. Run the import again")
    return outcome


def _rows(kind: Format, files: list[File], importer: Importer) -> Iterator[Row]:
    read = {"jsonl": jsonl.read, "chatgpt": chatgpt.read, "telegram": telegram.read}[kind]
    for file in files:
        yield from read(file, importer)


def _watched(files: list[File], on_progress: OnProgress) -> list[File]:
    done, total = 0, sum(file.size for file in files)

    def advance(size: int) -> None:
        nonlocal done
        done += size
        on_progress(done, total)

    return [replace(file, on_read=advance) for file in files]
