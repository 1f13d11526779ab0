"""The embedded PostgreSQL. It has no TCP port, and trusts whoever can reach its socket."""

import os
import shutil
import subprocess
from pathlib import Path
from urllib.parse import quote

import psycopg

from cli.servers.server import Server, server_user

_USER = "bethink"
_SETTINGS = (
    "listen_addresses=",
    "shared_buffers=128MB",
    "dynamic_shared_memory_type=mmap",  # Kept in the data folder, so a killed server leaks none.
    "log_checkpoints=off",
    "log_error_verbosity=terse",  # Details quote rows, and so what people said.
    "log_parameter_max_length=0",
)


class Postgres(Server):
    name = "postgres"

    @property
    def url(self) -> str:
        return f"postgresql://{_USER}@/postgres?host={quote(str(self.sockets), safe='')}&port=5432"

    def is_answering(self) -> bool:
        try:
            psycopg.connect(self.url, connect_timeout=10).close()
        except psycopg.OperationalError as error:
            return "too many clients" in str(error)
        return True

    def launch(self) -> subprocess.Popen[bytes]:
        # Under root, the data folder lies inside a private one. The server's user gets in through
        # a descriptor opened for it here, and so no folder has to be loosened.
        descriptor = os.open(self.data, os.O_RDONLY)
        try:
            by_descriptor = server_user() and Path("/proc/self/fd").is_dir()
            path = f"/proc/self/fd/{descriptor}/." if by_descriptor else str(self.data)
            self._initialise(path, descriptor)
            for stale in (self.data / "postmaster.pid", *self.sockets.glob(".s.PGSQL.*")):
                stale.unlink(missing_ok=True)
            options = [f"--{setting}" for setting in _SETTINGS]
            return self.spawn("postgres", "-D", path, "-k", str(self.sockets), *options, keep_open=[descriptor])
        finally:
            os.close(descriptor)

    def _initialise(self, path: str, descriptor: int) -> None:
        unfinished = self.home / "run" / "initdb"
        if unfinished.exists():  # It was interrupted, so the folder has never held any data.
            for entry in self.data.iterdir():
                if entry.is_dir():
                    shutil.rmtree(entry)
                else:
                    entry.unlink()
        if any(self.data.iterdir()):
            self.data.chmod(0o700)  # A copy may have lost the mode that PostgreSQL insists on.
            return
        unfinished.touch()
        locale = ("-E", "UTF8", "--locale-provider=builtin", "--locale=C.UTF-8")
        if self.spawn("initdb", "-D", path, "-U", _USER, "-A", "trust", *locale, keep_open=[descriptor]).wait():
            raise self.failure()
        unfinished.unlink()
        os.sync()
