"""What Slack refuses, how it shows a message, and whom a message would notify."""

import html
import json
import re

SCOPES = {
    "chat.postMessage": "chat:write",
    "chat.update": "chat:write",
    "chat.delete": "chat:write",
    "reactions.add": "reactions:write",
    "users.info": "users:read",
    "files.info": "files:read",
    "files.getUploadURLExternal": "files:write",
    "files.completeUploadExternal": "files:write",
    "users.conversations": "im:read",
    "conversations.info": "{}:read",
    "conversations.members": "{}:read",
    "conversations.history": "{}:history",
    "conversations.replies": "{}:history",
}
PER_MINUTE = {"chat.update": 50, "conversations.history": 50, "conversations.replies": 50, "users.info": 100}
EMOJI = {"+1": "👍", "pushpin": "📌", "round_pushpin": "📍", "eyes": "👀", "heart": "❤️"}

_SECTIONS = ("rich_text_section", "rich_text_quote", "rich_text_preformatted")
_MENTIONS = ("user", "usergroup", "broadcast")


class Refusal(Exception):
    def __init__(self, error, status=200, **headers):
        super().__init__(error)
        self.error, self.status, self.headers = error, status, headers


def flood(seconds):
    return Refusal("ratelimited", 429, **{"Retry-After": str(seconds)})


def require(condition, error="invalid_blocks"):
    if not condition:
        raise Refusal(error)


def check_message(params, longest):
    require(params.get("text") or params.get("blocks"), "no_text")
    require(len(params.get("text", "").encode()) <= longest, "msg_too_long")
    if "blocks" in params:
        check_blocks(params["blocks"], most=50)
        require(len(json.dumps(params["blocks"], ensure_ascii=False)) <= 13_200, "msg_blocks_too_long")
    if "metadata" in params:
        require(re.fullmatch(r"\w+", params["metadata"]["event_type"]), "invalid_metadata_schema")
        require(isinstance(params["metadata"]["event_payload"], dict), "invalid_metadata_format")


def check_blocks(blocks, most):
    require(len(blocks) <= most)
    for block in blocks:
        require(block["type"] in ("rich_text", "actions", "divider"))
        require(block["type"] == "divider" or block["elements"])
        if block["type"] == "actions":
            require(len({button["action_id"] for button in block["elements"]}) == len(block["elements"]) <= 25)
            for button in block["elements"]:
                require(button["text"]["type"] == "plain_text" and 0 < len(button["text"]["text"]) <= 75)
                require(0 < len(button["value"]) <= 2000)
    for section in sections(blocks):
        require(section["type"] in _SECTIONS and section["elements"])
        for element in section["elements"]:
            require(element["type"] in _MENTIONS or element["text"])
            require(element["type"] != "link" or 0 < len(element["url"]) <= 3000)
            require(set(element.get("style", ())) <= {"bold", "italic", "strike", "code"})


def sections(blocks):
    return [section for block in blocks if block["type"] == "rich_text" for section in block["elements"]]


def shown(blocks, text=""):
    """With blocks, `text` is only for notifications."""
    lines = ["".join(element.get("text", "") for element in section["elements"]) for section in sections(blocks)]
    return "\n".join(lines) if blocks else html.unescape(text)


def pings(params):
    """Errs towards finding one: any string counts as markup, and any bare @here in `text` as linked."""
    written = json.dumps(params, ensure_ascii=False)
    found = re.findall(r"<[!@][^>\"]*>", written) + re.findall(r"@(?:here|channel|everyone)\b", params.get("text", ""))
    return found + re.findall(rf'"type": "({"|".join(_MENTIONS)})"', written)


def typed(text):
    """What a person's client makes of their words. A mention is written as Slack sends it, and left alone."""
    pieces = re.split(r"(<[@#!][^<>]+>)", text)
    pieces[::2] = [re.sub(r"https?://\S+", r"<\g<0>>", html.escape(piece, quote=False)) for piece in pieces[::2]]
    return "".join(pieces)
