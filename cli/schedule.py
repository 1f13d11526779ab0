"""`bethink schedule`: the periodic chores."""

from collections.abc import Iterator

from core.base.errors import Fault
from core.db import scheduled_jobs
from core.db.runtime import Runtime
from core.llm.models import Models
from core.llm.types import ModelError
from core.scheduler import periodic
from core.scheduler.periodic import PERIODIC_JOBS

_ROW = "{:10} {:21} {:17} {}"


def listing(runtime: Runtime) -> Iterator[str]:
    settings = runtime.settings
    yield _ROW.format("Chore", "When", "Last run", "Does")
    with runtime.database.transaction() as tx:
        for name, chore in PERIODIC_JOBS.items():
            last = periodic.ran_at(tx, name)
            ran = f"{last.astimezone(settings.timezone):%Y-%m-%d %H:%M}" if last else "-"
            yield _ROW.format(name, periodic.cadence(settings, name).written, ran, chore.summary)


def run(runtime: Runtime, name: str) -> str:
    if name not in PERIODIC_JOBS:
        raise Fault(f"There is no chore called {name}. Choose from: {', '.join(PERIODIC_JOBS)}.")
    with runtime.leases.hold(scheduled_jobs.lease_name(name, 0)) as lease:
        if lease is None:
            raise Fault(f"{name} is running already. Try again when it has finished.")
        try:
            periodic.perform(runtime, Models(runtime.settings, runtime.database, runtime.clock), name)
        except ModelError as error:
            raise Fault(f"The model failed: {error}. bethink doctor checks it.") from None
    return f"Ran {name}."
