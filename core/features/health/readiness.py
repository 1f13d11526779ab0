"""Whether every part is doing its job, judged from the database alone, so that any process can tell."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from core.config.settings import Settings
from core.db import heartbeats, pause
from core.db.database import Outage, Tx
from core.db.heartbeats import CLOCK, WORKER, HeartbeatReport
from core.db.runtime import Runtime
from core.features.health import queues, storage

State = Literal["ok", "unreachable", "absent", "stalled", "paused", "full", "unwritable"]

POSTGRESQL, REDIS = "postgresql", "redis"


@dataclass(frozen=True)
class Check:
    part: str
    state: State
    problem: str = ""
    """With its remedy. Anyone may read it."""


NO_DATABASE = Check(POSTGRESQL, "unreachable", "PostgreSQL does not answer. Check DATABASE_URL, and that it runs.")
_NO_REDIS = Check(REDIS, "unreachable", "Redis does not answer. Check REDIS_URL, and that it runs.")


def check(runtime: Runtime) -> list[Check]:
    redis = Check(REDIS, "ok") if runtime.signals.is_reachable() else _NO_REDIS
    try:
        with runtime.database.transaction() as tx:
            parts = roles(tx, runtime.settings, runtime.clock.now())
            return [check_writable(tx), redis, *check_disk(runtime.settings), *parts]
    except Outage:
        return [NO_DATABASE, redis, *check_disk(runtime.settings)]


def check_writable(tx: Tx) -> Check:
    """Check that the database can store a message. One that cannot still answers every query."""
    if cause := storage.write_failure(tx):
        return Check(POSTGRESQL, "unwritable", f"PostgreSQL cannot store anything, as {cause}.")
    return Check(POSTGRESQL, "ok")


def check_disk(settings: Settings) -> list[Check]:
    """Return a failed check if the disk is full, and otherwise none."""
    if storage.is_full(settings.home):
        return [Check("disk", "full", "The disk that holds the data folder is full, or nearly. Free some space.")]
    return []


def roles(tx: Tx, settings: Settings, now: datetime) -> list[Check]:
    heard = heartbeats.read_report(tx)
    leases = _held_leases(tx)
    sending = [Check("sending", "paused", pause.NOTICE)] if pause.is_on(tx) else _platforms(settings, heard, leases)
    return [_clock(heard), _worker(tx, settings, now, heard, leases), *sending]


def platforms(tx: Tx, settings: Settings) -> list[Check]:
    return list(_platforms(settings, heartbeats.read_report(tx), _held_leases(tx)))


def _held_leases(tx: Tx) -> list[str]:
    return tx.column("SELECT name FROM leases WHERE expires_at > clock_timestamp()")


def platforms_in(settings: Settings) -> set[str]:
    """Return the platforms that are set, and those that are off because a setting of their own is malformed."""
    return {
        platform.name
        for platform in settings.platforms
        if platform.is_set(settings) or any(f"{platform.name}_" in line.lower() for line in settings.left_out)
    }


def _clock(heard: HeartbeatReport) -> Check:
    if CLOCK in heard.sound:
        return Check(CLOCK, "ok")
    if CLOCK in heard.late:
        return Check(CLOCK, "stalled", "The clock is not ticking. Search its log for clock.failed, or restart it.")
    return Check(CLOCK, "absent", "No clock is running. Start bethink run, or the clock role.")


def _worker(tx: Tx, settings: Settings, now: datetime, heard: HeartbeatReport, leases: list[str]) -> Check:
    if WORKER not in heard.sound:
        return Check(WORKER, "absent", "No worker is running. Start bethink run, or the worker role.")
    overdue = [queue.name for queue in queues.waiting_for_worker(tx, now) if queue.seconds > settings.health.untaken]
    # Jobs are few at a time and may take minutes, so those that wait behind a running one are in order.
    if any(name.startswith("errand:") for name in leases):
        overdue = [name for name in overdue if name != "background"]
    if overdue:
        problem = f"Nobody takes the work that is due in: {', '.join(overdue)}. Restart the workers, or add one."
        return Check(WORKER, "stalled", problem)
    return Check(WORKER, "ok")


def _platforms(settings: Settings, heard: HeartbeatReport, leases: list[str]) -> Iterator[Check]:
    """Check each platform. A gateway may know of a platform whose token this process was not given."""
    heard_of = {name for name in (*heard.sound, *heard.late) if settings.platform(name)}
    for platform in sorted(platforms_in(settings) | heard_of):
        title = platform.title()
        if not any(name.startswith(f"bot:{platform}:") for name in leases):
            yield Check(platform, "absent", f"No gateway is serving {title}. Start one, or run bethink doctor.")
        elif platform not in heard.sound:
            yield Check(platform, "stalled", f"The gateway is not receiving from {title}. Its log says why.")
        else:
            yield Check(platform, "ok")
