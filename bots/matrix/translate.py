"""Matrix's events as Bethink's. Pure."""

import html
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from urllib.parse import quote, unquote

from pydantic import BaseModel

from bots.matrix.payloads import MESSAGE, STICKER, Json, RoomEvent, items, number, table, text
from bots.matrix.rooms import RoomState
from core.base import geohash
from core.base.events import (
    UNKNOWN_KIND,
    Attachment,
    Button,
    Edit,
    FileKind,
    Location,
    Message,
    Overheard,
    Pin,
    Place,
    Sender,
)
from core.base.markup import layout

PLATFORM = "matrix"
PIN = "📌"

_TEXT_KINDS = ("m.text", "m.emote")
_EFFECTS = ("nic.custom.", "io.element.effect")  # Text that Element shows with confetti or snow.
_AUTOMATIC = re.compile(r"m\.(key\.verification|call|server_notice)\b|.*\.(poll\.(response|end)|beacon)$")
_POLLS = ("m.poll.start", "org.matrix.msc3381.poll.start")
_TEXT_FIELDS = ("m.text", "org.matrix.msc1767.text", "body")
_FILE_KINDS: dict[str, FileKind] = {"m.image": "image", "m.audio": "voice", "m.file": "file"}
_UNREADABLE_KINDS = {"m.video": "video", STICKER: "sticker"}
_GEO = re.compile(r"geo:(-?\d+(?:\.\d+)?),(-?\d+(?:\.\d+)?)")
_QUOTED_LINES = re.compile(r"\A> (?:\* )?<@.*\n(?:>.*\n)*\n?")
_PILL = re.compile(r"""<a\s[^<>]*?href=["']https://matrix\.to/#/((?:@|%40)[^"'?<>]{1,800}+)[^<>]{0,800}>([^<]*)""")
_USER_ID = re.compile(r"(?<![\w/])@[\w.=/+-]+:[\w.-]*\w(?::\d+)?")


class FileRef(BaseModel):
    """An attachment's `ref`. The last three are set if the file is encrypted."""

    url: str
    key: str = ""
    iv: str = ""
    sha256: str = ""


@dataclass(frozen=True)
class EventContext:
    """A room, as it stood when something happened in it."""

    me: str
    state: RoomState
    is_room: bool

    @property
    def needs_mention(self) -> bool:
        return self.is_room and len(self.state.others(self.me)) > 1

    def place(self, event: RoomEvent) -> Place:
        link = f"https://matrix.to/#/{quote(event.room, safe='!:')}/{{id}}?via={quote(self.me.partition(':')[2])}"
        return Place(PLATFORM, event.room, self.is_room, event.thread, link)

    def sender(self, event: RoomEvent) -> Sender:
        return Sender(event.sender, self.state.name_of(event.sender))


def message(event: RoomEvent, context: EventContext, replied: RoomEvent | None) -> Message | None:
    """Return an event as a message.

    Return None for what no person wrote to be read: a notice, which is how bots speak, or a client's own traffic.
    """
    written = _text_of(event)
    attachments = _attachments(event)
    if _kind(event) == "m.notice" or not (written or attachments):
        return None
    mentioned = _mentioned(event, context)
    replies_to = replied.sender if replied else None
    in_thread = context.is_room and bool(event.thread)
    to_others = (mentioned | {replies_to}) - {context.me, event.sender, None}
    return Message(
        key=event.id,
        place=context.place(event),
        sender=context.sender(event),
        platform_id=event.id,
        sent_at=event.at,
        text=_without_pill(written, event, context) if context.me in mentioned else written,
        addressed=not context.needs_mention or context.me in mentioned or replies_to == context.me,
        may_follow_up=in_thread and not to_others,
        joins_thread=in_thread,
        reply_to=replied.id if replied else event.replies_to,
        quoted=overheard(replied, context.state) if replied else None,
        attachments=attachments,
        in_album=any(each.kind == "image" for each in attachments),  # Apps send several one by one.
    )


def location(event: RoomEvent, context: EventContext) -> Location | None:
    """Return the sender's own location, if shared in a private chat. A dropped pin is where something else is."""
    spot = _GEO.match(text(event.content, "geo_uri"))
    is_own = text(event.content, "org.matrix.msc3488.asset", "type") in ("", "m.self")
    if _kind(event) != "m.location" or context.is_room or not (spot and is_own):
        return None
    cell = geohash.encode(float(spot[1]), float(spot[2]))
    if not cell:
        return None
    place = context.place(event)
    sender = context.sender(event)
    return Location(key=event.id, place=place, sender=sender, platform_id=event.id, sent_at=event.at, geohash=cell)


def edited(original: RoomEvent, change: RoomEvent) -> RoomEvent | None:
    """Return the original as it reads after the change. Servers pass on anyone's edit, but only its author's counts."""
    content = table(change.content, "m.new_content")
    is_valid = change.sender == original.sender and change.replaces == original.id and change.type == MESSAGE
    if not (is_valid and content) or original.is_redacted or original.state_key is not None:
        return None
    return replace(original, type=MESSAGE, content=content | {"m.relates_to": original.relation})


def edit(change: RoomEvent, original: RoomEvent, context: EventContext, replied: RoomEvent | None) -> Edit | None:
    current = edited(original, change)
    said = current and message(current, context, replied)
    return replace(Edit(**vars(said)), key=change.id) if said else None


def reaction_key(event: RoomEvent) -> str:
    return text(event.relation, "key").replace("\ufe0f", "")


def pin(event: RoomEvent, target: RoomEvent | None, context: EventContext) -> Pin:
    return Pin(
        key=event.id,
        place=context.place(target or event),
        sender=context.sender(event),
        platform_id=target.id if target else event.reacts_to,
        sent_at=event.at,
        mark=event.id,
        pinned=overheard(target, context.state) if target else None,
    )


