"""Slack's payloads as events. Pure."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime

from bots.slack import payloads
from bots.slack.payloads import File, Me, Notice, Post, User, time_of
from core.base.events import (
    UNKNOWN_KIND,
    Attachment,
    Button,
    ChatClosed,
    ChatMoved,
    Deleted,
    Edit,
    Event,
    Message,
    Overheard,
    Pin,
    Place,
    Presence,
    Sender,
    Unpin,
)
from core.base.i18n import N_
from core.base.markup import layout
from core.base.markup import slack as text
from core.base.markup.slack_blocks import WRITTEN, is_notice

PLATFORM = "slack"

_PIN_EMOJI = ("pushpin", "round_pushpin")
_SLACKBOT = "USLACKBOT"


@dataclass(frozen=True)
class Participants:
    """What had to be looked up for a payload."""

    me: Me
    sender: Sender
    names: Mapping[str, str]


def as_sender(user: User, me: Me) -> Sender:
    belongs = me.team_id in (user.team_id, *user.enterprise_user.teams)
    is_limited = user.is_restricted or user.is_ultra_restricted or user.is_stranger or user.is_bot or user.deleted
    name = user.profile.display_name or user.profile.real_name or user.real_name or user.name or user.id
    return Sender(user.id, name, user.tz or None, is_guest=is_limited or not belongs, locale=user.locale or None)


def channel_of(notice: Notice) -> str:
    match notice:
        case payloads.Reacted():
            return notice.item.channel
        case payloads.Command():
            return notice.channel_id
        case payloads.Renumbered():
            return notice.old_channel_id
        case payloads.HomeOpened():
            return ""
    return notice.channel


def as_chat_change(notice: Notice, me: Me) -> Event | None:
    """Return what happened to a chat, if the payload is of a kind that needs nobody's profile."""
    channel = channel_of(notice)
    match notice:
        case payloads.Removed():
            return Deleted(PLATFORM, channel, notice.deleted_ts)
        case payloads.Changed(message=Post(subtype="tombstone")):  # Deleted, but its thread lives on.
            return Deleted(PLATFORM, channel, notice.message.ts)
        case payloads.Reacted(type="reaction_removed") if _pin_mark(notice):
            return Unpin(PLATFORM, channel, _pin_mark(notice))
        case payloads.Membership() if notice.user != me.user_id:
            return Presence(PLATFORM, channel, notice.user, is_in=notice.type == "member_joined_channel")
        case payloads.Membership(type="member_left_channel") | payloads.Closed():
            return ChatClosed(PLATFORM, channel)
        case payloads.Renumbered():
            return ChatMoved(PLATFORM, channel, notice.new_channel_id)
    return None


def actor(notice: Notice, me: Me) -> tuple[str, str] | None:
    """Return the person who did it and the markup that they wrote, or None if it is nothing to act on."""
    match notice:
        case payloads.Posted() if _is_human(notice, me):
            return notice.user, notice.markup
        case payloads.Changed(message=post, previous_message=before) if _is_human(post, me):
            # It also comes for a link's preview, and for each reply in the message's thread.
            return (post.user, post.markup) if before and before.content.markup != post.content.markup else None
        case payloads.Reacted(type="reaction_added") if _pin_mark(notice) and notice.user != me.user_id:
            return notice.user, ""
        case payloads.Command():
            return notice.user_id, notice.text
        case payloads.Pressed():
            return notice.user, ""
    return None


def as_user_action(notice: Notice, participants: Participants, now: datetime) -> Event | None:
    """Return what a person did, as an event.

    Its key names the message and not Slack's event, since a mention comes both as `message` and as `app_mention`.
    """
    channel = channel_of(notice)
    match notice:
        case payloads.Posted():
            return _message(Message, f"{channel}:{notice.ts}", channel, notice, participants, before=notice)
        case payloads.Changed(message=post, previous_message=Post() as before):
            return _message(Edit, f"{channel}:{post.ts}:edit:{notice.ts}", channel, post, participants, before=before)
        case payloads.Reacted():
            return Pin(
                key=f"{channel}:{_pin_mark(notice)}:{notice.event_ts}",
                place=_place(channel, "", participants.me),
                sender=participants.sender,
                platform_id=notice.item.ts,
                sent_at=time_of(notice.event_ts),
                mark=_pin_mark(notice),
            )
        case payloads.Command():
            return Message(
                key=f"{channel}:command:{notice.trigger_id}",
                place=_place(channel, "", participants.me),
                sender=participants.sender,
                platform_id="",
                sent_at=now,
                text="/" + (text.plain(notice.text, participants.names).lstrip("/! ") or "help"),
            )
        case payloads.Pressed():
            return Button(
                key=f"{channel}:press:{notice.user}:{notice.action_ts}",
                place=_place(channel, notice.message.root, participants.me),
                sender=participants.sender,
                platform_id=notice.message.ts,
                sent_at=now,
                action=notice.value,
            )
    return None


