"""`bethink import`: chat history from a file, into a local person's scope."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from rich.console import Console
from rich.progress import Progress

from cli import wiring
from core.base.events import Sender
from core.config.settings import Settings
from core.db import scheduled_jobs
from core.features.personal_data.history import ImportCounts
from core.features.personal_data.importing import Hints, ImportOutcome, OnProgress, import_history
from core.llm.embedder import Embedder
from core.memory import index, passages, snapshot
from core.memory.knowledge import Knowledge
from core.people import accounts
from core.people.accounts import TERMINAL

_EMBEDDED_ON_IMPORT = 12_000  # Messages and passages. A larger import is embedded in the background.


def run(settings: Settings, path: Path, person: Sender, hints: Hints | None = None) -> str:
    with wiring.opened(settings) as runtime:
        with progress_bar("Importing") as on_progress, runtime.database.transaction() as tx:
            # `ensure` locks the account, which would keep its terminal chat from starting until this ends.
            account = accounts.find(tx, TERMINAL, person.address) or accounts.ensure(tx, TERMINAL, person, "local")
            zone = account.zone(settings)
            now = runtime.clock.now()
            outcome = import_history(tx, account, path, zone, now, on_progress=on_progress, hints=hints)
            snapshot.refresh(Knowledge.of_scope(tx, account.scope_id, now))
            scheduled_jobs.plan(tx, index.JOB_KIND, account.scope_id, now)
            waiting_passages = passages.count_waiting(tx, account.scope_id)
        if outcome.messages.imported + waiting_passages > _EMBEDDED_ON_IMPORT:
            return (
                f"{summary(outcome)} They are searchable by their words now, and by meaning as bethink run embeds them."
            )
        embedder = Embedder(settings, runtime.database, waits=True)
        if not embedder.is_off and (problem := embedder.fetch()):
            print(f"They are searchable by their words alone. {problem}", file=sys.stderr)
        with progress_bar("Embedding") as on_progress:
            index.embed_scope(runtime.database, embedder, account.scope_id, on_progress)
        if problem := embedder.language_problem:
            print(f"What is not English is searchable by its words alone. {problem}", file=sys.stderr)
        return summary(outcome)


def summary(outcome: ImportOutcome) -> str:
    messages = f"Messages: {_counts(outcome.messages)}."
    memories = [f"Memories: {_counts(outcome.memories)}."] if outcome.memories else []
    return " ".join([messages, *memories, *outcome.remarks])


def _counts(tally: ImportCounts) -> str:
    return f"{tally.imported:,} imported, {tally.already_there:,} already there, {tally.forgotten:,} forgotten"


@contextmanager
def progress_bar(label: str) -> Iterator[OnProgress]:
    console = Console(stderr=True)
    with Progress(console=console, transient=True, redirect_stdout=False, disable=not console.is_terminal) as bar:
        task = bar.add_task(label, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
