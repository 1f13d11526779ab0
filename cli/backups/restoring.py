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
from cli.backups.archive import Entry, Manifest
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
class _Part:
    """Files of the data folder, and the zip that holds them."""

    zipped: ZipFile
    entries: list[Entry]


def restore(
    settings: Settings, file: Path, clock: Clock, *, replace: bool = False, ask: Callable[[], str] = str
) -> list[str]:
    """All of it or nothing. Returns what to tell. `ask` is called for a recovery key that this host does not have."""
    lines, now = [], clock.now()
    with archive.reading(file) as (zipped, manifest):
        decrypted = _decrypt(settings, zipped, ask) if manifest.encrypted_files else None
        parts = _parts(zipped, manifest, decrypted)
        with _to_itself(settings) as connection:
            if tables.holds_data(connection) or folder.holds_data(settings, _entries(parts)):
                if not replace:
                    raise Fault(
                        f"The install in {settings.home} already holds data."
                        " To back that up and then replace it, add --replace."
                    )
                kept = making.named(making.own_folder(settings), "before-restoring", now)
                making.write(settings, connection, kept, now)
                lines.append(f"What was here before is in {kept}")
            _put_in_place(settings, connection, parts, manifest, now)
            tx = Tx(connection)
            lines.append(f"Restored the backup of {format_time(manifest.made_at, settings.timezone)}.")
            lines += _missing(settings, tx, manifest)
            if decrypted:
                recovery_key.keep(settings, decrypted.key)
            elif manifest.encrypted_files:
                lines += _to_enter_again(settings, tx, manifest)
            return [*lines, *(restored.overdue(tx, now, settings.timezone) or ["Nothing is overdue."]), _PAUSED]


def _decrypt(settings: Settings, zipped: ZipFile, ask: Callable[[], str]) -> _Decrypted | None:
    """None if no key was given. One that was given and does not fit is refused."""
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


def _parts(zipped: ZipFile, manifest: Manifest, decrypted: _Decrypted | None) -> list[_Part]:
    """The backup itself comes first. Decrypted files take the place of their copies without secrets."""
    if decrypted is None:
        return [_Part(zipped, manifest.files)]
    replaced = {entry.path.parts[0] for entry in manifest.encrypted_files}
    plain = [entry for entry in manifest.files if entry.path.parts[0] not in replaced]
    return [_Part(zipped, plain), _Part(decrypted.zipped, manifest.encrypted_files)]


def _entries(parts: list[_Part]) -> list[Entry]:
    return [entry for part in parts for entry in part.entries]


def _to_enter_again(settings: Settings, tx: Tx, manifest: Manifest) -> list[str]:
    unreadable = [name for name, value in store.read(tx, settings).items() if value.text is None]
    missing = [*manifest.missing_without_key, *(f"{config.variable(name)}, on the dashboard" for name in unreadable)]
    if not missing:
        return []
    return [
        "Without the recovery key, these are missing. Enter them again, or restore again with BETHINK_RECOVERY_KEY:",
        *(f"  {each}" for each in missing),
    ]


@contextmanager
def _to_itself(settings: Settings) -> Iterator[Connection]:
    """A process that starts meanwhile waits."""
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
            remedy = f" {schema.remedy(cause)}" * needs_rights
            raise Fault(f"The restore failed and changed nothing ({cause}).{remedy}") from None


def _has_running_parts(connection: Connection) -> bool:
    """Processes behind a pooler hold no lock, but their clock, workers and gateways give signs of life."""
    tx = Tx(connection)
    return bool(tx.value("SELECT to_regclass('pulses')") and heartbeats.read_report(tx).sound)


def _put_in_place(
    settings: Settings, connection: Connection, parts: list[_Part], manifest: Manifest, now: datetime
) -> None:
    with drafts.drafting_folder(settings.home) as stage:
        for part in parts:
            folder.unpack(part.zipped, part.entries, stage)
        folder.keep_host_settings(settings, stage)
        with tables.staged(connection, parts[0].zipped, manifest.database) as live:
            restored.pause(Tx(connection), manifest.made_at, now)
            with folder.swapped(settings, _entries(parts), stage), connection.transaction():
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
    with wiring.opened(settings, clock) as runtime, runtime.database.transaction() as tx:
        waiting = restored.overdue(tx, clock.now(), runtime.settings.timezone)
        if not restored.resume(tx, clock.now()):
            return ["Sending is not paused."]
        return [*waiting, "Resumed. What waited goes out now if Bethink is running, or else when it starts."]
