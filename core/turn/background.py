"""Runs errands. Each is a function that returns when to run it again, if ever."""

import logging
from collections.abc import Callable
from datetime import datetime, timedelta

from core import errands
from core.act import approvals, profiles
from core.clock import backoff
from core.errands import Errand
from core.forgetting import leaving
from core.install import Install
from core.learning import consolidation, maintenance, plans
from core.learning.sitting import Overtaken
from core.memory import index
from core.models.models import Models
from core.models.talk import ModelError
from core.moments import enrich
from core.nudges import store as nudges
from core.proactive import attending, brief, drift
from core.routing import decisions, reflection, regulator
from core.skills import agenda
from core.tasks import pacing
from core.tools.local import store as local_tools
from core.tools.local import unattended
from core.turn import chores
from core.vault import store as vaults

log = logging.getLogger(__name__)

_LONGEST_RETRY = timedelta(hours=1)


def _embed(install: Install, models: Models, errand: Errand) -> datetime | None:
    return install.clock.now() if index.embed_some(install.database, models.embedder, errand.subject) else None


ERRANDS: dict[str, Callable[[Install, Models, Errand], datetime | None]] = {
    **dict.fromkeys(chores.CHORES, chores.run),
    **dict.fromkeys(chores.ASKED_FOR, chores.run_asked),
    **chores.NIGHTLY,
    vaults.ERRAND: chores.keep_pages,
    agenda.REFRESH: chores.refresh,
    agenda.BACKLOG: chores.write_backlog,
    approvals.ERRAND: approvals.expire,
    profiles.ERRAND: profiles.run,
    pacing.ERRAND: pacing.run,
    nudges.ERRAND: attending.run,
    drift.ERRAND: drift.run,
    brief.ERRAND: brief.run,
    index.ERRAND: _embed,
    enrich.ERRAND: enrich.run,
    plans.CONSOLIDATE: consolidation.run,
    plans.MAINTAIN: maintenance.run,
    leaving.ERRAND: leaving.run,
    reflection.ERRAND: reflection.run,
    decisions.REGULATE: regulator.run,
    local_tools.ERRAND: unattended.run,
}

TIMED = frozenset({approvals.ERRAND, brief.ERRAND, leaving.ERRAND, local_tools.ERRAND, nudges.ERRAND, pacing.ERRAND})
"""The kinds that somebody expects at their time. The others are bulk work."""


def run(install: Install, models: Models, kind: str, subject: int) -> None:
    with install.leases.hold(errands.lease_name(kind, subject)) as lease:
        with install.database.transaction() as tx:
            errand = errands.find_due(tx, kind, subject, install.clock.now())
        if not (lease and errand):
            return
        failed = False
        models = models.retrying(errand.failures)
        try:
            is_off = kind in chores.NIGHTLY and install.settings.schedule.patterns.is_off
            again_at = None if is_off else ERRANDS[kind](install, models, errand)
        except Overtaken:
            again_at = install.clock.now()
        except Exception as error:
            log.warning(
                "errand.failed kind=%s subject=%d %s", kind, subject, error, exc_info=not isinstance(error, ModelError)
            )
            failed = True
            wait = backoff(install.settings.chores.retry, _LONGEST_RETRY.total_seconds(), errand.failures + 1)
            retry_after = error.retry_after if isinstance(error, ModelError) else timedelta()
            again_at = install.clock.now() + max(timedelta(seconds=wait), retry_after)
        with install.database.transaction() as tx:
            errands.end(tx, errand, again_at, failed=failed)
