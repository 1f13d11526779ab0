"""The parts of a running install that every role shares."""

from dataclasses import dataclass

from core.clock import Clock
from core.database import Database
from core.leases import LeaseKeeper
from core.settings import Settings
from core.signals import Signals


@dataclass(frozen=True)
class Install:
    settings: Settings
    database: Database
    clock: Clock
    signals: Signals
    leases: LeaseKeeper
