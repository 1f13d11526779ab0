"""Signs of life from this process's parts: its clock, its workers, and each platform's receive loop.

A part records its heartbeat in memory, which costs nothing. The thread that renews leases publishes them all.
"""

import json
import math
import time
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from core.base.text import one_line, storable
from core.db.database import Database, Tx

CLOCK = "clock"
WORKER = "worker"
SETTINGS = "settings"

_LONGEST_PROBLEM = 500


@dataclass(frozen=True)
class HeartbeatReport:
    sound: list[str]
    late: list[str]


_NOTHING = HeartbeatReport([], [])


class Heartbeats:
    def __init__(self, database: Database, lifetime: float) -> None:
        self._database = database
        self._lifetime = lifetime
        self._process = uuid.uuid4()
        self._healthy_until: dict[str, float] = {}
        self._problems: dict[str, str] = {}
        self._published: tuple[HeartbeatReport, dict[str, str]] = (_NOTHING, {})
        self._published_at = -math.inf

    @contextmanager
    def running(self, part: str) -> Iterator[None]:
        """Track a part while the block lasts. It counts as late until its first beat."""
        self.mark_unhealthy(part)
        try:
            yield
        finally:
            self._healthy_until.pop(part, None)
            self._problems.pop(part, None)

    def beat(self, part: str, seconds: float = math.inf) -> None:
        """Record that the part works. It is late unless it beats again within this time."""
        if part in self._healthy_until:
            self._healthy_until[part] = time.monotonic() + seconds
            self._problems.pop(part, None)

    def mark_unhealthy(self, part: str) -> None:
        self._healthy_until[part] = -math.inf

    def report_problem(self, part: str, problem: str, secrets: Iterable[str]) -> None:
        """Say what is wrong with the part, without these secrets. It stands until the part's next beat."""
        for secret in secrets:
            problem = problem.replace(secret, "[secret]")
        self._problems[part] = one_line(storable(problem), _LONGEST_PROBLEM)

    def clear_problem(self, part: str) -> None:
        """Take back what was said to be wrong, for a part that does not beat, such as one that stands by."""
        self._problems.pop(part, None)

    def publish(self) -> None:
        """Write the heartbeats to the database, if they have changed or are about to run out.

        A process with no parts writes nothing.
        """
        now = time.monotonic()
        parts = sorted(self._healthy_until.copy().items())
        report = HeartbeatReport(
            sound=[part for part, until in parts if until > now],
            late=[part for part, until in parts if until <= now],
        )
        problems = self._problems.copy()
        is_running_out = bool(parts) and now - self._published_at >= self._lifetime / 3
        if (report, problems) == self._published and not is_running_out:
            return
        with self._database.transaction() as tx:
            tx.run(
                """
                INSERT INTO pulses VALUES (
                    %(process)s, %(sound)s, %(late)s, clock_timestamp() + make_interval(secs => %(lifetime)s),
                    %(problems)s::jsonb
                )
                ON CONFLICT (process) DO UPDATE
                SET sound = excluded.sound, late = excluded.late, expires_at = excluded.expires_at,
                    problems = excluded.problems
                """,
                process=self._process,
                lifetime=self._lifetime,
                problems=json.dumps(problems),
                **vars(report),
            )
        self._published = (report, problems)
        self._published_at = now

    def withdraw(self) -> None:
        self._healthy_until.clear()
        self._problems.clear()
        self.publish()


def read_report(tx: Tx) -> HeartbeatReport:
    """Return the healthy and late parts of every living process. One that runs in several can be in both lists."""
    reports = tx.all(HeartbeatReport, "SELECT sound, late FROM pulses WHERE expires_at > clock_timestamp()")
    return HeartbeatReport(
        sound=[part for report in reports for part in report.sound],
        late=[part for report in reports for part in report.late],
    )


def problems(tx: Tx) -> dict[str, str]:
    """Return what is wrong with each part that says so, unless another process runs that part well."""
    rows = tx.column(
        """
        WITH living AS (SELECT * FROM pulses WHERE expires_at > clock_timestamp())
        SELECT ARRAY[part, problem] FROM living, jsonb_each_text(problems) AS each (part, problem)
        WHERE NOT EXISTS (SELECT FROM living other WHERE part = ANY(other.sound) AND NOT other.problems ? part)
        """
    )
    return dict(rows)


def prune(tx: Tx) -> None:
    tx.run("DELETE FROM pulses WHERE expires_at < clock_timestamp()")
