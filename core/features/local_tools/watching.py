"""Notices new and changed tools. While nothing changes, it reads their manifests and touches nothing else."""

import logging
import threading
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress

from core.base.threads import in_background
from core.config.settings import Settings
from core.db.database import Outage
from core.db.runtime import Runtime
from core.features.local_tools import registry, store
from core.features.local_tools.registry import Broken, LocalTool

log = logging.getLogger(__name__)

_TICKS = 8  # Between two looks.


def watching(runtime: Runtime, provide_sandbox: Callable[[Settings], object]) -> AbstractContextManager[None]:
    """Plan scheduled runs. `provide_sandbox` is called after each change, once there is a tool, and may be slow."""

    def watch(stop: threading.Event) -> None:
        known = None
        while not stop.is_set():
            try:
                stamps = _change_times(runtime.settings)
                found = registry.everything(runtime.settings)
                if (stamps, found) != known:
                    if found:
                        provide_sandbox(runtime.settings)
                    _plan(runtime, found)
                    known = stamps, found
            except Exception as error:
                log.warning("tools.not_planned %s", error, exc_info=not isinstance(error, Outage))
            stop.wait(runtime.settings.workers.tick * _TICKS)

    return in_background("tools", watch)


def _change_times(settings: Settings) -> list[int]:
    """Return when the folder and the manifests last changed.

    A tool that was taken away and put back between two looks reads the same, yet its job may have ended.
    """
    folder = registry.folder_of(settings)
    stamps = []
    for path in (folder, *sorted(folder.glob("*/tool.toml"))):
        with suppress(OSError):
            stamps.append(path.stat().st_ctime_ns)
    return stamps


def _plan(runtime: Runtime, found: list[LocalTool | Broken]) -> None:
    for tool in found:
        if isinstance(tool, Broken):
            log.warning("tool.broken %s", tool.problem)
    schedules = {tool.name: tool.manifest.schedule for tool in found if isinstance(tool, LocalTool)}
    with runtime.database.transaction() as tx:
        store.plan(tx, {name: schedule for name, schedule in schedules.items() if schedule}, runtime.clock.now())
