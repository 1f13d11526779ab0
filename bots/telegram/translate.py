"""Telegram's updates as events. Pure."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime

import telegram
from telegram import Update

from bots.telegram import content
from core.base import geohash
from core.base.events import (
    Button,
    ChatClosed,
    ChatMoved,
    Edit,
    Event,
    Location,
    Message,
    Overheard,
    Pin,
    Place,
    Presence,
    Sender,
    Unpin,
)
from core.base.markup.telegram import structured_text

PLATFORM = "telegram"
UPDATES = ("message", "edited_message", "callback_query", "message_reaction", "my_chat_member", "chat_member")

_COMMAND = re.compile(r"(/\w+)@(\w+)")


@dataclass(frozen=True)
class Me:
    id: int
    username: str
    pin_reactions: Collection[str] = ()


def translate(update: Update, me: Me, now: datetime) -> list[Event]:
    """Return the events that an update stands for.

    Their keys name the bot and the message, since update ids start afresh with a new bot, and after an idle week.
    """
    if (query := update.callback_query) and query.message and query.data:
        place = _place(query.message)
        pressed_on = str(query.message.message_id)
        key = f"{me.id}:press:{query.id}"
        sender = _person(query.from_user)
        return [Button(key=key, place=place, sender=sender, platform_id=pressed_on, sent_at=now, action=query.data)]
    if update.message_reaction:
        return _reaction_events(update.message_reaction, update.update_id, me)
    if change := update.my_chat_member or update.chat_member:
        return _membership_events(change.chat, change.new_chat_member.user, me, is_in=is_in(change.new_chat_member))
    if message := update.message or update.edited_message:
        edit_id = update.update_id if update.edited_message else None
        return _service_events(message, me) or _message_events(message, me, edit_id)
    return []


def is_in(member: telegram.ChatMember) -> bool:
    return member.status not in ("left", "kicked") and getattr(member, "is_member", True)


def _membership_events(chat: telegram.Chat, user: telegram.User, me: Me, *, is_in: bool) -> list[Event]:
    if user.id == me.id:
        return [] if is_in else [ChatClosed(PLATFORM, str(chat.id))]
    return [Presence(PLATFORM, str(chat.id), str(user.id), is_in)]


def _reaction_events(reaction: telegram.MessageReactionUpdated, update_id: int, me: Me) -> list[Event]:
    def has_pin(reactions: Sequence[telegram.ReactionType]) -> bool:
        return any(getattr(each, "emoji", None) in me.pin_reactions for each in reactions)

    if reaction.user is None or has_pin(reaction.old_reaction) == has_pin(reaction.new_reaction):
        return []
    mark = f"{me.id}:{reaction.message_id}:{reaction.user.id}"
    if has_pin(reaction.old_reaction):
        return [Unpin(PLATFORM, str(reaction.chat.id), mark)]
    return [
        Pin(
            key=f"{mark}:{reaction.chat.id}:reaction:{update_id}",
            place=_chat_place(reaction.chat),
            sender=_person(reaction.user),
            platform_id=str(reaction.message_id),
            sent_at=reaction.date,
            mark=mark,
        )
    ]


def _service_events(message: telegram.Message, me: Me) -> list[Event]:
    chat = message.chat
    if message.migrate_to_chat_id or message.migrate_from_chat_id:
        old = message.migrate_from_chat_id or chat.id
        new = message.migrate_to_chat_id or chat.id
        return [ChatMoved(PLATFORM, str(old), str(new))]
    if message.left_chat_member:
        return _membership_events(chat, message.left_chat_member, me, is_in=False)
    if (pinned := message.pinned_message) and (sender := _sender(message)):
        key = f"{me.id}:{chat.id}:{message.message_id}"
        return [
            Pin(
                key=key,
                place=_place(message),
                sender=sender,
                platform_id=str(pinned.message_id),
                sent_at=message.date,
                mark=key,  # Telegram does not report an unpin.
                pinned=_overheard(pinned) if isinstance(pinned, telegram.Message) else None,
            )
        ]
    return [event for user in message.new_chat_members for event in _membership_events(chat, user, me, is_in=True)]


def _message_events(message: telegram.Message, me: Me, edit_id: int | None) -> list[Event]:
    sender = _sender(message)
    attachments = content.attachments(message)
    written = content.full_text(message)
    place = _place(message)
    command = _COMMAND.match(written)
    if sender is None or not (written or attachments):
        return []
    if place.is_room and command and command[2].lower() != me.username.lower():
        return []
    key = f"{me.id}:{message.chat.id}:{message.message_id}"
    is_forwarded = content.is_forwarded(message)
    # A venue or a forwarded location is where something else is.
    if (spot := message.location) and not (place.is_room or message.venue or is_forwarded):
        cell = geohash.encode(spot.latitude, spot.longitude)
        if not cell:
            return []
        return [
            Location(
                key=f"{key}:edit:{edit_id}" if edit_id else key,
                place=place,
                sender=sender,
                platform_id=str(message.message_id),
                sent_at=message.edit_date or message.date,
                geohash=cell,
                is_live=bool(edit_id),
            )
        ]
    quoted = _quoted(message)
    text, mentioned = _without_mention(written, me, message)
    replies_to_me = quoted is not None and quoted.from_user is not None and quoted.from_user.id == me.id
    if mentioned and quoted and not (attachments or replies_to_me or edit_id):  # "What does this say?"
        attachments = tuple(each for each in content.attachments(quoted) if each.kind in ("image", "file"))
    event_type = Message if edit_id is None else Edit
    return [
        event_type(
            key=key if edit_id is None else f"{key}:edit:{edit_id}",
            place=place,
            sender=sender,
            platform_id=str(message.message_id),
            sent_at=message.date,
            text=text,
            addressed=not place.is_room or replies_to_me or (mentioned and not is_forwarded),
            reply_to=str(quoted.message_id) if quoted else "",
            quoted=_overheard(quoted, _quoted_part(message)) if quoted else _quoted_from_elsewhere(message),
            forwarded=is_forwarded,
            attachments=attachments,
            in_album=message.media_group_id is not None,
        )
    ]


def _chat_place(chat: telegram.Chat, thread: str = "") -> Place:
    """Return a chat as a place. Only a supergroup's messages can be linked to."""
    link = f"https://t.me/c/{str(chat.id).removeprefix('-100')}/{{id}}" if chat.type == "supergroup" else ""
    return Place(PLATFORM, str(chat.id), chat.type != "private", thread, link)


