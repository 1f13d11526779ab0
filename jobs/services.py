"""What a worker's jobs work with."""

import threading
from contextlib import suppress

from core.database import Outage
from core.install import Install
from core.memory import index
from core.models.models import Models
from core.tools.toolbox import Toolbox
from core.turn import chores
from core.vault import store as vaults


class Services:
    def __init__(self, install: Install, toolbox: Toolbox) -> None:
        self._install = install
        self._toolbox = toolbox
        self._models = Models(install.settings, install.database, install.clock)
        self._models.embedder.prepare()
        self._lock = threading.Lock()

    def plan_for_settings(self) -> None:
        """Plan the background work that the settings call for, as they may have changed since the last start."""
        install = self._install
        with install.database.transaction() as tx:
            index.plan_missing(tx, self._models.embedder, install.clock.now())
            vaults.keep_source(tx, install.settings)
            chores.plan_all(tx, install.settings, install.clock.now())

    def current(self) -> tuple[Install, Models, Toolbox]:
        """Return them with the latest settings. A job keeps its models to its end."""
        with suppress(Outage):
            self._install.configuration.refresh()
        with self._lock:
            self._models = self._models.following(self._install.settings)
            self._toolbox.follow(self._install.settings)
            return self._install, self._models, self._toolbox
