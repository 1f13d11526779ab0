"""Slack's markup as the plain text that a person would have typed."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

_TAG = re.compile(r"<((?:[@#!]|[\w+.-]{1,30}:)[^<>|]*)(?:\|([^<>]*))?>")
_USER = re.compile(r"<@(\w+)(?:\|[^<>]*)?>")
_GROUP = re.compile(r"<!(here|channel|everyone|subteam)\b")
_EMOJI = re.compile(r":([\w+'-]+):(?::skin-tone-\d:)?")


def mentioned_users(text: str) -> list[str]:
    return list(dict.fromkeys(_USER.findall(text)))


def mentions_group(text: str) -> bool:
    return _GROUP.search(text) is not None


def without_mention(text: str, user: str) -> str:
    mention = rf"<@{re.escape(user)}(?:\|[^<>]*)?>"
    return re.sub(rf" ?{mention}", "", re.sub(rf"^\s*{mention}[,:]?", "", text)).strip()


def plain(text: str, names: Mapping[str, str], blocks: Sequence[object] = ()) -> str:
    """Return the text, given the names of users and channels by id.

    `blocks` are the message's own, with its attachments. They alone say what character an emoji's name stands for.
    """
    emoji = dict(_emoji_in(list(blocks)))
    text = _EMOJI.sub(lambda found: emoji.get(found[1], found[0]), text)
    text = _TAG.sub(lambda tag: _tag_text(tag[1], tag[2] or "", names), text)
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&").strip()


def _tag_text(target: str, label: str, names: Mapping[str, str]) -> str:
    mark = target[0]
    name = target[1:]
    if mark == "@":
        return f"@{names.get(name) or label or name}"
    if mark == "#":
        return f"#{label or names.get(name) or name}"
    if mark == "!":
        if name in ("here", "channel", "everyone"):
            return f"@{name}"
        return label or "@group"
    # Slack makes a link of a bare domain, address or number, and labels it with what was typed.
    if label in ("", target, re.sub(r"^\w+:(//)?", "", target)) or target.startswith("tel:"):
        return label or target
    return f"{label} ({target})"


def _emoji_in(node: object) -> Iterator[tuple[str, str]]:
    match node:
        case {"type": "emoji", "name": str(name), "unicode": str(points)}:
            with suppress(ValueError):
                yield name, "".join(chr(int(point, 16)) for point in points.split("-"))
        case dict():
            for child in node.values():
                yield from _emoji_in(child)
        case list():
            for child in node:
                yield from _emoji_in(child)
