"""Writes a conversation's running summary in the background: before its budget is full, and after a silence."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from core.agent.request import Request
from core.base.ids import TopicId
from core.chat import chats, transcript
from core.chat.chats import Conversation
from core.db import scheduled_jobs
from core.db.database import Tx
from core.db.runtime import Runtime
from core.db.scheduled_jobs import RunAgain, ScheduledJob
from core.hooks import MessageOverheard
from core.llm import budgets
from core.llm.models import Models
from core.memory import recent, summaries
from core.memory.recent import SILENCE, History, RecentMessage, Silence
from core.memory.summaries import Summary
from core.people import access, accounts
from core.people.accounts import Account
from core.turn import lines, view
from core.turn.budget import Budget, budget_for
from core.turn.summary_writer import SummaryWriter, chunks

_NEARLY_FULL = 0.8  # of the budget. The next summary is written then, so that it is there when it is needed.
_KEPT = 0.3  # of the budget, as the latest messages
_WORTH_A_CALL = 1500  # tokens. Less than this stays in view after a silence, as a summary would save nothing.
_MOST_READ = 100_000  # tokens of messages for one summary
_LARGEST_CHUNK = 16_000  # tokens in one call
_MOST_TRIES = 3
_AFTER_OVERHEARING = timedelta(seconds=30)


@dataclass(frozen=True)
class _Target:
    """The summary that a conversation needs next."""

    last_seq: int
    base: Summary | None
    """The one that it goes on from."""
    is_early: bool


@dataclass(frozen=True)
class _Work:
    conversation: Conversation
    history: History
    target: _Target
    messages: list[RecentMessage]
    payer: Account


def plan(request: Request, history: History, budget: Budget, *, added: int) -> None:
    """As a turn ends that has `added` so many tokens, plan the job for when it will have something to do."""
    latest = history.summaries[-1] if history.summaries else None
    if latest and latest.is_early and sum(map(view.cost, history.messages)) > budget.conversation:
        summaries.take_into_use(request.tx, history.topic_id, latest)
    tokens = added + sum(map(view.cost, _unsummarized(history)))
    if tokens > _NEARLY_FULL * (budget.conversation - budget.summary) or _target(history, budget, request.now):
        due_at = request.now
    elif _silence_would_matter(history, budget, tokens):
        due_at = request.now + SILENCE
    else:
        return
    scheduled_jobs.plan(request.tx, summaries.JOB_KIND, history.topic_id, due_at, request.conversation.chat_id)


def plan_for_room(hook: MessageOverheard) -> None:
    """Look at a room that is being listened to now and then, since it grows with no turn."""
    topic_id = transcript.latest_topic(hook.tx, hook.room.id)
    due_at = hook.now + _AFTER_OVERHEARING
    scheduled_jobs.plan(hook.tx, summaries.JOB_KIND, topic_id, due_at, hook.room.chat_id, sooner=True)


def _silence_would_matter(history: History, budget: Budget, tokens: int) -> bool:
    """Return whether a silence would call for a summary, with so many tokens that have none."""
    return tokens > _worth_a_call(budget) or any(each.is_early for each in history.summaries)


def _worth_a_call(budget: Budget) -> int:
    return min(_WORTH_A_CALL, budget.conversation // 2)


def _unsummarized(history: History) -> list[RecentMessage]:
    last_seq = history.summaries[-1].last_seq if history.summaries else 0
    return [message for message in history.messages if message.seq > last_seq]


def _target(history: History, budget: Budget, now: datetime) -> _Target | None:
    silence = recent.last_silence(history.messages, now)
    latest = history.summaries[-1] if history.summaries else None
    base = latest if latest and latest.text is not None else None
    rest = _unsummarized(history)
    costs = [view.cost(message) for message in rest]
    # The last exchange before a silence stays, as the next message may still answer it.
    ended = sum(message.seq < silence.before for message in rest) if silence else 0
    room = budget.conversation - budget.summary
    if ended and (sum(costs[:ended]) > _worth_a_call(budget) or (latest and latest.is_early)):
        return _Target(rest[ended - 1].seq, base, is_early=False)
    if sum(costs) > _NEARLY_FULL * room:
        kept = sum(spent <= _KEPT * room for spent in itertools.accumulate(reversed(costs)))
        if leaving := rest[: -max(kept, 2)]:
            return _Target(leaving[-1].seq, base, is_early=True)
    if latest and not base:
        return _Target(latest.last_seq, None, latest.is_early)
    return None


def run(runtime: Runtime, models: Models, job: ScheduledJob) -> datetime | None:
    """Bring a topic's summary up to date, and return when a silence could next call for one."""
    if not models.has("background"):
        return None
    settings = runtime.settings
    now = runtime.clock.now()
    models.learn_windows("reply", "background")
    budget = budget_for(models, "reply", settings)
    with runtime.database.transaction() as tx:
        work = _find_work(tx, runtime, TopicId(job.subject), budget)
        if not isinstance(work, _Work):
            return work
        # A summary is part of holding the conversation, so it goes on for as long as that may.
        if used_up := budgets.used_up(tx, settings, work.payer, now, is_unattended=False):
            return used_up.next_look(now)
    zone = settings.timezone if work.conversation.is_room else work.payer.zone(settings)
    models = models.for_message(work.messages[-1].id) if work.messages else models
    writer = SummaryWriter(models, work.payer, budget.summary, gives_up=job.failures >= _MOST_TRIES - 1)
    room = budget_for(models, "background", settings).prompt
    written = _write(writer, work, zone, min(max(room - 2 * budget.summary, room // 2) * 3 // 4, _LARGEST_CHUNK))
    with runtime.database.transaction() as tx:
        _commit(tx, work, written)
    return now + timedelta(microseconds=1)


def _find_work(tx: Tx, runtime: Runtime, topic_id: TopicId, budget: Budget) -> _Work | datetime | None:
    """Return what there is to summarise, or else when to look again."""
    now = runtime.clock.now()
    if not (conversation_id := transcript.conversation_if_latest(tx, topic_id)):
        return None
    conversation = chats.get(tx, conversation_id)
    audience = chats.audience_of(tx, conversation)
    history = recent.read(tx, audience, topic_id, _MOST_READ)
    target = _target(history, budget, now)
    if target is None:
        said_at = [message.at for message in history.messages if message.is_by_person]
        matters = _silence_would_matter(history, budget, sum(map(view.cost, _unsummarized(history))))
        return said_at[-1] + SILENCE if matters and said_at and said_at[-1] + SILENCE > now else None
    payer_id = conversation.account_id or transcript.last_author(tx, conversation.id)
    payer = accounts.get(tx, payer_id) if payer_id else None
    if not (payer and access.is_member(runtime.settings, payer)):
        return None
    seqs = range(target.base.last_seq + 1 if target.base else 1, target.last_seq + 1)
    messages = recent.latest(tx, audience, topic_id, seqs, _MOST_READ)
    return _Work(conversation, history, target, messages, payer)


def _write(writer: SummaryWriter, work: _Work, zone: ZoneInfo, chunk_tokens: int) -> Summary | None:
    """Return the new summary, or None if none of its messages is left."""
    base = work.target.base
    if not (base or work.messages):
        return None
    first_seq = base.first_seq if base else work.messages[0].seq
    silence = _silence_before_clean_talk(work.messages)
    if base and view.has_expired(base, silence):
        base = None
    shown = view.without_expired_outside_text(work.messages, silence)
    text = base.text or "" if base else ""
    for chunk in chunks(list(lines.as_transcript(shown, zone)), chunk_tokens):
        text = writer.extend(text, chunk)
    is_tainted = bool(base and base.is_tainted) or any(line.is_outside for line in shown)
    return Summary(first_seq, work.target.last_seq, text, is_tainted, work.target.is_early)


def _silence_before_clean_talk(messages: Sequence[RecentMessage]) -> Silence | None:
    """Return the last silence among the messages, if all since has done without the outside text from before it."""
    said = [message for message in messages if message.is_by_person]
    silence = recent.last_silence(said, said[-1].at) if said else None
    is_clean = silence and not any(each.is_outside and each.at >= silence.ended_at for each in messages)
    return silence if is_clean else None


def _commit(tx: Tx, work: _Work, written: Summary | None) -> None:
    """Store a summary, unless anything that it was written from has been erased or edited meanwhile."""
    topic_id = work.history.topic_id
    audience = chats.audience_of(tx, work.conversation)
    texts = transcript.lock_texts(tx, [message.id for message in work.messages])
    is_changed = any(
        message.id not in texts or (message.origin != "bethink" and texts[message.id] != message.text)
        for message in work.messages
    )
    summaries.lock(tx, topic_id)
    if is_changed or summaries.of_topic(tx, audience, topic_id) != work.history.summaries:
        raise RunAgain
    kept = [written] if written else []
    earlier = [each for each in work.history.summaries if each.last_seq < work.target.last_seq]
    if written and written.is_early and earlier and earlier[-1].text is not None:
        kept.insert(0, replace(earlier[-1], is_early=False))
    elif written and earlier:
        kept = [replace(written, is_early=False)]
    summaries.replace_all(tx, work.conversation.scope_id, topic_id, kept)
