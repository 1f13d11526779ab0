"""Signals over Redis: RQ queues for the workers, and a channel for each gateway."""

import asyncio
import logging
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager
from typing import Literal

import redis
import redis.asyncio
from pydantic import TypeAdapter
from rq import Queue
from rq.serializers import JSONSerializer

from core.base.errors import Fault
from core.base.ids import ConversationId
from core.base.signals import Lane, Progress

log = logging.getLogger(__name__)

QueueName = Lane | Literal["timed", "background"]

_PROGRESS_JSON: TypeAdapter[Progress | None] = TypeAdapter(Progress | None)
_SHARED_POOL = "all"
_TIMEOUT = 2
_JOB_LIFETIME = 600  # The clock wakes again whatever is still undone.


def check_redis(url: str) -> None:
    try:
        with redis.Redis.from_url(url, socket_timeout=5, socket_connect_timeout=5) as client:
            client.ping()
    except (redis.RedisError, ValueError) as error:
        raise Fault(f"Cannot use Redis ({error}). Check REDIS_URL, and that it is running.") from None


class RedisSignals:
    def __init__(self, url: str, install: str, pool: str = _SHARED_POOL) -> None:
        self.url = url
        self._install = install
        self._pool = pool
        self._redis = redis.Redis.from_url(url, socket_timeout=_TIMEOUT, socket_connect_timeout=_TIMEOUT)
        self._queues: dict[QueueName, Queue] = {
            name: self.queue(name, self._redis) for name in ("turn", "quick", "task", "timed", "background")
        }
        self._is_down = False

    @property
    def has_own_queues(self) -> bool:
        return self._pool != _SHARED_POOL

    def with_own_queues(self, pool: str) -> "RedisSignals":
        """Return signals with queues of their own, which other workers leave alone."""
        return RedisSignals(self.url, self._install, pool)

    def queue(self, name: QueueName, connection: redis.Redis) -> Queue:
        return Queue(f"{self._install}.{self._pool}.{name}", connection, serializer=JSONSerializer)

    def wake(self, conversation_id: ConversationId, lane: Lane) -> None:
        self._enqueue(lane, "jobs.functions.drain", conversation_id, lane)

    def start_job(self, kind: str, subject: int, *, is_timed: bool) -> None:
        self._enqueue("timed" if is_timed else "background", "jobs.functions.run_job", kind, subject)

    def is_backed_up(self, lane: Lane) -> bool:
        with self._best_effort():
            return self._queues[lane].count > 0
        return True

    def is_reachable(self) -> bool:
        with self._best_effort():
            return bool(self._redis.ping())
        return False

    def tell_gateway(self, platform: str, progress: Progress | None = None) -> None:
        with self._best_effort():
            self._redis.publish(f"{self._install}.{platform}", _PROGRESS_JSON.dump_json(progress))

    async def listen(self, platform: str) -> AsyncIterator[Progress | None]:
        while True:
            # With a socket timeout it writes through `wait_for`, which on Python 3.11 can swallow a cancellation.
            client = redis.asyncio.Redis.from_url(
                self.url, socket_connect_timeout=_TIMEOUT, socket_timeout=None, health_check_interval=30
            )
            try:
                async with client, client.pubsub(ignore_subscribe_messages=True) as channel:
                    await channel.subscribe(f"{self._install}.{platform}")
                    yield None  # Something may have been published before this.
                    while True:
                        if message := await channel.get_message(timeout=30):
                            yield _PROGRESS_JSON.validate_json(message["data"])
            except (redis.RedisError, OSError):
                await asyncio.sleep(1)

    def close(self) -> None:
        self._redis.close()

    def _enqueue(self, queue: QueueName, function: str, *ids: int | str) -> None:
        job = Queue.prepare_data(function, ids, ttl=_JOB_LIFETIME, failure_ttl=_JOB_LIFETIME)
        with self._best_effort():
            self._queues[queue].enqueue_many([job])  # In one round trip, where `enqueue_call` takes two.

    @contextmanager
    def _best_effort(self) -> Iterator[None]:
        try:
            yield
        except redis.RedisError as error:
            if not self._is_down:
                log.warning("redis.unreachable messages are kept until it is back: %s", error)
            self._is_down = True
        else:
            self._is_down = False
