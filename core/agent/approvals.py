"""Asking before a step's calls. The turn ends with a card, and its event is opened again by the answer."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import partial

from pydantic import TypeAdapter

from core.agent import approval_cards, critic, descriptions, permissions, summary, tool_stats, typed_answers
from core.agent.approval_cards import Choice, Question
from core.agent.calls import Pause
from core.agent.journal import Journal, Mark
from core.agent.request import Refused, Request
from core.base.i18n import _, pgettext
from core.base.ids import AccountId, ChatId, ConversationId, EventId, Item, MessageId, OutboxId, ScopeId
from core.base.replies import Reply
from core.base.signals import Signals
from core.chat import chats, inbox, languages, outbox
from core.db import scheduled_jobs
from core.db.database import Tx
from core.db.runtime import Runtime
from core.db.scheduled_jobs import ScheduledJob
from core.hooks import ApprovalAnswered, ApprovalWithdrawn
from core.language.time.formatting import format_time
from core.language.yes_no import Answer
from core.llm.models import Models

JOB_KIND = "approval"

_QUESTION = TypeAdapter(Question)
_SELECT = """
    SELECT p.id, p.event_id, p.card_id, p.card_message_id, p.journal::text AS stored_journal, p.scope_ids,
           p.question::text AS stored_question, p.by_critic, p.expires_at,
           i.account_id, i.conversation_id, v.chat_id
    FROM approvals p JOIN inbox i ON i.id = p.event_id JOIN conversations v ON v.id = i.conversation_id
"""

_APPROVAL_LIFETIME = timedelta(hours=1)


@dataclass(frozen=True)
class _Approval:
    id: int
    event_id: EventId
    card_id: OutboxId
    card_message_id: MessageId
    stored_journal: str
    scope_ids: list[ScopeId]
    stored_question: str | None
    by_critic: bool
    expires_at: datetime
    account_id: AccountId
    conversation_id: ConversationId
    chat_id: ChatId

    @property
    def journal(self) -> Journal:
        return Journal.from_json(self.event_id, self.stored_journal)

    @property
    def question(self) -> Question:
        if self.stored_question is None:
            return Question((Choice(len(self.journal.results)),))
        return _QUESTION.validate_json(self.stored_question)


def ask(
    request: Request, journal: Journal, pause: Pause, drawn_from: Iterable[Item], *, about: str = "", done: str = ""
) -> None:
    """Post a card that asks about the held calls, and keep the journal until it is answered.

    The card begins with what has been done already, here or as `done` tells.
    """
    tx = request.tx
    expires_at = request.now + _APPROVAL_LIFETIME
    journal = journal.with_descriptions({held.place: held.description for held in pause.held})
    fields = [(pgettext("approval", "For"), about)] if about else []
    if request.conversation.is_room:
        fields.append((_("Asked by"), request.asker.name))
    fields.append((_("Why I ask"), " ".join(dict.fromkeys(held.reason for held in pause.held))))
    fields.append((_("Expires"), format_time(expires_at, request.zone)))
    so_far = "\n".join(filter(None, [done, summary.effects(journal)]))
    question = Question(_choices(request, journal, pause), so_far, tuple(fields))
    approval_id = tx.value(
        """
        INSERT INTO approvals (event_id, message_id, journal, question, scope_ids, by_critic, expires_at)
        VALUES (%(event_id)s, %(message_id)s, %(journal)s, %(question)s, %(scopes)s, %(by_critic)s, %(expires_at)s)
        RETURNING id
        """,
        event_id=request.event.id,
        message_id=request.event.message_id,
        journal=journal.to_json(),
        question=_QUESTION.dump_json(question).decode(),
        scopes=list(request.audience.readable),
        by_critic=pause.held[0].by_critic,
        expires_at=expires_at,
    )
    card = approval_cards.asking(approval_id, question, journal)
    card_id = request.say(card, [*drawn_from, *journal.drawn_from], is_tainted=journal.is_tainted)
    tx.run(
        """
        UPDATE approvals p SET card_id = o.id, card_message_id = o.message_id
        FROM outbox o WHERE o.id = %(card_id)s AND p.id = %(id)s
        """,
        card_id=card_id,
        id=approval_id,
    )
    scheduled_jobs.plan(tx, JOB_KIND, approval_id, expires_at, request.conversation.chat_id)


def _choices(request: Request, journal: Journal, pause: Pause) -> tuple[Choice, ...]:
    """Return a choice for each held call. The owner is offered the local mark once for each tool that could have it."""
    first_of_tool = {journal.calls[held.place].name: held.place for held in reversed(pause.held) if held.may_be_local}
    offered = set(first_of_tool.values()) if _may_mark(request) else set()
    return tuple(Choice(held.place, offers_local=held.place in offered) for held in pause.held)


def _may_mark(request: Request) -> bool:
    return request.asker.runs_install and not request.conversation.is_room


def press(request: Request, approval_id: int, number: int | None = None, *, approves: bool) -> None:
    """Answer for the call with this number on the card, or for all that are still open."""
    approval = _pressed(request, approval_id)
    question = approval.question
    places = question.open_places if number is None else {_numbered(question, number).place}
    _answer(request, approval, places, approves=approves)


def press_local(request: Request, approval_id: int, number: int) -> None:
    """Mark a call's tool as local, and approve the card's open calls of it."""
    approval = _pressed(request, approval_id)
    choice = _numbered(approval.question, number)
    if not (choice.offers_local and _may_mark(request)):
        raise Refused(_("Only my owner can change that, in a private chat."))
    calls = approval.journal.calls
    name = calls[choice.place].name
    if not _has_lapsed(request, approval):
        permissions.mark_local(request.tx, name, is_local=True)
        request.say(Reply(local_notice(name)))
    places = {place for place in approval.question.open_places if calls[place].name == name}
    _answer(request, approval, places, approves=True)


def local_notice(name: str) -> str:
    return _(
        "`{name}` is marked as local, and runs without asking. `/tools nonlocal {name}` takes that back.", name=name
    )


def _pressed(request: Request, approval_id: int) -> _Approval:
    """Return the approval whose button was pressed, or refuse if it is closed or someone else's."""
    approval = request.tx.first(_Approval, f"{_SELECT} WHERE p.id = %(id)s FOR UPDATE OF p", id=approval_id)
    if approval is None or approval.chat_id != request.conversation.chat_id:
        raise Refused(_("That question has been answered, or has expired."))
    if approval.account_id != request.asker.id:
        raise Refused(_("Only the person who asked for that can answer it."))
    return approval


