"""Accounts, and the people that they belong to."""

from dataclasses import dataclass
from typing import Literal
from zoneinfo import ZoneInfo

from core.database import Tx
from core.events import Sender
from core.ids import AccountId, PersonId, ScopeId
from core.settings import Settings
from core.text import storable

Admission = Literal["local", "code", "listed"]

TERMINAL = "terminal"
OWNER = "owner"
"""The owner's name in the terminal."""

_SELECT = """
    SELECT a.id, a.person_id, a.scope_id, a.platform, a.address, a.name, a.admission, p.role, p.timezone
    FROM accounts a JOIN people p ON p.id = a.person_id
"""


@dataclass(frozen=True)
class Account:
    id: AccountId
    person_id: PersonId
    scope_id: ScopeId
    platform: str
    address: str
    name: str
    admission: Admission
    role: Literal["owner", "member"]
    timezone: str | None

    def zone(self, settings: Settings) -> ZoneInfo:
        return ZoneInfo(self.timezone) if self.timezone else settings.timezone


def get(tx: Tx, account_id: AccountId) -> Account:
    return tx.one(Account, _SELECT + "WHERE a.id = %(id)s", id=account_id)


def find(tx: Tx, platform: str, address: str) -> Account | None:
    return tx.first(
        Account,
        _SELECT + "WHERE a.platform = %(platform)s AND a.address = %(address)s",
        platform=platform,
        address=address,
    )


def ensure(tx: Tx, platform: str, sender: Sender, admission: Admission) -> Account:
    """The sender's account, made on first use with a person and a scope of its own."""
    tx.lock(f"account:{platform}:{sender.address}")
    if account := find(tx, platform, sender.address):
        return account
    is_owner = (platform, sender.address) == (TERMINAL, OWNER)
    person_id = owner_id(tx) if is_owner else tx.value("INSERT INTO people (role) VALUES ('member') RETURNING id")
    account_id = tx.value(
        """
        WITH scope AS (INSERT INTO scopes (kind) VALUES ('account') RETURNING id)
        INSERT INTO accounts (person_id, scope_id, platform, address, name, admission)
        SELECT %(person_id)s, id, %(platform)s, %(address)s, %(name)s, %(admission)s FROM scope
        RETURNING id
        """,
        person_id=person_id,
        platform=platform,
        address=sender.address,
        name=storable(sender.name),
        admission=admission,
    )
    return get(tx, account_id)


def owner_id(tx: Tx) -> PersonId:
    return PersonId(tx.value("SELECT id FROM people WHERE role = 'owner'"))


def rename(tx: Tx, account: Account, name: str) -> None:
    if (name := storable(name)) != account.name:
        tx.run("UPDATE accounts SET name = %(name)s WHERE id = %(id)s", name=name, id=account.id)


def set_zone(tx: Tx, account: Account, zone: ZoneInfo) -> None:
    tx.run("UPDATE people SET timezone = %(zone)s WHERE id = %(id)s", zone=zone.key, id=account.person_id)
