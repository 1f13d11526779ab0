"""Reads a person's latest events, off the path of their turns and with no model.

From them come their context, their phase, the persona's feedback, answers to nudges, and follow-ups.
"""

import json
from dataclasses import dataclass
from datetime import datetime, timedelta

from core.base.ids import AccountId, ChatId, MessageId, PersonId
from core.chat import outbox
from core.config.settings import Settings
from core.db import scheduled_jobs
from core.db.database import Tx
from core.db.runtime import Runtime
from core.features.agenda import brief
from core.features.knowledge import scheduling as knowledge_scheduling
from core.features.nudges import detection, followups, idle_thoughts, mentions, responses, store
from core.features.nudges.gate import ANSWER_WITHIN
from core.features.nudges.store import Nudge, Response
from core.features.persona import context, dimensions, habits, places, rapport
from core.features.persona.context import Context
from core.features.persona.rapport import Rapport
from core.language import cues
from core.memory.knowledge import Knowledge, words_of
from core.people import accounts
from core.people.accounts import Account

_LATE = timedelta(days=3)  # An answer still counts for this long, though the nudge was taken as ignored.


@dataclass(frozen=True)
class _Event:
    kind: str
    account_id: AccountId
    received_at: datetime
    target: str
    """The platform's id of the message that it replied to or pressed on."""
    chat_id: ChatId
    platform: str
    is_private: bool
    message_id: MessageId | None
    sent_at: datetime
    text: str
    """Empty unless it is the person's own words, and no command."""
    is_direct: bool


def catch_up(tx: Tx, runtime: Runtime, person_id: PersonId) -> datetime | None:
    """Take in a person's new events, and return when to look again.

    That is needed if a change of context has yet to prove stable, or a nudge awaits its answer.
    """
    settings = runtime.settings
    now = runtime.clock.now()
    held = rapport.lock(tx, person_id)
    own = {account.id: account for account in accounts.of_person(tx, person_id)}
    zone = next(iter(own.values())).zone(settings)
    events = _take_unnoticed(tx, list(own))
    seen = Context.model_validate_json(held.context)
    whereabouts = places.sense(tx, person_id, now)

    def look(seen: Context, at: datetime) -> Context:
        senses = context.sense(seen, at.astimezone(zone)) | whereabouts
        seen, changes = context.advance(seen, senses, at)
        if changes:
            sql = "INSERT INTO context_events VALUES (%(id)s, %(changes)s, %(at)s)"
            tx.run(sql, id=person_id, changes=json.dumps(changes), at=at)
        return seen

    for event in events:
        held = _expire_unanswered(tx, held, event.received_at)
        if event.kind in ("message", "location"):
            seen = look(
                seen.heard(event.received_at, event.platform) if event.kind == "message" else seen, event.received_at
            )
        held = _process_message(tx, settings, held, own[event.account_id], event, now=now)
    held = _expire_unanswered(tx, held, now)
    seen = look(seen, now)
    traits = "SELECT FROM memories WHERE scope_id = ANY(%(scopes)s) AND kind = 'trait' AND valid_to IS NULL"
    known = tx.run(traits, scopes=[account.scope_id for account in own.values()])
    phase = rapport.phase_for(held.phase, held.exchanges, known)
    rapport.update(tx, held, phase=phase, context=seen.model_dump_json())
    for account_id, last in {event.account_id: event for event in events if event.is_private}.items():
        _plan_jobs(tx, settings, own[account_id], last, now)
    lapses = (nudge.sent_at for nudge in _awaiting(tx, held, now) if nudge.sent_at)
    waits = [at + ANSWER_WITHIN for at in lapses]
    return min(filter(None, [context.next_look(seen), *waits]), default=None)


def _take_unnoticed(tx: Tx, account_ids: list[AccountId]) -> list[_Event]:
    return tx.all(
        _Event,
        """
        WITH taken AS (
            UPDATE inbox SET is_noticed = true WHERE id IN (
                SELECT id FROM inbox WHERE account_id = ANY(%(ids)s) AND NOT is_noticed AND finished
                FOR UPDATE SKIP LOCKED
            ) RETURNING *
        )
        SELECT i.kind, i.account_id, i.received_at, i.sent_at, i.message_id, v.chat_id, c.platform,
               CASE i.kind WHEN 'button' THEN i.platform_id ELSE i.reply_to END AS target,
               c.account_id IS NOT NULL AS is_private, coalesce((d.route ->> 'direct')::boolean, false) AS is_direct,
               CASE WHEN m.searchable AND m.origin = 'member' THEN left(m.text, 2000) ELSE '' END AS text
        FROM taken i JOIN conversations v ON v.id = i.conversation_id JOIN chats c ON c.id = v.chat_id
        LEFT JOIN messages m ON m.id = i.message_id LEFT JOIN decisions d ON d.message_id = m.id
        WHERE i.kind IN ('message', 'edit', 'button', 'pin', 'location') ORDER BY i.id
        """,
        ids=account_ids,
    )


