import subprocess
import sys
import tempfile
import time
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

import psycopg

from cli import config
from cli.servers.embedded import servers
from tests.standins.telegram_stage import TelegramUser
from tests.support.program import Program, inherited


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    at_most: float | None = None
    at_least: float | None = None

    @property
    def is_missed(self):
        too_high = self.at_most is not None and self.value > self.at_most
        return too_high or (self.at_least is not None and self.value < self.at_least)

    def __str__(self):
        bounds = (("at most", self.at_most), ("at least", self.at_least))
        target = ", ".join(f"{word} {bound:,g}" for word, bound in bounds if bound is not None)
        verdict = f"  {target}: {'MISSED' if self.is_missed else 'met'}" if target else ""
        decimals = sum(abs(self.value) < limit for limit in (1, 10, 100)) if isinstance(self.value, float) else 0
        return f"{self.name:66}{self.value:>10,.{decimals}f}{verdict}"


@contextmanager
def fresh_install():
    """Yield a program with default settings and embedded servers, in a folder that is thrown away."""
    with tempfile.TemporaryDirectory() as folder, closing(Program(Path(folder).resolve())) as program:
        yield program


@contextmanager
def relay():
    """Yield stand-ins of its own, served by benchmarks/relay.py on an embedded PostgreSQL."""
    with fresh_install() as program, servers(config.load(inherited() | program.variables)) as addresses:
        variables = inherited() | program.variables | {"DATABASE_URL": addresses.database_url}
        program.started.append(subprocess.Popen([sys.executable, "-m", "benchmarks.relay"], env=variables))
        program.ada.says("hello")
        program.ada.hears(patience=60)
        yield program
        program.started[0].terminate()


def people(program, count):
    """Return this many Telegram users, who are members once the program starts."""
    crowd = [TelegramUser(program.telegram, f"Person {number}", 2000 + number) for number in range(count)]
    program.variables["BETHINK_ALLOW"] += "".join(f",telegram:{user.id}" for user in crowd)
    return crowd


def seconds_to_answer(user, text):
    """Send a message, and return the seconds until its answer."""
    began = time.monotonic()
    user.says(text)
    return user.hears(patience=60).at - began


@contextmanager
def database_of(program):
    with (
        servers(config.load(inherited() | program.variables)) as addresses,
        psycopg.connect(addresses.database_url, autocommit=True) as connection,
    ):
        yield connection
