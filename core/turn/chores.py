"""Every periodic chore. The settings' schedule times them; each runs as an errand, and so never beside itself."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta

from core import errands, pulses
from core.act import records
from core.archive import dropped
from core.cadence import Cadence
from core.database import Tx
from core.delivery import attachments, inbox, transcript, web_chat
from core.errands import Errand
from core.health import totals
from core.install import Install
from core.learning import nightly, plans
from core.memory import index
from core.models.models import Models
from core.people import codes, credentials
from core.persona import habits
from core.routing import reflexes
from core.settings import Settings
from core.spaces import deposits
from core.tools.local import store as local_tools
from core.vault import captures, indexing, review, store
from core.vault.store import Vault
from core.when import periodic

PATTERNS = "patterns"
NIGHTLY = {plans.NIGHTLY: nightly.run, habits.ERRAND: habits.run}
"""Planned for each scope by a change, at the time of `patterns` in its person's zone."""

_KEEP_REFLEXES = timedelta(days=90)


@dataclass(frozen=True)
class Chore:
    summary: str
    run: Callable[[Install, Models], object]
    needs_vault: bool = False


def keep_pages(install: Install, _: Models, errand: Errand) -> datetime | None:
    indexing.mend(install, errand.subject)
    waits = [dropped.take(install, errand.subject), review.review(install, errand.subject)]
    return min(filter(None, waits), default=None)


def refresh(install: Install, _: Models, errand: Errand) -> None:
    with install.database.transaction() as tx:
        vault = store.get(tx, errand.subject)
    if vault:
        indexing.scan(install, vault)
        _stir(install, vault)


def write_backlog(install: Install, _: Models, errand: Errand) -> datetime | None:
    return review.review(install, errand.subject, ["Backlog"])


def _stir(install: Install, vault: Vault) -> None:
    with install.database.transaction() as tx:
        store.stir(tx, vault, install.clock.now())


def _review(install: Install, vault: Vault) -> None:
    with install.leases.hold(errands.lease_name(store.ERRAND, vault.id)) as lease:
        is_done = lease and not review.review(install, vault.id)
    if not is_done or install.settings.vault_migration:
        _stir(install, vault)


def _for_vaults(summary: str, *works: Callable[[Install, Vault], object] | str) -> Chore:
    """A name among the works is a page to write."""

    def run(install: Install, _: Models) -> None:
        with install.database.transaction() as tx:
            vaults = store.everything(tx)
        for vault in vaults:
            for work in works:
                review.review(install, vault.id, [work]) if isinstance(work, str) else work(install, vault)

    return Chore(summary, run, needs_vault=True)


def _patterns(install: Install, models: Models) -> None:
    """On demand, for everyone. Neither kind calls a model where nothing is new."""
    subjects = {
        plans.NIGHTLY: "SELECT id FROM scopes WHERE kind IN ('account', 'room')",
        habits.ERRAND: "SELECT id FROM accounts",
    }
    for kind, run in NIGHTLY.items():
        with install.database.transaction() as tx:
            ids = tx.column(subjects[kind])
        for subject in ids:
            with install.leases.hold(errands.lease_name(kind, subject)) as lease:
                if lease:
                    run(install, models, Errand(kind, subject, install.clock.now(), 0))


def _archive(install: Install, _: Models) -> None:
    with install.database.transaction() as tx:
        transcript.archive(tx, install.clock.now() - timedelta(seconds=install.settings.chores.archive_after))


def _tidy(install: Install, models: Models) -> None:
    settings, now = install.settings, install.clock.now()
    long_ago = now - timedelta(seconds=settings.chores.keep_finished)
    with install.database.transaction() as tx:
        attachments.prune(tx, now - timedelta(seconds=settings.attachments.keep_images))
        inbox.prune(tx, long_ago)
        codes.prune(tx, now)
        pulses.prune(tx)
        credentials.prune(tx, now)
        deposits.prune(tx, long_ago)
        web_chat.expire(tx, now)
        tx.run("DELETE FROM context_events WHERE at < %(at)s", at=long_ago)
        captures.prune(tx, long_ago)
        local_tools.prune(tx, now)
        records.prune(tx, now)
        reflexes.prune(tx, now - _KEEP_REFLEXES)
    with install.database.transaction() as tx:
        index.plan_missing(tx, models.embedder, now)
    with install.database.transaction() as tx:
        totals.add_up(tx)


