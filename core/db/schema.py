"""Brings a database up to this release's schema."""

import logging
import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.resources import files
from typing import Any

import psycopg
from psycopg.conninfo import conninfo_to_dict, make_conninfo

from core.base.errors import Fault, first_line
from core.net import addresses

log = logging.getLogger(__name__)

_MIGRATION_LOCK = int.from_bytes(b"bethink")
_SCHEMA_IN_USE_LOCK = int.from_bytes(b"bethinkS")
_LOCK_POLL_SECONDS = 0.05


@dataclass(frozen=True)
class Migration:
    version: int
    sql: str


def migrations() -> list[Migration]:
    found = [file for file in files("migrations").iterdir() if file.name.endswith(".sql")]
    return [
        Migration(int(file.name.split("_")[0]), file.read_text(encoding="utf-8"))
        for file in sorted(found, key=lambda file: file.name)
    ]


def require_tls(url: str) -> str:
    """Return the address, insisting on TLS if the server is on the internet. By default, libpq would go on without."""
    try:
        given = conninfo_to_dict(url)
    except psycopg.Error as error:
        raise connection_fault(error) from None
    mode = given.get("sslmode") or os.environ.get("PGSSLMODE", "prefer")
    hosts = (host for host in str(given.get("host", "")).split(",") if not host.startswith("/"))
    if mode in ("disable", "allow", "prefer") and any(map(addresses.is_on_internet, hosts)):
        return make_conninfo(url, sslmode="require")
    return url


def connect(url: str) -> psycopg.Connection[Any]:
    try:
        connection = psycopg.connect(require_tls(url), autocommit=True, connect_timeout=5, prepare_threshold=None)
    except psycopg.Error as error:
        raise connection_fault(error) from None
    if (encoding := connection.info.parameter_status("server_encoding")) != "UTF8":
        connection.close()
        raise Fault(
            f"The database in DATABASE_URL is encoded as {encoding}, and must be UTF8."
            " Make one with: createdb --encoding=UTF8 --locale=C.UTF-8 --template=template0 NAME"
        )
    return connection


def connection_fault(error: psycopg.Error) -> Fault:
    return Fault(f"Cannot use PostgreSQL ({first_line(error)}). Check DATABASE_URL, and that it is running.")


@contextmanager
def exclusive_lock(url: str) -> Iterator[psycopg.Connection[Any]]:
    """Yield a connection that alone may change the schema."""
    with _holding(url, _MIGRATION_LOCK), _holding(url, _SCHEMA_IN_USE_LOCK), connect(url) as connection:
        yield connection


@contextmanager
def shared_lock(url: str) -> Iterator[psycopg.Connection[Any]]:
    """Yield a connection under which the schema does not change. A process with nothing to migrate can still start."""
    with _holding(url, _SCHEMA_IN_USE_LOCK, shared=True), connect(url) as connection:
        yield connection


@contextmanager
def _holding(url: str, lock: int, *, shared: bool = False) -> Iterator[None]:
    """Hold a lock in a transaction of its own. Behind PgBouncer, a session's lock would outlive its holder.

    It waits outside any transaction, so that those who wait cannot use up a pooler's connections.
    """
    take = "pg_try_advisory_xact_lock_shared" if shared else "pg_try_advisory_xact_lock"
    with connect(url) as connection:
        while True:
            with connection.transaction():
                connection.execute("SET LOCAL idle_in_transaction_session_timeout = 0")
                if connection.execute(f"SELECT {take}({lock})").fetchone() == (True,):
                    yield
                    return
            time.sleep(_LOCK_POLL_SECONDS)


def version(connection: psycopg.Connection[Any]) -> int:
    if connection.execute("SELECT to_regclass('schema_versions')").fetchone() == (None,):
        return 0
    [(current,)] = connection.execute("SELECT coalesce(max(version), 0) FROM schema_versions")
    return int(current)


def pending(connection: psycopg.Connection[Any]) -> list[Migration]:
    """Return the migrations that this database still lacks. Refuse one that a newer release has migrated."""
    known = migrations()
    current = version(connection)
    if current > known[-1].version:
        raise Fault(
            f"The database is at version {current}, newer than this Bethink's {known[-1].version}."
            " Upgrade Bethink; nothing was changed."
        )
    return [migration for migration in known if migration.version > current]


def migrate(url: str, first: Callable[[psycopg.Connection[Any]], None] | None = None) -> int:
    """Apply what is pending, each migration whole or not at all, and return how many.

    `first` is called before a database that is not new is changed.
    """
    with _holding(url, _MIGRATION_LOCK), connect(url) as connection:  # It waits for a restore, too.
        if not pending(connection):
            return 0
    with exclusive_lock(url) as connection:
        todo = pending(connection)
        if todo and first and version(connection):
            first(connection)
        for migration in todo:
            try:
                apply(connection, migration)
            except psycopg.Error as error:
                cause = first_line(error)
                failed = f"Migration {migration.version} failed and changed nothing ({cause})."
                raise Fault(f"{failed} {remedy(cause)}") from None
            log.info("schema.migrated version=%d", migration.version)
        return len(todo)


def apply(connection: psycopg.Connection[Any], migration: Migration) -> None:
    with connection.transaction():
        connection.execute("CREATE TABLE IF NOT EXISTS schema_versions (version integer PRIMARY KEY)")
        connection.execute(migration.sql)
        connection.execute("INSERT INTO schema_versions VALUES (%s)", [migration.version])


def remedy(cause: str) -> str:
    if "halfvec" in cause:
        return "Install pgvector 0.7 or newer on that server, and run ALTER EXTENSION vector UPDATE there."
    if "vector" in cause:
        return "Install pgvector on the server in DATABASE_URL, and run CREATE EXTENSION vector there as a superuser."
    return "DATABASE_URL must name a database that is Bethink's alone, and a user who owns it."
