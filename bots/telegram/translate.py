"""Telegram's updates as events. Pure."""

import re
from dataclasses import dataclass
from datetime import datetime

import telegram
from telegram import MessageEntity, Update

from core.events import Button, ChatMoved, Edit, Event, Message, Place, Sender

PLATFORM = "telegram"
UPDATES = ("message", "edited_message", "callback_query")

_COMMAND = re.compile(r"(/\w+)@(\w+)")
# An animation also comes as a document, and a venue as a location, so the first match counts.
_ATTACHMENTS = {
    "photo": "photo",
    "voice": "voice note",
    "video_note": "video",
    "video": "video",
    "animation": "animation",
    "audio": "audio file",
    "sticker": "sticker",
    "document": "file",
    "location": "location",
    "contact": "contact",
    "poll": "poll",
    "dice": "dice roll",
    "story": "story",
}


@dataclass(frozen=True)
class Me:
    id: int
    username: str


def translate(update: Update, me: Me, now: datetime) -> Event | None:
    """Keys name the bot and the message: update ids start afresh with a new bot, and after an idle week."""
    if query := update.callback_query:
        if not (query.message and query.data):
            return None
        return Button(
            key=f"{me.id}:press:{query.id}",
            place=_place(query.message),
            sender=_person(query.from_user),
            platform_id=str(query.message.message_id),
            sent_at=now,
            action=query.data,
        )
    message = update.message or update.edited_message
    if message is None:
        return None
    if message.migrate_to_chat_id or message.migrate_from_chat_id:
        old, new = message.migrate_from_chat_id or message.chat.id, message.migrate_to_chat_id or message.chat.id
        return ChatMoved(PLATFORM, str(old), str(new))
    sender = _sender(message)
    attachments = tuple(kind for name, kind in _ATTACHMENTS.items() if getattr(message, name))[:1]
    written = _written(message)
    if sender is None or not (written or attachments):
        return None
    place = _place(message)
    command = _COMMAND.match(written)
    if place.is_room and command and command[2].lower() != me.username.lower():
        return None
    key = f"{me.id}:{message.chat.id}:{message.message_id}"
    quoted = _quoted(message)
    text, mentioned = _without_mention(written, me, message)
    replies_to_me = quoted is not None and quoted.from_user is not None and quoted.from_user.id == me.id
    return (Edit if update.edited_message else Message)(
        key=f"{key}:edit:{update.update_id}" if update.edited_message else key,
        place=place,
        sender=sender,
        platform_id=str(message.message_id),
        sent_at=message.date,
        text=text,
        addressed=not place.is_room or replies_to_me or (mentioned and not message.forward_origin),
        quote=message.quote.text if message.quote else _written(quoted) if quoted else "",
        forwarded=message.forward_origin is not None,
        attachments=attachments,
        in_album=message.media_group_id is not None,
    )


def _place(message: telegram.MaybeInaccessibleMessage) -> Place:
    """Outside a forum topic, General included, a thread id only names a chain of replies."""
    in_topic = isinstance(message, telegram.Message) and message.is_topic_message and message.message_thread_id
    return Place(PLATFORM, str(message.chat.id), message.chat.type != "private", str(in_topic or ""))


def _person(user: telegram.User) -> Sender:
    return Sender(str(user.id), user.first_name)


def _sender(message: telegram.Message) -> Sender | None:
    """Anonymous admins and channels all share one made-up user, so they go by their chat, which is no member."""
    if message.sender_chat:
        return Sender(str(message.sender_chat.id), message.sender_chat.title or "anonymous")
    return _person(message.from_user) if message.from_user and not message.from_user.is_bot else None


def _quoted(message: telegram.Message) -> telegram.Message | None:
    """Every message in a topic looks like a reply to the topic's root."""
    quoted = message.reply_to_message
    if quoted is None or quoted.forum_topic_created:
        return None
    return None if message.is_topic_message and quoted.message_id == message.message_thread_id else quoted


def _written(message: telegram.Message) -> str:
    """The text or caption, with the addresses that its links hide."""
    links = [entity.url for entity in (*message.entities, *message.caption_entities) if entity.url]
    return "\n".join([message.text or message.caption or "", *links]).strip()


def _without_mention(text: str, me: Me, message: telegram.Message) -> tuple[str, bool]:
    name = rf"@{re.escape(me.username)}\b"
    if re.match(rf"/\w+{name}", text, re.IGNORECASE):
        return _COMMAND.sub(r"\1", text, count=1), True
    mentioned = bool(re.search(rf"(?<![\w/]){name}", text, re.IGNORECASE)) or any(
        entity.type == MessageEntity.TEXT_MENTION and entity.user and entity.user.id == me.id
        for entity in (*message.entities, *message.caption_entities)
    )
    return re.sub(rf"^{name}[,:]?\s*|(?<=\s){name}$", "", text, flags=re.IGNORECASE).strip() or text, mentioned
