"""The Procfile's roles as processes, on servers that are external to them, and the faults that can hit each."""

import random
import shutil
import signal
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil
import redis

from cli import config
from cli.servers import packages
from cli.servers.postgres import Postgres
from cli.servers.server import chown_to_server_user
from cli.servers.valkey import Valkey
from tests.support.program import inherited
from tests.support.waiting import eventually

ROLES = {"gateway": 2, "worker": 3, "clock": 2}

_PROCFILE = Path(__file__).parents[2] / "Procfile"
_TIMEOUT = 120


class Servers:
    def __init__(self, folder):
        cache = config.load(inherited() | {"BETHINK_HOME": str(folder)}).cache
        prefix = packages.install(cache, packages.SERVERS, "PostgreSQL, pgvector and Valkey")
        self._sockets = Path(tempfile.mkdtemp(prefix="soak-", dir="/tmp"))
        chown_to_server_user(self._sockets)
        (folder / "run").mkdir()
        self.postgres, self.valkey = Postgres(prefix, folder, self._sockets), Valkey(prefix, folder, self._sockets)
        self.variables = {"DATABASE_URL": self.postgres.url, "REDIS_URL": self.valkey.url}

    def start(self):
        self.postgres.ensure_running()
        self.valkey.ensure_running()

    def inject(self, fault):
        if fault.kind == "flush":
            with redis.Redis.from_url(self.valkey.url) as client:
                client.flushall()
            return
        server = self.postgres if fault.target == "postgres" else self.valkey
        if fault.kind == "kill":
            for process in server.processes():
                with suppress(psutil.Error):
                    process.kill()
        server.stop()
        time.sleep(fault.seconds)
        server.ensure_running()

    def close(self):
        self.valkey.stop()
        self.postgres.stop()
        shutil.rmtree(self._sockets)


class Fleet:
    def __init__(self, program, seed):
        self.unclean_exits = []
        """Processes that ended unasked, or with an error after SIGTERM."""
        self._program = program
        self._rng = random.Random(seed)
        rows = (line.split(": ") for line in _PROCFILE.read_text().splitlines())
        self._commands = {role: command.split()[1:] for role, command in rows}
        self._running = {}

    def start(self):
        released = self._program.run(*self._commands["release"])
        assert released.returncode == 0, released.stderr
        for role, count in ROLES.items():
            self._running[role] = [self._program.start(*self._commands[role]) for _ in range(count)]
        for role, count in ROLES.items():
            for index in range(count):
                self._wait_until_started(role, index)

    def _wait_until_started(self, role, index):
        """Wait for a process to start. One that finds a server down exits, and is restarted as a supervisor would."""

        def is_up():
            process = self._running[role][index]
            if process.poll() is not None:
                if "Traceback" in process.output():
                    self._note_exit(role, process)
                self._running[role][index] = self._program.start(*self._commands[role])
                return False
            return "bethink.started" in process.output()

        eventually(is_up, patience=_TIMEOUT)

    def inject(self, fault):
        """Pause or end one process of a role, and return once the role is at full strength again."""
        role, processes = fault.target, self._running[fault.target]
        process = self._rng.choice([each for each in processes if _is_serving(each)] or processes)
        if process.poll() is not None:
            self._note_exit(role, process)
        elif fault.kind == "pause":
            process.send_signal(signal.SIGSTOP)
            time.sleep(fault.seconds)
            process.send_signal(signal.SIGCONT)
            return
        else:
            process.send_signal(signal.SIGKILL if fault.kind == "kill" else signal.SIGTERM)
            if process.wait(_TIMEOUT) and fault.kind == "term":
                self._note_exit(role, process)
        index = processes.index(process)
        processes[index] = self._program.start(*self._commands[role])
        self._wait_until_started(role, index)

    def stop(self):
        everyone = [(role, process) for role, processes in self._running.items() for process in processes]
        for _, process in everyone:
            process.terminate()
        for role, process in everyone:
            if process.wait(_TIMEOUT):
                self._note_exit(role, process)

    def _note_exit(self, role, process):
        self.unclean_exits.append(f"a {role} exited with {process.returncode}: {process.output()[-1000:]}")


def _is_serving(process):
    """Return whether a gateway holds a bot. A fault in one that only stands by would prove nothing."""
    log = process.output()
    return log.rfind("gateway.serving") > log.rfind("gateway.standing_by")
