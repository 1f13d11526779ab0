"""The parts of a running install that every role shares."""

from dataclasses import dataclass

from core.clock import Clock
from core.configuration import Configuration
from core.database import Database
from core.leases import LeaseKeeper
from core.settings import Settings
from core.signals import Signals


@dataclass(frozen=True)
class Install:
    configuration: Configuration
    database: Database
    clock: Clock
    signals: Signals
    leases: LeaseKeeper
    pinned: Settings | None = None
    """For one piece of work that runs under settings of its own."""

    @property
    def settings(self) -> Settings:
        """They can change at any time, so keep nothing that was read from them for long."""
        return self.pinned or self.configuration.settings
