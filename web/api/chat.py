"""The web chat. What is said here goes through the same inbox, workers and outbox as on any platform."""

import asyncio
import json
import time
from collections.abc import AsyncIterator
from contextlib import suppress
from datetime import datetime
from typing import Annotated, Any, Literal, Self

from fastapi import Response
from fastapi.responses import StreamingResponse
from pydantic import BaseModel, Field

from core.base.ids import EventId
from core.chat import chats, inbox, outbox, web_chat
from core.chat.chats import Conversation
from core.db.database import Outage
from core.intake import http_requests
from web.api.schemas import (
    LARGEST_ID,
    Id,
    IdempotencyKey,
    Limit,
    NotBlank,
    RequestBody,
    ResponseBody,
    api_router,
    download,
)
from web.callers import Caller, Person
from web.errors import BadField, not_found

router = api_router("Chat", "/chat")

_POLL_EVERY = 0.1  # seconds
_ALSO_A_STREAM: dict[int | str, dict[str, Any]] = {200: {"content": {"text/event-stream": {}}}}


class Button(ResponseBody):
    label: str
    action: str


class ChatLine(BaseModel):
    role: Literal["user", "assistant"]
    text: str = Field(description="The assistant's is Markdown.")
    post: int | None = Field(description="Names it for a press, or for its file.")
    buttons: list[Button]
    file: str | None
    at: datetime

    @classmethod
    def of(cls, line: web_chat.WebChatLine) -> Self:
        buttons = [Button.model_validate(each) for each in line.actions]
        role: Literal["user", "assistant"] = "assistant" if line.post_id else "user"
        return cls(role=role, text=line.text, post=line.post_id, buttons=buttons, file=line.file_name, at=line.at)


class Replies(BaseModel):
    replies: list[ChatLine]
    is_complete: bool = Field(description="False if it took too long, or the model is away. GET /v1/chat will have it.")


class Streamable(RequestBody):
    stream: bool = Field(default=False, description="As server-sent events: any number of preview, then one done.")


class Said(Streamable):
    text: Annotated[str, Field(min_length=1), NotBlank]


class Press(Streamable):
    post: int = Field(ge=1, le=LARGEST_ID)
    action: str


@router.get("")
def read_chat(caller: Person, limit: Limit = 50) -> list[ChatLine]:
    """List the chat's latest lines, oldest first. While you poll this, reminders that were set here also ring here."""
    with caller.request() as request:
        web_chat.mark_watched(request.tx, request.conversation)
        web_chat.expire(request.tx, request.now)
        return [ChatLine.of(each) for each in web_chat.lines(request.tx, request.conversation, limit)]


@router.post("", response_model=Replies, responses=_ALSO_A_STREAM)
async def say(caller: Person, body: Said, idempotency_key: IdempotencyKey = None) -> Replies | Response:
    """Send a message or a command, and wait for the answer."""

    def store() -> _PendingAnswer:
        with caller.request() as request:
            if (event_id := http_requests.say(request, caller.runtime, body.text, idempotency_key)) is None:
                raise BadField("Idempotency-Key", "it was used before, with another text", 409)
            return _PendingAnswer(caller, request.conversation, event_id)

    pending = await asyncio.to_thread(store)
    return await pending.answer(body)


@router.post("/press", response_model=Replies, responses=_ALSO_A_STREAM)
async def press(caller: Person, body: Press) -> Replies | Response:
    """Press one of a reply's buttons, and wait for the answer."""

    def store() -> _PendingAnswer:
        with caller.request() as request:
            offered = web_chat.actions_of(request.tx, request.conversation, body.post)
            if body.action not in {each.action for each in offered}:
                raise not_found("button")
            event_id = http_requests.press(request, caller.runtime, body.post, body.action)
            return _PendingAnswer(caller, request.conversation, event_id)

    pending = await asyncio.to_thread(store)
    return await pending.answer(body)


@router.get("/files/{id}", response_class=Response)
def chat_file(caller: Person, id: Id) -> Response:
    """Download a reply's file, by its post. It is kept for a quarter of an hour."""
    with caller.request() as request:
        web_chat.expire(request.tx, request.now)
        if (file := web_chat.file_of(request.tx, request.conversation, id)) is None:
            raise not_found("file")
    return download(file.name, file.data)


class _PendingAnswer:
    """Waits for the answer to an event. A caller who hangs up is answered all the same."""

    def __init__(self, caller: Caller, conversation: Conversation, event_id: EventId) -> None:
        self._app_state = caller.app_state
        self._runtime = caller.runtime
        self._conversation = conversation
        self._event_id = event_id
        self._deadline = time.monotonic() + self._runtime.settings.web.reply_wait
        self._preview = ""

    @property
    def _should_give_up(self) -> bool:
        return self._app_state.is_stopping or time.monotonic() > self._deadline

    async def answer(self, body: Streamable) -> Replies | Response:
        if body.stream:
            return StreamingResponse(
                self._events(), media_type="text/event-stream", headers={"X-Accel-Buffering": "no"}
            )
        while not (replies := await self._poll()):
            pass
        return replies

    async def _events(self) -> AsyncIterator[str]:
        listening = asyncio.create_task(self._listen())
        shown = ""
        try:
            while not (replies := await self._poll()):
                if shown != self._preview:
                    shown = self._preview
                    yield f"event: preview\ndata: {json.dumps({'text': shown})}\n\n"
            yield f"event: done\ndata: {replies.model_dump_json()}\n\n"
        finally:
            listening.cancel()

    async def _listen(self) -> None:
        async for progress in self._runtime.signals.listen(chats.WEB):
            if progress and progress.conversation_id == self._conversation.id:
                self._preview = progress.text

    async def _poll(self) -> Replies | None:
        await asyncio.sleep(_POLL_EVERY)
        with suppress(Outage):
            return await asyncio.to_thread(self._replies)
        return Replies(replies=[], is_complete=False) if self._should_give_up else None

    def _replies(self) -> Replies | None:
        with self._runtime.database.transaction() as tx:
            is_answered = outbox.has_answered(tx, self._conversation, self._event_id)
            if not is_answered and not self._should_give_up:
                return None
            replies = [ChatLine.of(each) for each in web_chat.answers(tx, self._event_id)]
            is_parked = inbox.state_of(tx, self._event_id) == "parked"
        return Replies(replies=replies, is_complete=is_answered and not is_parked)
