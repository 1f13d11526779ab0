"""Databases for tests: a new one each, or one that is emptied between them."""

import itertools

import psycopg

from core.db import schema
from core.db.database import Database

_UNNEEDED = ("fsync", "full_page_writes", "synchronous_commit")
_TABLES = "SELECT tablename FROM pg_tables WHERE schemaname = 'public' AND tablename <> 'schema_versions'"
_SCHEMA = "SELECT (SELECT count(*) FROM pg_attribute), (SELECT count(*) FROM pg_trigger), count(*) FROM pg_constraint"
_SEQUENCES = "SELECT array_agg(sequencename::text), array_agg(last_value) FROM pg_sequences"
_RESET_SEQUENCES = """
    SELECT setval(name, coalesce(last, 1), last IS NOT NULL) FROM unnest(%s::text[], %s::bigint[]) kept (name, last)
"""


class Cluster:
    """Embedded servers for the whole run, with a database of its own for each test."""

    def __init__(self, addresses):
        self.redis_url = addresses.redis_url
        self._url = addresses.database_url
        self._numbers = itertools.count()
        self._made = []
        self._run(
            *(f"ALTER SYSTEM SET {name} = off" for name in _UNNEEDED),
            "SELECT pg_reload_conf()",
            "CREATE DATABASE migrated",
        )
        schema.migrate(self._url_of("migrated"))

    def _run(self, *statements, url=None):
        with psycopg.connect(url or self._url, autocommit=True) as connection:
            for statement in statements:
                connection.execute(statement)

    def _url_of(self, name):
        return self._url.replace("/postgres?", f"/{name}?")

    def new_database(self, *, migrated=True, options=""):
        name = f"test_{next(self._numbers)}"
        template = "migrated" if migrated else "template0"
        self._run(f"CREATE DATABASE {name} TEMPLATE {template} STRATEGY file_copy {options}")
        self._made.append(name)
        if migrated:
            self._run("UPDATE install SET id = gen_random_uuid()", url=self._url_of(name))
        return self._url_of(name)

    def new_lasting_database(self):
        url = self.new_database()
        self._made.pop()
        return url

    def drop_databases(self):
        """Kept, they would fill gigabytes, and autovacuum would visit each of them every minute."""
        while self._made:
            self._run(f"DROP DATABASE {self._made.pop()} WITH (FORCE)")


class SharedDatabase:
    """Its connections stay open from test to test. A new one spends most of its time reading the catalogue."""

    def __init__(self, url, settings):
        self.url = url
        self.database = Database(url, settings.database)
        self._connection = connection = psycopg.connect(url, autocommit=True)
        connection.execute("SET session_replication_role = replica")  # No triggers, and so no foreign keys.
        self._schema = connection.execute(_SCHEMA).fetchone()
        self._tables = [name for (name,) in connection.execute(_TABLES)]
        self._seeded = {table: self._dump(table) for table in self._used_tables()}
        self._sequences = connection.execute(_SEQUENCES).fetchone()

    def _used_tables(self):
        sql = "SELECT name FROM unnest(%s::text[]) name WHERE pg_relation_size(name) > 0"
        return [name for (name,) in self._connection.execute(sql, [self._tables])]

    def _dump(self, table):
        with self._connection.cursor().copy(f"COPY {table} TO STDOUT") as rows:
            return b"".join(rows)

    def reset(self):
        """Leave it as the migrations did. The vacuum makes rows lie in the order of their insertion again."""
        connection, used = self._connection, self._used_tables()
        assert connection.execute(_SCHEMA).fetchone() == self._schema, "Changing the schema needs full_world."
        connection.execute("; ".join(f"DELETE FROM {table}" for table in used))
        connection.execute(f"VACUUM {', '.join(used)}")
        for table, data in self._seeded.items():
            with connection.cursor().copy(f"COPY {table} FROM STDIN") as rows:
                rows.write(data)
        connection.execute(_RESET_SEQUENCES, self._sequences)

    def close(self):
        self._connection.close()
        self.database.close()
