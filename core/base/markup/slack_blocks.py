"""All that a Slack message says, in its text, blocks and attachments, as Slack's markup.

Events, a channel's history and exports share this format. `core.base.markup.slack.plain` makes text of the result.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from html import escape
from typing import Any

from core.base.markup import layout
from core.base.markup.layout import as_list

Json = Mapping[str, Any]

WRITTEN = ("", "file_share", "thread_broadcast", "reply_broadcast", "me_message", "file_comment")
"""The subtypes of what a person writes."""

_NOTICE = re.compile(
    r"(channel|group|bot|app_conversation|huddle|sh_room|reminder|joiner|assistant|tabbed_canvas|message|mpdm)_\w+"
    r"|(un)?pinned_item|tombstone|ekm_access_denied|document_mention|file_mention|slackbot_response"
)
_PLACEHOLDERS = ("[no preview available]", "This content can't be displayed.")
_PREVIEW_FIELDS = ("from_url", "original_url", "app_unfurl_url", "is_app_unfurl", "service_name")
_PARTS = (
    *("title", "rich_text_title", "subtitle", "label", "text", "body", "description", "fields", "details", "output"),
    *("elements", "child_blocks", "blocks", "tasks", "sources", "subtext", "accessory", "actions", "caption"),
)
_TAGS = {"user": ("@", "user_id"), "channel": ("#", "channel_id"), "broadcast": ("!", "range")}


@dataclass(frozen=True)
class Shared:
    """Another message, which this one forwards or links to."""

    author: str
    markup: str


@dataclass(frozen=True)
class Content:
    markup: str
    shared: tuple[Shared, ...]


def is_notice(subtype: str) -> bool:
    """Return whether Slack itself wrote a message of this subtype, such as that someone has joined."""
    return subtype != "bot_message" and _NOTICE.fullmatch(subtype) is not None


def content_of(message: Json) -> Content:
    """Return what the sender says, and apart from it what they share. Previews of links are nobody's words."""
    is_app = bool(message.get("bot_id")) or message.get("subtype") == "bot_message"
    body = _body(message, is_app=is_app)
    parts = [body]
    shared = []
    for attachment in as_list(message.get("attachments")):
        if not isinstance(attachment, dict):
            continue
        if attachment.get("is_share") or attachment.get("is_msg_unfurl"):
            if markup := _shared(attachment):
                shared.append(Shared(_string(attachment.get("author_name")) or "someone", markup))
        elif any(attachment.get(name) for name in _PREVIEW_FIELDS):
            continue
        elif is_app or not body:
            parts.append(_attachment(attachment))
        else:
            parts.append(_block(attachment.get("blocks")))  # A table that they pasted.
    return Content(layout.lines(parts), tuple(shared))


def _string(value: object) -> str:
    return value if isinstance(value, str) and value not in _PLACEHOLDERS else ""


def _body(message: Json, *, is_app: bool) -> str:
    """Return a message's text and blocks as one, without repeating either.

    A person's text repeats their rich text in full. An app's is often only a line for the notification.
    """
    text = _string(message.get("text"))
    blocks = as_list(message.get("blocks"))
    if text and not is_app:
        blocks = [block for block in blocks if isinstance(block, dict) and block.get("type") != "rich_text"]
    shown = _block(blocks)
    if _words(shown) <= _words(text):
        return text or shown
    uncut = text[: max(text.rfind(" "), 0)] if text.endswith("…") else text
    if is_app and _words(uncut) <= _words(shown):
        return shown
    return layout.lines([text, shown])