CHORES = {
    "review": _for_vaults("Read and renew each vault's pages", _review),
    "day_start": _for_vaults("The same, to begin the day", _review),
    "day_end": _for_vaults("The same, to end it", _review),
    "dates": _for_vaults("Look for changed notes, and write Shadow.md", indexing.scan, "Shadow"),
    "tags": _for_vaults("Look for changed notes, and write Tags.md", indexing.scan, "Tags"),
    "backlog": _for_vaults("Write Backlog.md", "Backlog"),
    "summaries": _for_vaults("Write the week's conversation summaries to Conversations.md", "Conversations"),
    "scan": _for_vaults("Index whatever the watcher missed", indexing.scan),
    "rebuild": _for_vaults("Throw each index away, and read every file again", indexing.rebuild),
    PATTERNS: Chore("Update stories, proposed rules, learned notes and habits", _patterns),
    "archive": Chore("Archive old messages, which stay searchable", _archive),
    "tidy": Chore("Drop finished events, expired codes and old images", _tidy),
}


def cadence(settings: Settings, name: str) -> Cadence:
    found: Cadence = getattr(settings.schedule, name)
    return found


def ran_at(tx: Tx, name: str) -> datetime | None:
    at: datetime | None = tx.value("SELECT ran_at FROM chores WHERE name = %(name)s", name=name)
    return at


def due_at(tx: Tx, settings: Settings, name: str, now: datetime) -> datetime | None:
    """Counted from its last run, so that one that was missed is due at once, and only once."""
    if name == PATTERNS or (CHORES[name].needs_vault and not store.everything(tx)):
        return None
    timing, last = cadence(settings, name), ran_at(tx, name)
    if last is None and not timing.is_off:
        return now
    return periodic.next_after(timing, last or now, settings.timezone)


def plan_all(tx: Tx, settings: Settings, now: datetime, *, sooner: bool = False) -> None:
    """At each start, since the schedule may have changed, and when the first vault is added.

    A command, whose settings may not be the install's, plans with `sooner`: a chore that is early checks its own time.
    """
    for name in CHORES:
        if at := due_at(tx, settings, name, now):
            errands.plan(tx, name, 0, at, sooner=sooner)


def perform(install: Install, models: Models, name: str) -> None:
    """The caller holds its lease."""
    began = install.clock.now()
    CHORES[name].run(install, models)
    with install.database.transaction() as tx:
        sql = "INSERT INTO chores VALUES (%(name)s, %(at)s) ON CONFLICT (name) DO UPDATE SET ran_at = excluded.ran_at"
        tx.run(sql, name=name, at=began)


def run(install: Install, models: Models, errand: Errand) -> datetime | None:
    name = errand.kind

    def next_at() -> datetime | None:
        with install.database.transaction() as tx:
            return due_at(tx, install.settings, name, errand.due_at)

    if (at := next_at()) and at <= install.clock.now():
        perform(install, models, name)
    return next_at()


ASKED_FOR = {f"{name}_now": name for name in CHORES}
"""The kinds of errand that run a chore once, whatever the schedule says."""


def ask_for(tx: Tx, name: str, now: datetime) -> None:
    errands.plan(tx, f"{name}_now", 0, now)


def waiting(tx: Tx) -> set[str]:
    """The chores that were asked for, and have not finished."""
    kinds = tx.column("SELECT kind FROM errands WHERE kind = ANY(%(kinds)s)", kinds=list(ASKED_FOR))
    return {ASKED_FOR[kind] for kind in kinds}


def run_asked(install: Install, models: Models, errand: Errand) -> datetime | None:
    name = ASKED_FOR[errand.kind]
    with install.leases.hold(errands.lease_name(name, 0)) as lease:
        if lease is None:
            return install.clock.now() + timedelta(seconds=install.settings.chores.retry)
        perform(install, models, name)
    return None
