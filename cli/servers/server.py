"""A server process that outlives whoever started it, and that any Bethink command can find and stop."""

import os
import pwd
import signal
import subprocess
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from core.base.errors import Fault

_START_TIMEOUT = 120  # Recovery after a crash can take a while.
_STOP_TIMEOUT = 30
_MAX_LOG_BYTES = 5_000_000


def server_user() -> pwd.struct_passwd | None:
    """Return the user who runs the servers when Bethink is root, which PostgreSQL refuses to be."""
    if os.geteuid() != 0:
        return None
    for name in ("bethink", "nobody"):
        with suppress(KeyError):
            return pwd.getpwnam(name)
    raise Fault("As root, Bethink needs a user to run PostgreSQL. Make one with: useradd --system bethink")


def chown_to_server_user(folder: Path) -> None:
    """Give a folder that Bethink made, and all in it, to whoever runs the servers."""
    if (user := server_user()) and folder.stat().st_uid != user.pw_uid:
        for path in [*folder.rglob("*"), folder]:
            os.chown(path, user.pw_uid, user.pw_gid, follow_symlinks=False)


def is_alive(process: psutil.Process | None) -> bool:
    try:
        return process is not None and process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False


def _wait_for_exit(processes: Sequence[psutil.Process]) -> None:
    deadline = time.monotonic() + _STOP_TIMEOUT
    while any(map(is_alive, processes)) and time.monotonic() < deadline:
        time.sleep(0.01)


@dataclass
class Server(ABC):
    prefix: Path
    home: Path
    sockets: Path

    @property
    @abstractmethod
    def name(self) -> str:
        """Return the name of its program."""

    @property
    @abstractmethod
    def url(self) -> str: ...

    @abstractmethod
    def is_answering(self) -> bool: ...

    @abstractmethod
    def launch(self) -> subprocess.Popen[bytes]: ...

    @property
    def data(self) -> Path:
        """Return its data folder. Its processes work there, which is how they are told from any others."""
        return self.home / self.name

    @property
    def log(self) -> Path:
        return self.home / "logs" / f"{self.name}.log"

    def processes(self) -> list[psutil.Process]:
        """Return its running processes. A pid file would not do: after a crash, its number may be anyone's."""
        found = []
        for process in psutil.process_iter():
            with suppress(psutil.Error):
                if process.name().startswith(self.name) and process.cwd() == str(self.data):
                    found.append(process)
        return found

    def main_process(self) -> psutil.Process | None:
        for process in self.processes():
            with suppress(psutil.Error):
                if "".join(process.cmdline()).startswith(os.sep):  # Its children retitle themselves.
                    return process
        return None

    def ensure_running(self) -> None:
        if self.is_answering():
            return
        self.stop()
        self.data.mkdir(mode=0o700, exist_ok=True)
        chown_to_server_user(self.data)
        process = self.launch()
        threading.Thread(target=process.wait, name=f"reap-{self.name}", daemon=True).start()
        deadline = time.monotonic() + _START_TIMEOUT
        while not self.is_answering():
            if process.returncode is not None or time.monotonic() > deadline:
                raise self.failure()
            time.sleep(0.02)

    def stop(self) -> None:
        """Stop it with SIGINT, which is prompt but clean for both servers, and kill whatever is left."""
        if main := self.main_process():
            with suppress(psutil.Error):
                main.send_signal(signal.SIGINT)
            _wait_for_exit([main])
        processes = self.processes()
        for process in processes:
            with suppress(psutil.Error):
                process.kill()
        _wait_for_exit(processes)

    def spawn(self, program: str, *arguments: str, keep_open: Sequence[int] = ()) -> subprocess.Popen[bytes]:
        """Start a program with none of Bethink's secrets, in its own session so that Ctrl-C reaches Bethink first."""
        user = server_user()
        self.log.parent.mkdir(mode=0o700, exist_ok=True)
        if self.log.exists() and self.log.stat().st_size > _MAX_LOG_BYTES:
            self.log.replace(self.log.with_suffix(".log.1"))
        with self.log.open("ab") as log:
            try:
                return subprocess.Popen(
                    [self.prefix / "bin" / program, *arguments],
                    stdin=subprocess.DEVNULL,
                    stdout=log,
                    stderr=log,
                    cwd=self.data,
                    env={"PATH": os.defpath, "LC_ALL": "C", "TZ": "UTC"},
                    start_new_session=True,
                    pass_fds=keep_open,
                    user=user.pw_uid if user else None,
                    group=user.pw_gid if user else None,
                    extra_groups=[] if user else None,
                )
            except OSError as error:
                raise Fault(
                    f"Cannot run {program} from {self.prefix} ({error.strerror}). Set BETHINK_CACHE to a folder"
                    " that every user may read and run programs from."
                ) from None

    def failure(self) -> Fault:
        lines = self.log.read_text(errors="replace").splitlines()[-20:] or ["no output"]
        cause = next((line for line in reversed(lines) if "FATAL" in line or "error" in line), lines[-1])
        return Fault(f"The embedded {self.name} did not start ({cause.strip()}). Its log is {self.log}.")
