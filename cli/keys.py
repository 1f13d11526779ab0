"""`bethink key` and `bethink dashboard`: the ways in over HTTP."""

from collections.abc import Iterator

from core.base.errors import Fault
from core.base.events import Sender
from core.db.database import Tx
from core.db.runtime import Runtime
from core.people import access, accounts, credentials
from core.people.accounts import TERMINAL, Account


def _member(tx: Tx, runtime: Runtime, person: Sender) -> Account:
    account = accounts.ensure(tx, TERMINAL, person, "local")
    if not access.is_member(runtime.settings, account):
        raise Fault(f"{account.name} has been removed.")
    return account


def create(runtime: Runtime, person: Sender, name: str, app: str | None) -> str:
    if app is not None and not app.strip():
        raise Fault("--app takes the application's name.")
    with runtime.database.transaction() as tx:
        account = _member(tx, runtime, person)
        return credentials.create_key(tx, runtime.settings, account, runtime.clock.now(), name=name, app=app or "")


def listing(runtime: Runtime, person: Sender) -> Iterator[str]:
    with runtime.database.transaction() as tx:
        account = accounts.find(tx, TERMINAL, person.address)
        keys = credentials.keys(tx, account) if account else []
    for key in keys:
        used = f"last used {key.used_at:%Y-%m-%d %H:%M} UTC" if key.used_at else "never used"
        application = f"application {key.app}" if key.app else ""
        notes = [key.name, application, f"made {key.created_at:%Y-%m-%d}", used]
        yield f"{key.id}  {', '.join(filter(None, notes))}"


def revoke(runtime: Runtime, person: Sender, key_id: int) -> str:
    with runtime.database.transaction() as tx:
        account = accounts.find(tx, TERMINAL, person.address)
        if not (account and key_id in {key.id for key in credentials.keys(tx, account)}):
            raise Fault(f"{person.name} has no key {key_id}. bethink key list shows the numbers.")
        credentials.revoke(tx, account, key_id)
    return f"Key {key_id} no longer works."


def sign_in_link(runtime: Runtime, person: Sender) -> str:
    with runtime.database.transaction() as tx:
        return credentials.sign_in_link(tx, runtime.settings, _member(tx, runtime, person), runtime.clock.now())
