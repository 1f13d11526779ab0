"""One-time codes of 80 bits, for claiming the install, joining it and linking accounts. Only digests are kept."""

import hashlib
import re
import secrets
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal

from core.base.ids import AccountId
from core.db.database import Tx

Purpose = Literal["claim", "invite", "link"]

_ALPHABET = "ABCDEFGHJKLMNPQRSTUVWXYZ23456789"  # Nothing that reads as 0, O, 1 or I.
_SENT = re.compile(r"(?<![\w-])(?:[a-z0-9]{4}-){3}[a-z0-9]{4}(?![\w-])", re.IGNORECASE)
_COMMAND = re.compile(r"\s*[/!](start|link|invite)\b", re.IGNORECASE)
_LONGEST_MESSAGE = 200
_IS_LIVE = "coalesce(expires_at > %(now)s, true)"

INVITE_LIFETIME = timedelta(days=1)
LINK_CODE_LIFETIME = timedelta(minutes=10)


@dataclass(frozen=True)
class SentCode:
    code: str
    is_bare: bool


@dataclass(frozen=True)
class Code:
    digest: bytes
    purpose: Purpose
    account_id: AccountId | None


def issue(tx: Tx, purpose: Purpose, account_id: AccountId | None = None, expires_at: datetime | None = None) -> str:
    code = "-".join("".join(secrets.choice(_ALPHABET) for _ in range(4)) for _ in range(4))
    tx.run(
        "INSERT INTO codes VALUES (%(digest)s, %(purpose)s, %(account_id)s, %(expires_at)s)",
        digest=_digest(code),
        purpose=purpose,
        account_id=account_id,
        expires_at=expires_at,
    )
    return code


def is_claimed(tx: Tx) -> bool:
    return bool(tx.run("SELECT FROM accounts WHERE admission = 'claim'"))


def issue_claim(tx: Tx) -> str | None:
    """Return a new claim code, unless there is an owner already. Earlier ones stay good until one is used."""
    return None if is_claimed(tx) else issue(tx, "claim")


def find_in_text(text: str) -> SentCode | None:
    """Return the code in a short message, whatever stands around it."""
    match = _SENT.search(text) if len(text) <= _LONGEST_MESSAGE else None
    return SentCode(match[0], is_bare=not _COMMAND.match(text)) if match else None


def find(tx: Tx, code: str, now: datetime) -> Code | None:
    """Return the code if it is still good. Other senders of codes wait for `tx`, so that each code has one winner."""
    tx.lock("codes")
    return tx.first(
        Code,
        f"SELECT digest, purpose, account_id FROM codes WHERE digest = %(digest)s AND {_IS_LIVE}",
        digest=_digest(code),
        now=now,
    )


def consume(tx: Tx, code: Code) -> None:
    tx.run(
        "DELETE FROM codes WHERE digest = %(digest)s OR (purpose = 'claim' AND %(is_claim)s)",
        digest=code.digest,
        is_claim=code.purpose == "claim",
    )


def outstanding(tx: Tx, now: datetime) -> set[Purpose]:
    return set(tx.column(f"SELECT DISTINCT purpose FROM codes WHERE {_IS_LIVE}", now=now))


def prune(tx: Tx, now: datetime) -> None:
    for table in ("codes", "link_requests"):
        tx.run(f"DELETE FROM {table} WHERE expires_at <= %(now)s", now=now)


def _digest(code: str) -> bytes:
    return hashlib.sha256(code.upper().encode()).digest()
