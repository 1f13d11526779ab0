"""The database into a backup and out of it, with COPY alone: no pg_dump, no superuser, and any supported version.

A backup holds no SQL. Its schema is built again from the migrations, beside the one in use, and takes that one's place
in a single transaction.
"""

import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any
from zipfile import ZipFile

import psycopg
from psycopg import IsolationLevel
from psycopg.sql import SQL, Composed, Identifier

from cli.backups.archive import Contents, add, table_member
from core.base.errors import Fault
from core.db import schema

log = logging.getLogger(__name__)

Connection = psycopg.Connection[Any]

_STAGE = "bethink_restoring"
_NOT_DATA = ("schema_versions", "leases", "pulses")
_CHUNK = 2**16
_SESSION_SETTINGS = """
    SET client_encoding = 'UTF8'; SET datestyle = 'ISO'; SET intervalstyle = 'postgres'; SET timezone = 'UTC';
    SET extra_float_digits = 3; SET statement_timeout = 0; SET idle_in_transaction_session_timeout = 0
"""
_CURRENT_SCHEMA = "(SELECT oid FROM pg_namespace WHERE nspname = current_schema())"
_EXTENSION_OBJECTS = "SELECT classid, objid FROM pg_depend WHERE deptype = 'e'"


def _columns(connection: Connection) -> dict[str, list[str]]:
    """Return each table's columns, less those that PostgreSQL computes."""
    sql = f"""
        SELECT relname::text, array_agg(attname::text ORDER BY attnum)
        FROM pg_class c JOIN pg_attribute ON attrelid = c.oid
        WHERE relnamespace = {_CURRENT_SCHEMA} AND relkind = 'r'
        AND attnum > 0 AND NOT attisdropped AND attgenerated = ''
        AND (c.tableoid, c.oid) NOT IN ({_EXTENSION_OBJECTS}) GROUP BY 1 ORDER BY 1
    """
    return {table: columns for table, columns in connection.execute(sql) if table not in _NOT_DATA}


def _copy_statement(table: str, columns: list[str], direction: str) -> Composed:
    return SQL("COPY {} ({}) {}").format(Identifier(table), SQL(", ").join(map(Identifier, columns)), SQL(direction))


def dump(connection: Connection, archive: ZipFile) -> Contents:
    """Copy every table into the archive, from one snapshot that blocks no writer."""
    before = connection.isolation_level
    connection.isolation_level = IsolationLevel.REPEATABLE_READ
    with connection.transaction():
        connection.execute(_SESSION_SETTINGS.replace("SET ", "SET LOCAL "))
        version = schema.version(connection)
        columns = _columns(connection)
        for table, names in columns.items():
            with (
                add(archive, table_member(table)) as stream,
                connection.cursor().copy(_copy_statement(table, names, "TO STDOUT")) as rows,
            ):
                for row in rows:
                    stream.write(row)
        sql = "SELECT sequencename, last_value FROM pg_sequences WHERE schemaname = current_schema() AND last_value > 0"
        sequences = dict(connection.execute(sql).fetchall())
    connection.isolation_level = before
    return Contents(version=version, columns=columns, sequences=sequences)


def holds_data(connection: Connection) -> bool:
    """Return whether the database has been used, not merely migrated. One that is not Bethink's is refused."""
    tables = _columns(connection)
    if tables and not (schema.version(connection) and "install" in tables):
        raise Fault("The database holds another program's tables. DATABASE_URL must name one that is Bethink's alone.")
    signs_of_use = tables.keys() & {"accounts", "stored_settings", "tool_permissions"}
    return any(connection.execute(f"SELECT FROM {table} LIMIT 1").rowcount for table in signs_of_use)