def _process_message(
    tx: Tx, settings: Settings, held: Rapport, account: Account, event: _Event, *, now: datetime
) -> Rapport:
    is_said = event.kind == "message"
    if event.kind != "location":
        counts = is_said and not event.is_direct and rapport.is_substantial(event.text, settings.persona)
        held = rapport.update(tx, held, heard_at=event.received_at, exchanges=held.exchanges + counts)
    for nudge in store.queued_or_sent(tx, held.person_id, event.received_at - _LATE):
        if nudge.response in (None, "ignored") and _is_answer_to(tx, nudge, event):
            held = respond(tx, held, nudge, responses.response_in(event.text), event.received_at)
    if not (event.is_private and event.text and event.message_id):
        return held
    if is_said and (cause := "correction" if cues.is_correction(event.text) else dimensions.feedback_in(event.text)):
        held = dimensions.learn(tx, held, cause, event.received_at)
    knowledge = Knowledge.of_scope(tx, account.scope_id, now, event.chat_id)
    if event.kind == "edit":
        for earlier in knowledge.current("upcoming"):
            if earlier.message_id == event.message_id:
                knowledge.remove(earlier.id)
    for found in detection.find_upcoming(event.text, event.sent_at, account.zone(settings)):
        followups.save(knowledge, settings, account, found, told_in=event.message_id, told_at=event.sent_at)
    return held


def _awaiting(tx: Tx, held: Rapport, now: datetime) -> list[Nudge]:
    """Return the nudges that may yet turn out to be ignored or lost. A wish that has arrived needs no answer."""
    spoken = store.queued_or_sent(tx, held.person_id, now - timedelta(days=365))
    return [each for each in spoken if each.response is None and not (each.is_wish and each.is_delivered)]


def _is_answer_to(tx: Tx, nudge: Nudge, event: _Event) -> bool:
    """Return whether the event answers the nudge. Someone who writes about something else has still ignored it."""
    if not (
        nudge.outbox_id and nudge.sent_at and nudge.sent_at <= event.received_at and nudge.chat_id == event.chat_id
    ):
        return False
    if event.target:
        return outbox.has_part(tx, nudge.outbox_id, event.target)
    if mentions.is_about(nudge.subject, event.text, set(words_of(nudge.subject)) <= set(words_of(event.text))):
        return True
    is_next = not tx.run(
        "SELECT FROM messages m JOIN messages n USING (conversation_id) WHERE n.id = %(n)s AND m.id > n.id"
        " AND m.id < %(id)s AND m.origin <> 'bethink' AND m.searchable",
        n=nudge.message_id,
        id=event.message_id,
    )
    return is_next and responses.reads_as_one(event.text, event.received_at - nudge.sent_at, is_request=event.is_direct)


def _expire_unanswered(tx: Tx, held: Rapport, now: datetime) -> Rapport:
    for nudge in _awaiting(tx, held, now):
        if nudge.sent_at and nudge.sent_at + ANSWER_WITHIN <= now:
            if nudge.is_delivered:
                held = respond(tx, held, nudge, "ignored", now)
            else:  # They never saw it.
                store.change(tx, nudge, response="lost", responded_at=now)
    return held


def respond(tx: Tx, held: Rapport, nudge: Nudge, response: Response, at: datetime) -> Rapport:
    store.change(tx, nudge, response=response, responded_at=at)
    held = dimensions.learn(tx, held, response, at)
    ignored = held.ignored + 1 if response == "ignored" else 0
    return rapport.update(tx, held, ignored=ignored, is_off=held.is_off or response == "stop")


def _plan_jobs(tx: Tx, settings: Settings, account: Account, last: _Event, now: datetime) -> None:
    idle_at = last.received_at + timedelta(seconds=settings.drift.idle)
    scheduled_jobs.plan(tx, idle_thoughts.JOB_KIND, account.id, idle_at, last.chat_id)
    scheduled_jobs.plan(
        tx,
        habits.JOB_KIND,
        account.id,
        knowledge_scheduling.next_night(settings, now, account.zone(settings)),
        last.chat_id,
        sooner=True,
    )
    brief.plan(tx, settings, account, now)  # Their zone may have changed.
