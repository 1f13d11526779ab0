"""Asking before a call. The turn ends with a card, and its event is opened again by the answer."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta

from core.agent import critic, summary, tool_stats
from core.agent.calls import Pause
from core.agent.journal import Journal, Mark
from core.agent.request import Refused, Request
from core.base.i18n import _, pgettext
from core.base.ids import AccountId, ChatId, ConversationId, EventId, Item, MessageId, OutboxId, ScopeId
from core.base.replies import Action, Card, Reply
from core.base.signals import Signals
from core.base.text import literal, storable
from core.chat import chats, inbox, languages, outbox
from core.db import scheduled_jobs
from core.db.database import Tx
from core.db.runtime import Runtime
from core.db.scheduled_jobs import ScheduledJob
from core.hooks import ApprovalAnswered, ApprovalWithdrawn
from core.language import social, yes_no
from core.language.time.formatting import format_time
from core.llm.models import Models
from core.llm.types import ToolCall

JOB_KIND = "approval"

_LONGEST_INLINE = 120
# Fillers and variation selectors, which count as letters or marks and show as nothing. The emoji one is left alone.
_BLANK = re.compile(
    r"[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2800\u3164\ufe00-\ufe0e\uffa0\U000e0000-\U000e0fff]"
)
_SELECT = """
    SELECT p.id, p.event_id, p.card_id, p.card_message_id, p.journal::text AS stored_journal, p.scope_ids,
           p.by_critic, p.expires_at, i.account_id, i.conversation_id, v.chat_id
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
    by_critic: bool
    expires_at: datetime
    account_id: AccountId
    conversation_id: ConversationId
    chat_id: ChatId

    @property
    def journal(self) -> Journal:
        return Journal.from_json(self.event_id, self.stored_journal)


def ask(
    request: Request, journal: Journal, pause: Pause, drawn_from: Iterable[Item], *, about: str = "", tried: str = ""
) -> None:
    """Post a card that asks about the journal's next call, and keep the journal until it is answered.

    The card begins with what has been done already, here or as `tried` tells, so that none is approved twice.
    """
    tx = request.tx
    expires_at = request.now + _APPROVAL_LIFETIME
    approval_id = tx.value(
        """
        INSERT INTO approvals (event_id, message_id, journal, scope_ids, by_critic, expires_at)
        VALUES (%(event_id)s, %(message_id)s, %(journal)s, %(scopes)s, %(by_critic)s, %(expires_at)s) RETURNING id
        """,
        event_id=request.event.id,
        message_id=request.event.message_id,
        journal=journal.to_json(),
        scopes=list(request.audience.readable),
        by_critic=pause.by_critic,
        expires_at=expires_at,
    )
    fields = [(pgettext("approval", "For"), about)] if about else []
    if request.conversation.is_room:
        fields.append((_("Asked by"), request.asker.name))
    fields += [(_("Why I ask"), pause.reason), (_("Expires"), format_time(expires_at, request.zone))]
    actions = (Action(_("Approve"), f"approval.yes:{approval_id}"), Action(_("Decline"), f"approval.no:{approval_id}"))
    so_far = "\n".join(summary.effect_rows(f"{tried}\n{summary.describe(journal)}"))
    text = "\n\n".join(filter(None, [so_far, _format_call(_("May I do this?"), journal.unanswered[0])]))
    card = Reply(text, Card(fields=tuple(fields), actions=actions))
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


def _format_call(heading: str, call: ToolCall) -> str:
    """Format a call with every argument in full.

    Values are written as code, so that no platform makes a link of one and nothing in it can hide.
    """
    rows = [f"**{heading}** `{call.name}`"]
    for name, value in summary.arguments_of(call, with_nulls=True).items():  # To a server, null may mean "clear it".
        text = "".join(map(_escape_invisible, storable(summary.as_text(value)))) or '""'
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
        is_short = len(text) <= _LONGEST_INLINE and not re.search(r"[\n`]|^\s|\s$", text)
        label = literal("".join(map(_escape_invisible, storable(name))).replace("\n", " "))
        rows.append(f"{label}: `{text}`" if is_short else f"{label}:\n{fence}\n{text}\n{fence}")
    return "\n".join(rows)


