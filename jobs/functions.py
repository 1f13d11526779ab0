"""The RQ jobs. They carry ids, and nothing that could be lost with Redis."""

import logging
from contextlib import suppress
from contextvars import ContextVar

from core.database import Outage
from core.ids import ConversationId
from core.install import Install
from core.models.models import Models
from core.signals import Lane
from core.tools.toolbox import Toolbox
from core.turn import background, pipeline

log = logging.getLogger(__name__)

serving: ContextVar[tuple[Install, Models, Toolbox]] = ContextVar("serving")
"""Set by the worker in each job's thread, since RQ can pass only JSON."""


def drain(conversation_id: ConversationId, lane: Lane) -> None:
    try:
        pipeline.drain(*serving.get(), conversation_id, lane)
    except Outage as error:
        log.warning("turn.interrupted conversation=%d %s", conversation_id, error)


def errand(kind: str, subject: int) -> None:
    with suppress(Outage):
        install, models, _ = serving.get()
        background.run(install, models, kind, subject)
