"""What a hosting platform brings: a connection pooler, and a port of its choosing."""

import subprocess
from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest

from core.base.errors import Fault
from core.db import schema
from tests.cli.test_backup import back_up, contents, restore
from tests.standins.pgbouncer import pgbouncer
from tests.support.paths import ROOT


def test_behind_pgbouncer_migrations_take_turns_and_leave_no_lock(cluster):
    direct = cluster.new_database(migrated=False)
    with pgbouncer(direct) as pooled, ThreadPoolExecutor() as threads:
        assert sorted(threads.map(schema.migrate, [pooled] * 6)) == [0] * 5 + [len(schema.migrations())]
        assert schema.migrate(pooled) == 0
        with psycopg.connect(direct) as connection:
            here = "database = (SELECT oid FROM pg_database WHERE datname = current_database())"
            assert not connection.execute(f"SELECT FROM pg_locks WHERE locktype = 'advisory' AND {here}").rowcount


def test_behind_pgbouncer_it_talks_reminds_and_backs_up_and_changes_no_session(stopped):
    direct, ada = stopped.variables["DATABASE_URL"], stopped.ada
    with pgbouncer(direct) as pooled:
        stopped.start(DATABASE_URL=pooled)
        for river in ("Nile", "Ob", "Po"):
            assert ada.asks(f"Where is the {river}?") == f"You said: Where is the {river}?"
        ada.asks("remind me in 5 minutes to stir")
        stopped.clock.advance(minutes=5)
        assert "stir" in ada.hears().text
        assert not stopped.count("inbox WHERE failures > 0")
        with stopped.runtime.database.statement() as tx:
            assert tx.value("SHOW statement_timeout") != "0"
        file = back_up(stopped)
        assert contents(file)["tables/reminders"]
        with psycopg.connect(pooled, autocommit=True, prepare_threshold=None) as stranger:
            assert {stranger.execute("SHOW statement_timeout").fetchone() for _ in range(10)} == {("0",)}
        with pytest.raises(Fault, match="connection pooler"):
            restore(stopped, file, replace=True)
        stopped.variables["DATABASE_URL"] = direct
        with pytest.raises(Fault, match="is running"):
            restore(stopped, file, replace=True)
        stopped.stop()


@pytest.mark.parametrize(
    ("given", "used"),
    [({"PORT": "5000"}, "0.0.0.0 5000"), ({"PORT": "5000", "BETHINK_HTTP_PORT": "80"}, "0.0.0.0 80")],
)
def test_the_procfiles_web_line_listens_where_the_host_says(given, used):
    lines = dict(line.split(": ", 1) for line in (ROOT / "Procfile").read_text().splitlines())
    script = f'bethink() {{ echo "$BETHINK_HTTP_HOST $BETHINK_HTTP_PORT"; }}; {lines["web"]}'
    assert subprocess.check_output(["/bin/sh", "-c", script], env=given, text=True).strip() == used
