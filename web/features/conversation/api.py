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
from web.api.schemas import Before, Container, Id, Limit, ResponseBody, api_router
from web.callers import Person
from web.errors import not_found

router = api_router("Conversations")


class Conversation(ResponseBody):
    id: int
    platform: str
    thread: str
    last_at: datetime


class Message(ResponseBody):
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


class ToolUse(ResponseBody):
    tool: str
    ending: str
    seconds: float


class Spent(ResponseBody):
    role: str
    calls: int
    prompt_tokens: int
    cached_tokens: int = Field(description="Those of the prompt that the server read from its cache.")
    completion_tokens: int
    estimated: bool
    cost: float | None = Field(description="US dollars, for the calls whose price is known. Null if none is.")
    unpriced_calls: int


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
    """List your private conversations, on every platform that you have linked."""
    with caller.request(container) as request:
        found = chat_history.conversations(request.tx, request.audience, before, limit)
    return [Conversation.model_validate(each) for each in found]


@router.get("/conversations/{id}/messages")
def list_messages(
    caller: Person, id: Id, before: Before = None, limit: Limit = 50, container: Container = None
) -> list[Message]:
    """List a conversation's messages, the latest first."""
    with caller.request(container) as request:
        if (page := chat_history.page(request.tx, request.audience, id, before, limit)) is None:
            raise not_found("conversation")
    return [Message.model_validate(each) for each in page]


@router.get("/turns")
def list_turns(caller: Person, before: Before = None, limit: Limit = 50) -> list[Routed]:
    """List the messages that were routed, the latest first."""
    highest_id = before - 1 if before else None
    with caller.request() as request:
        found = decisions.readable(request.tx, request.audience, highest_id, limit)
        routes = {each.message_id: each.route for each in found}
        messages = chat_history.get_many(request.tx, request.audience, routes)
    return [
        Routed(message=Message.model_validate(each), mode=routes[each.id].mode, direct=routes[each.id].direct)
        for each in reversed(messages)
    ]


@router.get("/turns/{id}")
def trace(caller: Person, id: Id) -> Trace:
    """Show one turn, by its message's id: the route, what was recalled, the tools and the tokens."""
    with caller.request() as request:
        tx = request.tx
        audience = request.audience
        found = decisions.readable(tx, audience, id, 1)
        messages = chat_history.get_many(tx, audience, [id])
        if not messages or not found or found[0].message_id != id:
            raise not_found("turn")
        message = messages[0]
        route = found[0].route
        reply_ids = sorted(sources.derived_from(tx, Item("message", id), "message"))
        replies = chat_history.get_many(tx, audience, reply_ids[:1])
        recalled = why.memories_shown(request, message.id)
        return Trace(
            message=Message.model_validate(message),
            mode=route.mode,
            direct=route.direct,
            reasons=why.reasons(found[0]),
            recalled=[Recalled(kind=item.kind, id=item.id, text=text) for item, text in recalled.items()],
            tools=[ToolUse.model_validate(each) for each in tool_stats.uses_for(tx, id)],
            tokens=[Spent.model_validate(each) for each in usage.since(tx, request.asker, message.at, id)],
            reply=Message.model_validate(replies[0]) if replies else None,
        )
