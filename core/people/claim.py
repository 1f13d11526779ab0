"""The one-time code with which the owner claims a new install."""

import hashlib
import re
import secrets

from core.database import Tx
from core.events import Sender
from core.people import accounts
from core.people.accounts import Account

_ALPHABET = "ABCDEFGHJKLMNPQRSTUVWXYZ23456789"  # Nothing that reads as 0, O, 1 or I.
_CODE = re.compile(r"(?:[/!]start\s+)?([a-z0-9]{4}(?:-[a-z0-9]{4}){3})", re.IGNORECASE)


def is_claimed(tx: Tx) -> bool:
    return bool(
        tx.run(
            "SELECT FROM accounts WHERE person_id = %(owner)s AND admission = 'code'",
            owner=accounts.owner_id(tx),
        )
    )


def issue(tx: Tx) -> str | None:
    """A new code of 80 bits, unless there is an owner already. Earlier ones stay good until one is used."""
    if is_claimed(tx):
        return None
    code = "-".join("".join(secrets.choice(_ALPHABET) for _ in range(4)) for _ in range(4))
    tx.run("INSERT INTO codes VALUES (%(digest)s, 'claim')", digest=_digest(code))
    return code


def code_in(text: str) -> str | None:
    """The code, if the message is one: bare, or after /start as a t.me link sends it."""
    match = _CODE.fullmatch(text.strip())
    return match[1] if match else None


def redeem(tx: Tx, code: str, platform: str, sender: Sender) -> Account | None:
    """Makes the sender the owner if the code is good, which uses up every claim code."""
    used = tx.run(
        """
        DELETE FROM codes WHERE purpose = 'claim'
        AND EXISTS (SELECT FROM codes WHERE digest = %(digest)s AND purpose = 'claim')
        """,
        digest=_digest(code),
    )
    if not used:
        return None
    account = accounts.ensure(tx, platform, sender, "code")
    owner = accounts.owner_id(tx)
    tx.run(
        "UPDATE people SET timezone = coalesce(timezone, %(zone)s) WHERE id = %(owner)s",
        zone=account.timezone,
        owner=owner,
    )
    tx.run(
        "UPDATE accounts SET person_id = %(owner)s, admission = 'code' WHERE id = %(id)s",
        owner=owner,
        id=account.id,
    )
    tx.run("DELETE FROM people WHERE id = %(id)s AND role = 'member'", id=account.person_id)
    return accounts.get(tx, account.id)


def _digest(code: str) -> bytes:
    return hashlib.sha256(code.upper().encode()).digest()