@contextmanager
def staged(connection: Connection, archive: ZipFile, contents: Contents) -> Iterator[str]:
    """Load and migrate the backup in a schema of its own, which the connection sees inside the block.

    It yields the name of the schema that is in use.
    """
    [(live, path)] = connection.execute("SELECT current_schema(), current_setting('search_path')")
    connection.execute(_SESSION_SETTINGS)
    connection.execute("CREATE EXTENSION IF NOT EXISTS vector")
    connection.execute(f"DROP SCHEMA IF EXISTS {_STAGE} CASCADE; CREATE SCHEMA {_STAGE}")
    try:
        connection.execute("SELECT set_config('search_path', %s, false)", [f"{_STAGE}, {path}"])
        known = schema.migrations()
        for migration in (each for each in known if each.version <= contents.version):
            schema.apply(connection, migration)
        with connection.transaction():
            load(connection, archive, contents)
        for migration in (each for each in known if each.version > contents.version):
            schema.apply(connection, migration)
        yield live
    finally:
        with suppress(psycopg.Error):  # The next restore drops it.
            connection.execute(f"DROP SCHEMA {_STAGE} CASCADE")
            connection.execute("SELECT set_config('search_path', %s, false)", [path])


def load(connection: Connection, archive: ZipFile, contents: Contents) -> None:
    """Fill the current schema's tables from a backup of the same version.

    Tables refer to each other in circles, so the foreign keys are taken off, and checked as they are put back.
    """
    keys = connection.execute(
        "SELECT conrelid::regclass::text, quote_ident(conname), pg_get_constraintdef(oid) FROM pg_constraint"
        f" WHERE contype = 'f' AND connamespace = {_CURRENT_SCHEMA}"
    ).fetchall()
    for table, name, _ in keys:
        connection.execute(f"ALTER TABLE {table} DROP CONSTRAINT {name}")
    tables = _columns(connection)
    for table in sorted(contents.columns.keys() - tables.keys()):
        log.warning("restore.left_out The table %s is not one of Bethink's.", table)
    for table in tables:
        if table not in contents.columns:
            raise Fault(f"The backup lacks the table {table}. Use another copy; nothing was changed.")
        connection.execute(f"DELETE FROM {table}; ALTER TABLE {table} DISABLE TRIGGER USER")
        with (
            archive.open(table_member(table)) as stream,
            connection.cursor().copy(_copy_statement(table, contents.columns[table], "FROM STDIN")) as rows,
        ):
            while chunk := stream.read(_CHUNK):
                rows.write(chunk)
        connection.execute(f"ALTER TABLE {table} ENABLE TRIGGER USER; ANALYZE {table}")
    for table, name, definition in keys:
        connection.execute(f"ALTER TABLE {table} ADD CONSTRAINT {name} {definition}")
    connection.execute(
        "SELECT setval(c.oid, last) FROM unnest(%s::text[], %s::bigint[]) kept (name, last)"
        f" JOIN pg_class c ON relname = name AND relkind = 'S' AND relnamespace = {_CURRENT_SCHEMA}",
        [list(contents.sequences), list(contents.sequences.values())],
    )


def swap(connection: Connection, live: str) -> None:
    """Drop what is in use, and move what is staged into its place. Call it inside a transaction."""
    for kind, identity in _movable_objects(connection, live):
        connection.execute(f"DROP {kind} IF EXISTS {identity} CASCADE")
    for kind, identity in _movable_objects(connection, _STAGE):
        connection.execute(SQL(f"ALTER {kind} {identity} SET SCHEMA ") + Identifier(live))


def _movable_objects(connection: Connection, name: str) -> list[tuple[str, str]]:
    """Return the kind and identity of each object in a schema. Functions come first, as they name types.

    Extensions are left out, as is whatever belongs to one or goes with a table.
    """
    return connection.execute(
        """
        SELECT o.type, o.identity FROM pg_depend d JOIN pg_namespace n ON n.oid = d.refobjid,
             pg_identify_object(d.classid, d.objid, 0) o
        WHERE d.refclassid = 'pg_namespace'::regclass AND n.nspname = %s
        AND o.type IN ('function', 'sequence', 'table', 'type', 'view')
        AND NOT EXISTS (
            SELECT FROM pg_depend part WHERE (part.classid, part.objid, part.objsubid) = (d.classid, d.objid, 0)
            AND part.deptype IN ('a', 'e', 'i')
        )
        ORDER BY o.type
        """,
        [name],
    ).fetchall()
