"""`bethink export`: all that is kept for a local person. It makes nobody."""

from cli import wiring
from core.archive.export import Export, empty, export
from core.delivery import chats
from core.errors import Fault
from core.events import Sender
from core.people import accounts
from core.people.accounts import OWNER, TERMINAL
from core.settings import Settings


def run(settings: Settings, person: Sender) -> Export:
    with wiring.opened(settings) as install, install.database.transaction() as tx:
        account = accounts.find(tx, TERMINAL, person.address)
        if account is None and person.address == OWNER:
            return empty(settings.timezone)
        if account is None:
            raise Fault(f"There is no local person called {person.name}. People on a platform can send /export there.")
        return export(tx, chats.private_audience(tx, account.id), account.zone(settings))
