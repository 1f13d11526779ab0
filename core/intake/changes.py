"""What happens to a chat. It needs no answer, so it is applied as it arrives."""

from datetime import datetime

from core.base.events import Change, ChatClosed, ChatMoved, Deleted, Presence, Sender, Unpin
from core.base.ids import ChatId
from core.chat import chats, inbox, outbox, rooms, transcript
from core.db.database import Tx
from core.db.runtime import Runtime
from core.features.moments import cards, store
from core.features.moments.store import Moment
from core.memory.forgetting import erasure
from core.people import access


def apply(tx: Tx, runtime: Runtime, change: Change, now: datetime) -> None:
    chat = chats.root_at(tx, change.platform, change.address)
    if chat is None:
        return
    gone = None
    match change:
        case ChatMoved():
            chats.move(tx, change)
        case ChatClosed():
            chats.close(tx, chat.chat_id, now)
        case Presence() if chat.is_room:
            newcomer = Sender(change.person, "", is_guest=True)  # Only their address is known.
            if not change.is_in or access.would_admit(tx, runtime.settings, change.platform, newcomer):
                rooms.set_presence(tx, chat.chat_id, change.person, is_in=change.is_in)
        case Unpin():
            inbox.withdraw(tx, chat.chat_id, mark=change.mark)
            gone = store.unpin(tx, chat.chat_id, change.mark)
        case Deleted():
            gone = _delete(tx, chat.chat_id, change.platform_id, now)
    if gone and gone.card_id:
        outbox.update(tx, runtime.signals, gone.card_id, cards.removed(), now)


def _delete(tx: Tx, chat_id: ChatId, platform_id: str, now: datetime) -> Moment | None:
    """Returns the moment that went with it."""
    message = transcript.locate(tx, chat_id, platform_id)
    inbox.withdraw(tx, chat_id, mark=platform_id, message_id=message.id if message else None)
    if message is None:
        return store.unpin(tx, chat_id, platform_id)
    moment = store.of_message(tx, message.id)
    erasure.erase(tx, now, [message.id])
    return moment
