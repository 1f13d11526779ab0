"""Accounts, and the people that they belong to."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal
from zoneinfo import ZoneInfo

from core.base.events import Sender
from core.base.i18n import _
from core.base.ids import AccountId, ChatId, PersonId, ScopeId
from core.base.text import literal, storable
from core.config.settings import Settings
from core.db.database import Tx
from core.language.time.zones import find_zone

Admission = Literal["local", "claim", "code", "listed"]

TERMINAL = "terminal"
OWNER = "owner"
"""The owner's name in the terminal."""

_LOGIN_NAMES = re.compile(
    r"root|admin(istrator)?|owner|user|nobody|guest|app(user)?|bethink|pi|ubuntu|debian|fedora|centos|ec2-user"
    r"|azureuser|vagrant|docker|deploy|runner|www-data|u?\d*",
    re.IGNORECASE,
)
_SELECT = """
    SELECT a.id, a.person_id, a.scope_id, a.platform, a.address, a.name, a.admission, a.is_guest,
           p.role, p.removed, coalesce(
               p.timezone, a.timezone, (SELECT min(timezone) FROM accounts WHERE person_id = p.id)
           ) AS timezone,
           p.role = 'owner' AND EXISTS (
               SELECT FROM accounts key WHERE key.person_id = p.id
               AND (key.admission = 'claim' OR (key.platform, key.address) = ('terminal', 'owner'))
               AND (key.id = a.id OR (a.id, key.id) IN (SELECT reader_id, source_id FROM account_links))
           ) AS runs_install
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
    is_guest: bool
    role: Literal["owner", "member"]
    removed: bool
    timezone: str | None
    runs_install: bool
    """The owner's, unless a one-way link keeps it from reading the owner's own account."""

    @property
    def label(self) -> str:
        return f"{self.name} ({self.platform}:{self.address})"

    @property
    def greeting(self) -> str:
        """A hello in Markdown, by name unless that is only a machine's login."""
        return _("Hi {name}!", name=literal(self.name)) if is_personal_name(self.name) else _("Hi!")

    def zone(self, settings: Settings) -> ZoneInfo:
        return ZoneInfo(self.timezone) if self.timezone else settings.timezone


def is_personal_name(name: str) -> bool:
    return not _LOGIN_NAMES.fullmatch(name)


def get(tx: Tx, account_id: AccountId) -> Account:
    return tx.one(Account, _SELECT + "WHERE a.id = %(id)s", id=account_id)


def get_many(tx: Tx, ids: Iterable[AccountId]) -> dict[AccountId, Account]:
    return {each.id: each for each in tx.all(Account, _SELECT + "WHERE a.id = ANY(%(ids)s)", ids=list(ids))}


def find(tx: Tx, platform: str, address: str) -> Account | None:
    return tx.first(
        Account,
        _SELECT + "WHERE a.platform = %(platform)s AND a.address = %(address)s",
        platform=platform,
        address=address,
    )


def ensure(tx: Tx, platform: str, sender: Sender, admission: Admission) -> Account:
    """Return the sender's account, made on first use with a person and a scope of its own."""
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
    return refresh(tx, get(tx, account_id), sender)


def owner_id(tx: Tx) -> PersonId:
    return PersonId(tx.value("SELECT id FROM people WHERE role = 'owner'"))


def everyone(tx: Tx) -> list[Account]:
    return tx.all(Account, _SELECT + "ORDER BY p.role, p.id, a.id")


def of_person(tx: Tx, person_id: PersonId) -> list[Account]:
    return tx.all(Account, _SELECT + "WHERE p.id = %(id)s ORDER BY a.id", id=person_id)


def refresh(tx: Tx, account: Account, sender: Sender) -> Account:
    """Update the account from the sender's profile on their platform, and return it."""
    zone = find_zone(sender.timezone) if sender.timezone else None
    changed = tx.run(
        """
        UPDATE accounts SET name = %(name)s, is_guest = %(is_guest)s, timezone = coalesce(%(zone)s, timezone)
        WHERE id = %(id)s
        AND (name, is_guest, timezone) IS DISTINCT FROM (%(name)s, %(is_guest)s, coalesce(%(zone)s, timezone))
        """,
        name=storable(sender.name),
        is_guest=sender.is_guest,
        zone=zone.key if zone else None,
        id=account.id,
    )
    return get(tx, account.id) if changed else account


def add_member(tx: Tx, platform: str, sender: Sender, admission: Admission) -> Account:
    """Make the sender a member whatever the settings say, and again if they were removed."""
    account = ensure(tx, platform, sender, admission)
    tx.run("UPDATE accounts SET admission = %(admission)s WHERE id = %(id)s", admission=admission, id=account.id)
    tx.run("UPDATE people SET removed = false WHERE id = %(id)s", id=account.person_id)
    return get(tx, account.id)


def remove(tx: Tx, person_id: PersonId) -> None:
    """End a member's access. Their data stays, and a new invite brings them back to it."""
    tx.run("UPDATE people SET removed = true WHERE id = %(id)s AND role = 'member'", id=person_id)
    for table in ("codes", "credentials", "link_requests"):
        tx.run(
            f"DELETE FROM {table} WHERE account_id IN (SELECT id FROM accounts WHERE person_id = %(id)s)", id=person_id
        )


def set_home(tx: Tx, account: Account, chat_id: ChatId) -> None:
    tx.run("UPDATE people SET home_chat_id = %(chat_id)s WHERE id = %(id)s", chat_id=chat_id, id=account.person_id)


def set_zone(tx: Tx, account: Account, zone: ZoneInfo) -> None:
    tx.run("UPDATE people SET timezone = %(zone)s WHERE id = %(id)s", zone=zone.key, id=account.person_id)
