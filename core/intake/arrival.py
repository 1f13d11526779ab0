"""Stores a member's event, with its message and whatever must be fetched for it."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Self

from core.base.events import Act, Button, Edit, Location, Message, Pin
from core.base.ids import EventId, MessageId
from core.base.replies import Reply
from core.base.signals import Lane
from core.base.text import storable
from core.chat import attachments, chats, inbox, lanes, languages, outbox, rooms, transcript
from core.chat.chats import Conversation
from core.db.database import Tx
from core.db.runtime import Runtime
from core.feature import Features
from core.hooks import AnswerExpected, LocationShared
from core.memory import snapshot, summaries
from core.memory.knowledge import Knowledge
from core.people.accounts import Account
from core.routing import commands, router
from core.routing.intents import Match
from core.routing.router import Situation

_ALBUM_WAIT = timedelta(seconds=1)


@dataclass(frozen=True)
class Receipt:
    event_id: EventId | None = None
    is_stranger: bool = False
    """So nothing was stored, and only the gateway can answer them."""
    notice: str = ""
    """What to tell a stranger instead of the refusal."""
    wrong_code: bool = False


@dataclass(frozen=True)
class Arrival:
    """A member's event as it is being stored: where, from whom and when."""

    tx: Tx
    runtime: Runtime
    conversation: Conversation
    account: Account
    now: datetime

    @classmethod
    def of(cls, tx: Tx, runtime: Runtime, event: Act, account: Account) -> Self:
        now = runtime.clock.now()
        return cls(tx, runtime, chats.ensure(tx, event.place, account, now), account, now)

    def _add(
        self, event: Act, kind: inbox.Kind, lane: Lane, message_id: MessageId | None = None, *, exact: bool = False
    ) -> EventId:
        conversation_id = self.conversation.id
        if not lanes.has_backlog(self.tx, conversation_id, lane):  # A flood must not fill the queue with idle jobs.
            self.tx.when_committed.append(lambda: self.runtime.signals.wake(conversation_id, lane))
        return inbox.add(
            self.tx,
            event,
            kind,
            conversation_id,
            self.account.id,
            now=self.now,
            lane=lane,
            message_id=message_id,
            exact=exact,
        )

    def _in_thread_of(self, stored: transcript.StoredMessage | None) -> Self:
        """Return this arrival in the message's own thread, which reactions and edits do not always name."""
        if stored is None or stored.conversation_id == self.conversation.id:
            return self
        return replace(self, conversation=chats.get(self.tx, stored.conversation_id))

    def _locate(self, platform_id: str) -> transcript.StoredMessage | None:
        return transcript.locate(self.tx, self.conversation.chat_id, platform_id)

    def _fetch_soon(self) -> None:
        self.tx.when_committed.append(lambda: self.runtime.signals.tell_gateway(self.conversation.platform))

    def _note_locale(self, locale: str | None) -> None:
        """Note the language of the sender's app. It becomes a memory only once, so that it can be forgotten."""
        sql = """
            UPDATE accounts a SET locale = %(locale)s FROM accounts before
            WHERE a.id = %(id)s AND before.id = a.id AND a.locale IS DISTINCT FROM %(locale)s
            RETURNING before.locale IS NULL
        """
        if locale and self.tx.value(sql, locale=locale, id=self.account.id):
            knowledge = Knowledge.of_scope(self.tx, self.account.scope_id, self.now, self.conversation.chat_id)
            trait = f"{self.account.name}'s chat app is set to the language {locale}"
            knowledge.add("trait", trait, [], author_id=self.account.id, category="communication", confidence=0.5)
            snapshot.refresh(knowledge)

    def add_message(self, message: Message) -> EventId:
        tx = self.tx
        settings = self.runtime.settings
        text = storable(message.text)[: settings.turns.longest_message + 1]  # Enough to be refused.
        message = replace(message, text=text)
        if message.quoted and not self.conversation.may_hear(message.quoted):
            message = replace(message, quoted=None)
        command = None if message.forwarded else commands.invocation(text, self.runtime.features.commands)
        if command and command.name == "pin" and message.reply_to:
            return self.add_pin(_as_pin(message))
        # A refusal needs no model either, and must not take the sender's other messages with it.
        is_too_long = len(text) > settings.turns.longest_message
        is_exact = not command and (
            is_too_long or is_exact_request(tx, self.runtime.features, self.conversation, self.account, message)
        )
        self._note_locale(message.sender.locale)
        if not command and not message.forwarded:
            languages.note_written(tx, settings, self.conversation, text)
        message_id = transcript.add_incoming(
            tx, self.conversation, self.account.id, message, searchable=not command, overheard=not message.addressed
        )
        event_id = self._add(message, "message", "quick" if command else "turn", message_id, exact=is_exact)
        if self.conversation.is_room and self.conversation.thread and message.addressed:
            rooms.set_asker(tx, self.conversation.id, self.account.id)
        if command:
            return event_id
        for file in message.attachments:
            if file.kind != "other":
                with languages.speaking_in(tx, settings, self.conversation):
                    attachments.queue_file(tx, event_id, message_id, file, settings.attachments.largest)
        reads_thread = message.joins_thread and not is_exact
        if reads_thread:
            attachments.queue_thread(tx, event_id, message.platform_id)
        if reads_thread or message.attachments:
            self._fetch_soon()
        if message.in_album:
            until = self.now + _ALBUM_WAIT
            inbox.hold_for_album(tx, self.conversation.id, event_id, until)
        return event_id

    def add_edit(self, edit: Edit) -> EventId | None:
        original = self._locate(edit.platform_id)
        if original is None:  # In a room, the edit may have added the mention.
            return self.add_message(edit) if edit.place.is_room else None
        if original.author_id != self.account.id:
            return None
        before = commands.invocation(original.text, self.runtime.features.commands)
        is_same = original.text == storable(edit.text)
        # A mistyped command did nothing, and neither did what was only overheard.
        if (before and not before.is_known and not is_same) or (original.overheard and edit.addressed):
            return self.add_message(edit)
        if is_same:
            return None
        transcript.rewrite(self.tx, original.id, edit.text)
        summaries.plan_rewrites(self.tx, [self.conversation.scope_id], self.now)
        return self._in_thread_of(original)._add(replace(edit, sent_at=original.at), "edit", "turn", original.id)

    def add_button(self, button: Button) -> EventId:
        return self._in_thread_of(self._locate(button.platform_id))._add(button, "button", "quick")

    def add_pin(self, pin: Pin) -> EventId:
        stored = self._locate(pin.platform_id)
        event_id = self._in_thread_of(stored)._add(pin, "pin", "quick")
        if stored is None:
            attachments.queue_message(self.tx, event_id, pin.platform_id, pin.pinned)
            self._fetch_soon()
        return event_id

    def add_location(self, location: Location) -> EventId:
        """Hand a location to the features as it arrives, so that no inbox row holds it."""
        event_id = self._add(location, "location", "quick")
        inbox.finish_immediately(self.tx, event_id)
        shared = LocationShared(self.tx, self.runtime.settings, self.conversation, self.account, location, self.now)
        with languages.speaking_in(self.tx, self.runtime.settings, self.conversation):
            for reply in self.runtime.features.notify(shared):
                self.tell(reply)
        return event_id

    def tell(self, reply: Reply) -> None:
        outbox.post(self.tx, self.runtime.signals, self.conversation, reply, self.now, scopes=())

    def answer_at_once(self, message: Message, reply: Reply) -> EventId:
        """Answer a message without storing its text."""
        event_id = self._add(message, "message", "quick")
        inbox.finish_immediately(self.tx, event_id)
        self.tell(reply)
        return event_id


def is_exact_request(
    tx: Tx, features: Features, conversation: Conversation, account: Account, message: Message
) -> bool:
    """Return whether it reads as a request that needs no model, or as the answer that completes one."""
    situation = Situation(
        intents=features.intents,
        answer=features.ask(AnswerExpected(tx, conversation.chat_id, account.id)),
        is_plain=not (message.forwarded or message.attachments),
    )
    return isinstance(router.read(storable(message.text), situation), Match)


def _as_pin(command: Message) -> Pin:
    return Pin(
        key=command.key,
        place=command.place,
        sender=command.sender,
        platform_id=command.reply_to,
        sent_at=command.sent_at,
        mark=f"command:{command.platform_id}",
        pinned=command.quoted,
    )
