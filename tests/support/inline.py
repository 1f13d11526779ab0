"""A Bethink with no threads, queues or polling. It works only while a test waits, and until nothing is left to do.

Intake, turns, the clock, the outbox and the Telegram adapter are the real ones, on real PostgreSQL.
"""

import asyncio
from collections import deque
from contextlib import closing

from bots.gateway import room_members
from bots.gateway import serving as gateway_serving
from bots.gateway.fetcher import Fetcher
from bots.gateway.previews import Previews
from bots.gateway.rate_limits import SendRateLimiter
from bots.gateway.receiver import EventReceiver
from bots.gateway.sender import OutboxSender
from bots.telegram import PLATFORM as TELEGRAM
from bots.telegram.translate import UPDATES
from cli import config, platforms, wiring
from cli.live import LiveConfiguration
from core.db.leases import LeaseKeeper
from core.db.runtime import Runtime
from core.features.registry import FEATURES
from core.scheduler import job_runner
from core.scheduler.tick import tick
from core.turn import pipeline
from jobs.services import Services
from tests.standins.telegram_stage import TelegramStage
from tests.support import waiting
from tests.support.world import World


class QueuedSignals:
    """Keeps the jobs that Redis would carry."""

    def __init__(self):
        self.jobs = deque()

    def wake(self, conversation_id, lane):
        self._add(_drain, conversation_id, lane)

    def start_job(self, kind, subject, *, is_timed):
        self._add(_run_job, kind, subject)

    def _add(self, *job):
        if job not in self.jobs:
            self.jobs.append(job)

    def is_backed_up(self, lane):
        return False

    def is_reachable(self):
        return True

    def tell_gateway(self, platform, progress=None):
        """The gateway looks after every job anyway, and there is no time in which to show a preview."""


def _drain(services, conversation_id, lane):
    pipeline.drain(*services.current(), conversation_id, lane)


def _run_job(services, kind, subject):
    runtime, models, _ = services.current()
    job_runner.run(runtime, models, kind, subject)


class InlineGateway:
    """Takes updates straight from the stand-in, and sends to it over HTTP."""

    def __init__(self, runtime, telegram):
        self._runtime, self._telegram = runtime, telegram
        self._runner = asyncio.Runner()
        self._spawned = deque()
        self._adapter = adapter = platforms.adapter(TELEGRAM, runtime)
        self._lease = self._runner.run(gateway_serving.wait_for_lease(runtime, adapter))
        limiter, spawn = SendRateLimiter(adapter.capabilities), self._spawned.append
        self._receiver = EventReceiver(runtime, adapter, limiter, spawn)
        self._sender = OutboxSender(
            runtime, adapter, limiter, Previews(runtime, adapter, limiter, spawn), lease=self._lease, only=None
        )
        self._fetcher = Fetcher(runtime, adapter, spawn, None)
        telegram.allowed_updates = UPDATES

    def receive(self):
        """Take in all that was sent, with its files. Returns whether there was anything."""
        return self._runner.run(self._receive())

    async def _receive(self):
        was_sent = bool(self._telegram.updates)
        while self._telegram.updates:
            await self._adapter.receive_update(self._telegram.updates.pop(0), self._receiver.receive)
        await self._fetcher.start_waiting()
        was_fetched = bool(self._spawned)
        while self._spawned:
            await self._spawned.popleft()
        while await room_members.read_next(self._runtime, self._adapter):
            pass
        return was_sent or was_fetched

    def send(self):
        """Empty the outbox, as far as it is due."""
        while self._runner.run(self._sender.send_due()):
            pass

    def close(self):
        self._runner.run(self._adapter.close())
        self._runner.close()
        self._runtime.leases.release(self._lease)


class InlineWorld(World):
    def __init__(self, home, shared, redis_url):
        super().__init__(home, shared.url, redis_url)
        self._database = shared.database

    def add(self, stage_class):
        assert stage_class is TelegramStage, "Mark the test with full_world."
        return super().add(stage_class)

    def _run(self, roles):
        assert "web" not in roles, "Mark the test with full_world."
        settings, running = config.load(self.variables), self._running
        keeper = running.enter_context(closing(LeaseKeeper(self._database, settings.leases)))
        configuration = LiveConfiguration(settings, self._database, self.clock)
        self.runtime = Runtime(configuration, self._database, self.clock, QueuedSignals(), keeper, FEATURES)
        self._has_clock, self._gateway, self._services = "clock" in roles, None, None
        if "gateway" in roles:
            self._gateway = running.enter_context(closing(InlineGateway(self.runtime, self.telegram)))
        if "worker" in roles:
            self._services = Services(self.runtime, running.enter_context(wiring.open_toolbox(self.runtime.settings)))
            self._services.plan_for_settings()
        running.enter_context(waiting.working(self._work))

    def settle(self):
        self._work()
        super().settle()

    def _work(self):
        """Do all that can be done now. Returns whether there was anything."""
        rounds = 0
        while self._round():
            rounds += 1
        return rounds > 0

    def _round(self):
        """As under `bethink run`, where the clock is the slowest, what people sent is answered before what is due."""
        was_busy = bool(self._gateway and self._gateway.receive())
        if self._has_clock and not (was_busy or self._waiting_jobs):
            tick(self.runtime)
        while jobs := self._waiting_jobs:
            job, *arguments = jobs.popleft()
            job(self._services, *arguments)
            was_busy = True
        if self._gateway:
            self._gateway.send()
        return was_busy

    @property
    def _waiting_jobs(self):
        return self.runtime.signals.jobs if self._services else ()
