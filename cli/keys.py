"""`bethink key` and `bethink dashboard`: the ways in over HTTP."""

from collections.abc import Iterator

from core.database import Tx
from core.errors import Fault
from core.events import Sender
from core.install import Install
from core.people import access, accounts, credentials
from core.people.accounts import TERMINAL, Account


def _member(tx: Tx, install: Install, person: Sender) -> Account:
    account = accounts.ensure(tx, TERMINAL, person, "local")
    if not access.is_member(install.settings, account):
        raise Fault(f"{account.name} has been removed.")
    return account


def create(install: Install, person: Sender, name: str, app: str | None) -> str:
    if app is not None and not app.strip():
        raise Fault("--app takes the application's name.")
    with install.database.transaction() as tx:
        account = _member(tx, install, person)
        return credentials.create_key(tx, install.settings, account, install.clock.now(), name, app or "")


def listing(install: Install, person: Sender) -> Iterator[str]:
    with install.database.transaction() as tx:
        account = accounts.find(tx, TERMINAL, person.address)
        keys = credentials.keys(tx, account) if account else []
    for key in keys:
        used = f"last used {key.used_at:%Y-%m-%d %H:%M} UTC" if key.used_at else "never used"
        notes = [key.name, f"application {key.app}" * bool(key.app), f"made {key.created_at:%Y-%m-%d}", used]
        yield f"{key.id}  {', '.join(filter(None, notes))}"


def revoke(install: Install, person: Sender, key_id: int) -> str:
    with install.database.transaction() as tx:
        account = accounts.find(tx, TERMINAL, person.address)
        if not (account and key_id in {key.id for key in credentials.keys(tx, account)}):
            raise Fault(f"{person.name} has no key {key_id}. bethink key list shows the numbers.")
        credentials.revoke(tx, account, key_id)
    return f"Key {key_id} no longer works."


def sign_in_link(install: Install, person: Sender) -> str:
    with install.database.transaction() as tx:
        return credentials.sign_in_link(tx, install.settings, _member(tx, install, person), install.clock.now())
