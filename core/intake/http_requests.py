"""What a caller asks over HTTP. Their key has said who they are, and it all happens in their web chat."""

import uuid
from collections.abc import Callable, Sequence

from core.agent.request import Request
from core.agent.tools import Tool
from core.base.events import Button, Message, Sender
from core.base.i18n import _
from core.base.ids import EventId, TopicId
from core.base.replies import Reply
from core.chat import chats, inbox, languages
from core.chat.inbox import InboxEvent
from core.db.database import Tx
from core.db.runtime import Runtime
from core.hooks import ChangedOutsideChat
from core.intake.arrival import Arrival
from core.llm.embedder import Embedder
from core.people import codes
from core.people.accounts import Account


def request(
    tx: Tx, runtime: Runtime, account: Account, embedder: Embedder, tools: Callable[[], Sequence[Tool]]
) -> Request:
    """Make a request that comes with no message. Handlers serve it as they would a button."""
    now = runtime.clock.now()
    conversation = chats.web_of(tx, account, now)
    press = InboxEvent(
        id=EventId(0),
        kind="button",
        conversation_id=conversation.id,
        account_id=account.id,
        topic_id=TopicId(0),
        platform_id="",
        action=None,
        reply_to="",
        lane="quick",
        exact=True,
        is_resumed=False,
        state="pending",
        starts=1,
        failures=0,
        parkings=0,
        has_journal=False,
        sent_at=now,
        not_before=None,
        message_id=None,
        origin="member",
        text="",
        quote="",
        attachments=[],
        overheard=False,
        is_fetching=False,
        has_attachments=False,
    )
    audience = chats.audience_of(tx, conversation)
    return Request(
        tx,
        runtime.settings,
        runtime.signals,
        embedder,
        now,
        conversation,
        audience,
        account,
        (press,),
        runtime.features,
        tools,
    )


def follow_up(request: Request, confirmation: Reply) -> None:
    """Do what a turn would with a confirmation, short of saying it: renew cards in the chats, and the vault's pages."""
    request.features.notify(ChangedOutsideChat(request, confirmation))


def _arrival(request: Request, runtime: Runtime) -> Arrival:
    return Arrival(request.tx, runtime, request.conversation, request.asker, request.now)


def say(request: Request, runtime: Runtime, text: str, key: str | None) -> EventId | None:
    """Add a message to the inbox. The same key again returns the same event, or None if it came with another text."""
    asker = request.asker
    own_id = uuid.uuid4().hex
    message = Message(
        key=f"{asker.id}:{key or own_id}",
        place=request.conversation.place,
        sender=Sender(asker.address, asker.name),
        platform_id=own_id,
        sent_at=request.now,
        text=text,
    )
    if known := inbox.find(request.tx, message):
        return known if inbox.text_of(request.tx, known) in (None, text) else None
    if (sent := codes.find_in_text(text)) and codes.find(request.tx, sent.code, request.now):
        with languages.speaking_in(request.tx, request.settings, request.conversation):
            refusal = Reply(_("That code is for another account. Send it from there: it is still good."))
        return _arrival(request, runtime).answer_at_once(message, refusal)
    return _arrival(request, runtime).add_message(message)


def press(request: Request, runtime: Runtime, post_id: int, action: str) -> EventId:
    button = Button(
        key=uuid.uuid4().hex,
        place=request.conversation.place,
        sender=Sender(request.asker.address, request.asker.name),
        platform_id=str(post_id),
        sent_at=request.now,
        action=action,
    )
    return _arrival(request, runtime).add_button(button)
