"""Shows an answer as it is written."""

import time
from collections.abc import Callable
from dataclasses import dataclass

from core.agent import claims
from core.agent.journal import Journal
from core.db.leases import LeaseLost
from core.turn.turn import Turn

_PROGRESS_EVERY = 0.2


@dataclass
class Previewer:
    """Passes the text so far to the gateway, and ends the call once the turn has been stopped."""

    turn: Turn
    journal: Journal
    expects_action: bool = False
    """Until a tool has run, whatever the model writes can only be a promise or a false report."""
    _looked_at: float = float("-inf")

    def __call__(self, preview: Callable[[], str], /) -> None:
        if self.turn.lease.over.is_set():
            raise LeaseLost(self.turn.lease.name)
        runtime = self.turn.runtime
        tuning = runtime.settings.delivery
        every = tuning.typing_every if runtime.leases.held > tuning.crowd else _PROGRESS_EVERY
        if time.monotonic() - self._looked_at >= every and (text := preview()):
            self._looked_at = time.monotonic()
            if self._may_show(text):
                self.turn.show_progress(text[: runtime.settings.turns.longest_message])

    def _may_show(self, text: str) -> bool:
        if self.expects_action and not self.journal.results:
            return False
        return not claims.is_premature(text, self.turn.text, self.journal)
