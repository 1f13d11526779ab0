"""The hours and weekdays at which a person usually writes, mined at night after a day with messages."""

import calendar
import itertools
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from core.base.ids import AccountId
from core.db.database import Tx
from core.db.runtime import Runtime
from core.db.scheduled_jobs import ScheduledJob
from core.llm.models import Models
from core.memory import tombstones
from core.memory.knowledge import Knowledge
from core.people import accounts

JOB_KIND = "habits"

_COVERED = 0.8  # The usual hours hold this share of their messages,
_MOST_HOURS = 10  # and are no habit if that takes more than these.
_WEEKS = 3  # Weekdays are judged only on this much history.
_HABIT_SPAN = timedelta(days=56)
_LEAST_HOURS = 14  # hours with a message in them, on at least half as many days


@dataclass(frozen=True)
class Habit:
    hours: list[int]
    weekdays: list[int]
    """Empty for all, as `hours` is."""


def find_habit(written_in: Collection[datetime], least: int) -> Habit | None:
    """Find when they usually write.

    Each local hour with a message in it counts once, so that one long talk is no habit.
    """
    days = {hour.date() for hour in written_in}
    if len(written_in) < least or len(days) < least / 2:
        return None
    hours = []
    left = _COVERED * len(written_in)
    for hour, count in Counter(each.hour for each in sorted(written_in)).most_common():
        if left > 0:
            hours.append(hour)
        left -= count
    by_weekday = Counter(day.weekday() for day in days)
    weekdays = [day for day, count in by_weekday.items() if count * 3 >= max(by_weekday.values())]
    has_weekdays = len(weekdays) < 7 and (max(days) - min(days)).days >= 7 * _WEEKS
    habit = Habit(sorted(hours) if len(hours) <= _MOST_HOURS else [], sorted(weekdays) if has_weekdays else [])
    return habit if habit.hours or habit.weekdays else None


def _in_words(name: str, habit: Habit) -> str:
    runs = (list(run) for _, run in itertools.groupby(habit.hours, lambda hour: hour - habit.hours.index(hour)))
    hours = " and ".join(f"{run[0]:02}:00-{run[-1] + 1:02}:00" for run in runs)
    days = ", ".join(f"{calendar.day_name[day]}s" for day in habit.weekdays)
    return f"{name} usually writes" + (f" at {hours}" if hours else "") + (f" on {days}" if days else "")


def run(runtime: Runtime, _: Models, job: ScheduledJob) -> None:
    now = runtime.clock.now()
    with runtime.database.transaction() as tx:
        account = accounts.get(tx, AccountId(job.subject))
        times: Sequence[datetime] = tx.column(
            "SELECT at FROM messages WHERE (scope_id, author_id) = (%(scope)s, %(id)s) AND searchable"
            " AND at > %(since)s",
            scope=account.scope_id,
            id=account.id,
            since=now - _HABIT_SPAN,
        )
        local = (at.astimezone(account.zone(runtime.settings)) for at in times)
        habit = find_habit({at.replace(minute=0, second=0, microsecond=0) for at in local}, _LEAST_HOURS)
        text = _in_words(account.name, habit) if habit else ""
        knowledge = Knowledge.of_scope(tx, account.scope_id, now)
        for old in knowledge.get_many(
            tx.column("SELECT memory_id FROM habits WHERE account_id = %(id)s", id=account.id)
        ):
            if old.text == text:
                return
            knowledge.remove(old.id)
        if habit and tombstones.digest(text) not in tombstones.of(tx, [account.scope_id]):
            memory_id = knowledge.add("trait", text, [], origin="bethink", category="behaviour", confidence=0.6)
            sql = "INSERT INTO habits VALUES (%(id)s, %(memory_id)s, %(hours)s, %(weekdays)s)"
            tx.run(sql, id=account.id, memory_id=memory_id, **vars(habit))


def get(tx: Tx, account_id: AccountId) -> Habit:
    return tx.first(Habit, "SELECT hours, weekdays FROM habits WHERE account_id = %(id)s", id=account_id) or Habit(
        [], []
    )
