"""`bethink import`: chat history from a file, into a local person's scope."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from rich.console import Console
from rich.progress import Progress

from cli import wiring
from core import errands
from core.archive.history import Tally
from core.archive.importing import Hints, OnProgress, Outcome, import_history
from core.events import Sender
from core.memory import index, snapshot
from core.memory.knowledge import Knowledge
from core.models.embedder import Embedder
from core.people import accounts
from core.people.accounts import TERMINAL
from core.settings import Settings

_EMBEDDED_ON_IMPORT = 12_000  # A larger import is embedded in the background.


def run(settings: Settings, path: Path, person: Sender, hints: Hints | None = None) -> str:
    with wiring.opened(settings) as install:
        with progress_bar("Importing") as on_progress, install.database.transaction() as tx:
            # `ensure` locks the account, which would keep its terminal chat from starting until this ends.
            account = accounts.find(tx, TERMINAL, person.address) or accounts.ensure(tx, TERMINAL, person, "local")
            zone, now = account.zone(settings), install.clock.now()
            outcome = import_history(tx, account, path, zone, now, on_progress, hints)
            snapshot.refresh(Knowledge.of_scope(tx, account.scope_id, now))
            errands.plan(tx, index.ERRAND, account.scope_id, now)
        if outcome.messages.imported > _EMBEDDED_ON_IMPORT:
            return (
                f"{summary(outcome)} They are searchable by their words now, and by meaning as bethink run embeds them."
            )
        embedder = Embedder(settings, install.database)
        if problem := None if embedder.is_off else embedder.fetch():
            print(f"They are searchable by their words alone. {problem}", file=sys.stderr)
        with progress_bar("Embedding") as on_progress:
            index.embed_scope(install.database, embedder, account.scope_id, on_progress)
        return summary(outcome)


def summary(outcome: Outcome) -> str:
    messages = f"Messages: {_counts(outcome.messages)}."
    memories = [f"Memories: {_counts(outcome.memories)}."] if outcome.memories else []
    return " ".join([messages, *memories, *outcome.remarks])


def _counts(tally: Tally) -> str:
    return f"{tally.imported:,} imported, {tally.already_there:,} already there, {tally.forgotten:,} forgotten"


@contextmanager
def progress_bar(label: str) -> Iterator[OnProgress]:
    console = Console(stderr=True)
    with Progress(console=console, transient=True, redirect_stdout=False, disable=not console.is_terminal) as bar:
        task = bar.add_task(label, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
