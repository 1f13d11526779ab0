"""What happens to a chat. It needs no answer, so it is applied as it arrives."""

from datetime import datetime

from core.base.events import Change, ChatClosed, ChatMoved, Deleted, Presence, Sender, Unpin
from core.base.ids import ChatId
from core.chat import chats, inbox, outbox, rooms, transcript
from core.db.database import Tx
from core.db.runtime import Runtime
from core.feature import Features
from core.hooks import CardUpdate, MessageDeleted, PinRemoved
from core.memory.forgetting import erasure
from core.people import access


def apply(tx: Tx, runtime: Runtime, change: Change, now: datetime) -> None:
    chat = chats.root_at(tx, change.platform, change.address)
    if chat is None:
        return
    updates: list[CardUpdate] = []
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
            updates = runtime.features.notify(PinRemoved(tx, chat.chat_id, change.mark))
        case Deleted():
            updates = _delete(tx, runtime.features, chat.chat_id, change.platform_id, now)
    for update in updates:
        outbox.update(tx, runtime.signals, update.card_id, update.write, now)


def _delete(tx: Tx, features: Features, chat_id: ChatId, platform_id: str, now: datetime) -> list[CardUpdate]:
    """Erase a message, and return the cards to rewrite. One that was never stored may have been a /pin."""
    message = transcript.locate(tx, chat_id, platform_id)
    inbox.withdraw(tx, chat_id, mark=platform_id, message_id=message.id if message else None)
    if message is None:
        return features.notify(PinRemoved(tx, chat_id, platform_id))
    updates = features.notify(MessageDeleted(tx, message.id))
    erasure.erase(tx, now, [message.id])
    return updates
