"""`bethink backup`, and the backups that Bethink makes by itself."""

import io
import logging
import sqlite3
from datetime import datetime
from functools import partial
from importlib.metadata import version
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import psycopg

from cli.backups import archive, credentials, drafts, folder, recovery_key, tables
from cli.backups.archive import FORMAT, SUFFIX, FileEntry, Manifest
from cli.backups.recovery_key import RecoveryKey
from cli.backups.tables import Connection
from cli.servers.embedded import has_database, servers
from core.base import atomic
from core.base.clock import Clock, SystemClock
from core.base.errors import Fault, first_line
from core.config.settings import Settings
from core.db import schema

log = logging.getLogger(__name__)

_HOST_VARIABLES = ("BETHINK_HOME", "BETHINK_CACHE", "DATABASE_URL", "REDIS_URL", "BETHINK_RECOVERY_KEY")


def back_up(settings: Settings, file: Path | None, clock: Clock) -> tuple[Path, Manifest]:
    """Write a backup, and return its path and manifest.

    It does not migrate, so it also works on a database that this release cannot run.
    """
    if not (settings.database_url or has_database(settings)):
        raise Fault(f"There is no install in {settings.home} to back up. Check BETHINK_HOME and DATABASE_URL.")
    now = clock.now()
    if file is None or file.is_dir():
        file = unused_path(file or backups_folder(settings), "bethink", now)
    elif file.exists() and not (file.is_file() and (not file.stat().st_size or archive.is_backup(file))):
        raise Fault(f"{file} exists, and is not a backup. Choose another name.")
    with servers(settings) as addresses, schema.shared_lock(addresses.database_url) as connection:
        return file, write(settings, connection, file, now)


def backups_folder(settings: Settings) -> Path:
    path = settings.home / folder.BACKUPS
    try:
        path.mkdir(mode=0o700, exist_ok=True)
    except OSError as error:
        raise Fault(f"Cannot make {path} ({error.strerror}), so nothing was backed up or changed.") from None
    return path


def unused_path(parent: Path, occasion: str, now: datetime) -> Path:
    """Return a path for a new backup, named for its occasion and time."""
    stem = f"{occasion}-{now:%Y%m%d-%H%M%S}"
    number = 1
    file = parent / f"{stem}{SUFFIX}"
    while file.exists():
        number += 1
        file = parent / f"{stem}_{number}{SUFFIX}"
    return file


def write(settings: Settings, connection: Connection, file: Path, now: datetime) -> Manifest:
    """Write a backup to `file`. The database comes first, so that no row needs a key that the backup lacks."""
    key = recovery_key.ensure(settings)
    file = file.resolve()
    try:
        drafts.sweep(file.parent)
        with archive.writing(file) as zipped:
            database = tables.dump(connection, zipped)
            secret_free = credentials.secret_free_copy(settings)
            files = folder.pack(settings, zipped, file, credentials=False)
            files += folder.pack_texts(zipped, secret_free.files)
            manifest = Manifest(
                bethink_backup=FORMAT,
                release=version("bethink"),
                made_at=now,
                database=database,
                files=files,
                variables=sorted(settings.variables.keys() - _HOST_VARIABLES),
                encrypted_files=_add_credentials(settings, zipped, file, key),
                missing_without_key=secret_free.missing,
            )
            archive.add_manifest(zipped, manifest)
    except (OSError, psycopg.Error, sqlite3.Error) as error:
        raise Fault(f"Cannot back up to {file} ({cause_of(error)}). Nothing was changed.") from None
    return manifest


def _add_credentials(settings: Settings, zipped: ZipFile, file: Path, key: RecoveryKey) -> list[FileEntry]:
    with ZipFile(buffer := io.BytesIO(), "w", ZIP_DEFLATED) as inner:
        entries = folder.pack(settings, inner, file, credentials=True)
    with archive.add(zipped, archive.CREDENTIALS) as stream:
        stream.write(key.encrypt(buffer.getvalue()))
    return entries


def cause_of(error: Exception) -> str:
    if isinstance(error, OSError) and error.strerror:
        names_a_real_file = error.filename and atomic.DRAFT not in str(error.filename)
        return f"{error.strerror}: {error.filename}" if names_a_real_file else error.strerror
    return first_line(error)


def migrate(settings: Settings, url: str) -> int:
    for parent in (settings.home, settings.home / folder.BACKUPS):
        drafts.sweep(parent)
    return schema.migrate(url, partial(_before_migrating, settings))


def _before_migrating(settings: Settings, connection: Connection) -> None:
    """Back up, once for each schema version, so that a migration that keeps failing cannot push out earlier ones."""
    recovery_key.ensure(settings)
    if settings.database_url:  # It is its administrator's to back up, and may be far larger than this host's disk.
        return
    file = backups_folder(settings) / f"before-migrating-{schema.version(connection):04}{SUFFIX}"
    write(settings, connection, file, SystemClock().now())
    log.warning("backup.made The database is about to be migrated. What it held before is in %s", file)
    others = sorted({*file.parent.glob(f"before-migrating-*{SUFFIX}")} - {file}, reverse=True)
    for old in others[settings.database.backups_kept - 1 :]:
        old.unlink()