def _place(message: telegram.MaybeInaccessibleMessage) -> Place:
    """Return the message's chat and topic.

    Outside a forum topic, General included, a thread id only names a chain of replies.
    """
    in_topic = isinstance(message, telegram.Message) and message.is_topic_message and message.message_thread_id
    return _chat_place(message.chat, str(in_topic or ""))


def _overheard(message: telegram.Message, part: str = "") -> Overheard:
    speaker = message.from_user.first_name if message.from_user else "someone"
    return Overheard(speaker, part or content.full_text(message), message.date)


def _quoted_part(reply: telegram.Message) -> str:
    """Return the words or the checklist's task that a reply singles out, if any."""
    if reply.quote:
        return reply.quote.text
    checklist = reply.reply_to_message.checklist if reply.reply_to_message else None
    tasks = checklist.tasks if checklist else ()
    return next((task.text for task in tasks if task.id == reply.reply_to_checklist_task_id), "")


def _quoted_from_elsewhere(reply: telegram.Message) -> Overheard | None:
    """Return what a reply quotes from another chat or topic. It is brought here now, so it has the reply's time."""
    if reply.external_reply is None:
        return None
    words = reply.quote.text if reply.quote else structured_text(reply.external_reply.to_dict())
    return Overheard("someone", words, reply.date) if words else None


def _person(user: telegram.User) -> Sender:
    return Sender(str(user.id), user.first_name, locale=_locale(user.language_code or ""))


def _locale(code: str) -> str | None:
    """Return a language code with its region in upper case. Telegram writes "pt-br"."""
    return re.sub(r"-[a-z]{2}\b", lambda region: region[0].upper(), code) or None


def _sender(message: telegram.Message) -> Sender | None:
    """Return who sent the message, or None for a bot.

    Anonymous admins and channels all share one made-up user, so they go by their chat, which is no member.
    """
    if message.sender_chat:
        return Sender(str(message.sender_chat.id), message.sender_chat.title or "anonymous")
    return _person(message.from_user) if message.from_user and not message.from_user.is_bot else None


def _quoted(message: telegram.Message) -> telegram.Message | None:
    """Return the message that this one replies to, ignoring the root that every message in a topic seems to."""
    quoted = message.reply_to_message
    if quoted is None or quoted.forum_topic_created:
        return None
    return None if message.is_topic_message and quoted.message_id == message.message_thread_id else quoted


def _without_mention(text: str, me: Me, message: telegram.Message) -> tuple[str, bool]:
    """Return the text without a leading or trailing mention of the bot, and whether it mentions the bot."""
    name = rf"@{re.escape(me.username)}\b"
    if re.match(rf"/\w+{name}", text, re.IGNORECASE):
        return _COMMAND.sub(r"\1", text, count=1), True
    mentioned = bool(re.search(rf"(?<![\w/]){name}", text, re.IGNORECASE)) or me.id in content.mentioned_ids(message)
    return re.sub(rf"^{name}[,:]?\s*|(?<=\s){name}$", "", text, flags=re.IGNORECASE).strip() or text, mentioned
