"""What was said, in every private chat that the caller may read, and how each message was handled."""

from datetime import datetime

from pydantic import BaseModel, Field

from core.agent import tool_stats
from core.base.audience import Origin
from core.base.ids import Item
from core.chat import history as chat_history
from core.chat import sources
from core.features.conversation import why
from core.llm import usage
from core.routing import decisions
from web.api.shapes import Before, Container, Id, Limit, Shown, routes
from web.callers import Person
from web.errors import missing

router = routes("Conversations")


class Conversation(Shown):
    id: int
    platform: str
    thread: str
    last_at: datetime


class Message(Shown):
    id: int
    conversation_id: int
    origin: Origin
    speaker: str
    text: str
    at: datetime


class Routed(BaseModel):
    message: Message
    mode: str
    direct: bool = Field(description="It was handled with no model.")


class Recalled(BaseModel):
    kind: str
    id: int
    text: str


class ToolUse(Shown):
    tool: str
    ending: str
    seconds: float


class Spent(Shown):
    role: str
    calls: int
    prompt_tokens: int
    completion_tokens: int
    estimated: bool


class Trace(Routed):
    reasons: list[str]
    recalled: list[Recalled]
    tools: list[ToolUse]
    tokens: list[Spent]
    reply: Message | None


@router.get("/conversations")
def list_conversations(
    caller: Person, before: Before = None, limit: Limit = 50, container: Container = None
) -> list[Conversation]:
    with caller.asking(container) as request:
        return [
            *map(Conversation.model_validate, chat_history.conversations(request.tx, request.audience, before, limit))
        ]


@router.get("/conversations/{id}/messages")
def list_messages(
    caller: Person, id: Id, before: Before = None, limit: Limit = 50, container: Container = None
) -> list[Message]:
    """The latest first."""
    with caller.asking(container) as request:
        if (page := chat_history.page(request.tx, request.audience, id, before, limit)) is None:
            raise missing("conversation")
    return [*map(Message.model_validate, page)]


@router.get("/turns")
def list_turns(caller: Person, before: Before = None, limit: Limit = 50) -> list[Routed]:
    """The messages that were routed, the latest first."""
    with caller.asking() as request:
        found = decisions.readable(request.tx, request.audience, before and before - 1, limit)
        chosen = {each.message_id: each.route for each in found}
        said = chat_history.some(request.tx, request.audience, chosen)
    return [
        Routed(message=Message.model_validate(each), mode=chosen[each.id].mode, direct=chosen[each.id].direct)
        for each in said[::-1]
    ]


@router.get("/turns/{id}")
def trace(caller: Person, id: Id) -> Trace:
    """One turn, by its message's id: the route, what was recalled, the tools and the tokens."""
    with caller.asking() as request:
        tx, audience = request.tx, request.audience
        found, said = decisions.readable(tx, audience, id, 1), chat_history.some(tx, audience, [id])
        if not (said and found and found[0].message_id == id):
            raise missing("turn")
        message, route = said[0], found[0].route
        replies = chat_history.some(tx, audience, sorted(sources.derived_from(tx, Item("message", id), "message"))[:1])
        recalled = why.drawn_on(request, message.id)
        return Trace(
            message=Message.model_validate(message),
            mode=route.mode,
            direct=route.direct,
            reasons=why.reasons(found[0]),
            recalled=[Recalled(kind=item.kind, id=item.id, text=text) for item, text in recalled.items()],
            tools=[*map(ToolUse.model_validate, tool_stats.uses_for(tx, id))],
            tokens=[*map(Spent.model_validate, usage.since(tx, request.asker, message.at, id))],
            reply=Message.model_validate(replies[0]) if replies else None,
        )