def _numbered(question: Question, number: int) -> Choice:
    if not 1 <= number <= len(question.choices):
        raise Refused(_("That button no longer works."))
    return question.choices[number - 1]


def answer_from_text(request: Request, answer: Answer) -> bool:
    """Take a typed answer as that to a card which it follows, and return whether there was one."""
    approval = request.tx.first(
        _Approval,
        f"""
        {_SELECT} WHERE v.id = %(here)s AND i.account_id = %(asker)s
        AND {typed_answers.follows_sql("p.card_message_id")} FOR UPDATE OF p
        """,
        here=request.conversation.id,
        asker=request.asker.id,
        message_id=request.event.message_id,
    )
    if approval is None or typed_answers.replies_elsewhere(request, approval.card_id):
        return False
    if answer == "unclear":
        request.say(typed_answers.still_waiting(approval.card_message_id))
    else:
        _answer(request, approval, approval.question.open_places, approves=answer == "yes")
    return True


def _has_lapsed(request: Request, approval: _Approval) -> bool:
    return approval.expires_at <= request.now or not set(approval.scope_ids) <= set(request.audience.readable)


def _answer(request: Request, approval: _Approval, places: set[int], *, approves: bool) -> None:
    """Record an answer for some of the calls. Nothing runs until each has one."""
    tx = request.tx
    if _has_lapsed(request, approval):
        _withdraw(tx, request, approval, _("Expired."), request.now)
        request.say(Reply(_("That question has expired, so I did not do it. Ask me again if you still want it.")))
        return
    journal = _described(request, approval.journal)
    question = approval.question.with_answer(places, approves=approves)
    if question.is_answered:
        _close(tx, request.signals, approval, approval_cards.answered(question, journal), request.now)
        _resume(request, approval, question, journal)
        return
    stored = _QUESTION.dump_json(question).decode()
    tx.run("UPDATE approvals SET question = %(question)s WHERE id = %(id)s", question=stored, id=approval.id)
    card = partial(approval_cards.asking, approval.id, question, journal)
    outbox.update(tx, request.signals, approval.card_id, card, request.now)


