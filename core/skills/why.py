"""How a message was handled."""

from core.act.request import Request
from core.delivery import sources, transcript
from core.ids import Item
from core.replies import Reply
from core.routing import decisions
from core.routing.explaining import explain
from core.text import clip, literal


def why(request: Request, _: str) -> Reply:
    """About the message that it replies to, or else the last one."""
    tx, conversation = request.tx, request.conversation
    among = None
    if request.event.reply_to and (target := transcript.locate(tx, conversation.chat_id, request.event.reply_to)):
        among = [target.id, *sources.of(tx, Item("message", target.id), "message")]
    decision = decisions.latest(tx, conversation.id, among)
    message = transcript.get(tx, request.audience, decision.message_id) if decision else None
    if decision is None or message is None:
        return Reply("There is no decision to explain: commands and buttons go straight to their work.")
    lines = explain(decision.route)
    if decision.triage_mode:
        lines.append(f"The triage model said: {decision.triage_mode}")
    if decision.by_reflex:
        lines.append("Questions like it have never needed my memory, so I skipped recall")
    if decision.began_topic:
        lines.append("It began a new topic")
    heading = f'**"{literal(clip(" ".join(message.text.split()), 80))}"**\n'
    return Reply("\n".join([heading, *(f"- {line}" for line in lines)]))
