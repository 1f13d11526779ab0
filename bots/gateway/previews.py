"""Typing and streamed previews. They may be lost, and they give way to whatever the outbox has."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from datetime import timedelta

from cachetools import TLRUCache

from bots.common.adapter import Adapter, InDoubt, RateLimited, SendError
from bots.common.bridge import transact, transact_unless_stalled
from bots.gateway.rate_limits import SendRateLimiter
from bots.gateway.receiver import Spawn
from core.base.ids import ChatId, EventId
from core.base.replies import Reply
from core.base.signals import Progress
from core.chat import chats, inbox, previews
from core.chat.chats import Conversation
from core.chat.parts import Part
from core.db.database import Outage, Tx
from core.db.runtime import Runtime

log = logging.getLogger(__name__)

_MAX_CHARACTERS = 16_000  # Characters rendered for a preview; only its first part is shown.
_POLL_INTERVAL = 0.1
_TYPING_AFTER = timedelta(seconds=0.2)
_PREVIEW_GRACE = timedelta(seconds=0.5)  # how long a final text waits for a preview that is in flight


@dataclass
class _Stream:
    """One turn's progress, and what the chat has been shown of it."""

    progress: Progress
    next_preview: float
    next_typing: float
    shown: str = ""
    is_over: bool = False
    step: asyncio.Task[None] | None = None
    is_writing: bool = False
    """A request that makes or changes a real message is in flight."""
    message: tuple[Conversation, str] | None = None


