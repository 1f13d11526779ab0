"""`bethink export`: all that is kept for a local person. It makes nobody."""

from cli import wiring
from core.base.errors import Fault
from core.base.events import Sender
from core.chat import chats
from core.config.settings import Settings
from core.features.personal_data.export import Export, empty, export
from core.features.registry import FEATURES
from core.people import accounts
from core.people.accounts import OWNER, TERMINAL


def run(settings: Settings, person: Sender) -> Export:
    with wiring.opened(settings) as runtime, runtime.database.transaction() as tx:
        account = accounts.find(tx, TERMINAL, person.address)
        if account is None and person.address == OWNER:
            return empty(settings.timezone)
        if account is None:
            raise Fault(f"There is no local person called {person.name}. People on a platform can send /export there.")
        return export(tx, FEATURES, chats.private_audience(tx, account.id), account.zone(settings))
