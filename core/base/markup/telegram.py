"""Telegram's rich messages, checklists, polls and contacts as text.

The Bot API and Telegram Desktop's export build them alike, and differ in the names of some fields.
"""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from core.base.markup import layout
from core.base.markup.layout import as_list

Json = Mapping[str, Any]

_MARKS = {"strikethrough": "~~{}~~", "code": "`{}`", "superscript": "^{}", "subscript": "_{}"}
_WORDS = ("text", "alternative_text", "expression", "source", "formula")
_TITLES = ("title", "summary", "author", "description")
_CHILDREN = ("blocks", "block", "items", "articles", "buttons")


def structured_text(message: Json) -> str:
    """Return what a message says outside its text and caption."""
    return layout.lines(
        [
            _block(message.get("rich_message")),
            _checklist(message.get("checklist") or message.get("todo_list")),
            _poll(message.get("poll")),
            _contact(message.get("contact") or message.get("contact_information")),
            _place(message.get("venue") or message),
        ]
    )


def nodes(value: object) -> Iterator[Json]:
    """Yield every object in a rich message, in order."""
    if isinstance(value, dict):
        yield value
        value = list(value.values())
    for child in as_list(value):
        yield from nodes(child)


def inline(node: object) -> str:
    """Return a run of text, with the addresses that its links hide, and the styles that change its meaning."""
    if isinstance(node, list):
        return "".join(map(inline, node))
    if not isinstance(node, dict):
        return node if isinstance(node, str) else ""
    words = "".join(inline(node.get(name)) for name in _WORDS)
    target = inline([node.get(name) for name in ("url", "href", "email_address", "email", "phone_number", "phone")])
    if target and target != words:
        return f"{words} ({target})" if words else target
    return _MARKS.get(str(node.get("type")), "{}").format(words) if words else ""


def _block(block: object) -> str:
    """Return a block's text. One of an unknown type gives whatever it has in the usual fields."""
    if isinstance(block, list):
        return layout.lines(map(_block, block))
    if not isinstance(block, dict):
        return inline(block)
    kind = block.get("type")
    if kind in ("pre", "code"):
        return layout.code_block(inline(block.get("text")), inline(block.get("language")))
    if kind == "list":
        body = _list(block)
    elif kind == "table":
        body = layout.table(map(_cells, as_list(block.get("cells") or block.get("rows"))))
    else:
        body = layout.lines([inline(block), *(_block(block.get(name)) for name in _CHILDREN)])
    if kind == "heading" and body:
        body = f"# {body}"
    elif kind in ("blockquote", "pullquote", "quote"):
        body = layout.quotation(body)
    caption = block.get("caption")
    credit = block.get("credit") or (caption.get("credit") if isinstance(caption, dict) else None)
    return layout.lines([*(inline(block.get(name)) for name in _TITLES), body, inline(caption), inline(credit)])


def _list(block: Json) -> str:
    start = block["start"] if isinstance(block.get("start"), int) else 1
    items = []
    for number, item in enumerate(_objects(block.get("items")), start):
        if item.get("has_checkbox") or item.get("task_state") in ("checked", "unchecked"):
            label = layout.checkbox(is_ticked=bool(item.get("is_checked")) or item.get("task_state") == "checked")
        elif written := inline(item.get("label") or item.get("num")):
            label = written
        else:
            label = f"{number}." if block.get("kind") == "ordered" else "-"
        items.append(layout.list_item(label, _block(item)))
    return layout.lines(items)


def _cells(row: object) -> Iterator[str]:
    for cell in as_list(row.get("cells") if isinstance(row, dict) else row):
        yield inline(cell)
        span = cell.get("colspan") if isinstance(cell, dict) else None
        if isinstance(span, int):
            yield from ("" for _ in range(1, min(span, 20)))


def _objects(value: object) -> list[Json]:
    return [each for each in as_list(value) if isinstance(each, dict)]


def _checklist(checklist: object) -> str:
    if not isinstance(checklist, dict):
        return ""
    items = [
        layout.list_item(layout.checkbox(is_ticked=_is_done(task)), inline(task))
        for task in _objects(checklist.get("tasks") or checklist.get("answers"))
    ]
    return layout.lines([f"Checklist: {inline(checklist.get('title'))}", *items])


def _is_done(task: Json) -> bool:
    return any(task.get(name) for name in ("completion_date", "completed_by_user", "completed_by_chat"))


def _poll(poll: object) -> str:
    if not isinstance(poll, dict):
        return ""
    question = layout.lines([inline(poll.get("question")), inline(poll.get("description"))])
    return layout.poll(question, map(inline, as_list(poll.get("options") or poll.get("answers"))))


def _contact(contact: object) -> str:
    if not isinstance(contact, dict):
        return ""
    name = f"{inline(contact.get('first_name'))} {inline(contact.get('last_name'))}".strip()
    card = inline(contact.get("vcard"))
    details = re.findall(r"^(?:item\d+\.)?(?:TEL|EMAIL|ADR|ORG|TITLE|BDAY|URL|NOTE)\b[^:\n]*:(.*)", card, re.MULTILINE)
    values = [
        name,
        inline(contact.get("phone_number")),
        *(" ".join(each.replace(";", " ").split()) for each in details),
    ]
    return "Contact: " + ", ".join(dict.fromkeys(filter(None, values)))


def _place(holder: Json) -> str:
    """Return a venue, or a message's location."""
    spot = holder.get("location")
    if not isinstance(spot, dict):
        return ""
    name = ", ".join(filter(None, [inline(holder.get("title")), inline(holder.get("address"))]))
    return layout.place(name, spot.get("latitude"), spot.get("longitude"))
