"""Who gets in. Nobody does by default."""

from core.database import Tx
from core.events import Sender
from core.people import accounts
from core.people.accounts import Account
from core.settings import Settings


def admit(tx: Tx, settings: Settings, platform: str, sender: Sender) -> Account | None:
    """The sender's account, or None for a stranger, about whom nothing is stored."""
    if account := accounts.find(tx, platform, sender.address):
        if not is_member(settings, account):
            return None
        accounts.rename(tx, account, sender.name)
        return account
    if platform == accounts.TERMINAL:
        return accounts.ensure(tx, platform, sender, "local")
    if _is_listed(settings, platform, sender.address):
        return accounts.ensure(tx, platform, sender, "listed")
    return None


def is_member(settings: Settings, account: Account) -> bool:
    return account.admission != "listed" or _is_listed(settings, account.platform, account.address)


def _is_listed(settings: Settings, platform: str, address: str) -> bool:
    return f"{platform}:{address}" in settings.allow
