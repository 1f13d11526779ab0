"""The RQ jobs. They carry ids, and nothing that could be lost with Redis."""

import logging
from contextlib import suppress
from contextvars import ContextVar

from core.agent.toolbox import Toolbox
from core.base.ids import ConversationId
from core.base.signals import Lane
from core.db.database import Outage
from core.db.runtime import Runtime
from core.llm.models import Models
from core.scheduler import job_runner
from core.turn import pipeline

log = logging.getLogger(__name__)

services: ContextVar[tuple[Runtime, Models, Toolbox]] = ContextVar("serving")
"""Set by the worker in each job's thread, since RQ can pass only JSON."""


def drain(conversation_id: ConversationId, lane: Lane) -> None:
    try:
        runtime, models, toolbox = services.get()
        pipeline.drain(runtime, models, toolbox, conversation_id, lane)
    except Outage as error:
        log.warning("turn.interrupted conversation=%d %s", conversation_id, error)


def run_job(kind: str, subject: int) -> None:
    with suppress(Outage):
        runtime, models, _ = services.get()
        job_runner.run(runtime, models, kind, subject)