def choice(said: str) -> int | None:
    """Return the number that a reaction or a reply is, if it is nothing more."""
    digits = re.fullmatch(r"([1-9][0-9]?)\ufe0f?\u20e3?\.?", said.replace("🔟", "10"))
    return int(digits[1]) if digits else None


def button(
    event: RoomEvent, card: RoomEvent, offered: Sequence[str], chosen: int, context: EventContext
) -> Button | None:
    if chosen > len(offered):
        return None
    return Button(
        key=event.id,
        place=context.place(card),
        sender=context.sender(event),
        platform_id=card.id,
        sent_at=event.at,
        action=offered[chosen - 1],
    )


def overheard(event: RoomEvent, state: RoomState) -> Overheard | None:
    said = _text_of(event) or " ".join(f"[{attachment.name}]" for attachment in _attachments(event))
    return Overheard(state.name_of(event.sender), said, event.at) if said else None


def _kind(event: RoomEvent) -> str:
    """Return its `msgtype` or event type, or nothing if no person sent it to be read.

    An event of any type is for reading if it carries text for clients that do not know that type.
    """
    if event.type == MESSAGE:
        kind = text(event.content, "msgtype") or MESSAGE
    elif event.type in (STICKER, *_POLLS) or _extensible_text(event.content):
        kind = event.type
    else:
        return ""
    if event.is_redacted or _AUTOMATIC.match(kind):
        return ""
    return "m.text" if kind.startswith(_EFFECTS) else kind


def _extensible_text(holder: object) -> str:
    """Return the text of a part of an event. It is a string, or a list of forms of which one is plain."""
    for name in _TEXT_FIELDS:
        forms = (form for form in items(holder, name) if text(form, "mimetype") in ("", "text/plain"))
        if found := text(holder, name) or text(next(forms, None), "body"):
            return found
    return ""


def _poll(content: Json) -> str:
    poll = table(content, "m.poll") or table(content, _POLLS[1]) or table(content, _POLLS[0])
    if question := _extensible_text(table(poll, "question")):
        return layout.poll(question, map(_extensible_text, items(poll, "answers")))
    return _extensible_text(content)


def _text_of(event: RoomEvent) -> str:
    """Return the text or caption, without the quotation that older clients put before a reply."""
    if _kind(event) in _POLLS:
        return _poll(event.content)
    body = text(event.content, "body")
    if _kind(event) == "m.location" and (spot := _GEO.match(text(event.content, "geo_uri"))):
        name = text(event.content, "org.matrix.msc3488.location", "description") or ("" if "geo:" in body else body)
        return layout.place(name, spot[1], spot[2])
    if _kind(event) not in (*_TEXT_KINDS, "m.notice") and text(event.content, "filename") in ("", body):
        return ""  # A file's body is its name, unless that is given apart.
    is_reply = "m.in_reply_to" in event.relation
    return (_QUOTED_LINES.sub("", body) if is_reply else body).strip()


def _attachments(event: RoomEvent) -> tuple[Attachment, ...]:
    kind = _kind(event)
    content = event.content
    if kind in _UNREADABLE_KINDS:
        return (Attachment("other", _UNREADABLE_KINDS[kind]),)
    if kind in ("", "m.notice") or (kind in (*_TEXT_KINDS, *_POLLS, "m.location") and _text_of(event)):
        return ()
    if kind not in _FILE_KINDS:
        return (UNKNOWN_KIND,)
    name = text(content, "filename") or text(content, "body") or "file"
    mime = text(content, "info", "mimetype")
    size = number(content, "info", "size")
    return (Attachment(_FILE_KINDS[kind], name, mime, size, _file_ref(content).model_dump_json()),)


def _file_ref(content: Json) -> FileRef:
    if not (file := table(content, "file")):
        return FileRef(url=text(content, "url"))
    key = text(file, "key", "k")
    sha256 = text(file, "hashes", "sha256")
    return FileRef(url=text(file, "url"), key=key, iv=text(file, "iv"), sha256=sha256)


def _pills(event: RoomEvent) -> dict[str, str]:
    """Return the label of each person's pill."""
    markup = text(event.content, "formatted_body").rpartition("</mx-reply>")[2]
    return {unquote(user): html.unescape(label) for user, label in _PILL.findall(markup)}


def _mentioned(event: RoomEvent, context: EventContext) -> set[str]:
    if "m.mentions" in event.content:
        return {user for user in items(event.content, "m.mentions", "user_ids") if isinstance(user, str)}
    written = _text_of(event)
    by_name = re.match(rf"@?{re.escape(context.state.name_of(context.me))}[:,]\s", written, re.IGNORECASE)
    return {*_pills(event), *_USER_ID.findall(written), *([context.me] if by_name else [])}


def _without_pill(written: str, event: RoomEvent, context: EventContext) -> str:
    """Return the text without a leading or trailing mention of the bot.

    In the plain body a pill is a name, an id or a Markdown link, as the client sees fit.
    """
    labels = filter(None, (context.me, _pills(event).get(context.me), context.state.name_of(context.me)))
    names = "|".join(map(re.escape, sorted(labels, key=len, reverse=True)))
    pill = rf"(?:\[@?(?:{names})\]\(https://matrix\.to/\S+?\)|@??(?:{names}))"
    # A reply mentions its target without a pill, and there a name at the end is part of the sentence.
    at_end = rf"|(?<=\s){pill}$" if context.me in _pills(event) or not event.replies_to else ""
    return re.sub(rf"^{pill}(?:\s?[:,]\s*|\s+){at_end}", "", written, flags=re.IGNORECASE).strip() or written
