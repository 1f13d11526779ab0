"""What the loop needs of the turn that runs it."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass

from core.act.journal import Journal, Step
from core.act.kit import Kit
from core.act.request import Request
from core.install import Install
from core.leases import Lease
from core.models.models import Models
from core.people.accounts import Account


@dataclass(frozen=True)
class Acting:
    install: Install
    models: Models
    lease: Lease
    asker: Account
    fenced: Callable[[], AbstractContextManager[Request]]
    show_progress: Callable[[str], None]
    kit: Kit
    journal: Journal
    wish: str
    """What was asked for."""
    own_words: str
    """As much of that as the asker wrote themselves."""

    def record(self, step: Step) -> None:
        with self.fenced() as request:
            self.journal.add(request.tx, step)