def _described(request: Request, journal: Journal) -> Journal:
    """Return the journal with its calls described, which release 0.1.0 did not do."""
    if journal.rounds[-1].descriptions:
        return journal
    described = descriptions.of_step(request, {tool.name: tool for tool in request.tools()}, journal.calls)
    return journal.with_descriptions(dict(enumerate(described)))


def _outlined(context: Request | Runtime, journal: Journal) -> Journal:
    """Return the same as `_described`, as far as that can be done with no request."""
    if journal.rounds[-1].descriptions:
        return journal
    features = context.features
    tools = {**features.tools, **{each.tool.name: each.tool for each in features.builtin_tools}}
    outlines = (descriptions.in_outline(tools.get(call.name), call) for call in journal.calls)
    return journal.with_descriptions(dict(enumerate(outlines)))


def _resume(request: Request, approval: _Approval, question: Question, journal: Journal) -> None:
    tx = request.tx
    marks = [Mark("approved" if choice.is_approved else "declined", choice.place) for choice in question.choices]
    for step in (*journal.steps, *marks):
        Journal(approval.event_id).add(tx, step)
    conversation_id, lane = inbox.resume(tx, approval.event_id, request.now)
    tx.when_committed.append(lambda: request.signals.wake(conversation_id, lane))
    request.features.notify(ApprovalAnswered(tx, request.signals, approval.event_id, request.now))
    for name, is_approved in {(journal.calls[each.place].name, each.is_approved) for each in question.choices}:
        tool_stats.vote(tx, request.asker.id, name, 0.2 if is_approved else -0.5, request.now)
    if approval.by_critic:
        critic.learn(tx, was_right=not question.choices[0].is_approved)


def _close(tx: Tx, signals: Signals, approval: _Approval, text: str, now: datetime) -> None:
    tx.run("DELETE FROM approvals WHERE id = %(id)s", id=approval.id)
    outbox.update(tx, signals, approval.card_id, lambda: Reply(text), now)


def _withdraw(tx: Tx, context: Request | Runtime, approval: _Approval, heading: str, now: datetime) -> None:
    journal = _outlined(context, approval.journal)
    _close(tx, context.signals, approval, f"**{heading}**\n{summary.describe(journal)}", now)
    context.features.notify(ApprovalWithdrawn(tx, approval.event_id, journal, now))


def withdraw_for_event(request: Request, event_id: EventId) -> None:
    for approval in request.tx.all(_Approval, f"{_SELECT} WHERE p.event_id = %(id)s FOR UPDATE OF p", id=event_id):
        _withdraw(request.tx, request, approval, _("Withdrawn."), request.now)


def withdraw_for_asker(request: Request) -> int:
    """Withdraw the asker's approvals in this conversation, other than a task's, and return how many."""
    sql = f"{_SELECT} WHERE v.id = %(here)s AND i.account_id = %(asker)s AND i.kind <> 'step' FOR UPDATE OF p"
    own = request.tx.all(_Approval, sql, here=request.conversation.id, asker=request.asker.id)
    for approval in own:
        _withdraw(request.tx, request, approval, _("Withdrawn."), request.now)
    return len(own)


def expire(runtime: Runtime, _models: Models, job: ScheduledJob) -> None:
    with runtime.database.transaction() as tx:
        for approval in tx.all(_Approval, f"{_SELECT} WHERE p.id = %(id)s FOR UPDATE OF p", id=job.subject):
            with languages.speaking_in(tx, runtime.settings, chats.get(tx, approval.conversation_id)):
                _withdraw(tx, runtime, approval, _("Expired."), runtime.clock.now())
