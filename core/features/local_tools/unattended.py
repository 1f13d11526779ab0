"""The job that runs a tool for its schedule or a webhook.

A run is committed as begun, and its cause as spent, before the program starts. So it happens at most once.
"""

import logging
import uuid
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import partial
from typing import Literal
from zoneinfo import ZoneInfo

from core.agent.request import Refused
from core.agent.tools import InDoubt, ToolContext, Unavailable
from core.base.i18n import N_, _
from core.base.text import clip, literal
from core.db.database import Tx
from core.db.leases import Lease, LeaseLost
from core.db.runtime import Runtime
from core.db.scheduled_jobs import ScheduledJob
from core.features.local_tools import owner, registry, running, sandbox, schedules, store
from core.features.local_tools.registry import Broken, LocalTool
from core.features.local_tools.schedules import SHORTEST_GAP
from core.features.local_tools.store import Record, Setback
from core.llm import budgets
from core.llm.models import Models
from core.llm.types import ChatMessage, Prompt

log = logging.getLogger(__name__)

_CUT_SHORT = "Bethink stopped while it was running, so it may not have finished. That run won't be repeated."


@dataclass(frozen=True)
class _Run:
    tool: LocalTool
    zone: ZoneInfo
    body: bytes | None
    """A webhook's. Without one, it is a scheduled run."""


def run(runtime: Runtime, models: Models, job: ScheduledJob) -> datetime | None:
    """Make one run of a tool, and no more, so that other jobs get their turn."""
    # A job is not shown its lease, and a program must be killed if another worker may have taken over.
    with runtime.leases.hold(f"tool:{job.subject}") as lease:
        if lease is None:
            return runtime.clock.now() + timedelta(seconds=runtime.settings.leases.renewal)
        try:
            with runtime.database.transaction() as tx:
                lease.check(tx)
                record = store.get(tx, job.subject)
                due = _begin(tx, runtime, record)
            if not isinstance(due, _Run):
                return due
            _perform(runtime, models, lease, record, due)
        except LeaseLost:
            log.warning("tool.interrupted id=%d", job.subject)
    return runtime.clock.now()


def _begin(tx: Tx, runtime: Runtime, record: Record) -> _Run | datetime | None:
    """Return what to run now, or else when to look again."""
    settings = runtime.settings
    now = runtime.clock.now()
    if record.is_running:
        _fail(tx, runtime, record, "in_doubt", _CUT_SHORT)
        return now
    tool = registry.find(settings, record.name)
    if tool is None or (isinstance(tool, LocalTool) and not tool.manifest.webhook):
        store.drop_webhooks(tx, record)
    if tool is None:
        store.set_schedule(tx, record, None, now)
        store.end(tx, record)
        return None
    if isinstance(tool, LocalTool) and tool.manifest.schedule != record.schedule:
        store.set_schedule(tx, record, tool.manifest.schedule, now)
        return now
    zone = owner.zone(tx, settings)
    at = schedules.next_run(record.schedule, record.scheduled_since, record.ran_at, zone) if record.schedule else None
    is_time = at is not None and (at <= now or record.is_wanted)
    if not (is_time or store.load(tx, record, now).waiting):
        return at
    if not owner.allows(tx, record.name):
        store.drop_webhooks(tx, record)
        if is_time:
            store.mark_slots_spent(tx, record, now)
        if record.is_wanted:
            store.end(tx, record, "schedule")
        return now
    obstacle = tool.problem if isinstance(tool, Broken) else sandbox.refusal(settings)
    if obstacle or isinstance(tool, Broken):  # Nothing is spent, so what is due runs once this is mended.
        _fail(tx, runtime, record, "schedule" if record.is_wanted else "blocked", literal(obstacle or ""))
        return now + SHORTEST_GAP
    store.begin(tx, record)
    if is_time:
        store.mark_slots_spent(tx, record, now)
    return _Run(tool, zone, None if is_time else store.take_webhook(tx, record))


def _perform(runtime: Runtime, models: Models, lease: Lease, record: Record, due: _Run) -> None:
    settings, result, failure = runtime.settings, "", ""
    context = ToolContext(
        settings=settings,
        now=runtime.clock.now(),
        zone=due.zone,
        key=uuid.uuid4().hex,
        timeout=due.tool.manifest.timeout or settings.tools.timeout,
        progress=lambda _: None,
        ask_model=partial(_ask_model, runtime, models),
    )
    trigger: Literal["schedule", "webhook"] = "schedule" if due.body is None else "webhook"
    setback: Setback = trigger
    try:
        result = running.run(due.tool, context, trigger, {}, body=(due.body or b"").decode(), called_off=lease.over)
    except Refused as refusal:
        failure = str(refusal)
    except Unavailable as error:
        failure = literal(str(error))
    except InDoubt as error:
        failure = literal(str(error))
        setback = "in_doubt"
    with runtime.database.transaction() as tx:
        lease.check(tx)
        if due.body is None:  # The times that passed while it ran are skipped.
            store.mark_slots_spent(tx, record, runtime.clock.now())
        if failure:
            _fail(tx, runtime, record, setback, failure)
            return
        store.end(tx, record)
        if result.strip():
            owner.tell(tx, runtime, record.name, lambda: literal(clip(result.strip(), settings.tools.longest_result)))


def _fail(tx: Tx, runtime: Runtime, record: Record, setback: Setback, markdown: str) -> None:
    store.end(tx, record, setback)
    if not record.is_failing:
        log.warning("tool.failed name=%s", record.name)
        template = N_("It failed: {cause}\n\nI won't report more failures until it has worked again.")
        owner.tell(tx, runtime, record.name, lambda: _(template, cause=markdown))


def _ask_model(runtime: Runtime, models: Models, question: str) -> str:
    with runtime.database.transaction() as tx:
        payer = owner.account(tx)
        now = runtime.clock.now()
        budget = budgets.used_up(tx, runtime.settings, payer, now, is_unattended=True) if payer else None
        if payer and budget:
            budgets.tell_once(tx, runtime, payer, budget)
    if budget:
        raise Unavailable(f"{budget.cause} It lifts at midnight ({budget.zone}).")
    if not (payer and models.has("background")):
        raise Unavailable("none is set up")
    return models.complete("background", Prompt((ChatMessage("user", question),)), payer).text
