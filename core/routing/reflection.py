"""Has the background model review a few new, doubtful decisions."""

from datetime import timedelta
from typing import Literal

from pydantic import BaseModel

from core.base.ids import MessageId
from core.db.database import Tx
from core.db.runtime import Runtime
from core.db.scheduled_jobs import ScheduledJob
from core.llm import budgets
from core.llm.models import Models
from core.llm.prompts import prompt
from core.llm.types import ModelRefused
from core.people import access, accounts
from core.routing import decisions

JOB_KIND = "reflect"
_OLDEST_REVIEWED = timedelta(days=1)

_REVIEW_SAMPLE = 3


class Review(BaseModel):
    mode: Literal["respond", "act", "clarify"]


def run(runtime: Runtime, models: Models, _: ScheduledJob) -> None:
    if not models.has("background"):
        return
    settings = runtime.settings
    now = runtime.clock.now()
    sample = []
    with runtime.database.transaction() as tx:
        for decision in decisions.to_review(tx, now - _OLDEST_REVIEWED, _REVIEW_SAMPLE):
            asker = accounts.get(tx, decision.account_id)
            is_over_budget = budgets.used_up(tx, settings, asker, now, is_unattended=True)
            if access.is_member(settings, asker) and not is_over_budget:
                sample.append((decision, asker, _conversation_up_to(tx, decision.message_id)))
    for decision, asker, messages in sample:
        try:
            mode = models.structured("background", Review, prompt("review"), messages, asker).mode
        except ModelRefused:
            mode = None
        with runtime.database.transaction() as tx:
            decisions.record_verdict(tx, decision.message_id, now, mode)


def _conversation_up_to(tx: Tx, message_id: MessageId) -> str:
    lines = tx.column(
        """
        SELECT CASE m.origin WHEN 'bethink' THEN 'assistant: ' ELSE 'person: ' END || left(m.text, 400)
        FROM messages last JOIN messages m ON m.conversation_id = last.conversation_id
        WHERE last.id = %(id)s AND (m.id = last.id OR m.seq BETWEEN last.seq - 4 AND last.seq AND m.searchable)
        ORDER BY m.seq
        """,
        id=message_id,
    )
    return "\n".join(lines)
