"""A program that is talked to in lines, within limits on time, memory and output."""

import os
import selectors
import signal
import subprocess
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

_LOOK_EVERY = 0.1
_MOST_PROCESSES = 64
_KEPT_OF_ERRORS = 65536
# The shell sets the limits, as Python cannot safely do so between fork and exec in a process with threads.
# The one on data, unlike the one on address space, suits runtimes such as Node, which reserve far more than they use.
_LIMITED = '{{ ulimit -c 0; ulimit -d {kilobytes}; ulimit -f {blocks}; }} 2>/dev/null; exec "$@"'


@dataclass(frozen=True)
class Limits:
    seconds: float
    megabytes: int
    output: int


class Process:
    """Use it from one thread, which must outlive it: the sandbox dies with the thread that started it."""

    def __init__(
        self, words: Sequence[str], folder: Path, env: Mapping[str, str], limits: Limits, called_off: threading.Event
    ) -> None:
        self.breach = ""
        """Why it was killed, as a clause."""
        self.errors = b""
        """The end of its standard error."""
        self._limits, self._called_off = limits, called_off
        self._deadline = time.monotonic() + limits.seconds
        self._unsent = bytearray()
        self._is_all_said = False
        self._over = threading.Event()
        script = _LIMITED.format(kilobytes=limits.megabytes * 1024, blocks=limits.megabytes * 2048)
        pipe = subprocess.PIPE
        self._child = child = subprocess.Popen(
            ["/bin/sh", "-c", script, "sh", *words],
            stdin=pipe,
            stdout=pipe,
            stderr=pipe,
            bufsize=0,
            cwd=folder,
            env=env,
            start_new_session=True,
        )
        assert child.stdin
        assert child.stdout
        assert child.stderr
        self._stdin, self._stdout, self._stderr = child.stdin, child.stdout, child.stderr
        os.set_blocking(self._stdin.fileno(), False)
        self._root = psutil.Process(child.pid)
        # A thread of its own, so that the limits hold while this one waits for the model.
        self._guard = threading.Thread(target=self._watch, name="tool-guard", daemon=True)
        self._guard.start()

    def say(self, line: bytes) -> None:
        """Queue a line for the program.

        It is written while `lines` is being read, so that a program which does not read blocks nobody.
        """
        self._unsent += line + b"\n"

    def hang_up(self, *, grace: float | None = None) -> None:
        """End its input after what has been queued. With `grace`, it has only so many seconds more."""
        self._is_all_said = True
        if grace is not None:
            self._deadline = min(self._deadline, time.monotonic() + grace)

    def lines(self) -> Iterator[bytes]:
        """Yield its lines until it has ended, or been killed."""
        rest = b""
        room = self._limits.output
        readable = [self._stdout, self._stderr]
        while (readable or self._write()) and not self.breach:
            has_ended = self._child.poll() is not None
            with selectors.PollSelector() as selector:
                for stream in readable:
                    selector.register(stream, selectors.EVENT_READ, stream)
                if self._write():
                    selector.register(self._stdin, selectors.EVENT_WRITE)
                ready = [key.data for key, _ in selector.select(0 if has_ended else _LOOK_EVERY) if key.data]
            if has_ended and not ready:  # Something that it left behind holds the pipes.
                break
            for stream in ready:
                if not (chunk := os.read(stream.fileno(), 65536)):
                    readable.remove(stream)
                elif (room := room - len(chunk)) < 0:
                    self._kill(f"wrote more than {self._limits.output:,} bytes")
                elif stream is self._stderr:
                    self.errors = (self.errors + chunk)[-_KEPT_OF_ERRORS:]
                else:
                    *whole, rest = (rest + chunk).split(b"\n")
                    yield from whole
        if not self.breach:
            yield rest

    def wait(self) -> int:
        return self._child.wait()  # The guard sees to it that this ends.

    def close(self) -> None:
        self._over.set()
        self._guard.join()
        self._kill("")
        self._child.wait()
        for stream in (self._stdin, self._stdout, self._stderr):
            stream.close()

    def _write(self) -> bool:
        """Write what the pipe will take, and return whether some is still waiting."""
        try:
            if self._unsent and not self._stdin.closed:
                del self._unsent[: os.write(self._stdin.fileno(), self._unsent[:65536])]
        except BlockingIOError:
            return True
        except BrokenPipeError:
            self._stdin.close()
        if self._is_all_said and not self._unsent:
            self._stdin.close()
        return bool(self._unsent) and not self._stdin.closed

    def _watch(self) -> None:
        while not self._over.wait(_LOOK_EVERY) and self._child.returncode is None:
            if breach := self._find_breach():
                self._kill(breach)
                return

    def _find_breach(self) -> str | None:
        """Return the limit that it has broken, if any.

        The kernel's limit is for each process. This one is for all of them, and counts shared memory.
        """
        if self._called_off.is_set():
            return "was stopped"
        if time.monotonic() > self._deadline:
            return f"took more than {round(self._limits.seconds, 1):g} s"
        family = self._family()
        most = self._limits.megabytes * 2**20
        if len(family) > _MOST_PROCESSES:
            return f"started more than {_MOST_PROCESSES} processes"
        if all(sum(_size(each, exactly=exactly) for each in family) > most for exactly in (False, True)):
            return f"used more than {self._limits.megabytes} MB of memory"
        return None

    def _family(self) -> list[psutil.Process]:
        try:
            return [self._root, *self._root.children(recursive=True)]
        except psutil.Error:
            return []

    def _kill(self, breach: str) -> None:
        self.breach = self.breach or breach
        for process in self._family():
            with suppress(psutil.Error):
                process.kill()
        with suppress(OSError):
            os.killpg(self._child.pid, signal.SIGKILL)


def _size(process: psutil.Process, *, exactly: bool) -> int:
    """Return the bytes that a process holds.

    The exact figure divides shared pages among their users, and is slow to get.
    """
    with suppress(psutil.Error):
        if exactly:
            with suppress(psutil.AccessDenied, AttributeError):
                return process.memory_full_info().pss
        return process.memory_info().rss
    return 0
