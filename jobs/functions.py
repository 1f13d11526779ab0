"""The RQ jobs. They carry ids, and nothing that could be lost with Redis."""

import logging
from contextvars import ContextVar

from core.database import Outage
from core.ids import ConversationId
from core.models.models import Models
from core.signals import Lane
from core.turn import pipeline
from core.turn.install import Install
from core.turn.tick import CHORES

log = logging.getLogger(__name__)

serving: ContextVar[tuple[Install, Models]] = ContextVar("serving")
"""Set by the worker in each job's thread, since RQ can pass only JSON."""


def drain(conversation_id: ConversationId, lane: Lane) -> None:
    try:
        pipeline.drain(*serving.get(), conversation_id, lane)
    except Outage as error:
        log.warning("turn.interrupted conversation=%d %s", conversation_id, error)


def chore(name: str) -> None:
    CHORES[name].run(serving.get()[0])
