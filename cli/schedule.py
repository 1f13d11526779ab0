"""`bethink schedule`: the periodic chores."""

from collections.abc import Iterator

from core.base.errors import Fault
from core.db import scheduled_jobs
from core.db.runtime import Runtime
from core.llm.models import Models
from core.llm.types import ModelError
from core.scheduler import periodic

_ROW = "{:10} {:21} {:17} {}"


def listing(runtime: Runtime) -> Iterator[str]:
    settings = runtime.settings
    yield _ROW.format("Chore", "When", "Last run", "Does")
    with runtime.database.transaction() as tx:
        for name, job in runtime.features.periodic_jobs.items():
            last = periodic.ran_at(tx, name)
            ran = f"{last.astimezone(settings.timezone):%Y-%m-%d %H:%M}" if last else "-"
            yield _ROW.format(name, periodic.schedule_of(settings, name).written, ran, job.summary)


def run(runtime: Runtime, name: str) -> str:
    jobs = runtime.features.periodic_jobs
    if name not in jobs:
        raise Fault(f"There is no chore called {name}. Choose from: {', '.join(jobs)}.")
    with runtime.leases.hold(scheduled_jobs.lease_name(name, 0)) as lease:
        if lease is None:
            raise Fault(f"{name} is running already. Try again when it has finished.")
        try:
            periodic.run_now(runtime, Models(runtime.settings, runtime.database, runtime.clock), name)
        except ModelError as error:
            raise Fault(f"The model failed: {error}. bethink doctor checks it.") from None
    return f"Ran {name}."
