"""How a message was handled."""

from core.agent import tool_stats
from core.agent.request import Request
from core.base.i18n import _
from core.base.ids import Item, MessageId
from core.base.replies import Reply
from core.base.text import literal, one_line
from core.chat import sources, transcript
from core.features.knowledge.remembering import knowledge
from core.features.nudges import service as nudge_service
from core.language.time.formatting import format_local_date
from core.memory import captions
from core.routing import decisions
from core.routing.decisions import Decision
from core.routing.explanation import explain


def why(request: Request, _words: str) -> Reply:
    """Explain how a message was handled: the one that this replies to, or else the last one."""
    tx, conversation = request.tx, request.conversation
    target = transcript.locate(tx, conversation.chat_id, request.event.reply_to) if request.event.reply_to else None
    among = [target.id, *sources.of(tx, Item("message", target.id), "message")] if target else None
    if request.event.reply_to and target is None:
        return Reply(_("I no longer have that message, or never stored it."))
    last = target or transcript.last_substantial(tx, conversation.id)
    if last and (reason := nudge_service.explain(request, last.id)):
        return reason
    decision = decisions.latest(tx, conversation.id, among, other_than=request.event.message_id)
    message = transcript.get(tx, request.audience, decision.message_id) if decision else None
    if decision is None or message is None:
        return Reply(_("There is no decision to explain: commands and buttons go straight to their work."))
    lines = reasons(decision)
    if used := tool_stats.used_for(tx, message.id):
        lines.append(_("I used {tools}", tools=literal(", ".join(used))))
    shown = memories_shown(request, message.id)
    lines += [_("Drew on {memory}", memory=literal(one_line(text, 140))) for text in shown.values()]
    heading = f'**"{literal(one_line(message.text, 80))}"**\n'
    return Reply("\n".join([heading, *(f"- {line}" for line in lines)]), about=(Item("message", message.id), *shown))


def reasons(decision: Decision) -> list[str]:
    lines = explain(decision.route)
    if decision.triage_mode:
        lines.append(_("The triage model said: {triage_mode}", triage_mode=decision.triage_mode))
    if decision.by_reflex:
        lines.append(_("Questions like it have never needed my memory, so I skipped recall"))
    return lines


def memories_shown(request: Request, message_id: MessageId) -> dict[Item, str]:
    """Return what the answer to a message was shown of memory, as far as this chat may still read it."""
    tx = request.tx
    found = {}
    for reply_id in sorted(sources.derived_from(tx, Item("message", message_id), "message"))[:1]:
        for known in knowledge(request).get_many(sources.of(tx, Item("message", reply_id), "memory")):
            title = f" {known.title}" if known.kind == "concept" else ""
            found[known.item] = _("the {kind}: {text}", kind=captions.kind_name(known.kind) + title, text=known.text)
        for source_id in sorted(set(sources.of(tx, Item("message", reply_id), "message")) - {message_id}):
            if said := transcript.get(tx, request.audience, source_id):
                found[Item("message", said.id)] = _(
                    "a message of {date}: {text}", date=format_local_date(said.at, request.zone), text=said.text
                )
    return found
