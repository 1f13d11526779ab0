"""The parts of a running install that every role shares."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from core.base.clock import Clock
from core.base.signals import Signals
from core.config.live import Configuration
from core.config.settings import Settings
from core.db.database import Database
from core.db.leases import LeaseKeeper

if TYPE_CHECKING:
    from core.feature import Features


@dataclass(frozen=True)
class Runtime:
    configuration: Configuration
    database: Database
    clock: Clock
    signals: Signals
    leases: LeaseKeeper
    features: "Features"
    pinned: Settings | None = None
    """For one piece of work that runs under settings of its own."""

    @property
    def settings(self) -> Settings:
        """The current settings. They can change at any time, so keep nothing that was read from them for long."""
        return self.pinned or self.configuration.settings
