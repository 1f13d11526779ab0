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


class _ThreadPool:
    """The threads that serve one queue. One of them waits on Redis, so an idle pool costs next to nothing."""

    def __init__(
        self, name: QueueName, size: int, signals: RedisSignals, services: Callable[[], tuple[Runtime, Models, Toolbox]]
    ) -> None:
        self.name = name
        self.services = services
        self.free_threads = threading.Semaphore(size)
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
            if not self.free_threads.acquire(timeout=max(deadline - time.monotonic(), 0)):
                log.warning("worker.not_drained queue=%s its turns will be taken over", self.name)
                return


class _ThreadingWorker(SimpleWorker):
    """An RQ worker that starts a thread for each job.

    PostgreSQL records who is working on what, so this leaves out the records that RQ would keep of each running job.
    Nor has a job a time limit: a thread cannot be interrupted, and model calls and SQL have their own.
    """

    max_connection_wait_time = 1.0

    def __init__(self, pool: _ThreadPool, queue: Queue) -> None:
        super().__init__([queue], connection=queue.connection, serializer=JSONSerializer, worker_ttl=_WORKER_TTL)
        self._pool = pool
        self._next_beat = 0.0

    def bootstrap(self, *_: Any, **__: Any) -> None:
        self.register_birth()  # type: ignore[no-untyped-call]  # Without RQ's log handlers and its command channel.

    def _install_signal_handlers(self) -> None: ...

    def dequeue_job_and_maintain_ttl(
        self, timeout: int | None, max_idle_time: int | None = None
    ) -> tuple[Job, Queue] | None:
        with self._pool.free_threads:  # While every thread is busy, jobs are left for other workers.
            pass
        taken = super().dequeue_job_and_maintain_ttl(timeout, max_idle_time)
        return None if self._pool.stopping.is_set() else taken

    def heartbeat(self, timeout: int | None = None, pipeline: Pipeline | None = None) -> None:
        """Send a heartbeat if one is due, or stop if asked to. RQ calls this before each wait on Redis."""
        if self._pool.stopping.is_set() and pipeline is None:
            raise StopRequested
        if time.monotonic() > self._next_beat:
            super().heartbeat(timeout, pipeline)
            self._next_beat = time.monotonic() + _WORKER_TTL

    def set_state(self, state: str, pipeline: Pipeline | None = None) -> None:
        if state != self.get_state():
            super().set_state(state, pipeline)

    def execute_job(self, job: Job, queue: Queue) -> None:
        self._pool.free_threads.acquire()
        threading.Thread(target=self._perform, args=(job, queue), name=self._pool.name, daemon=True).start()

    def _perform(self, job: Job, queue: Queue) -> None:
        try:
            with suppress(redis.RedisError), self.connection.pipeline(transaction=False) as pipeline:
                pipeline.lrem(queue.intermediate_queue_key, 1, job.id)
                pipeline.delete(job.key)
                pipeline.execute()
            functions.services.set(self._pool.services())
            job.perform()
        except Exception:
            log.exception("job.failed job=%s", job.description)
        finally:
            self._pool.free_threads.release()


def _is_not_about_redis(record: logging.LogRecord) -> bool:
    """Filter out RQ's reports of a Redis outage, which come every second. The signals report it once."""
    return "Redis" not in str(record.msg) and not (record.exc_info and isinstance(record.exc_info[1], redis.RedisError))


@contextmanager
def working(runtime: Runtime, toolbox: Toolbox) -> Iterator[None]:
    """Serve the queues. On the way out, running turns get a while to finish."""
    signals = runtime.signals
    assert isinstance(signals, RedisSignals)
    rq_log = logging.getLogger("rq.worker")
    rq_log.setLevel(logging.WARNING)  # RQ turns it up to INFO on import.
    rq_log.addFilter(_is_not_about_redis)
    tuning = runtime.settings.workers
    services = Services(runtime, toolbox)
    if not signals.has_own_queues:  # A terminal's settings are its own, and may not be the install's.
        services.plan_for_settings()
    sizes: dict[QueueName, int] = {
        "turn": tuning.turns,
        "quick": tuning.quick,
        "task": tuning.tasks,
        "timed": _TIMED_THREADS,
        "background": tuning.background,
    }
    pools = [_ThreadPool(name, size, signals, services.current) for name, size in sizes.items()]
    try:
        if signals.has_own_queues:
            yield
        else:
            with runtime.leases.heartbeats.running(WORKER):
                runtime.leases.heartbeats.beat(WORKER)  # A pool that hangs shows in the work that it leaves.
                yield
    finally:
        deadline = time.monotonic() + tuning.drain
        for pool in pools:
            pool.stopping.set()
        for pool in pools:
            pool.wait_until_idle(deadline)
