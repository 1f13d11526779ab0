"""The running summaries of conversations. The database blanks one when any message behind it is erased or edited."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime

from core.base.audience import Audience
from core.base.ids import ScopeId, TopicId
from core.db import scheduled_jobs
from core.db.database import Tx

JOB_KIND = "summarize"


@dataclass(frozen=True)
class Summary:
    """It stands for all of a topic's messages up to `last_seq`, and was written from `first_seq` on."""

    first_seq: int
    last_seq: int
    text: str | None
    is_tainted: bool
    is_early: bool
    """It was written ahead of need, and is not used while its messages still fit."""


def of_topic(tx: Tx, audience: Audience, topic_id: TopicId) -> list[Summary]:
    """Return the summary that is in use and the one that is ready to follow it, where those exist."""
    return tx.all(
        Summary,
        """
        SELECT first_seq, last_seq, text, is_tainted, is_early FROM summaries
        WHERE topic_id = %(topic_id)s AND scope_id = ANY(%(scopes)s) ORDER BY last_seq
        """,
        topic_id=topic_id,
        scopes=list(audience.readable),
    )


def lock(tx: Tx, topic_id: TopicId) -> None:
    tx.run("SELECT FROM summaries WHERE topic_id = %(topic_id)s FOR UPDATE", topic_id=topic_id)


def replace_all(tx: Tx, scope_id: ScopeId, topic_id: TopicId, summaries: Collection[Summary]) -> None:
    tx.run("DELETE FROM summaries WHERE topic_id = %(topic_id)s", topic_id=topic_id)
    for summary in summaries:
        tx.run(
            """
            INSERT INTO summaries
            VALUES (%(topic_id)s, %(scope_id)s, %(first_seq)s, %(last_seq)s, %(text)s, %(is_tainted)s, %(is_early)s)
            """,
            topic_id=topic_id,
            scope_id=scope_id,
            **vars(summary),
        )


def take_into_use(tx: Tx, topic_id: TopicId, summary: Summary) -> None:
    """Let a summary that was written early take over, so that the messages behind it are no longer read."""
    tx.run(
        """
        WITH taken AS (
            UPDATE summaries SET is_early = false WHERE topic_id = %(id)s AND last_seq = %(last_seq)s RETURNING last_seq
        )
        DELETE FROM summaries WHERE topic_id = %(id)s AND last_seq < (SELECT last_seq FROM taken)
        """,
        id=topic_id,
        last_seq=summary.last_seq,
    )


def plan_rewrites(tx: Tx, scope_ids: Collection[ScopeId], now: datetime) -> None:
    """Have the blanked summaries of these scopes written again."""
    blanked = tx.column(
        """
        SELECT DISTINCT ARRAY[t.id, v.chat_id] FROM summaries s JOIN topics t ON t.id = s.topic_id
        JOIN conversations v ON v.id = t.conversation_id WHERE s.scope_id = ANY(%(scopes)s) AND s.text IS NULL
        """,
        scopes=list(scope_ids),
    )
    for topic_id, chat_id in blanked:
        scheduled_jobs.plan(tx, JOB_KIND, topic_id, now, chat_id)
