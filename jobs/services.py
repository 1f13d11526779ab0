"""What a worker's jobs work with."""

import threading
from contextlib import suppress

from core.agent.toolbox import Toolbox
from core.db.database import Outage
from core.db.runtime import Runtime
from core.features.vault import store as vaults
from core.llm.models import Models
from core.memory import index
from core.scheduler import periodic


class Services:
    def __init__(self, runtime: Runtime, toolbox: Toolbox) -> None:
        self._runtime = runtime
        self._toolbox = toolbox
        self._models = Models(runtime.settings, runtime.database, runtime.clock)
        self._models.embedder.prepare()
        self._lock = threading.Lock()

    def plan_for_settings(self) -> None:
        """Plan the background work that the settings call for, as they may have changed since the last start."""
        runtime = self._runtime
        with runtime.database.transaction() as tx:
            index.plan_missing(tx, self._models.embedder, runtime.clock.now())
            vaults.sync_source(tx, runtime.settings)
            periodic.plan_all(tx, runtime.settings, runtime.features, runtime.clock.now())

    def current(self) -> tuple[Runtime, Models, Toolbox]:
        """Return them with the latest settings. A job keeps its models to its end."""
        with suppress(Outage):
            self._runtime.configuration.refresh()
        with self._lock:
            self._models = self._models.with_settings(self._runtime.settings)
            self._toolbox.apply_settings(self._runtime.settings)
            return self._runtime, self._models, self._toolbox
