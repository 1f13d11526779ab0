"""The real `bethink` command, in processes of its own."""

import os
import signal
import socket
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import psutil
import psycopg

from tests.support import forking
from tests.support.stage import PLATFORMS
from tests.support.waiting import eventually
from tests.support.world import Outside, inherited_cache

BETHINK = str(Path(sys.executable).with_name("bethink"))
_OURS = ("BETHINK_", "OPENAI_", "DATABASE_URL", "REDIS_URL", *(f"{name.upper()}_" for name in PLATFORMS))


def inherited():
    """This machine's environment, less whatever would point a test at someone's real install."""
    left_out = (*_OURS, "LANG", "LC_", "PYTHONDONTWRITEBYTECODE")  # With the last, every start would compile again.
    return {name: value for name, value in os.environ.items() if not name.startswith(left_out)} | inherited_cache()


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Program(Outside):
    def __init__(self, folder):
        self.folder = folder
        super().__init__(folder / "home")
        self.started = []

    def _environment(self, changes):
        every = inherited() | self.variables | changes
        return {name: str(value) for name, value in every.items() if value is not None}

    def run(self, *arguments, typed="", **changes):
        typed = typed if isinstance(typed, bytes) else typed.encode()
        environment = self._environment(changes)
        return forking.run(arguments, typed=typed, cwd=self.folder, environment=environment, timeout=100)

    def start(self, *arguments, **changes):
        log = self.folder / f"{len(self.started)}.log"
        with log.open("w") as file:
            process = subprocess.Popen(
                [BETHINK, *arguments],
                stdin=subprocess.PIPE,
                stdout=file,
                stderr=file,
                cwd=self.folder,
                env=self._environment(changes),
            )
        process.output = log.read_text
        self.started.append(process)
        return process

    def serve(self, role="run", **changes):
        process = self.start(role, **changes)
        eventually(lambda: "bethink.started" in process.output() or process.poll() is not None, patience=100)
        assert process.poll() is None, process.output()
        return process

    def make_reminders_due(self):
        """On external servers. A reminder set a few seconds off would ring too soon on a slow machine."""
        with psycopg.connect(self.variables["DATABASE_URL"]) as connection:
            connection.execute("UPDATE reminders SET due_at = now()")

    def servers(self):
        """The embedded servers' processes, which work in this install's folder."""
        found = []
        for process in psutil.process_iter():
            with suppress(psutil.Error):
                if Path(process.cwd()).parent == self.home:
                    found.append(process)
        return found

    def kill_everything(self):
        for process in [*self.started, *self.servers()]:
            with suppress(psutil.Error):
                process.send_signal(signal.SIGKILL)
        for process in self.started:
            process.wait()

    def close(self):
        for process in self.started:
            process.terminate()
        for process in self.started:
            with suppress(subprocess.TimeoutExpired):
                process.wait(20)
        self.kill_everything()
        super().close()
