"""Runs failed work once more, at the owner's word."""

import logging

from core.base.events import MOST_FAILURES
from core.base.replies import Reply
from core.chat.outbox import STORED_REPLY
from core.db import scheduled_jobs
from core.db.database import Tx
from core.db.runtime import Runtime
from core.features.health import failures
from core.features.health.failures import Failure
from core.features.local_tools import store as local_tools

log = logging.getLogger(__name__)


class NotFailing(Exception):
    """There is no such failure, or no longer."""


class NoRetry(Exception):
    """It says why."""


def retry(tx: Tx, runtime: Runtime, failure_id: str) -> Failure:
    """Make failed work due again. The clock then finds it, as it finds any that is due."""
    tx.lock("retries")
    now = runtime.clock.now()
    failure = failures.find(tx, now, failure_id)
    if failure is None:
        raise NotFailing("That is not among the failed work. It may have been retried already.")
    if failure.obstacle:
        raise NoRetry(failure.obstacle)
    number = int(failure.id.split("-")[1])
    match failure.kind:
        case "event":
            _answer_again(tx, runtime, number)
        case "reply":
            _send_again(tx, runtime, number, str(failure.platform))
        case "errand":
            scheduled_jobs.run_now(tx, failure.what, number, now)
        case "tool":
            local_tools.request_rerun(tx, number, now)
    log.info("failure.retried id=%s", failure.id)
    return failure


def _text_of(tx: Tx, table: str, row_id: int) -> str:
    """Return the text of a row's message, under its scope's lock.

    Erasure begins by locking the scope, so it has ended by now, or else it will find the new work and stop it.
    """
    message = f"(SELECT message_id FROM {table} WHERE id = %(id)s)"
    tx.run(f"SELECT FROM scopes WHERE id = (SELECT scope_id FROM messages WHERE id = {message}) FOR SHARE", id=row_id)
    text: str | None = tx.value(f"SELECT text FROM messages WHERE id = {message}", id=row_id)
    if text is None:
        raise NoRetry("Its text has been erased.")
    return text


def _answer_again(tx: Tx, runtime: Runtime, event_id: int) -> None:
    """Queue the message as a new event with one try left.

    Ahead of a turn in progress, the old event would hide that turn's journal.
    """
    _text_of(tx, "inbox", event_id)
    tx.run(
        """
        WITH old AS (UPDATE inbox SET state = 'stopped' WHERE id = %(id)s RETURNING *), restored AS (
            UPDATE messages m SET searchable = old.was_searchable, seq = NULL FROM old WHERE m.id = old.message_id
        )
        INSERT INTO inbox (key, kind, conversation_id, account_id, message_id, platform_id, action, reply_to, lane,
                           exact, is_noticed, sent_at, received_at, failures)
        SELECT 'retry:' || id, kind, conversation_id, account_id, message_id, platform_id, action, reply_to, lane,
               exact, is_noticed, sent_at, %(now)s, %(failures)s
        FROM old
        """,
        id=event_id,
        now=runtime.clock.now(),
        failures=MOST_FAILURES - 1,
    )


def _send_again(tx: Tx, runtime: Runtime, outbox_id: int, platform: str) -> None:
    """Queue a reply again, from the transcript. Its audience is checked again at sending, as any reply's is."""
    reply = Reply(_text_of(tx, "outbox", outbox_id))
    tx.run(
        """
        WITH unrendered AS (DELETE FROM outbox_parts WHERE outbox_id = %(id)s)
        UPDATE outbox SET state = 'pending', reply = %(reply)s, replaces = NULL, created_at = %(now)s WHERE id = %(id)s
        """,
        id=outbox_id,
        reply=STORED_REPLY.dump_json(reply).decode(),
        now=runtime.clock.now(),
    )
    tx.when_committed.append(lambda: runtime.signals.tell_gateway(platform))
