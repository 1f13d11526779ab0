"""What learning tells other features, and asks of them."""

from collections.abc import Sequence
from dataclasses import dataclass

from core.db.database import Tx
from core.features.knowledge.learning_run import LearningRun
from core.features.knowledge.proposals import BatchMessage, Consolidation
from core.hooks import Hook
from core.memory.knowledge import Knowledge


@dataclass(frozen=True)
class UpcomingWanted(Hook[list[str]]):
    """Return a line for each event that is known to be ahead, with the id by which the model can settle it."""

    tx: Tx
    work: LearningRun


@dataclass(frozen=True)
class BatchLearned(Hook[None]):
    """What the model made of a batch of messages is being committed."""

    work: LearningRun
    knowledge: Knowledge
    proposed: Consolidation
    batch: Sequence[BatchMessage]
