"""`bethink restore` and `bethink resume`."""

import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from zipfile import ZipFile

import psycopg

from cli import config, wiring
from cli.backups import archive, drafts, folder, making, recovery_key, tables
from cli.backups.archive import FileEntry, Manifest
from cli.backups.recovery_key import RecoveryKey
from cli.backups.tables import Connection
from cli.servers.embedded import is_in_use, servers
from core.base.clock import Clock
from core.base.errors import Fault
from core.config.settings import Settings
from core.db import heartbeats, schema
from core.db.database import IN_USE, Tx, is_behind_pooler
from core.features.admin import store
from core.features.health import restored
from core.features.vault import store as vaults
from core.language.time.formatting import format_time

_RUNNING = "Bethink is running on this install. Stop all of its processes first; nothing was changed."
_POOLED = "A restore cannot go through a connection pooler. For it, point DATABASE_URL at PostgreSQL itself."
_PAUSED = """\
Sending is paused, since what waits may have been done after the backup was made.
Stop the install that it came from, and then run: bethink resume
Until then, Matrix keeps new messages, and Telegram does for 24 hours. Slack's are taken in while Bethink runs."""


@dataclass(frozen=True)
class _Decrypted:
    key: RecoveryKey
    zipped: ZipFile


@dataclass(frozen=True)
class _FileSet:
    """Files of the data folder, and the zip that holds them."""

    zipped: ZipFile
    entries: list[FileEntry]


def restore(
    settings: Settings, file: Path, clock: Clock, *, replace: bool = False, ask: Callable[[], str] = str
) -> list[str]:
    """Restore all of a backup or none of it, and return the lines to print.

    `ask` is called for a recovery key that this host does not have.
    """
    lines = []
    now = clock.now()
    with archive.reading(file) as (zipped, manifest):
        decrypted = _decrypt(settings, zipped, ask) if manifest.encrypted_files else None
        file_sets = _file_sets(zipped, manifest, decrypted)
        with _exclusive_connection(settings) as connection:
            if tables.holds_data(connection) or folder.holds_data(settings, _entries(file_sets)):
                if not replace:
                    raise Fault(
                        f"The install in {settings.home} already holds data."
                        " To back that up and then replace it, add --replace."
                    )
                kept = making.unused_path(making.backups_folder(settings), "before-restoring", now)
                making.write(settings, connection, kept, now)
                lines.append(f"What was here before is in {kept}")
            _put_in_place(settings, connection, file_sets, manifest, now)
            tx = Tx(connection)
            lines.append(f"Restored the backup of {format_time(manifest.made_at, settings.timezone)}.")
            lines += _missing_on_host(settings, tx, manifest)
            if decrypted:
                recovery_key.keep(settings, decrypted.key)
            elif manifest.encrypted_files:
                lines += _secrets_to_enter_again(settings, tx, manifest)
            return [*lines, *(restored.overdue(tx, now, settings.timezone) or ["Nothing is overdue."]), _PAUSED]


def _decrypt(settings: Settings, zipped: ZipFile, ask: Callable[[], str]) -> _Decrypted | None:
    """Return the backup's credentials, or None if no key was given. A key that does not fit is refused."""
    encrypted = zipped.read(archive.CREDENTIALS)
    key = recovery_key.find(settings)
    if not (settings.recovery_key or (key and key.decrypt(encrypted))):
        typed = ask().strip()
        key = RecoveryKey.parse(typed, "That") if typed else None
    if key is None:
        return None
    if (data := key.decrypt(encrypted)) is None:
        raise Fault("That is not this backup's recovery key. Check it, or restore without one; nothing was changed.")
    return _Decrypted(key, ZipFile(io.BytesIO(data)))


def _file_sets(zipped: ZipFile, manifest: Manifest, decrypted: _Decrypted | None) -> list[_FileSet]:
    """Return the files to restore, the backup's own zip first. Decrypted files replace their blanked copies."""
    if decrypted is None:
        return [_FileSet(zipped, manifest.files)]
    replaced = {entry.path.parts[0] for entry in manifest.encrypted_files}
    plain = [entry for entry in manifest.files if entry.path.parts[0] not in replaced]
    return [_FileSet(zipped, plain), _FileSet(decrypted.zipped, manifest.encrypted_files)]


def _entries(file_sets: list[_FileSet]) -> list[FileEntry]:
    return [entry for file_set in file_sets for entry in file_set.entries]


def _secrets_to_enter_again(settings: Settings, tx: Tx, manifest: Manifest) -> list[str]:
    unreadable = [name for name, value in store.read(tx, settings).items() if value.text is None]
    missing = [*manifest.missing_without_key, *(f"{config.variable(name)}, on the dashboard" for name in unreadable)]
    if not missing:
        return []
    return [
        "Without the recovery key, these are missing. Enter them again, or restore again with BETHINK_RECOVERY_KEY:",
        *(f"  {each}" for each in missing),
    ]


@contextmanager
def _exclusive_connection(settings: Settings) -> Iterator[Connection]:
    """Yield a connection while nothing else uses the install. A process that starts meanwhile waits."""
    if is_in_use(settings):
        raise Fault(_RUNNING)
    with servers(settings) as addresses, schema.exclusive_lock(addresses.database_url) as connection:
        if is_behind_pooler(connection):
            raise Fault(_POOLED)
        if _has_running_parts(connection):
            raise Fault(_RUNNING)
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
            remedy = f" {schema.remedy(cause)}" if needs_rights else ""
            raise Fault(f"The restore failed and changed nothing ({cause}).{remedy}") from None


def _has_running_parts(connection: Connection) -> bool:
    """Return whether any role has a heartbeat. Behind a pooler that is the only sign, as it holds no lock."""
    tx = Tx(connection)
    return bool(tx.value("SELECT to_regclass('pulses')") and heartbeats.read_report(tx).sound)


def _put_in_place(
    settings: Settings, connection: Connection, file_sets: list[_FileSet], manifest: Manifest, now: datetime
) -> None:
    with drafts.draft_folder(settings.home) as stage:
        for file_set in file_sets:
            folder.unpack(file_set.zipped, file_set.entries, stage)
        folder.keep_host_settings(settings, stage)
        with tables.staged(connection, file_sets[0].zipped, manifest.database) as live:
            restored.pause(Tx(connection), manifest.made_at, now)
            with folder.swapped(settings, _entries(file_sets), stage), connection.transaction():
                tables.swap(connection, live)


def _missing_on_host(settings: Settings, tx: Tx, manifest: Manifest) -> Iterator[str]:
    """Yield a line for each thing that the original had, that no backup holds, and that is not here."""
    here = config.names_in(config.written_in(config.file_in(settings.home)))
    known = {"BETHINK_HOME", *settings.variables, *(config.variable(*name.split(".")) for name in here)}
    if unset := [name for name in manifest.variables if name not in known]:
        yield f"The original had these in its environment, and they are not set here: {', '.join(unset)}"
    for vault in vaults.everything(tx):
        if vault.account_id and not vault.root.is_dir():
            yield f"The vault {vault.root} is not on this host. Copy it there, or use bethink vault remove."


def resume(settings: Settings, clock: Clock) -> list[str]:
    with wiring.opened(settings, clock) as runtime, runtime.database.transaction() as tx:
        waiting = restored.overdue(tx, clock.now(), runtime.settings.timezone)
        if not restored.resume(tx, clock.now()):
            return ["Sending is not paused."]
        return [*waiting, "Resumed. What waited goes out now if Bethink is running, or else when it starts."]
