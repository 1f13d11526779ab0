"""The terminal adapter: one local person's private chat."""

import asyncio
import re
import uuid
from contextlib import AbstractContextManager
from dataclasses import replace
from datetime import timedelta

from babel import default_locale
from pydantic import BaseModel

from bots.common.adapter import Adapter, Capabilities, Receive, Rejected
from bots.common.bridge import transact
from bots.common.markup import Styled, flatten
from bots.terminal.saving import save
from bots.terminal.screen import Screen
from core.base.events import Button, Event, Message, Sender
from core.base.i18n import _
from core.base.ids import EventId
from core.base.replies import Action, Reply
from core.chat import languages, outbox
from core.chat.chats import Conversation
from core.chat.parts import Part, Upload
from core.db.runtime import Runtime
from core.language.time.formatting import format_time
from core.people.accounts import TERMINAL, Account

_BUTTON_NUMBER = re.compile(r"/([1-9][0-9]?)")
_SHOW_TIME_AFTER = timedelta(minutes=1)


class _Body(BaseModel):
    styled: Styled
    actions: tuple[Action, ...]


class TerminalAdapter(Adapter):
    platform = TERMINAL

    def __init__(self, runtime: Runtime, screen: Screen, account: Account, conversation: Conversation) -> None:
        self.capabilities = Capabilities(drafts=screen.is_interactive)
        self._runtime = runtime
        self._screen = screen
        self._account = account
        self._conversation = conversation
        self._buttons: tuple[str, tuple[Action, ...]] = ("", ())

    async def connect(self) -> str:
        return self._account.address

    async def listen(self, receive: Receive) -> None:
        """Receive each line as a message or a button press.

        A pipe's next line is read once the last is answered. At a keyboard it is read at once, as /stop must get
        through.
        """
        await self._wait_for_answer(None)
        async for line in self._screen.lines():
            if text := line.strip():
                event_id = await receive(self._event_from(text))
                if not self._screen.is_interactive:
                    await self._wait_for_answer(event_id)

    def _event_from(self, text: str) -> Event:
        key = uuid.uuid4().hex
        now = self._runtime.clock.now()
        place = self._conversation.place
        sender = Sender(self._account.address, self._account.name, locale=_shell_locale())
        shown_on, actions = self._buttons
        if (press := _BUTTON_NUMBER.fullmatch(text)) and int(press[1]) <= len(actions):
            action = actions[int(press[1]) - 1].action
            return Button(key=key, place=place, sender=sender, platform_id=shown_on, sent_at=now, action=action)
        return Message(key=key, place=place, sender=sender, platform_id=key, sent_at=now, text=text)

    async def _wait_for_answer(self, event_id: EventId | None) -> None:
        while not await transact(self._runtime, lambda tx: outbox.has_answered(tx, self._conversation, event_id)):
            await asyncio.sleep(0.02)

    def render(self, reply: Reply) -> list[str]:
        return [_Body(styled=flatten(reply.markdown), actions=reply.actions).model_dump_json()]

    async def send(self, part: Part) -> str | None:
        if part.is_passing:  # What was printed cannot be changed.
            return None
        body = _Body.model_validate_json(part.body)
        lines = [body.styled.text]
        if body.actions:
            self._buttons = (part.key, body.actions)
            lines.append("  ".join(f"[/{number} {action.label}]" for number, action in enumerate(body.actions, 1)))
        if self._runtime.clock.now() - part.written_at > _SHOW_TIME_AFTER:
            zone = self._account.zone(self._runtime.settings)
            with await self._speaking():
                lines.append(_("(from {time}, while you were away)", time=format_time(part.written_at, zone)))
        self._screen.show(replace(body.styled, text="\n".join(lines)))
        return part.key

    async def send_file(self, part: Part, file: Upload) -> str | None:
        with await self._speaking():
            try:
                path = await asyncio.to_thread(save, file)
            except OSError as error:
                self._screen.show(Styled(_("Cannot write to this folder: {cause}.", cause=error.strerror)))
                raise Rejected(str(error)) from None
            self._screen.show(Styled(_("Saved {path}", path=path)))
        return part.key

    async def _speaking(self) -> AbstractContextManager[None]:
        settings = self._runtime.settings
        return await transact(self._runtime, lambda tx: languages.speaking_in(tx, settings, self._conversation))

    async def show_typing(self, part: Part) -> None:
        with await self._speaking():
            self._screen.status(_("thinking…"))

    async def show_draft(self, part: Part, event_id: EventId) -> None:
        self._screen.status(_Body.model_validate_json(part.body).styled.text)


def _shell_locale() -> str | None:
    locale = default_locale("LC_MESSAGES")
    return None if locale == "en_US_POSIX" else locale  # Babel's name for C, which is no language.
