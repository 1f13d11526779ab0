"""The owner's page of periodic jobs."""

from dataclasses import dataclass
from datetime import datetime

from fastapi import Response

from core.scheduler import periodic
from web.dashboard.sessions import OwnerVisitor, page_router
from web.errors import not_found
from web.features.admin.pages import setting_forms
from web.features.admin.pages.setting_forms import Posted

router = page_router("/schedule")


@dataclass(frozen=True)
class _Row:
    name: str
    summary: str
    ran_at: datetime | None
    due_at: datetime | None
    is_waiting: bool


@router.get("")
def show_schedule(visitor: OwnerVisitor) -> Response:
    runtime = visitor.caller.runtime
    settings = runtime.settings
    now = runtime.clock.now()
    with runtime.database.transaction() as tx:
        waiting = periodic.waiting(tx, runtime.features)
        rows = [
            _Row(
                name=name,
                summary=job.summary,
                ran_at=periodic.ran_at(tx, name),
                due_at=periodic.due_at(tx, settings, job, now),
                is_waiting=name in waiting,
            )
            for name, job in runtime.features.periodic_jobs.items()
        ]
    return setting_forms.page(visitor, "admin/schedule.html", chores=rows)


@router.post("")
def change_schedule(visitor: OwnerVisitor, posted: Posted) -> Response:
    outcome = setting_forms.submit(visitor, posted, ("schedule",))
    return visitor.redirect("/schedule", outcome.notice)


@router.post("/{name}/run")
def run_now(visitor: OwnerVisitor, name: str) -> Response:
    runtime = visitor.caller.runtime
    if name not in runtime.features.periodic_jobs:
        raise not_found("chore")
    with runtime.database.transaction() as tx:
        periodic.request_run(tx, name, runtime.clock.now())
    return visitor.redirect("/schedule", f"A worker will run {name} now.")
