"""`bethink restore` and `bethink resume`."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from zipfile import ZipFile

import psycopg

from cli import config, wiring
from cli.backups import archive, folder, making, tables
from cli.backups.archive import DRAFT, Manifest
from cli.backups.tables import Connection
from cli.servers.embedded import is_in_use, servers
from core import schema
from core.clock import Clock
from core.database import IN_USE, Tx
from core.errors import Fault
from core.health import restored
from core.settings import Settings
from core.vault import store as vaults
from core.when.wording import spell

_RUNNING = "Bethink is running on this install. Stop all of its processes first; nothing was changed."
_PAUSED = """\
Sending is paused, since what waits may have been done after the backup was made.
Stop the install that it came from, and then run: bethink resume
Until then, Matrix keeps new messages, and Telegram does for 24 hours. Slack's are taken in while Bethink runs."""


def restore(settings: Settings, file: Path, clock: Clock, *, replace: bool = False) -> list[str]:
    """All of it or nothing. Returns what to tell."""
    lines, now = [], clock.now()
    with archive.reading(file) as (zipped, manifest), _to_itself(settings) as connection:
        if tables.holds_data(connection) or folder.holds_data(settings, manifest.files):
            if not replace:
                raise Fault(
                    f"The install in {settings.home} already holds data."
                    " To back that up and then replace it, add --replace."
                )
            kept = making.named(making.own_folder(settings), "before-restoring", now)
            making.write(settings, connection, kept, now)
            lines.append(f"What was here before is in {kept}")
        _put_in_place(settings, connection, zipped, manifest, now)
        tx = Tx(connection)
        lines.append(f"Restored the backup of {spell(manifest.made_at, settings.timezone)}.")
        lines += _missing(settings, tx, manifest)
        return [*lines, *(restored.overdue(tx, now, settings.timezone) or ["Nothing is overdue."]), _PAUSED]


@contextmanager
def _to_itself(settings: Settings) -> Iterator[Connection]:
    """A process that starts meanwhile waits."""
    if is_in_use(settings):
        raise Fault(_RUNNING)
    with servers(settings) as addresses, schema.locked(addresses.database_url) as connection:
        try:
            try:
                connection.execute("SET lock_timeout = '1s'")  # For connections that are just closing.
                connection.execute("SELECT pg_advisory_lock(%s)", [IN_USE])
                connection.execute("SET lock_timeout = '1min'")
            except psycopg.errors.LockNotAvailable:
                raise Fault(_RUNNING) from None
            yield connection
        except (OSError, psycopg.Error) as error:
            cause = making.cause_of(error)
            needs_rights = isinstance(error, psycopg.errors.InsufficientPrivilege) or "vector" in cause
            remedy = f" {schema.remedy(cause)}" * needs_rights
            raise Fault(f"The restore failed and changed nothing ({cause}).{remedy}") from None


def _put_in_place(
    settings: Settings, connection: Connection, zipped: ZipFile, manifest: Manifest, now: datetime
) -> None:
    with tempfile.TemporaryDirectory(prefix=DRAFT, dir=settings.home, ignore_cleanup_errors=True) as stage:
        folder.unpack(settings, zipped, manifest.files, Path(stage))
        with tables.staged(connection, zipped, manifest.database) as live:
            restored.pause(Tx(connection), manifest.made_at, now)
            with folder.swapped(settings, manifest.files, Path(stage)), connection.transaction():
                tables.swap(connection, live)


def _missing(settings: Settings, tx: Tx, manifest: Manifest) -> Iterator[str]:
    """What the original had, and no backup holds."""
    here = config.merged(config.layers({"BETHINK_HOME": str(settings.home)}) | {"default": {}})
    known = {*settings.variables, *(config.variable(*name.split(".")) for name in here)}
    if unset := [name for name in manifest.variables if name not in known]:
        yield f"The original had these in its environment, and they are not set here: {', '.join(unset)}"
    for vault in vaults.everything(tx):
        if vault.account_id and not vault.root.is_dir():
            yield f"The vault {vault.root} is not on this host. Copy it there, or use bethink vault remove."


def resume(settings: Settings, clock: Clock) -> list[str]:
    with wiring.opened(settings, clock) as install, install.database.transaction() as tx:
        waiting = restored.overdue(tx, clock.now(), install.settings.timezone)
        if not restored.resume(tx, clock.now()):
            return ["Sending is not paused."]
        return [*waiting, "Resumed. What waited goes out now if Bethink is running, or else when it starts."]
