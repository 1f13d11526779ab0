"""Who gets in. Nobody does by default."""

from datetime import datetime

from core.base.events import Sender
from core.config.settings import Settings
from core.db.database import Tx
from core.people import accounts, codes
from core.people.accounts import Account


def admit(tx: Tx, settings: Settings, platform: str, sender: Sender) -> Account | None:
    """Return the sender's account, or None for a stranger, about whom nothing is stored."""
    if account := accounts.find(tx, platform, sender.address):
        account = accounts.refresh(tx, account, sender)
        return account if is_member(settings, account) else None
    if platform == accounts.TERMINAL:
        return accounts.ensure(tx, platform, sender, "local")
    if _is_listed(settings, platform, sender.address, is_guest=sender.is_guest):
        return accounts.ensure(tx, platform, sender, "listed")
    return None


def would_admit(tx: Tx, settings: Settings, platform: str, sender: Sender) -> bool:
    if account := accounts.find(tx, platform, sender.address):
        return is_member(settings, account)
    return _is_listed(settings, platform, sender.address, is_guest=sender.is_guest)


def is_member(settings: Settings, account: Account) -> bool:
    """Return whether the account may use Bethink. Being removed overrides the settings."""
    if account.removed:
        return False
    if account.admission != "listed":
        return True
    return _is_listed(settings, account.platform, account.address, is_guest=account.is_guest)


def _is_listed(settings: Settings, platform: str, address: str, *, is_guest: bool) -> bool:
    _, colon, server = address.partition(":")  # On Matrix, a wildcard is for one homeserver.
    wildcard = f"{platform}:*{colon}{server}"
    return f"{platform}:{address}" in settings.allow or (wildcard in settings.allow and not is_guest)


def awaits_code(tx: Tx, settings: Settings, platform: str, now: datetime) -> bool:
    """Return whether a stranger on this platform could send a valid code.

    A claim code is printed at every start, so it counts only where no member is listed who could send it.
    """
    purposes = codes.outstanding(tx, now)
    if any(member.startswith(f"{platform}:") for member in settings.allow):
        purposes.discard("claim")
    return bool(purposes)