def _words(markup: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", markup.casefold()))


def _shared(attachment: Json) -> str:
    blocks = as_list(attachment.get("blocks"))
    inner = as_list(attachment.get("attachments"))
    for entry in as_list(attachment.get("message_blocks")):
        match entry:
            case {"message": {"blocks": list(more)}}:
                blocks = blocks + more
    files = [f"[file: {_string(file.get('name'))}]" for file in as_list(attachment.get("files")) if type(file) is dict]
    body = _body({"text": attachment.get("text"), "blocks": blocks}, is_app=True)
    markup = layout.lines([body, *(_attachment(each) for each in inner if isinstance(each, dict)), *files])
    return markup or _string(attachment.get("fallback"))


def _attachment(attachment: Json) -> str:
    fields = (
        ": ".join(filter(None, [_string(field.get("title")), _cell(field.get("value"))]))
        for field in as_list(attachment.get("fields"))
        if isinstance(field, dict)
    )
    title = _link(_string(attachment.get("title_link")), _string(attachment.get("title")))
    body = layout.lines([title, _string(attachment.get("text")), *fields, _block(attachment.get("blocks"))])
    opening = [_string(attachment.get("pretext")), _string(attachment.get("author_name"))]
    return layout.lines([*opening, body or _string(attachment.get("fallback")), _string(attachment.get("footer"))])


def _link(url: str, label: str) -> str:
    if not url or re.search(r"[<>|]", url + label):
        return f"{label} {url}".strip()
    return f"<{url}|{label}>" if label else f"<{url}>"


def _block(block: object) -> str:
    """Return a block's markup. One of an unknown type gives whatever it has in the usual fields."""
    if isinstance(block, list):
        return layout.lines(map(_block, block))
    if not isinstance(block, dict):
        return _string(block)
    kind = str(block.get("type"))
    if kind in ("rich_text_section", "rich_text_quote", "rich_text_preformatted"):
        text = "".join(map(_inline, as_list(block.get("elements"))))
        if kind == "rich_text_preformatted":
            return layout.code_block(text)
        return layout.quotation(text) if kind == "rich_text_quote" else text
    if kind == "rich_text_list":
        return _list(block)
    if kind in ("markdown", "raw_text"):
        return escape(_string(block.get("text")), quote=False)
    if kind == "plain_text":
        return _string(block.get("text")).replace("<", "&lt;").replace(">", "&gt;")
    if kind == "image":
        return layout.lines([_block(block.get("title")), _string(block.get("alt_text"))])
    if kind == "data_visualization":
        return layout.lines([_block(block.get("title")), _chart(block.get("chart"))])
    if url := _string(block.get("url") or block.get("title_url")):
        label = _block(block.get("text") or block.get("title"))
        return layout.lines([_link(url, label), _block(block.get("description"))])
    if "action_id" in block or kind in ("button", "icon"):  # A control, which says nothing.
        return ""
    rows = layout.table(map(_cell, as_list(row)) for row in as_list(block.get("rows")))
    return layout.lines([*(_block(block.get(name)) for name in _PARTS), rows]) or _block(block.get("fallback"))


def _cell(cell: object) -> str:
    if isinstance(cell, dict) and cell.get("type") == "raw_number":
        cell = cell.get("text") or cell.get("value")
    if isinstance(cell, int | float):
        return str(cell)
    return re.sub(r"<([^<>|]+)\|([^<>]*)>", r"\2 <\1>", _block(cell))  # A bar would end the cell.


def _chart(chart: object) -> str:
    if isinstance(chart, list):
        return layout.lines(map(_chart, chart))
    if not isinstance(chart, dict):
        return ""
    if "value" in chart:
        return f"{_string(chart.get('label'))}: {_cell(chart['value'])}"
    return layout.lines([_string(chart.get("name")), *map(_chart, chart.values())])


def _list(block: Json) -> str:
    depth = block["indent"] if isinstance(block.get("indent"), int) else 0
    offset = block["offset"] if isinstance(block.get("offset"), int) else 0
    indent = "  " * min(depth, 8)
    items = []
    for number, item in enumerate(as_list(block.get("elements")), offset + 1):
        label = f"{number}." if block.get("style") == "ordered" else "-"
        items.append(indent + layout.list_item(label, _block(item)))
    return layout.lines(items)


def _date(timestamp: object) -> str:
    if isinstance(timestamp, int) and 0 <= timestamp < 2**35:
        return f"{datetime.fromtimestamp(timestamp, UTC):%Y-%m-%d %H:%M} UTC"
    return ""


def _inline(element: object) -> str:
    if not isinstance(element, dict):
        return ""
    kind = str(element.get("type"))
    if kind in _TAGS:
        mark, name = _TAGS[kind]
        return f"<{mark}{_string(element.get(name))}>"
    if kind == "usergroup":
        return "<!subteam>"
    if kind == "emoji":
        return f":{_string(element.get('name'))}:"
    words = next(filter(None, (_string(element.get(name)) for name in ("text", "fallback", "label", "value"))), "")
    if kind == "date" and not words:
        words = _date(element.get("timestamp"))
    words = escape(words, quote=False)
    if url := _string(element.get("url")):
        words = _link(escape(url, quote=False), words)
    match element:
        case {"style": {"strike": True}}:
            return f"~{words}~"
    return words
