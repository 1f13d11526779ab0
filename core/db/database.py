"""PostgreSQL: a small pool, borrowed one transaction at a time."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

import psycopg
from pgvector import HalfVector
from pgvector.psycopg.halfvec import HalfVectorBinaryDumper, HalfVectorDumper
from psycopg.rows import args_row, class_row
from psycopg_pool import ConnectionPool

from core.config.tuning import DatabaseTuning

Row = TypeVar("Row")

_MOST_PREPARED = 200  # Statements for each connection. A turn, the clock and the gateway use about a hundred.

# The server tells a vector's type from the statement. pgvector's `register_vector` would look the type up for each
# connection, which fails until the first migration has made the extension.
psycopg.adapters.register_dumper(HalfVector, HalfVectorDumper)  # For the members of an array.
psycopg.adapters.register_dumper(HalfVector, HalfVectorBinaryDumper)

Outage = psycopg.OperationalError
"""The database could not do it just now. The work is not at fault, and can be tried again."""

IN_USE = int.from_bytes(b"bethinkU")
"""An advisory lock that every pooled connection shares, so that a restore can tell that Bethink is running."""

_CONFIGURE_SESSION = """
    SELECT set_config('timezone', 'UTC', %(local)s), set_config('jit', 'off', %(local)s),
           set_config('statement_timeout', %(run)s, %(local)s),
           set_config('idle_in_transaction_session_timeout', %(idle)s, %(local)s)
"""


def is_behind_pooler(connection: psycopg.Connection[Any]) -> bool:
    """Return whether something like PgBouncer stands in between.

    It makes up the process id that it gives its clients.
    """
    return connection.execute("SELECT pg_backend_pid()").fetchone() != (connection.info.backend_pid,)


class Tx:
    """One transaction. SQL names its parameters: `%(name)s`."""

    def __init__(self, connection: psycopg.Connection[Any]) -> None:
        self._connection = connection
        self._savepoints = itertools.count()
        self.when_committed: list[Callable[[], None]] = []
        self._registered_callbacks: set[object] = set()

    def run(self, sql: str, /, **params: object) -> int:
        """Execute a statement, and return the number of rows affected."""
        return self._connection.execute(sql, params).rowcount

    def all(self, row: type[Row], sql: str, /, **params: object) -> list[Row]:
        return self._connection.cursor(row_factory=class_row(row)).execute(sql, params).fetchall()

    def all_by_position(self, row: type[Row], sql: str, /, **params: object) -> list[Row]:
        """Return rows whose columns are in the order of the fields, which is quicker for hundreds of them."""
        return self._connection.cursor(row_factory=args_row(row), binary=True).execute(sql, params).fetchall()

    def first(self, row: type[Row], sql: str, /, **params: object) -> Row | None:
        return next(iter(self.all(row, sql, **params)), None)

    def one(self, row: type[Row], sql: str, /, **params: object) -> Row:
        [only] = self.all(row, sql, **params)
        return only

    def column(self, sql: str, /, **params: object) -> list[Any]:
        return [row[0] for row in self._connection.execute(sql, params)]

    def value(self, sql: str, /, **params: object) -> Any:
        """Return the first column of the first row, or None."""
        return next(iter(self.column(sql, **params)), None)

    def copy(self, into: str, rows: Iterable[Sequence[object]]) -> None:
        """Insert many rows quickly. `into` is a table with its columns."""
        with self._connection.cursor().copy(f"COPY {into} FROM STDIN") as copy:
            for row in rows:
                copy.write_row(row)

    def once_committed(self, callback: Callable[..., None], *arguments: object) -> None:
        """Have a function called after the commit. However often it is asked for, it is called once."""
        if (callback, arguments) not in self._registered_callbacks:
            self._registered_callbacks.add((callback, arguments))
            self.when_committed.append(lambda: callback(*arguments))

    def lift_timeouts(self) -> None:
        """Lift the pool's timeouts until this transaction ends, for work as large as someone's whole history."""
        self.run(
            "SELECT set_config('statement_timeout', '0', true),"
            " set_config('idle_in_transaction_session_timeout', '0', true)"
        )

    @contextmanager
    def savepoint(self) -> Iterator[None]:
        """Run a block in a savepoint, so that an exception undoes what was done inside, and no more."""
        name = f"attempt_{next(self._savepoints)}"  # With one name, an outer one would undo only back to an inner.
        self._connection.execute(f"SAVEPOINT {name}")
        try:
            yield
        except psycopg.Error:
            raise
        except Exception:
            self._connection.execute(f"ROLLBACK TO {name}")
            raise

    def lock(self, name: str) -> None:
        """Lock `name` until this transaction ends, waiting for every other transaction that has locked it."""
        self.run("SELECT pg_advisory_xact_lock(hashtextextended(%(name)s, 0))", name=name)


class Database:
    def __init__(self, url: str, tuning: DatabaseTuning) -> None:
        self._url = url
        self._tuning = tuning
        self._is_behind_pooler = False
        self._pool = ConnectionPool(
            url,
            min_size=2,
            max_size=max(2, tuning.connections),
            kwargs={"connect_timeout": 5, "prepare_threshold": None},
            configure=self._configure,
            timeout=5,
            reconnect_timeout=3,  # A longer one backs off, and is slow to notice a restarted server.
            open=True,
        )

    def _configure(self, connection: psycopg.Connection[Any]) -> None:
        self._is_behind_pooler = is_behind_pooler(connection)
        if not self._is_behind_pooler:
            connection.execute(_CONFIGURE_SESSION, self._session_parameters(is_local=False))
            connection.execute("SELECT pg_advisory_lock_shared(%s)", [IN_USE])
            connection.prepare_threshold = 1
            connection.prepared_max = _MOST_PREPARED
        connection.commit()

    def _session_parameters(self, *, is_local: bool) -> dict[str, object]:
        tuning = self._tuning
        return {"local": is_local, "run": f"{tuning.statement_timeout}s", "idle": f"{tuning.idle_transaction_timeout}s"}

    @contextmanager
    def transaction(self) -> Iterator[Tx]:
        with self._pool.connection() as connection:
            tx = Tx(connection)
            try:
                if self._is_behind_pooler:  # Each transaction may get another session, which is not ours to change.
                    connection.execute(_CONFIGURE_SESSION, self._session_parameters(is_local=True))
                yield tx
            except psycopg.errors.ProgramLimitExceeded as error:  # It counts as an outage, but would never end.
                raise psycopg.DataError(str(error)) from error
            except psycopg.Error as error:
                if not connection.broken:
                    raise
                self._pool.drain()  # The server went away, so the idle connections are dead too.
                raise Outage(str(error)) from error
        for callback in tx.when_committed:
            callback()

    @contextmanager
    def statement(self) -> Iterator[Tx]:
        """Yield a connection in autocommit mode, for one statement. That saves a transaction's two round trips."""
        with self.transaction() as tx:
            if self._is_behind_pooler:
                yield tx
                return
            tx._connection.autocommit = True
            try:
                yield tx
            finally:
                if not tx._connection.closed:
                    tx._connection.autocommit = False

    @contextmanager
    def separate_transaction(self) -> Iterator[Tx]:
        """Yield a transaction on a connection of its own.

        It is for a caller that may hold one of the pool's, and must not wait for another.
        """
        with psycopg.connect(self._url, connect_timeout=5, prepare_threshold=None) as connection:
            yield Tx(connection)

    def close(self) -> None:
        self._pool.close(timeout=1)