def _escape_invisible(character: str) -> str:
    is_control = character not in "\n\t" and unicodedata.category(character) in ("Cc", "Cf", "Co", "Zl", "Zp")
    return f"<U+{ord(character):04X}>" if is_control or _BLANK.match(character) else character


def press(request: Request, approval_id: int, *, approves: bool) -> None:
    """Answer an approval by its button, or refuse if it is closed or someone else's."""
    approval = request.tx.first(_Approval, f"{_SELECT} WHERE p.id = %(id)s FOR UPDATE OF p", id=approval_id)
    if approval is None or approval.chat_id != request.conversation.chat_id:
        raise Refused(_("That question has been answered, or has expired."))
    if approval.account_id != request.asker.id:
        raise Refused(_("Only the person who asked for that can answer it."))
    _answer(request, approval, approves=approves)


def answer_from_text(request: Request, language: str) -> bool:
    """Take a plain yes or no as the answer to a card, and return whether the message was dealt with.

    The card must be the last thing that Bethink said, and the message must have been sent after it. "Thanks" may be
    meant as either, so it is told that the card still waits.
    """
    event = request.event
    if len(request.batch) != 1 or event.origin != "member" or event.kind != "message":
        return False
    answer = yes_no.read(event.text, language)
    if answer is None and social.kind_of(event.text, language) != "thanks":
        return False
    approval = request.tx.first(
        _Approval,
        f"""
        {_SELECT} WHERE v.id = %(here)s AND i.account_id = %(asker)s AND p.card_message_id < %(message_id)s
        AND p.card_message_id = (
            SELECT m.id FROM messages m WHERE conversation_id = v.id AND origin = 'bethink' AND (
                searchable OR NOT EXISTS (  -- A word about the card does not take its place.
                    SELECT FROM sources s
                    WHERE (s.kind, s.id, s.source_kind, s.source_id) = ('message', m.id, 'message', p.card_message_id)
                )
            ) ORDER BY seq DESC LIMIT 1
        ) FOR UPDATE OF p
        """,
        here=request.conversation.id,
        asker=request.asker.id,
        message_id=event.message_id,
    )
    if approval is None:
        return False
    if event.reply_to and not outbox.has_part(request.tx, approval.card_id, event.reply_to):
        return False
    if answer in ("yes", "no"):
        _answer(request, approval, approves=answer == "yes")
    else:
        waiting = _("I haven't done it yet. Say yes or no, or use the buttons above.")
        request.say(Reply(waiting), [Item("message", approval.card_message_id)])
    return True


def _answer(request: Request, approval: _Approval, *, approves: bool) -> None:
    tx = request.tx
    journal = approval.journal
    if approval.expires_at <= request.now or not set(approval.scope_ids) <= set(request.audience.readable):
        _withdraw(tx, request, approval, _("Expired."), request.now)
        request.say(Reply(_("That question has expired, so I did not do it. Ask me again if you still want it.")))
        return
    call = journal.unanswered[0]
    _close(
        tx, request.signals, approval, _format_call(_("Approved.") if approves else _("Declined."), call), request.now
    )
    for step in (*journal.steps, Mark("approved" if approves else "declined")):
        Journal(approval.event_id).add(tx, step)
    conversation_id, lane = inbox.resume(tx, approval.event_id, request.now)
    tx.when_committed.append(lambda: request.signals.wake(conversation_id, lane))
    request.features.notify(ApprovalAnswered(tx, request.signals, approval.event_id, request.now))
    tool_stats.vote(tx, request.asker.id, call.name, 0.2 if approves else -0.5, request.now)
    if approval.by_critic:
        critic.learn(tx, was_right=not approves)


def _close(tx: Tx, signals: Signals, approval: _Approval, text: str, now: datetime) -> None:
    tx.run("DELETE FROM approvals WHERE id = %(id)s", id=approval.id)
    outbox.update(tx, signals, approval.card_id, lambda: Reply(text), now)


def _withdraw(tx: Tx, context: Request | Runtime, approval: _Approval, heading: str, now: datetime) -> None:
    _close(tx, context.signals, approval, f"**{heading}**\n{summary.describe(approval.journal)}", now)
    tried = summary.describe(approval.journal, with_kept=True)
    context.features.notify(ApprovalWithdrawn(tx, approval.event_id, tried, now))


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
