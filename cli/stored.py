"""The stored settings, for commands that do not otherwise open the install and must work without it."""

from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager, suppress

from cli import layering
from cli.layering import Layered
from cli.servers.embedded import has_database, servers
from core.base.errors import Fault
from core.config.settings import Settings
from core.db import schema
from core.db.database import Tx
from core.features.admin import settable, store


@contextmanager
def _transaction(host: Settings) -> Iterator[Tx | None]:
    """Yield a transaction, or None where nothing can be stored yet. It neither makes nor migrates a database."""
    if not (host.database_url or has_database(host)):
        yield None
        return
    with ExitStack() as stack:
        if host.database_url:
            url = host.database_url.get_secret_value()
        else:
            url = stack.enter_context(servers(host)).database_url
        connection = stack.enter_context(schema.connect(url))
        stack.enter_context(connection.transaction())
        tx = Tx(connection)
        yield tx if tx.value("SELECT to_regclass('stored_settings')") else None


def layer_over(host: Settings) -> Layered:
    """Return the host's settings with the stored ones, or alone if the database cannot be reached."""
    stored = {}
    with suppress(Fault), _transaction(host) as tx:
        stored = store.read(tx, host) if tx else {}
    return layering.layered(host, stored)


def drop_overrides(host: Settings, names: Collection[str]) -> list[str]:
    """Drop whatever is stored that would override these settings in `config.toml`, and return its names."""
    addresses = [address for name in names for address in settable.sent_to(host).get(name, ())]
    with _transaction(host) as tx:
        if tx is None:
            return []
        store.begin_change(tx)
        return store.drop(tx, [*names, *addresses])
