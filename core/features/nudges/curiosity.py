"""Questions of Bethink's own. Each pursuit is an event in the tasks' lane, and needs its person's yes."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from core.base.audience import Audience
from core.base.ids import AccountId, PersonId
from core.chat import chats, inbox
from core.db.database import Tx
from core.db.runtime import Runtime
from core.features.persona import rapport
from core.people.accounts import Account

_THEIRS = "curiosity_threads t JOIN accounts a ON a.id = t.account_id WHERE a.person_id = %(id)s"

_MOST_THREADS = 2  # open at once
_THREAD_TRIES = 2
_THREAD_GAP = timedelta(days=1)  # between two pursuits for one person


@dataclass(frozen=True)
class _Thread:
    memory_id: int
    account_id: AccountId


@dataclass(frozen=True)
class CuriosityThread:
    id: int
    question: str
    is_open: bool
    tries: int
    at: datetime


def readable(tx: Tx, audience: Audience) -> list[CuriosityThread]:
    """Return the open threads, and then the latest."""
    return tx.all(
        CuriosityThread,
        """
        SELECT m.id, m.text AS question, is_open, tries, m.at FROM curiosity_threads JOIN memories m ON m.id = memory_id
        WHERE m.scope_id = ANY(%(scopes)s) ORDER BY is_open DESC, m.id DESC LIMIT 100
        """,
        scopes=list(audience.readable),
    )


def open_thread(tx: Tx, account: Account, memory_id: int) -> None:
    if tx.run(f"SELECT FROM {_THEIRS} AND is_open", id=account.person_id) < _MOST_THREADS:
        tx.run("INSERT INTO curiosity_threads VALUES (%(memory_id)s, %(id)s)", memory_id=memory_id, id=account.id)


def close(tx: Tx, memory_id: int) -> None:
    tx.run("UPDATE curiosity_threads SET is_open = false WHERE memory_id = %(id)s", id=memory_id)


def return_try(tx: Tx, memory_id: int) -> None:
    """Leave the thread open for another day, as if this pursuit had not begun."""
    sql = "UPDATE curiosity_threads SET is_open = true, tries = greatest(tries - 1, 0) WHERE memory_id = %(id)s"
    tx.run(sql, id=memory_id)


def is_agreed(tx: Tx, memory_id: int) -> bool:
    return bool(tx.value("SELECT is_agreed FROM curiosity_threads WHERE memory_id = %(id)s", id=memory_id))


def agree(tx: Tx, memory_id: int) -> bool:
    """Open the thread with all its tries. Returns False if it is gone, or was agreed to before."""
    sql = """
        UPDATE curiosity_threads SET is_agreed = true, is_open = true, tries = 0, tried_at = NULL
        WHERE memory_id = %(id)s AND NOT is_agreed
    """
    return bool(tx.run(sql, id=memory_id))


def start_due(tx: Tx, runtime: Runtime, person_id: PersonId) -> datetime | None:
    """Start the least tried, if the budget allows, and return when the next may start."""
    now = runtime.clock.now()
    sql = f"SELECT memory_id, account_id FROM {_THEIRS} AND is_open ORDER BY tries, memory_id LIMIT 1"
    if (thread := tx.first(_Thread, sql, id=person_id)) is None:
        return None
    tried_at = tx.value(f"SELECT max(tried_at) FROM {_THEIRS}", id=person_id)
    if tried_at and tried_at + _THREAD_GAP > now:
        next_at: datetime = tried_at + _THREAD_GAP
        return next_at
    chat = chats.private_of(tx, thread.account_id)
    if chat is None or rapport.get(tx, person_id).is_off:
        close(tx, thread.memory_id)
        return now
    tx.run(
        """
        UPDATE curiosity_threads SET tries = tries + 1, tried_at = %(now)s, is_open = tries + 1 < %(most)s
        WHERE memory_id = %(id)s
        """,
        id=thread.memory_id,
        now=now,
        most=_THREAD_TRIES,
    )
    inbox.add_work(tx, "thread", thread.memory_id, chat.id, thread.account_id, now=now)
    tx.when_committed.append(lambda: runtime.signals.wake(chat.id, "task"))
    return now + _THREAD_GAP
