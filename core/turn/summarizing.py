"""Writes a conversation's running summary in the background: before its budget is full, and after a silence."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from core.agent.request import Request
from core.base.ids import TopicId
from core.base.text import clip, storable
from core.chat import chats, transcript
from core.chat.chats import Conversation
from core.db import scheduled_jobs
from core.db.database import Tx
from core.db.runtime import Runtime
from core.db.scheduled_jobs import RunAgain, ScheduledJob
from core.llm import budgets
from core.llm.models import Models
from core.llm.prompts import prompt
from core.llm.tokens import estimate_text
from core.llm.types import ChatMessage, ModelRefused, Prompt, PromptTooLong
from core.memory import recent, summaries
from core.memory.recent import SILENCE, History, RecentMessage, Silence
from core.memory.summaries import Summary
from core.people import access, accounts
from core.people.accounts import Account
from core.turn import lines, view
from core.turn.budget import Budget, budget_for

_NEARLY_FULL = 0.8  # of the budget. The next summary is written then, so that it is there when it is needed.
_KEPT = 0.3  # of the budget, as the latest messages
_WORTH_A_CALL = 1500  # tokens. Less than this stays in view after a silence, as a summary would save nothing.
_MOST_READ = 100_000  # tokens of messages for one summary
_LARGEST_CHUNK = 16_000  # tokens in one call
_WORDS_PER_TOKEN = 0.55
_REFUSED = "(The model would not summarise some of the messages here.)"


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
    silence: Silence | None
    payer: Account


def plan(request: Request, history: History, budget: Budget, *, added: int) -> None:
    """As a turn ends that has `added` so many tokens, plan the job for when it will have something to do."""
    tokens = added + sum(map(view.cost, _unsummarized(history)))
    if tokens > _NEARLY_FULL * (budget.conversation - budget.summary) or _target(history, budget, request.now):
        due_at = request.now
    elif _silence_would_matter(history, budget, tokens):
        due_at = request.now + SILENCE
    else:
        return
    scheduled_jobs.plan(request.tx, summaries.JOB_KIND, history.topic_id, due_at, request.conversation.chat_id)


def _silence_would_matter(history: History, budget: Budget, tokens: int) -> bool:
    """Return whether a silence would call for a summary, with so many tokens that have none."""
    return tokens > _worth_a_call(budget) or any(each.is_tainted or each.is_early for each in history.summaries)


def _worth_a_call(budget: Budget) -> int:
    return min(_WORTH_A_CALL, budget.conversation // 2)


def _unsummarized(history: History) -> list[RecentMessage]:
    last_seq = history.summaries[-1].last_seq if history.summaries else 0
    return [message for message in history.messages if message.seq > last_seq]


def _target(history: History, budget: Budget, now: datetime) -> _Target | None:
    silence = recent.last_silence(history.messages, now)
    latest = history.summaries[-1] if history.summaries else None
    base = latest if latest and view.is_usable(latest, silence) else None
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
        has_ended = silence is not None and silence.before >= latest.last_seq
        return _Target(latest.last_seq, None, is_early=latest.is_early and not has_ended)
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
    written = _write(models, work, budget, zone, budget_for(models, "background", settings))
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
        said_at = [message.at for message in history.messages if message.origin != "bethink"]
        matters = _silence_would_matter(history, budget, sum(map(view.cost, _unsummarized(history))))
        return said_at[-1] + SILENCE if matters and said_at and said_at[-1] + SILENCE > now else None
    payer_id = conversation.account_id or transcript.last_author(tx, conversation.id)
    payer = accounts.get(tx, payer_id) if payer_id else None
    if not (payer and access.is_member(runtime.settings, payer)):
        return None
    seqs = range(target.base.last_seq + 1 if target.base else 1, target.last_seq + 1)
    messages = recent.latest(tx, audience, topic_id, seqs, _MOST_READ)
    later = [message for message in history.messages if message.seq > target.last_seq]
    return _Work(conversation, history, target, messages, recent.last_silence([*messages, *later], now), payer)


def _write(models: Models, work: _Work, budget: Budget, zone: ZoneInfo, reader: Budget) -> Summary | None:
    """Return the new summary, or None if none of its messages is left. `reader` is the budget of its writer."""
    base = work.target.base
    if not (base or work.messages):
        return None
    shown = view.without_expired_outside_text(work.messages, work.silence)
    text = base.text or "" if base else ""
    models = models.for_message(work.messages[-1].id) if work.messages else models
    chunk_tokens = min(max(reader.prompt - 2 * budget.summary, reader.prompt // 2) * 3 // 4, _LARGEST_CHUNK)
    for chunk in _chunks(list(lines.as_transcript(shown, zone)), chunk_tokens):
        text = _extend(models, work.payer, text, chunk, budget.summary)
    return Summary(
        first_seq=base.first_seq if base else work.messages[0].seq,
        last_seq=work.target.last_seq,
        text=text,
        is_tainted=bool(base and base.is_tainted) or any(line.is_outside for line in shown),
        is_early=work.target.is_early,
    )


def _chunks(rows: Sequence[str], tokens: int) -> Iterator[str]:
    """Yield the rows joined into texts of at most about `tokens`. A longer row is split."""
    chunk: list[str] = []
    left = tokens
    for row in rows:
        size = max(len(row) * tokens // max(estimate_text(row), 1), 1)
        for piece in (row[at : at + size] for at in range(0, len(row), size)):
            needed = estimate_text(piece)
            if chunk and needed > left:
                yield "\n".join(chunk)
                chunk = []
                left = tokens
            chunk.append(piece)
            left -= needed
    if chunk:
        yield "\n".join(chunk)


def _extend(models: Models, payer: Account, so_far: str, messages: str, tokens: int) -> str:
    """Return the summary with these messages taken in, in at most about `tokens`."""
    instructions = prompt("summarize").format(words=round(tokens * _WORDS_PER_TOKEN))
    asked = f"The summary so far:\n{so_far or '(none)'}\n\nNew messages:\n{messages}"
    can_split = len(messages) > 2000
    request = Prompt((ChatMessage("system", instructions), ChatMessage("user", asked)), can_shrink=can_split)
    try:
        text = storable(models.complete("background", request, payer).text).strip()
    except ModelRefused as refusal:
        if not (isinstance(refusal, PromptTooLong) and can_split):
            return so_far if so_far.endswith(_REFUSED) else f"{so_far}\n{_REFUSED}".strip()
        middle = len(messages) // 2
        so_far = _extend(models, payer, so_far, messages[:middle], tokens)
        return _extend(models, payer, so_far, messages[middle:], tokens)
    longest = len(text) * tokens * 3 // 2 // max(estimate_text(text), 1)  # Models overshoot a little.
    return clip(text, max(longest, 1))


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
