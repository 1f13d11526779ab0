"""A real PgBouncer in transaction mode, on loopback, in front of one database."""

import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path

import psycopg
from psycopg.conninfo import conninfo_to_dict

from cli.servers.server import chown_to_server_user, server_user
from tests.support.program import free_port
from tests.support.waiting import eventually


@contextmanager
def pgbouncer(database_url):
    """Yields the address to use in place of `database_url`."""
    program = shutil.which("pgbouncer", path=f"{os.environ['PATH']}:/usr/sbin")
    assert program, "PgBouncer is not installed"
    behind, port = conninfo_to_dict(database_url), free_port()
    url = f"postgresql://anyone@127.0.0.1:{port}/pooled"
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "pgbouncer.ini").write_text(
            f"[databases]\npooled = {' '.join(f'{name}={value}' for name, value in behind.items())}\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\nauth_type = any\n"
            "pool_mode = transaction\ndefault_pool_size = 5\nserver_round_robin = 1\n"
        )
        chown_to_server_user(Path(folder))
        user = server_user()
        server = subprocess.Popen([program, "-q", "pgbouncer.ini"], cwd=folder, user=user and user.pw_uid)

        def answers():
            assert server.poll() is None
            with suppress(psycopg.OperationalError), psycopg.connect(url):
                return True

        try:
            eventually(answers)
            yield url
        finally:
            server.kill()
            server.wait()
