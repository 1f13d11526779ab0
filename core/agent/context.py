"""What the loop needs of the turn that runs it."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass

from core.agent.journal import Journal, Step
from core.agent.request import Request
from core.agent.toolset import ToolSet
from core.base.ids import Item
from core.db.leases import Lease
from core.db.runtime import Runtime
from core.llm.models import Models
from core.people.accounts import Account


@dataclass(frozen=True)
class LoopContext:
    runtime: Runtime
    models: Models
    lease: Lease
    asker: Account
    fenced: Callable[[], AbstractContextManager[Request]]
    show_progress: Callable[[str], None]
    tool_set: ToolSet
    journal: Journal
    request_text: str
    """What was asked for."""
    own_words: str
    """As much of that as the asker wrote themselves."""
    approved_plan: str = ""
    """For a task's step, the goal and the steps that the asker accepted."""
    in_view: Sequence[Item] | None = None
    """All that the prompt shows which may hold outside text, or None if it shows some that is no stored item."""

    @property
    def has_outside_text(self) -> bool:
        """Whether the model wrote its latest calls with outside text in view."""
        return self.journal.rounds[-1].is_tainted

    def record(self, step: Step) -> None:
        """Add a step to the journal, in a transaction of its own."""
        with self.fenced() as request:
            self.journal.add(request.tx, step)
