"""Which folders are attached, and to whom."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from core.base.audience import Audience
from core.base.errors import Fault
from core.base.ids import AccountId, PersonId, ScopeId
from core.config.settings import Settings
from core.db import scheduled_jobs
from core.db.database import Tx
from core.people.accounts import Account

JOB_KIND = "agenda"
"""Reads and rewrites a vault's pages."""

SOURCE = Path(__file__).resolve().parents[3]


@dataclass(frozen=True)
class Vault:
    id: int
    account_id: AccountId | None
    """None for Bethink's own source."""
    scope_id: ScopeId
    path: str
    problem: str

    @property
    def root(self) -> Path:
        return Path(self.path)


def everything(tx: Tx) -> list[Vault]:
    return tx.all(Vault, "SELECT * FROM vaults ORDER BY id")


def get(tx: Tx, vault_id: int) -> Vault | None:
    return tx.first(Vault, "SELECT * FROM vaults WHERE id = %(id)s", id=vault_id)


def readable(tx: Tx, audience: Audience) -> list[Vault]:
    sql = "SELECT * FROM vaults WHERE scope_id = ANY(%(scopes)s) ORDER BY id"
    return tx.all(Vault, sql, scopes=list(audience.readable))


def add(tx: Tx, settings: Settings, account: Account, folder: Path) -> Vault:
    """Attach a folder. Adding one that they have already changes nothing."""
    root = folder.expanduser().resolve()
    if not root.is_dir():
        raise Fault(f"{root} is not a folder. Give the folder that holds the notes.")
    if any(root.is_relative_to(own) or own.is_relative_to(root) for own in (settings.home, settings.cache)):
        raise Fault(f"{root} overlaps Bethink's own data. Choose a folder that holds only notes.")
    tx.lock("vaults")
    for other in (vault for vault in everything(tx) if vault.account_id):
        if other.root == root and other.account_id == account.id:
            return other
        if root.is_relative_to(other.root) or other.root.is_relative_to(root):
            raise Fault(f"{root} overlaps the vault {other.root}. Remove that one first.")
    sql = "INSERT INTO vaults (account_id, scope_id, path) VALUES (%(id)s, %(scope_id)s, %(path)s) RETURNING *"
    return tx.one(Vault, sql, id=account.id, scope_id=account.scope_id, path=str(root))


def remove(tx: Tx, vault: Vault, now: datetime | None = None) -> None:
    """Detach a vault. Given the time, what has been captured stays known, in case the folder is attached again."""
    tx.lift_timeouts()
    if now:
        sql = "UPDATE captures SET vault_id = NULL, receipt = '', gone_at = %(now)s WHERE vault_id = %(id)s"
        tx.run(sql, id=vault.id, now=now)
    tx.run("DELETE FROM vaults WHERE id = %(id)s", id=vault.id)


def of_source(tx: Tx) -> Vault | None:
    return tx.first(Vault, "SELECT * FROM vaults WHERE account_id IS NULL")


def sync_source(tx: Tx, settings: Settings) -> None:
    """Attach or detach Bethink's source, as a vault in a scope of its own that no chat's audience holds."""
    tx.lock("vaults")
    known = of_source(tx)
    if known and not (settings.code_specialist and known.root == SOURCE):
        remove(tx, known)
    if settings.code_specialist and not of_source(tx):
        tx.run(
            """
            WITH scope AS (INSERT INTO scopes (kind) VALUES ('code') RETURNING id)
            INSERT INTO vaults (scope_id, path) SELECT id, %(path)s FROM scope ON CONFLICT DO NOTHING
            """,
            path=str(SOURCE),
        )


def note_problem(tx: Tx, vault: Vault, problem: str) -> None:
    tx.run(
        "UPDATE vaults SET problem = %(problem)s WHERE id = %(id)s AND problem <> %(problem)s",
        id=vault.id,
        problem=problem,
    )


def plan_page_update(tx: Tx, vault: Vault, now: datetime) -> None:
    if vault.account_id:
        chat_id = tx.value(
            "SELECT min(id) FROM chats WHERE account_id = %(id)s AND platform = 'terminal'", id=vault.account_id
        )
        scheduled_jobs.plan(tx, JOB_KIND, vault.id, now, chat_id)


def plan_page_updates_of(tx: Tx, person_id: PersonId, now: datetime) -> None:
    sql = "SELECT v.* FROM vaults v JOIN accounts a ON a.id = v.account_id WHERE a.person_id = %(id)s ORDER BY v.id"
    for vault in tx.all(Vault, sql, id=person_id):
        plan_page_update(tx, vault, now)
