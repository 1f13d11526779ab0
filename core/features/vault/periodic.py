"""The periodic jobs that keep every vault's index and pages current."""

from collections.abc import Callable

from core.db import scheduled_jobs
from core.db.runtime import Runtime
from core.feature import PeriodicJob
from core.features.vault import indexing, review, store
from core.features.vault.store import Vault
from core.llm.models import Models


def _review(runtime: Runtime, vault: Vault) -> None:
    with runtime.leases.hold(scheduled_jobs.lease_name(store.JOB_KIND, vault.id)) as lease:
        is_done = lease and not review.review(runtime, vault.id)
    if not is_done or runtime.settings.vault_migration:
        with runtime.database.transaction() as tx:
            store.plan_page_update(tx, vault, runtime.clock.now())


def _for_each_vault(
    name: str, summary: str, work: Callable[[Runtime, Vault], object] | None = None, *, page: str = ""
) -> PeriodicJob:
    """Make a job that does the work in each vault, and then writes the page."""

    def run(runtime: Runtime, _: Models) -> None:
        with runtime.database.transaction() as tx:
            vaults = store.everything(tx)
        for vault in vaults:
            if work:
                work(runtime, vault)
            if page:
                review.review(runtime, vault.id, [page])

    return PeriodicJob(name, summary, run, is_needed=lambda tx: bool(store.everything(tx)))


JOBS = [
    _for_each_vault("review", "Read and renew each vault's pages", _review),
    _for_each_vault("day_start", "The same, to begin the day", _review),
    _for_each_vault("day_end", "The same, to end it", _review),
    _for_each_vault("dates", "Look for changed notes, and write Shadow.md", indexing.scan, page="Shadow"),
    _for_each_vault("tags", "Look for changed notes, and write Tags.md", indexing.scan, page="Tags"),
    _for_each_vault("backlog", "Write Backlog.md", page="Backlog"),
    _for_each_vault("summaries", "Write the week's conversation summaries to Conversations.md", page="Conversations"),
    _for_each_vault("scan", "Index whatever the watcher missed", indexing.scan),
    _for_each_vault("rebuild", "Throw each index away, and read every file again", indexing.rebuild),
]
