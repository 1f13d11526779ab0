"""Notices changes in the vaults. Each change leads to a scan, which reads only what has changed."""

import logging
import threading
from collections.abc import Sequence
from contextlib import AbstractContextManager
from pathlib import Path

from core.base.threads import in_background
from core.db.database import Outage
from core.db.runtime import Runtime
from core.features.vault import folder, indexing, store, templates
from core.features.vault.store import Vault

log = logging.getLogger(__name__)

_TICKS = 8  # Between two looks at which vaults there are.
_GATHER = 400  # ms of changes that make one scan


def watching(runtime: Runtime) -> AbstractContextManager[None]:
    def run(stop: threading.Event) -> None:
        polls = False
        while not stop.is_set():
            try:
                _watch(runtime, stop, polls=polls)
            except Exception as error:
                log.warning("vault.not_watched %s", error, exc_info=not isinstance(error, Outage | OSError))
                polls |= "limit" in str(error)  # The system allows only so many watches.
                stop.wait(runtime.settings.chores.retry)

    return in_background("vaults", run)


def _present(runtime: Runtime) -> list[tuple[int, int | None]]:
    """Return each vault with its folder's identity, which changes when it goes, comes back or is mounted."""
    with runtime.database.transaction() as tx:
        vaults = store.everything(tx)

    def identity(root: Path) -> int | None:
        try:
            return hash((root.stat().st_dev, root.stat().st_ino))
        except OSError:
            return None

    return [(vault.id, identity(vault.root)) for vault in vaults]


def _watch(runtime: Runtime, stop: threading.Event, *, polls: bool) -> None:
    """Watch the folders until the vaults change."""
    present = _present(runtime)
    pause = runtime.settings.workers.tick * _TICKS
    with runtime.database.transaction() as tx:
        vaults = store.everything(tx)
    roots = [vault.root for vault in vaults if vault.account_id and vault.root.is_dir()]
    if not roots:
        _scan(runtime, vaults)
        while not stop.wait(pause) and _present(runtime) == present:
            pass
        return
    import watchfiles

    logging.getLogger("watchfiles").setLevel(logging.ERROR)
    is_first = True  # The first scan waits until the watch stands, so that no change falls between them.
    for changes in watchfiles.watch(
        *roots,
        watch_filter=None,
        debounce=_GATHER,
        step=100,
        stop_event=stop,
        rust_timeout=int(pause * 1000),
        yield_on_timeout=True,
        force_polling=polls or None,
        poll_delay_ms=5000,
        ignore_permission_denied=True,
        raise_interrupt=False,
    ):
        if is_first:
            _scan(runtime, vaults)
        is_first = False
        for vault in vaults:
            _follow(runtime, vault, [Path(path) for _, path in changes])
        if _present(runtime) != present:
            return


def _follow(runtime: Runtime, vault: Vault, changed: Sequence[Path]) -> None:
    paths = [path.relative_to(vault.root) for path in changed if vault.account_id and path.is_relative_to(vault.root)]
    paths = [path for path in paths if path.as_posix() in templates.SETTINGS or not _is_hidden(path)]
    if any(not folder.is_own(path.as_posix()) for path in paths):
        _scan(runtime, [vault])
    elif paths:
        with runtime.database.transaction() as tx:
            store.plan_page_update(tx, vault, runtime.clock.now())


def _is_hidden(path: Path) -> bool:
    return any(part.startswith(".") for part in path.parts)


def _scan(runtime: Runtime, vaults: Sequence[Vault]) -> None:
    for vault in vaults:
        with runtime.database.transaction() as tx:
            current = store.get(tx, vault.id)
        if current:
            indexing.scan(runtime, current)
            with runtime.database.transaction() as tx:
                store.plan_page_update(tx, current, runtime.clock.now())