def overheard(post: Post, names: Mapping[str, str]) -> Overheard:
    files = [f"[file: {file.name}]" for file in post.files if file.name]
    words = layout.lines([post.plain(post.markup, names), *files])
    speaker = post.username or post.bot_profile.name or names.get(post.user) or post.user or "an app"
    return Overheard(speaker, words, time_of(post.ts))


def is_for_me(channel: str, post: Post, me: Me) -> bool:
    return not _is_room(channel) or me.user_id in text.mentioned_users(post.text or post.content.markup)


def _is_human(post: Post, me: Me) -> bool:
    is_automatic = is_notice(post.subtype) or post.hidden or post.bot_id or post.subtype == "bot_message"
    return not is_automatic and post.user not in ("", me.user_id, _SLACKBOT)


def _pin_mark(reacted: payloads.Reacted) -> str:
    emoji = reacted.reaction.partition("::")[0]
    return f"{reacted.item.ts}:{reacted.user}:{emoji}" if emoji in _PIN_EMOJI else ""


def _is_room(channel: str) -> bool:
    """Return whether a conversation is anything but a DM.

    The id is the one sign that every payload has. A group DM's starts with C or G, as a channel's does.
    """
    return not channel.startswith("D")


def _place(channel: str, thread: str, me: Me) -> Place:
    link = f"{me.url.rstrip('/')}/archives/{channel}/p{{digits}}" if me.url else ""
    return Place(PLATFORM, channel, _is_room(channel), thread, link)


def _message(
    kind: type[Message], key: str, channel: str, post: Post, participants: Participants, *, before: Post
) -> Message | None:
    me = participants.me
    is_room = _is_room(channel)
    mentioned = text.mentioned_users(post.text or post.content.markup)
    mentions_me = me.user_id in mentioned
    is_to_others = bool(set(mentioned) - {me.user_id}) or text.mentions_group(post.text)
    # An edit that drops the mention still belongs to the thread that the mention began.
    opens_thread = is_room and (mentions_me or me.user_id in text.mentioned_users(before.text))
    in_room_thread = is_room and bool(post.root)
    words = post.plain(text.without_mention(post.content.markup, me.user_id), participants.names)
    quoted = _shared(post, participants.names)
    attachments = tuple(map(_attachment, post.files))
    if post.subtype not in WRITTEN:
        words = ""
        quoted = None
        attachments = (UNKNOWN_KIND,)
    elif not (words or quoted or attachments) and (not mentions_me or _has_more_than_text(post)):
        attachments = (UNKNOWN_KIND,)
    fallback = "" if attachments else f"@{me.user}"
    return kind(
        key=key,
        place=_place(channel, post.root or (post.ts if opens_thread else ""), me),
        sender=participants.sender,
        platform_id=post.ts,
        sent_at=time_of(post.ts),
        text=words or (quoted.text if quoted else fallback),
        addressed=is_for_me(channel, post, me),
        may_follow_up=in_room_thread and not is_to_others,
        joins_thread=in_room_thread,
        quoted=quoted if words else None,
        forwarded=quoted is not None and not words,
        attachments=attachments,
    )


def _has_more_than_text(post: Post) -> bool:
    kinds = {str(block.get("type", "rich_text")) for block in post.blocks if isinstance(block, dict)}
    return bool(post.attachments or kinds - {"rich_text"})


def _shared(post: Post, names: Mapping[str, str]) -> Overheard | None:
    if not (shared := post.content.shared):
        return None
    markup = layout.lines([shared[0].markup, *(f"{each.author}: {each.markup}" for each in shared[1:])])
    return Overheard(shared[0].author, post.plain(markup, names), time_of(post.ts))


def _attachment(file: File) -> Attachment:
    """Return a file as an attachment.

    A file from another workspace comes as little more than its id.
    """
    family = file.mimetype.partition("/")[0]
    if file.is_external:
        return Attachment("other", N_("linked file"))
    if file.subtype == "slack_audio" or family == "audio":  # A clip recorded in Slack may claim to be video.
        return Attachment("voice", file.name or "voice.m4a", file.mimetype, file.size, file.url or file.id)
    if family == "video":
        return Attachment("other", "video")
    name = file.name or "file"
    return Attachment("image" if family == "image" else "file", name, file.mimetype, file.size, file.url or file.id)
