"""A whole Bethink in this process, on real PostgreSQL and Valkey, with stand-ins for the outside."""

import asyncio
import os
import re
import threading
import time
from concurrent.futures import Future
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta

import psycopg

from cli import config, wiring
from core.scheduler.tick import tick
from tests.standins.model import ModelServer
from tests.standins.telegram_stage import TelegramStage
from tests.support.waiting import eventually

FAMILY = -100500
RANDOM_DIGITS = re.compile(
    r"(?<=:\d\d)\.\d+"  # parts of a second
    r"|\b0\.\d{4,}|\b\d\.\d+e-"  # scores and vectors
    r"|\\x[0-9a-f]{16,}|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}"  # digests and UUIDs
)

# The same behaviour, with less waiting.
HURRIED = {
    "BETHINK_WORKERS__TICK": "0.05",
    "BETHINK_WORKERS__DRAIN": "0.3",
    "BETHINK_WORKERS__SETTINGS_EVERY": "0.2",
    "BETHINK_LEASES__RENEWAL": "0.2",
    "BETHINK_TURNS__RETRY": "0.05",
    "BETHINK_TURNS__PARKED_RETRY": "0.1",
    "BETHINK_TURNS__PARKED_RETRY_LONGEST": "0.3",
    "BETHINK_CHORES__RETRY": "0.1",
    "BETHINK_CHORES__LOST_AFTER": "3",
    "BETHINK_DELIVERY__POLL": "0.1",
    "BETHINK_DELIVERY__SLOW_POLL": "0.4",
    "BETHINK_DELIVERY__RETRY": "0.05",
    "BETHINK_DELIVERY__RETRY_LONGEST": "0.3",
}

# On a busy machine a preview would be heard in place of the answer, so a test that wants one asks for it.
NO_PREVIEWS = {"BETHINK_DELIVERY__PREVIEW_AFTER": "600"}


def inherited_cache():
    return {name: value for name, value in os.environ.items() if name == "BETHINK_CACHE"}


class MovableClock:
    """It ticks as a real one does, and can also jump."""

    def __init__(self, start):
        self.set(start)

    def now(self):
        return datetime.now(UTC) + self._offset

    def set(self, instant):
        self._offset = datetime.fromisoformat(instant) - datetime.now(UTC)

    def advance(self, **span):
        self._offset += timedelta(**span)


class Outside:
    """The stand-ins, the people, and the settings that point Bethink at them."""

    def __init__(self, home):
        self.home = home
        self.model = ModelServer()
        self.stages = []
        self.variables = {
            "BETHINK_HOME": str(home),
            "BETHINK_TIMEZONE": "UTC",
            "BETHINK_HTTP_PORT": "0",
            "BETHINK_MODEL": "scripted",
            "OPENAI_BASE_URL": self.model.base_url,
            "BETHINK_WEB_TOOLS": "false",  # No test may reach a real search engine.
            "BETHINK_WHISPER_MODEL": "openai/whisper-base",
        }
        stage = self.add(TelegramStage)
        self.telegram, self.ada, self.bo, self.stranger = stage.server, stage.ada, stage.bo, stage.stranger

    def timestamp(self):
        return time.time()

    def add(self, stage_class):
        """Adds a platform, before Bethink starts. tests/support/stage.py says what a stage offers."""
        if not any(isinstance(stage, stage_class) for stage in self.stages):
            self.stages.append(stage := stage_class(self))
            allow = ",".join(member for each in self.stages for member in each.allow)
            self.variables |= stage.variables | {"BETHINK_ALLOW": allow}
        return next(stage for stage in self.stages if isinstance(stage, stage_class))

    def close(self):
        for stage in self.stages:
            stage.close()
        self.model.close()


class World(Outside):
    def __init__(self, home, database_url, redis_url):
        self.clock = MovableClock("2027-01-12T10:15:00+00:00")  # A Tuesday.
        super().__init__(home)
        self.variables |= HURRIED | inherited_cache() | {"DATABASE_URL": database_url, "REDIS_URL": redis_url}
        self.runtime = None
        self._running = ExitStack()
        self._observer = psycopg.connect(database_url, autocommit=True)
        # As in any install after its first answer, the model is known not to begin with reasoning.
        if self.count("pg_tables WHERE tablename = 'unmarked_reasoners'"):
            endpoint = f"{self.model.base_url} scripted"
            self._observer.execute("INSERT INTO unmarked_reasoners VALUES (%s, 20)", [endpoint])

    def timestamp(self):
        return self.clock.now().timestamp()

    def start(self, roles=("gateway", "worker", "clock"), **changes):
        """Starts Bethink, or restarts it. A setting changed to None is unset."""
        self.stop()
        self.variables = {name: str(value) for name, value in (self.variables | changes).items() if value is not None}
        self._run(roles)
        return self

    def _run(self, roles):
        self.runtime = self._running.enter_context(wiring.opened(config.load(self.variables), self.clock))
        started = Future()

        async def serve():
            stop, loop = asyncio.Event(), asyncio.get_running_loop()
            async with wiring.running(self.runtime, roles):
                started.set_result(lambda: loop.call_soon_threadsafe(stop.set))
                await stop.wait()

        thread = threading.Thread(target=asyncio.run, args=(serve(),), daemon=True)
        thread.start()
        stop = started.result(timeout=120)
        self._running.callback(thread.join)
        self._running.callback(stop)

    def stop(self):
        self._running.close()

    def close(self):
        self.stop()
        self._observer.close()
        super().close()

    def rows(self, sql, *params):
        return self._observer.execute(sql, params or None).fetchall()

    def count(self, rows):
        return self.rows(f"SELECT count(*) FROM {rows}")[0][0]

    def dump(self):
        """Every row of every table, as text. Less its random digits, among which a short number can turn up."""
        tables = self.rows("SELECT tablename FROM pg_tables WHERE schemaname = 'public'")
        rows = (row for (table,) in tables for (row,) in self.rows(f"SELECT t::text FROM {table} t"))
        return RANDOM_DIGITS.sub("", "\n".join(rows))

    def settle(self):
        """Waits until all that is due has been answered and sent, so that a test can tell what did not happen."""
        for stage in self.stages:
            stage.settle()
        due = "SELECT FROM reminders WHERE next_at <= %s"
        eventually(lambda: tick(self.runtime) or not self.rows(due, self.clock.now()))  # Another clock may hold one.
        unanswered = "SELECT FROM inbox WHERE state IN ('pending', 'thinking')"
        eventually(lambda: not self.rows(f"{unanswered} UNION ALL SELECT FROM outbox WHERE state = 'pending'"))
        for stage in self.stages:
            stage.settle()
