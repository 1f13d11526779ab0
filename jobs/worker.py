"""RQ workers that run their jobs as threads, because a turn spends its time waiting for a model."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import redis
from redis.client import Pipeline
from rq import Queue, SimpleWorker
from rq.exceptions import StopRequested
from rq.job import Job
from rq.serializers import JSONSerializer

from core.agent.toolbox import Toolbox
from core.db.heartbeats import WORKER
from core.db.runtime import Runtime
from core.llm.models import Models
from jobs import functions
from jobs.services import Services
from jobs.signals import QueueName, RedisSignals

log = logging.getLogger(__name__)

_WORKER_TTL = 20  # RQ blocks on an empty queue for this long, less 15 s.
_TIMED_THREADS = 8  # More than one kind of job can take at once.


class _Crew:
    """The threads that serve one queue. One of them waits on Redis, so an idle crew costs next to nothing."""

    def __init__(
        self, name: QueueName, size: int, signals: RedisSignals, serving: Callable[[], tuple[Runtime, Models, Toolbox]]
    ) -> None:
        self.name = name
        self.serving = serving
        self.free = threading.Semaphore(size)
        self.stopping = threading.Event()
        self._size = size
        connection = redis.Redis.from_url(signals.url, socket_connect_timeout=2, max_connections=size + 8)
        self._queue = signals.queue(name, connection)
        threading.Thread(target=self._supervise, name=f"queue-{name}", daemon=True).start()

    def _supervise(self) -> None:
        while not self.stopping.is_set():
            with suppress(redis.RedisError):  # RQ's loop ends on these. The signals have logged the outage.
                _ThreadingWorker(self, self._queue).work()
            self.stopping.wait(0.5)

    def wait_until_idle(self, deadline: float) -> None:
        for _ in range(self._size):
            if not self.free.acquire(timeout=max(deadline - time.monotonic(), 0)):
                log.warning("worker.not_drained queue=%s its turns will be taken over", self.name)
                return


class _ThreadingWorker(SimpleWorker):
    """PostgreSQL records who is at what, so this leaves out the records that RQ would keep of each running job.

    Nor has a job a time limit: a thread cannot be interrupted, and model calls and SQL have their own.
    """

    max_connection_wait_time = 1.0

    def __init__(self, crew: _Crew, queue: Queue) -> None:
        super().__init__([queue], connection=queue.connection, serializer=JSONSerializer, worker_ttl=_WORKER_TTL)
        self._crew = crew
        self._next_beat = 0.0

    def bootstrap(self, *_: Any, **__: Any) -> None:
        self.register_birth()  # type: ignore[no-untyped-call]  # Without RQ's log handlers and its command channel.

    def _install_signal_handlers(self) -> None: ...

    def dequeue_job_and_maintain_ttl(
        self, timeout: int | None, max_idle_time: int | None = None
    ) -> tuple[Job, Queue] | None:
        with self._crew.free:  # While every thread is busy, jobs are left for other workers.
            pass
        taken = super().dequeue_job_and_maintain_ttl(timeout, max_idle_time)
        return None if self._crew.stopping.is_set() else taken

    def heartbeat(self, timeout: int | None = None, pipeline: Pipeline | None = None) -> None:
        """RQ calls this before each wait on Redis, which makes it the place to stop waiting."""
        if self._crew.stopping.is_set() and pipeline is None:
            raise StopRequested
        if time.monotonic() > self._next_beat:
            super().heartbeat(timeout, pipeline)
            self._next_beat = time.monotonic() + _WORKER_TTL

    def set_state(self, state: str, pipeline: Pipeline | None = None) -> None:
        if state != self.get_state():
            super().set_state(state, pipeline)

    def execute_job(self, job: Job, queue: Queue) -> None:
        self._crew.free.acquire()
        threading.Thread(target=self._perform, args=(job, queue), name=self._crew.name, daemon=True).start()

    def _perform(self, job: Job, queue: Queue) -> None:
        try:
            with suppress(redis.RedisError), self.connection.pipeline(transaction=False) as pipeline:
                pipeline.lrem(queue.intermediate_queue_key, 1, job.id)
                pipeline.delete(job.key)
                pipeline.execute()
            functions.serving.set(self._crew.serving())
            job.perform()
        except Exception:
            log.exception("job.failed job=%s", job.description)
        finally:
            self._crew.free.release()


def _is_news(record: logging.LogRecord) -> bool:
    """The signals report an outage of Redis once. RQ would do so every second."""
    return "Redis" not in str(record.msg) and not (record.exc_info and isinstance(record.exc_info[1], redis.RedisError))


@contextmanager
def working(runtime: Runtime, toolbox: Toolbox) -> Iterator[None]:
    """Serves the queues. On the way out, running turns get a while to finish."""
    signals = runtime.signals
    assert isinstance(signals, RedisSignals)
    rq_log = logging.getLogger("rq.worker")
    rq_log.setLevel(logging.WARNING)  # RQ turns it up to INFO on import.
    rq_log.addFilter(_is_news)
    tuning = runtime.settings.workers
    services = Services(runtime, toolbox)
    if not signals.is_apart:  # A terminal's settings are its own, and may not be the install's.
        services.plan_for_settings()
    sizes: dict[QueueName, int] = {
        "turn": tuning.turns,
        "quick": tuning.quick,
        "task": tuning.tasks,
        "timed": _TIMED_THREADS,
        "background": tuning.background,
    }
    crews = [_Crew(name, size, signals, services.current) for name, size in sizes.items()]
    try:
        if signals.is_apart:
            yield
        else:
            with runtime.leases.heartbeats.running(WORKER):
                runtime.leases.heartbeats.beat(WORKER)  # A crew that hangs shows in the work that it leaves.
                yield
    finally:
        deadline = time.monotonic() + tuning.drain
        for crew in crews:
            crew.stopping.set()
        for crew in crews:
            crew.wait_until_idle(deadline)
