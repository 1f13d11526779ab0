"""Gathers the conversation around a moment and writes its title and summary: soon after the pin, and to seal it."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import partial

from pydantic import BaseModel, Field

from core.base.ids import Item, MessageId
from core.base.text import clip, one_line, storable
from core.chat import chats, outbox, sources
from core.db.database import Tx
from core.db.runtime import Runtime
from core.db.scheduled_jobs import ScheduledJob
from core.features.moments import cards, store
from core.features.moments.store import LONGEST_TITLE, Moment
from core.llm import budgets
from core.llm.models import Models
from core.llm.prompts import prompt
from core.llm.types import ModelRefused, ModelUnavailable
from core.people import access, accounts

JOB_KIND = "moment"
_LONGEST_LINE = 500
_LONGEST_SUMMARY = 400
_TRIES_PAST_SEALING = 10
_WINDOW = timedelta(hours=4)
"""Talk is gathered on either side of the pin, and the moment is sealed this long after it."""
_MOST_GATHERED = 8000  # characters


class Caption(BaseModel):
    title: str = Field(min_length=1)
    summary: str


@dataclass(frozen=True)
class _Line:
    id: MessageId
    speaker: str
    text: str


def run(runtime: Runtime, models: Models, job: ScheduledJob) -> datetime | None:
    settings = runtime.settings
    now = runtime.clock.now()
    with runtime.database.transaction() as tx:
        moment = store.get(tx, job.subject)
        if moment is None or moment.sealed:
            return None
        lines = _gather(tx, moment, _WINDOW, _MOST_GATHERED)
        author = accounts.get(tx, moment.author_id)
        is_over_budget = budgets.used_up(tx, settings, author, now, is_unattended=True)
        may_ask = access.is_member(settings, author) and not is_over_budget
    seals_at = moment.pinned_at + _WINDOW
    caption = None
    if may_ask and models.has("background") and len(lines) + 1 != moment.gathered:
        around = "\n".join(f"{line.speaker}: {line.text}" for line in lines)
        text = f"Conversation:\n{around}\n\nPinned:\n{clip(moment.text, _MOST_GATHERED // 2)}"
        try:
            caption = models.structured("background", Caption, prompt("moment"), text, author)
        except ModelRefused:
            caption = None  # The title from its text stands.
        except ModelUnavailable:
            if now < seals_at or job.failures < _TRIES_PAST_SEALING:
                raise
    with runtime.database.transaction() as tx:
        if not (moment := store.get(tx, moment.id)):
            return None
        if caption:
            moment = replace(
                moment,
                title=one_line(storable(caption.title), LONGEST_TITLE),
                summary=one_line(storable(caption.summary), _LONGEST_SUMMARY),
                gathered=len(lines) + 1,
            )
            sources.record(tx, Item("moment", moment.id), (Item("message", line.id) for line in lines))
            store.put_in_index(tx, moment, chats.get(tx, moment.conversation_id).chat_id, now, models.embedder)
            if moment.card_id:
                outbox.update(
                    tx, runtime.signals, moment.card_id, partial(cards.card, moment, author.zone(settings)), now
                )
        tx.run(
            """
            UPDATE moments SET title = %(title)s, summary = %(summary)s, gathered = %(gathered)s, sealed = %(sealed)s
            WHERE id = %(id)s
            """,
            **vars(replace(moment, sealed=now >= seals_at)),
        )
    return seals_at if now < seals_at else None


def _gather(tx: Tx, moment: Moment, window: timedelta, budget: int) -> list[_Line]:
    """Return the nearest messages of its own conversation that fit, in order."""
    return tx.all(
        _Line,
        f"""
        SELECT id, speaker, text FROM (
            SELECT m.id, m.seq, coalesce(a.name, m.speaker, 'Bethink') AS speaker,
                   left(m.text, {_LONGEST_LINE}) AS text,
                   sum(least(length(m.text), {_LONGEST_LINE}) + 20) OVER (
                       ORDER BY abs(extract(epoch FROM m.at - %(at)s)), m.id
                   ) AS so_far
            FROM messages m LEFT JOIN accounts a ON a.id = m.author_id
            WHERE m.conversation_id = %(conversation_id)s AND m.searchable AND m.seq IS NOT NULL
            AND m.at BETWEEN %(at)s - %(window)s AND %(at)s + %(window)s
        ) near WHERE so_far <= %(budget)s ORDER BY seq
        """,
        conversation_id=moment.conversation_id,
        at=moment.said_at,
        window=window,
        budget=budget,
    )
