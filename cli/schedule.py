"""`bethink schedule`: the periodic chores."""

from collections.abc import Iterator

from core import errands
from core.errors import Fault
from core.install import Install
from core.models.models import Models
from core.models.talk import ModelError
from core.turn import chores
from core.turn.chores import CHORES

_ROW = "{:10} {:21} {:17} {}"


def listing(install: Install) -> Iterator[str]:
    settings = install.settings
    yield _ROW.format("Chore", "When", "Last run", "Does")
    with install.database.transaction() as tx:
        for name, chore in CHORES.items():
            last = chores.ran_at(tx, name)
            ran = f"{last.astimezone(settings.timezone):%Y-%m-%d %H:%M}" if last else "-"
            yield _ROW.format(name, chores.cadence(settings, name).written, ran, chore.summary)


def run(install: Install, name: str) -> str:
    if name not in CHORES:
        raise Fault(f"There is no chore called {name}. Choose from: {', '.join(CHORES)}.")
    with install.leases.hold(errands.lease_name(name, 0)) as lease:
        if lease is None:
            raise Fault(f"{name} is running already. Try again when it has finished.")
        try:
            chores.perform(install, Models(install.settings, install.database, install.clock), name)
        except ModelError as error:
            raise Fault(f"The model failed: {error}. bethink doctor checks it.") from None
    return f"Ran {name}."
