"""`bethink vault`: attaching, listing and removing folders of notes."""

import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from cli import chat
from cli.importing import progress_bar
from core.base.errors import Fault
from core.base.text import pluralize
from core.config.settings import Settings
from core.db.database import Tx
from core.db.runtime import Runtime
from core.features.vault import folder, indexing, review, store
from core.features.vault.store import Vault
from core.llm.embedder import Embedder
from core.memory import index
from core.people import accounts
from core.people.accounts import TERMINAL, Account
from core.scheduler import periodic

_EMBEDDED_ON_ADD = 1000  # passages; more are embedded in the background


def _account(tx: Tx, settings: Settings, name: str | None) -> Account:
    """Return a local person, or a member by the id that /people shows."""
    platform, _, address = (name or "").partition(":")
    if settings.platform(platform) and address:
        if member := accounts.find(tx, platform, address):
            return member
        raise Fault(f"{name} has not written to Bethink yet. /people lists those who have.")
    person = chat.local_person(name)
    return accounts.find(tx, TERMINAL, person.address) or accounts.ensure(tx, TERMINAL, person, "local")


def add(runtime: Runtime, directory: Path, person: str | None) -> str:
    settings = runtime.settings
    with runtime.database.transaction() as tx:
        vault = store.add(tx, settings, _account(tx, settings, person), directory)
        periodic.plan_all(tx, settings, runtime.features, runtime.clock.now(), sooner=True)
    # With this folder, an empty vault is not taken for a missing disk. The review reports a failure to make it.
    own_folder = folder.MIGRATION if settings.vault_migration else folder.AGENDA
    with suppress(OSError), folder.opened_folder(vault.root, own_folder, make=True):
        pass
    with progress_bar("Indexing") as on_progress:
        tally = indexing.scan(runtime, vault, on_progress)
    for path, problem in sorted(tally.skipped.items()):
        print(f"Skipped {path}: {problem}.", file=sys.stderr)
    review.review(runtime, vault.id)  # Even beside a worker's, so that the pages stand when this returns.
    with runtime.database.transaction() as tx:
        store.plan_page_update(tx, vault, runtime.clock.now())
        problem = (store.get(tx, vault.id) or vault).problem
    counts = f"{pluralize(tally.read, 'file')} indexed,"
    counts += f" {tally.unchanged + tally.renamed:,} unchanged, {len(tally.skipped):,} skipped"
    return " ".join(filter(None, [f"{vault.root}: {counts}.", _embed(runtime, vault), problem]))


def _embed(runtime: Runtime, vault: Vault) -> str:
    """Embed the vault's passages if there are few enough, and return what to say if they were not."""
    embedder = Embedder(runtime.settings, runtime.database, waits=True)
    with runtime.database.transaction() as tx:
        sql = "SELECT count(*) FROM memories WHERE scope_id = %(id)s AND embedder IS DISTINCT FROM %(name)s"
        unembedded = tx.value(sql, id=vault.scope_id, name=embedder.name)
    if embedder.is_off or not unembedded:
        return ""
    if unembedded > _EMBEDDED_ON_ADD:
        return "They are searchable by their words now, and by meaning as bethink run embeds them."
    if problem := embedder.fetch():
        return f"They are searchable by their words alone. {problem}"
    with progress_bar("Embedding") as on_progress:
        index.embed_scope(runtime.database, embedder, vault.scope_id, on_progress)
    return ""


def listing(runtime: Runtime, person: str | None) -> Iterator[str]:
    with runtime.database.transaction() as tx:
        only = _account(tx, runtime.settings, person).id if person else None
        vaults = [vault for vault in store.everything(tx) if vault.account_id and only in (None, vault.account_id)]
        for vault in vaults:
            assert vault.account_id
            sql = "SELECT count(*) FROM vault_files WHERE vault_id = %(id)s AND problem = ''"
            files = pluralize(tx.value(sql, id=vault.id), "file")
            whose = accounts.get(tx, vault.account_id).label
            yield f"{vault.root}  {whose}  {files}  {vault.problem}".rstrip()
            sql = "SELECT path || ': ' || problem FROM vault_files WHERE vault_id = %(id)s AND problem <> '' ORDER BY 1"
            yield from (f"  skipped {line}" for line in tx.column(sql, id=vault.id))
    if not vaults:
        print("No vaults. bethink vault add DIR attaches one.", file=sys.stderr)


def remove(runtime: Runtime, directory: Path, person: str | None) -> str:
    root = directory.expanduser().resolve()
    with runtime.database.transaction() as tx:
        only = _account(tx, runtime.settings, person).id if person else None
        for vault in store.everything(tx):
            if vault.root == root and vault.account_id and only in (None, vault.account_id):
                store.remove(tx, vault, runtime.clock.now())
                return f"Removed {root} and its index. Its files are as they were."
    to_whom = f" to {person}" if person else ""
    raise Fault(f"{root} is not attached{to_whom}. bethink vault list shows those that are.")
