"""API keys, sign-in links and sessions: 256 random bits that stand for an account. Only digests are kept."""

import hashlib
import secrets
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal

from core.base.errors import Fault
from core.base.ids import AccountId
from core.config.settings import Settings
from core.db.database import Tx
from core.net import addresses
from core.people import access, accounts
from core.people.accounts import Account

Kind = Literal["key", "link", "session"]

SIGN_IN = "/dashboard/sign-in"

_COLUMNS = "id, account_id, name, app, created_at, used_at"
_IS_LIVE = "coalesce(expires_at > %(now)s, true)"
_USE_NOTED_EVERY = timedelta(minutes=1)
_LONGEST_NAME = 64
_OF_ACCOUNTS_READ = """
    (account_id = %(account_id)s
     OR account_id IN (SELECT source_id FROM account_links WHERE reader_id = %(account_id)s))
"""

SIGN_IN_LIFETIME = timedelta(minutes=10)  # of a sign-in link
_MOST_KEYS = 20  # for an account


@dataclass(frozen=True)
class Credential:
    id: int
    account_id: AccountId
    name: str
    app: str
    """Set for an application's key."""
    created_at: datetime
    used_at: datetime | None


def _digest(secret: str) -> bytes:
    return hashlib.sha256(secret.encode(errors="replace")).digest()


def _issue(
    tx: Tx,
    kind: Kind,
    account_id: AccountId,
    now: datetime,
    *,
    lifetime: timedelta | None,
    name: str = "",
    app: str = "",
) -> str:
    secret = ("bk_" if kind == "key" else "") + secrets.token_urlsafe(32)
    tx.run(
        """
        INSERT INTO credentials (digest, kind, account_id, name, app, created_at, expires_at)
        VALUES (%(digest)s, %(kind)s, %(account_id)s, %(name)s, %(app)s, %(now)s, %(expires_at)s)
        """,
        digest=_digest(secret),
        kind=kind,
        account_id=account_id,
        name=name,
        app=app,
        now=now,
        expires_at=now + lifetime if lifetime else None,
    )
    return secret


def create_key(tx: Tx, settings: Settings, account: Account, now: datetime, *, name: str = "", app: str = "") -> str:
    if not all(text.isprintable() and len(text) <= _LONGEST_NAME for text in (name, app)):
        raise Fault(f"A key's name, and an application's, can have {_LONGEST_NAME} printable characters at most.")
    if not access.is_member(settings, account):
        raise Fault(f"{account.name} has been removed, and so can have no key.")
    if len(keys(tx, account)) >= _MOST_KEYS:
        raise Fault(f"{account.name} has {_MOST_KEYS} keys, which is the limit. Revoke one first.")
    return _issue(tx, "key", account.id, now, lifetime=None, name=name.strip(), app=app.strip())


def keys(tx: Tx, account: Account) -> list[Credential]:
    """Return the account's own keys, and those of the accounts that it may read."""
    sql = f"SELECT {_COLUMNS} FROM credentials WHERE kind = 'key' AND {_OF_ACCOUNTS_READ} ORDER BY id"
    return tx.all(Credential, sql, account_id=account.id)


def revoke(tx: Tx, account: Account, credential_id: int) -> bool:
    sql = f"DELETE FROM credentials WHERE id = %(id)s AND {_OF_ACCOUNTS_READ}"
    return bool(tx.run(sql, id=credential_id, account_id=account.id))


def sign_out_everywhere(tx: Tx, account: Account) -> None:
    tx.run(f"DELETE FROM credentials WHERE kind <> 'key' AND {_OF_ACCOUNTS_READ}", account_id=account.id)


def sign_in_link(tx: Tx, settings: Settings, account: Account, now: datetime) -> str:
    if settings.public_url and addresses.is_cleartext(settings.public_url):
        raise Fault(f"BETHINK_PUBLIC_URL {addresses.CLEARTEXT}. Put HTTPS in front of it, and use https://.")
    secret = _issue(tx, "link", account.id, now, lifetime=SIGN_IN_LIFETIME)
    return f"{settings.public_url or _local_url(settings)}{SIGN_IN}/{secret}"


def _local_url(settings: Settings) -> str:
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(settings.http_host, settings.http_host)
    if ":" in host:
        host = f"[{host}]"
    return f"http://{host}:{settings.http_port}"


def authenticate(
    tx: Tx, settings: Settings, kind: Kind, secret: str, now: datetime
) -> tuple[Credential, Account] | None:
    """Return a secret's credential and account, or None unless it is live and the account is a member's."""
    found = tx.first(
        Credential,
        f"SELECT {_COLUMNS} FROM credentials WHERE digest = %(digest)s AND kind = %(kind)s AND {_IS_LIVE}",
        digest=_digest(secret),
        kind=kind,
        now=now,
    )
    if found is None:
        return None
    account = accounts.get(tx, found.account_id)
    if not access.is_member(settings, account):
        return None
    if found.used_at is None or now - found.used_at > _USE_NOTED_EVERY:
        tx.run("UPDATE credentials SET used_at = %(now)s WHERE id = %(id)s", now=now, id=found.id)
    return found, account


def sign_in(tx: Tx, settings: Settings, link: str, now: datetime) -> str | None:
    """Use the link up, and return a session's secret."""
    held = authenticate(tx, settings, "link", link, now)
    if held is None:
        return None
    credential, account = held
    if not revoke(tx, account, credential.id):
        return None
    return _issue(tx, "session", account.id, now, lifetime=timedelta(seconds=settings.web.session_lifetime))


def prune(tx: Tx, now: datetime) -> None:
    tx.run(f"DELETE FROM credentials WHERE NOT {_IS_LIVE}", now=now)
