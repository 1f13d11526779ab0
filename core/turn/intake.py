"""Checks access and commits an event to the inbox. Only then may its platform be acknowledged."""

import logging
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from core.database import Tx
from core.delivery import chats, inbox, outbox, transcript
from core.delivery.chats import Conversation
from core.events import Act, Button, ChatMoved, Edit, Event, Message
from core.ids import EventId, MessageId
from core.people import access, accounts, claim
from core.people.accounts import Account
from core.replies import Reply
from core.routing import router
from core.signals import Lane
from core.skills import catalogue
from core.text import storable
from core.turn.install import Install

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Stranger:
    """Nothing was stored."""

    tried_a_code: bool


def receive(install: Install, event: Event, *, may_try_code: bool = True) -> EventId | Stranger | None:
    """Returns the stored event's id, or None if there is nothing to answer."""
    with install.database.transaction() as tx:
        if isinstance(event, ChatMoved):
            chats.move(tx, event)
            return None
        if isinstance(event, Message) and not _concerns_bethink(tx, event):
            return None
        if known := inbox.find(tx, event):
            return known
        now = install.clock.now()
        event = replace(event, sent_at=min(event.sent_at, now))  # The platform's clock may be ahead of ours.
        platform = event.place.platform
        code = claim.code_in(event.text) if isinstance(event, Message) and not event.place.is_room else None
        owner = claim.redeem(tx, code, platform, event.sender) if code and may_try_code else None
        account = owner or access.admit(tx, install.settings, platform, event.sender)
        if account is None:
            return Stranger(tried_a_code=code is not None)
        arrival = _Arrival(install, tx, chats.ensure(tx, event.place, account), account, now)
        if isinstance(event, Button):
            return arrival.add(event, "button", "quick")
        if owner:
            return arrival.add_claim(event)
        return arrival.add_edit(event) if isinstance(event, Edit) else arrival.add_message(event)


def _concerns_bethink(tx: Tx, message: Message) -> bool:
    """In a room: what is addressed to it, its own commands, and edits of what it has stored."""
    if message.addressed:
        return True
    if (command := catalogue.invocation(message.text)) and command.is_known and not message.forwarded:
        return True
    if not isinstance(message, Edit):
        return False
    conversation = chats.find(tx, message.place)
    author = accounts.find(tx, message.place.platform, message.sender.address)
    return bool(conversation and author and transcript.original(tx, conversation.id, author.id, message.platform_id))


@dataclass(frozen=True)
class _Arrival:
    install: Install
    tx: Tx
    conversation: Conversation
    account: Account
    now: datetime

    def add(
        self, event: Act, kind: inbox.Kind, lane: Lane, message_id: MessageId | None = None, exact: bool = False
    ) -> EventId:
        conversation_id = self.conversation.id
        self.tx.when_committed.append(lambda: self.install.signals.wake(conversation_id, lane))
        return inbox.add(
            self.tx,
            event,
            kind,
            conversation_id,
            self.account.id,
            self.now,
            lane=lane,
            message_id=message_id,
            exact=exact,
        )

    def add_message(self, message: Message) -> EventId:
        text = storable(message.text)
        is_command = not message.forwarded and catalogue.invocation(text) is not None
        is_exact = not (message.forwarded or message.attachments) and router.is_exact(text)
        message_id = transcript.hear(self.tx, self.conversation, self.account.id, message, searchable=not is_command)
        event_id = self.add(message, "message", "quick" if is_command else "turn", message_id, is_exact)
        if message.in_album:
            until = self.now + timedelta(seconds=self.install.settings.turns.album_wait)
            inbox.hold_for_album(self.tx, self.conversation.id, event_id, until)
        return event_id

    def add_edit(self, edit: Edit) -> EventId | None:
        original = transcript.original(self.tx, self.conversation.id, self.account.id, edit.platform_id)
        if original is None:  # In a room, the edit may have added the mention.
            return self.add_message(edit) if edit.place.is_room else None
        if original.text == storable(edit.text):
            return None
        before = catalogue.invocation(original.text)
        if before and not before.is_known:  # A mistyped command did nothing, so its correction is a new one.
            return self.add_message(edit)
        transcript.rewrite(self.tx, original.id, edit.text)
        return self.add(replace(edit, sent_at=original.at), "edit", "turn", original.id)

    def add_claim(self, message: Message) -> EventId:
        """The code itself is not stored: the message becomes the /start that greets the owner."""
        log.info("owner.claimed account=%d", self.account.id)
        news = Reply("You are now the owner of this Bethink.")
        outbox.post(self.tx, self.install.signals, self.conversation, news, self.now, scopes=())
        return self.add_message(replace(message, text="/start", quote="", forwarded=False))
