"""The owner's page of periodic chores."""

from dataclasses import dataclass
from datetime import datetime

from fastapi import Response

from core.turn import chores
from core.turn.chores import CHORES
from web.dashboard.admin import setting_forms
from web.dashboard.admin.setting_forms import Posted
from web.dashboard.visitors import OwnerVisitor, pages
from web.errors import missing

router = pages("/schedule")


@dataclass(frozen=True)
class _Row:
    name: str
    summary: str
    ran_at: datetime | None
    due_at: datetime | None
    is_waiting: bool


@router.get("")
def schedule(visitor: OwnerVisitor) -> Response:
    install = visitor.caller.install
    settings, now = install.settings, install.clock.now()
    with install.database.transaction() as tx:
        waiting = chores.waiting(tx)
        rows = [
            _Row(name, chore.summary, chores.ran_at(tx, name), chores.due_at(tx, settings, name, now), name in waiting)
            for name, chore in CHORES.items()
        ]
    return setting_forms.page(visitor, "schedule.html", chores=rows)


@router.post("")
def change_schedule(visitor: OwnerVisitor, posted: Posted) -> Response:
    outcome = setting_forms.submit(visitor, posted, ("schedule",))
    return visitor.go("/schedule", outcome.notice)


@router.post("/{name}/run")
def run_now(visitor: OwnerVisitor, name: str) -> Response:
    if name not in CHORES:
        raise missing("chore")
    install = visitor.caller.install
    with install.database.transaction() as tx:
        chores.ask_for(tx, name, install.clock.now())
    return visitor.go("/schedule", f"A worker will run {name} now.")