class Previews:
    def __init__(self, runtime: Runtime, adapter: Adapter, limiter: SendRateLimiter, spawn: Spawn) -> None:
        self._runtime = runtime
        self._tuning = runtime.settings.delivery
        self._adapter = adapter
        self._limiter = limiter
        self._spawn = spawn
        self._streams: dict[EventId, _Stream] = {}
        self._suspended_chats: set[ChatId] = set()
        self._typing_barred: TLRUCache[ChatId, float] = TLRUCache(1000, lambda _, seconds, now: now + seconds)

    def update(self, progress: Progress) -> None:
        if stream := self._streams.get(progress.event_id):
            stream.progress = progress
            return
        now = time.monotonic()
        stream = _Stream(progress, now + self._tuning.preview_after, now + _TYPING_AFTER.total_seconds())
        self._streams[progress.event_id] = stream
        self._spawn(self._show_until_over(stream))

    @asynccontextmanager
    async def suspended(self, chat_id: ChatId) -> AsyncIterator[None]:
        """Hold back a chat's previews during a real send, so that none can land on top of it."""
        self._suspended_chats.add(chat_id)
        try:
            for stream in [stream for stream in self._streams.values() if stream.progress.chat_id == chat_id]:
                await self._interrupt(stream)
            yield
        finally:
            self._suspended_chats.discard(chat_id)

    async def _interrupt(self, stream: _Stream) -> None:
        if stream.step is None or stream.is_over:
            return
        if stream.is_writing:
            await asyncio.wait([stream.step], timeout=_PREVIEW_GRACE.total_seconds())
        if stream.is_writing and not (stream.message or stream.step.done()):
            stream.is_over = True  # It may land yet, and only the platform's answer tells which message to retract.
        elif stream.step.cancel() and stream.is_writing:
            await self._abandon(stream)

    async def _show_until_over(self, stream: _Stream) -> None:
        try:
            while not stream.is_over:
                await asyncio.sleep(_POLL_INTERVAL)
                if len(self._streams) > self._tuning.crowd:  # The processor is needed for the answers.
                    await asyncio.sleep(self._tuning.typing_every)
                is_due = self._has_new_text(stream) or time.monotonic() >= stream.next_typing
                if is_due and stream.progress.chat_id not in self._suspended_chats:
                    stream.step = asyncio.create_task(self._step(stream))
                    await asyncio.wait([stream.step])
                    stream.is_writing = False
        finally:
            del self._streams[stream.progress.event_id]
            if stream.step:
                stream.step.cancel()

    def _has_new_text(self, stream: _Stream) -> bool:
        return stream.progress.text[:_MAX_CHARACTERS] != stream.shown and time.monotonic() >= stream.next_preview

    async def _step(self, stream: _Stream) -> None:
        """Show the turn's new text if there is any, and otherwise that the bot is typing."""
        progress = stream.progress
        has_new_text = self._has_new_text(stream)
        stream.next_typing = time.monotonic() + self._tuning.typing_every
        if has_new_text:
            stream.next_preview = time.monotonic() + self._tuning.preview_every

        def load(tx: Tx) -> tuple[Conversation, str | None] | None:
            if inbox.state_of(tx, progress.event_id) != "thinking":
                return None
            return chats.get(tx, progress.conversation_id), previews.find(tx, progress.event_id)

        with suppress(Outage):
            loaded = await transact_unless_stalled(self._runtime, load)
            if loaded is None:
                stream.is_over = True
                return
            conversation, message_id = loaded
            now = self._runtime.clock.now()
            if conversation.paused_until and conversation.paused_until > now:
                return
            try:
                if has_new_text:
                    await self._preview(stream, conversation, message_id)
                elif self._limiter.has_spare():
                    await self._show_typing(stream, conversation)
            except RateLimited as rate_limit:
                until = self._runtime.clock.now() + timedelta(seconds=rate_limit.seconds)
                await asyncio.shield(transact(self._runtime, lambda tx: chats.pause(tx, progress.chat_id, until)))
            except SendError as error:
                log.debug("preview.failed event=%d %s", progress.event_id, error)
                if isinstance(error, InDoubt) and stream.is_writing:
                    await self._abandon(stream)

    async def _show_typing(self, stream: _Stream, conversation: Conversation) -> None:
        """Show typing. A rate limit on it says nothing of messages, so only the typing waits."""
        if conversation.chat_id in self._typing_barred:
            return
        try:
            await self._adapter.show_typing(self._part(stream, conversation, ""))
        except RateLimited as rate_limit:
            self._typing_barred[conversation.chat_id] = rate_limit.seconds

    async def _preview(self, stream: _Stream, conversation: Conversation, message_id: str | None) -> None:
        capabilities = self._adapter.capabilities
        event_id = stream.progress.event_id
        text = stream.progress.text[:_MAX_CHARACTERS]
        as_draft = capabilities.drafts and not (conversation.is_room or message_id)
        if not (as_draft or capabilities.streams):
            return
        slot = self._limiter.take_spare(conversation.chat_id, is_room=conversation.is_room)
        if not slot:
            return
        body = self._adapter.render(Reply(text))[0]
        if as_draft:
            with slot:
                await self._adapter.show_draft(self._part(stream, conversation, body), event_id)
        else:
            if conversation.is_room:
                stream.next_preview = max(stream.next_preview, time.monotonic() + capabilities.room_preview_every)
            stream.is_writing = True
            stream.message = (conversation, message_id) if message_id else None
            part = self._part(stream, conversation, body, message_id)
            with slot:
                sent = await self._adapter.send(part)
            if sent and stream.is_over:
                await self._retract(conversation, sent)
            elif sent and sent != message_id:
                stream.message = (conversation, sent)
                await transact(self._runtime, lambda tx: previews.save(tx, event_id, sent))
        stream.shown = text

    def _part(self, stream: _Stream, conversation: Conversation, body: str, replaces: str | None = None) -> Part:
        key = f"preview.{stream.progress.event_id}.{time.time_ns()}"
        reply_to = stream.progress.reply_to or None
        return Part(conversation.place, body, key, self._runtime.clock.now(), reply_to, replaces, is_passing=True)

    async def _abandon(self, stream: _Stream) -> None:
        """End a stream whose last edit is in doubt, and retract its message.

        An edit that may still land could overwrite the answer, so the answer goes in a new message.
        """
        stream.is_over = True
        if stream.message:
            await transact(self._runtime, lambda tx: previews.drop(tx, stream.progress.event_id))
            self._spawn(self._retract(*stream.message))

    async def _retract(self, conversation: Conversation, message_id: str) -> None:
        with suppress(SendError):
            await self._adapter.retract(conversation.place, message_id)
