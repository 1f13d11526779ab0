"""What the Bot API accepts in a message."""

import itertools

REACTIONS = set("👍👎❤🔥👏😁🤔🎉🙏👌💯🏆✍👀")
_KINDS = {"bold", "italic", "underline", "strikethrough", "spoiler", "code", "pre", "text_link", "blockquote"}
_FREE = {"bold", "italic", "underline", "strikethrough", "spoiler"}


class Refusal(Exception):
    def __init__(self, status, description, **parameters):
        super().__init__(description)
        self.status = status
        self.payload = {"ok": False, "error_code": status, "description": description, "parameters": parameters}


def flood(seconds):
    return Refusal(429, f"Too Many Requests: retry after {seconds}", retry_after=seconds)


def chat(chat_id):
    return {"id": chat_id, "type": "private"} if chat_id > 0 else {"id": chat_id, "type": "supergroup", "title": "Home"}


def is_withheld(message, me):
    """Under privacy mode, a group passes on only commands, replies to the bot and service messages."""
    if not message or message["chat"]["id"] > 0 or "text" not in message:
        return False
    return not message["text"].startswith("/") and message.get("reply_to_message", {}).get("from") != me


def check_message(params):
    text = params.get("text", "")
    if "parse_mode" in params:
        raise Refusal(400, "Bad Request: can't parse entities: this server takes only explicit ones")
    if not text.strip():
        raise Refusal(400, "Bad Request: message text is empty")
    if len(text) > 4096:
        raise Refusal(400, "Bad Request: message is too long")
    _check_entities(text, params.get("entities", []))
    buttons = [button for row in params.get("reply_markup", {}).get("inline_keyboard", []) for button in row]
    if len(buttons) > 100 or not all(1 <= len(button["callback_data"].encode()) <= 64 for button in buttons):
        raise Refusal(400, "Bad Request: BUTTON_DATA_INVALID")


def check_document(data):
    if not data:
        raise Refusal(400, "Bad Request: file must be non-empty")
    if len(data) > 50 * 2**20:
        raise Refusal(413, "Request Entity Too Large")


def _check_entities(text, entities):
    if len(entities) > 100:  # The real server drops them silently, which a test would not notice.
        raise Refusal(400, "Bad Request: ENTITIES_TOO_LONG")
    edges = {0, *itertools.accumulate(1 + (ord(character) > 0xFFFF) for character in text)}
    spans = [(entity["offset"], entity["offset"] + entity["length"], entity["type"]) for entity in entities]
    for entity, (start, end, kind) in zip(entities, spans, strict=True):
        if kind not in _KINDS or start >= end or not {start, end} <= edges:
            raise Refusal(400, "Bad Request: can't parse entities: entity begins or ends out of bounds")
        if kind == "text_link" and not entity["url"].startswith(("http://", "https://", "tg://")):
            raise Refusal(400, "Bad Request: entity URL is invalid: Wrong HTTP URL")
    for (start, end, kind), (inner_start, inner_end, inner) in itertools.permutations(spans, 2):
        crosses = start < inner_start < end < inner_end
        is_inside = start <= inner_start and inner_end <= end
        forbidden = inner not in _FREE and (inner == kind or (kind == "text_link" and inner == "code"))
        if crosses or (is_inside and forbidden):
            raise Refusal(400, "Bad Request: can't parse entities: they may not overlap like that")


def own_membership(me, *, is_admin):
    if not is_admin:
        return {"status": "member", "user": me}
    rights = (
        "be_edited manage_chat delete_messages manage_video_chats restrict_members promote_members change_info"
        " invite_users post_stories edit_stories delete_stories"
    )
    return {"status": "administrator", "user": me, "is_anonymous": False} | {f"can_{r}": False for r in rights.split()}
