"""What a Telegram message holds: its words, its files, and what cannot be read. Pure."""

from typing import Any

import telegram

from core.base.events import UNKNOWN_KIND, UNNAMED, Attachment, FileKind
from core.base.i18n import N_
from core.base.markup.telegram import Json, nodes, structured_text

# An animation also comes as a document, so these are looked for first.
_UNREADABLE = {
    "video_note": N_("video"),
    "video": N_("video"),
    "animation": N_("animation"),
    "sticker": N_("sticker"),
    "dice": N_("dice roll"),
    "story": N_("story"),
    "game": N_("game"),
    "invoice": N_("invoice"),
    "paid_media": N_("paid post"),
    "giveaway": N_("giveaway"),
    "passport_data": N_("Telegram Passport data"),
}
_SERVICE_PREFIXES = (
    *("new_chat_", "left_chat_", "delete_chat_", "chat_", "migrate_", "pinned_", "message_auto_delete_", "boost_"),
    *("group_chat_", "supergroup_chat_", "channel_chat_", "forum_topic_", "general_forum_topic_", "video_chat_"),
    *("successful_payment", "refunded_payment", "gift", "unique_gift", "giveaway_", "users_shared", "user_shared"),
    *("connected_website", "write_access_", "proximity_alert_", "checklist_tasks_", "poll_option_", "managed_bot_"),
    *("direct_message_price_", "paid_message_price_", "web_app_data", "suggested_post_approv"),
    *("suggested_post_declined", "suggested_post_paid", "suggested_post_refunded"),
)
_ENVELOPE = ("message_id", "date", "chat")


def parse_update(raw: dict[str, Any], bot: telegram.Bot | None) -> telegram.Update:
    """Parse an update. If the library refuses a field of its message, the rest is still read."""
    try:
        return telegram.Update.de_json(raw, bot)
    except Exception:  # It raises whatever its constructors do.
        messages = {name: _parseable(raw[name]) for name in ("message", "edited_message") if name in raw}
        return telegram.Update.de_json(raw | messages, bot)


def _parseable(message: dict[str, Any]) -> dict[str, Any]:
    """Return the message with each field that the library refuses put aside under "unparsed"."""
    envelope = {name: message[name] for name in _ENVELOPE}
    kept = {}
    unparsed = {}
    for name, value in message.items():
        try:
            value = _parseable(value) if name in ("reply_to_message", "pinned_message") else value
            telegram.Message.de_json(envelope | {name: value})
            kept[name] = value
        except Exception:
            unparsed[name] = value
    return kept | {"unparsed": unparsed}


def fields(message: telegram.Message) -> Json:
    """Return the message's fields as they were sent, including those that the library does not know."""
    found = message.to_dict()
    return {name: value for name, value in (found | found.pop("unparsed", {})).items() if value is not False}


def is_service(message: telegram.Message) -> bool:
    """Return whether it reports something that happened, and so is owed no reply."""
    return any(name.startswith(_SERVICE_PREFIXES) for name in fields(message))


def is_forwarded(message: telegram.Message) -> bool:
    return "forward_origin" in fields(message)


def full_text(message: telegram.Message) -> str:
    """Return all its words, with the addresses that its links hide."""
    links = [entity.url for entity in (*message.entities, *message.caption_entities) if entity.url]
    words = message.text or message.caption or ""
    return "\n".join(filter(None, [words or structured_text(fields(message)), *links])).strip()


def mentioned_ids(message: telegram.Message) -> set[int]:
    """Return the users who are mentioned by a link to them, rather than by @name."""
    sent = fields(message)
    marked = nodes([sent.get(name) for name in ("entities", "caption_entities", "rich_message")])
    return {node.get("user", {}).get("id") for node in marked if node.get("type") == "text_mention"}


def attachments(message: telegram.Message) -> tuple[Attachment, ...]:
    """Return its files. Any message that has neither these nor words is of a kind that cannot be read."""
    sent = fields(message)
    holders = [sent, sent.get("live_photo", {})] if "photo" not in sent else [sent]
    holders += [node for node in nodes(sent.get("rich_message")) if "type" in node]
    if found := tuple(filter(None, map(_attachment, holders))):
        return found
    if message.text or structured_text(sent) or is_service(message):
        return ()
    return (UNKNOWN_KIND,)


def _attachment(holder: Json) -> Attachment | None:
    """Return the file of a message, or of a block in a rich one."""
    if label := next((label for name, label in _UNREADABLE.items() if name in holder), None):
        return Attachment("other", label)
    if sizes := holder.get("photo"):
        largest = max(sizes, key=lambda size: size["width"] * size["height"])
        return Attachment("image", UNNAMED["image"], "image/jpeg", largest.get("file_size", 0), largest["file_id"])
    sound = holder.get("voice") or holder.get("voice_note") or holder.get("audio")
    if file := sound or holder.get("document"):
        mime = file.get("mime_type", "")
        is_sound = bool(sound) or mime.startswith("audio/")
        kind: FileKind = "file"
        if is_sound:
            kind = "voice"
        elif mime.startswith("image/"):
            kind = "image"
        name = file.get("file_name") or UNNAMED["voice" if is_sound else "file"]
        return Attachment(kind, name, mime, file.get("file_size", 0), file["file_id"])
    return None
