"""A local Telegram Bot API server that refuses what the real one refuses."""

import itertools
import json
import math
import re
import threading
import time
from dataclasses import dataclass, field
from email import policy
from email.parser import BytesHeaderParser
from urllib.parse import parse_qsl, unquote

import httpx

from tests.standins import telegram_rules as rules
from tests.standins.http import StandIn
from tests.standins.telegram_rules import Refusal

TOKEN = "7000001:AAHstand-in_token_0123456789abcdefghi"
USERNAME = "bethink_bot"

_PLAIN = {"text", "action", "callback_query_id", "url", "secret_token", "file_id", "language_code"}
_COUNTED = ("sendMessage", "editMessageText", "sendDocument", "sendPhoto")


@dataclass
class Document:
    name: str
    data: bytes


@dataclass
class Sent:
    """A message of the bot's, as the chat shows it now."""

    id: int
    chat: int
    params: dict
    versions: list = field(default_factory=list)
    at: float = field(default_factory=time.monotonic)

    @property
    def text(self):
        return self.document.name if self.document else self.params["text"]

    @property
    def document(self):
        return self.params.get("document") or self.params.get("photo")

    @property
    def buttons(self):
        rows = self.params.get("reply_markup", {}).get("inline_keyboard", [])
        return {button["text"]: button["callback_data"] for row in rows for button in row}

    def styled(self, kind):
        units = self.text.encode("utf-16-le")
        entities = [entity for entity in self.params.get("entities", []) if entity["type"] == kind]
        return [units[e["offset"] * 2 : (e["offset"] + e["length"]) * 2].decode("utf-16-le") for e in entities]


@dataclass
class Call:
    method: str
    params: dict
    at: float = field(default_factory=time.monotonic)


@dataclass
class Trouble:
    """What the server does instead: a `Refusal`, "ignore" to say nothing, or "swallow" to act and say nothing."""

    method: str
    outcome: object
    skip: int = 0
    times: int = 1
    chat: int | None = None


def _params(http):
    if http.headers.get_content_type() != "multipart/form-data":
        return {k: v if k in _PLAIN else json.loads(v) for k, v in parse_qsl(http.body.decode(), True)}
    params = {}
    for section in (b"\r\n" + http.body).split(b"\r\n--" + http.headers.get_boundary().encode())[1:-1]:
        head, _, content = section.removeprefix(b"\r\n").partition(b"\r\n\r\n")
        disposition = BytesHeaderParser(policy=policy.HTTP).parsebytes(head)["content-disposition"].params
        name = disposition.get("filename")
        params[disposition["name"]] = Document(name, content) if name else json.loads(content)
    return params


class TelegramServer(StandIn):
    def __init__(self):
        self.token = TOKEN
        self.privacy_mode = False
        self.webhook = ""
        self.webhook_error = None
        self.sent = []
        self.calls = []
        self.refused = []
        self.troubles = []
        self.blocked = set()
        self.migrated = {}
        self.topics = set()
        self.members = set()
        self.is_admin = False
        self.untold = {}
        """For a user whom it has not shown the bot lately, the error that getChatMember gives."""
        self.files = {}
        self.download_gates = {}
        self.webhook_secret = ""
        self.updates = []
        self.next_update_id = 1
        self.message_ids = itertools.count(1)
        self.changed = threading.Condition()
        self.allowed_updates = []
        self._poller = None
        super().__init__()

    @property
    def me(self):
        return {"id": int(self.token.split(":")[0]), "is_bot": True, "first_name": "Bethink", "username": USERNAME}

    def push(self, **update):
        with self.changed:
            [kind] = update.keys() - {"update_id"}
            update.setdefault("update_id", self.next_update_id)
            self.next_update_id = update["update_id"] + 1
            is_wanted = kind in self.allowed_updates if self.allowed_updates else kind != "message_reaction"
            if is_wanted and not (self.privacy_mode and rules.is_withheld(update.get("message"), self.me)):
                self.updates.append(update)
                self.changed.notify_all()
        return update

    def upload(self, data):
        file_id = f"file{len(self.files)}"
        self.files[file_id] = data
        return {"file_id": file_id, "file_unique_id": file_id, "file_size": len(data)}

    def post_updates(self, secret=None):
        """Delivers what is waiting to the webhook, keeps what it does not take, and returns the statuses."""
        statuses = []
        for update in list(self.updates):
            headers = {"X-Telegram-Bot-Api-Secret-Token": self.webhook_secret if secret is None else secret}
            statuses.append(httpx.post(self.webhook, json=update, headers=headers, timeout=20).status_code)
            if statuses[-1] == 200:
                self.updates.remove(update)
        return statuses

    def trouble(self, method, outcome, **when):
        self.troubles.append(Trouble(method, outcome, **when))

    def called(self, method, chat=None):
        return [call for call in self.calls if call.method == method and chat in (None, call.params.get("chat_id"))]

    def handle(self, http):
        if download := re.fullmatch(rf"/file/bot{self.token}/files/(\w+)", unquote(http.path)):
            if gate := self.download_gates.get(download[1]):
                gate.wait(60)
            return http.answer(200, self.files[download[1]], "application/octet-stream")
        route = re.fullmatch(r"/bot([^/]+)/(\w+)", unquote(http.path))
        try:
            if not route or route[1] != self.token:
                raise Refusal(401, "Unauthorized")
            method = route[2]
            params = _params(http)
            with self.changed:
                self.calls.append(Call(method, params))
                outcome = self._trouble_for(method, params)
                if isinstance(outcome, Refusal):
                    raise outcome
                result = None if outcome == "ignore" else self._run(method, params)
                if method != "getUpdates":
                    self.changed.notify_all()
        except Refusal as refusal:
            return http.answer(refusal.status, refusal.payload)
        if outcome:
            self.closed.wait()
            return http.hang_up()
        return http.answer(200, {"ok": True, "result": result})

    def _trouble_for(self, method, params):
        for trouble in self.troubles:
            if trouble.method == method and trouble.times and trouble.chat in (None, params.get("chat_id")):
                if trouble.skip:
                    trouble.skip -= 1
                    continue
                trouble.times -= 1
                return trouble.outcome
        return None

    def _run(self, method, params):
        handler = getattr(self, "_" + re.sub("[A-Z]", lambda letter: "_" + letter[0].lower(), method), None)
        if handler is None:
            raise Refusal(404, "Not Found")
        chat = params.get("chat_id")
        if chat in self.blocked:
            raise Refusal(403, "Forbidden: bot was blocked by the user")
        if chat in self.migrated:
            raise Refusal(400, "Bad Request: group chat was upgraded", migrate_to_chat_id=self.migrated[chat])
        try:
            if "message_thread_id" in params and (chat, params["message_thread_id"]) not in self.topics:
                raise Refusal(400, "Bad Request: message thread not found")
            if method in _COUNTED:
                self._check_flood(chat)
            return handler(params)
        except Refusal as refusal:
            if method not in ("getUpdates", "getChatMember") and "not modified" not in str(refusal):
                self.refused.append(refusal)
            raise

    def _check_flood(self, chat):
        now = time.monotonic()
        recent = [call for call in self.calls[-400:] if call.method in _COUNTED]
        in_chat = [call for call in recent if call.params["chat_id"] == chat]
        for calls, most, seconds in [(recent, 30, 1), *([(in_chat, 20, 60)] if chat < 0 else [])]:
            if len(calls) > most and (wait := calls[-most - 1].at + seconds - now) > 0:
                raise rules.flood(math.ceil(wait))

    def _get_me(self, _):
        return {**self.me, "can_read_all_group_messages": not self.privacy_mode}

    def _get_updates(self, params):
        if self.webhook:
            raise Refusal(409, "Conflict: can't use getUpdates method while webhook is active")
        self.allowed_updates = params.get("allowed_updates", self.allowed_updates)
        self.updates = [update for update in self.updates if update["update_id"] >= params.get("offset", 0)]
        self._poller = me = object()
        self.changed.notify_all()
        self.changed.wait_for(lambda: self.updates or self._poller is not me, params.get("timeout", 0))
        if self._poller is not me:
            raise Refusal(409, "Conflict: terminated by other getUpdates request")
        return self.updates[:100]

    def _get_webhook_info(self, _):
        info = {"url": self.webhook, "has_custom_certificate": False, "pending_update_count": len(self.updates)}
        return info | ({"last_error_message": self.webhook_error} if self.webhook_error else {})

    def _set_webhook(self, params):
        self.webhook, self.webhook_secret = params["url"], params["secret_token"]
        self.allowed_updates = params.get("allowed_updates", self.allowed_updates)
        return True

    def _get_file(self, params):
        file_id = params["file_id"]
        if file_id not in self.files:
            raise Refusal(400, "Bad Request: invalid file_id")
        return {"file_id": file_id, "file_unique_id": file_id, "file_path": f"files/{file_id}"}

    def _get_chat_member(self, params):
        if params["user_id"] == self.me["id"]:
            return rules.own_membership(self.me, is_admin=self.is_admin)
        if error := self.untold.get(params["user_id"]):
            raise Refusal(400, f"Bad Request: {error}")
        status = "member" if (params["chat_id"], params["user_id"]) in self.members else "left"
        return {"status": status, "user": {"id": params["user_id"], "is_bot": False, "first_name": "Someone"}}

    def _get_chat_member_count(self, params):
        return 1 + sum(chat == params["chat_id"] for chat, _ in self.members)

    def _delete_webhook(self, _):
        self.webhook = ""
        return True

    def _set_my_commands(self, params):
        if not all(
            re.fullmatch("[a-z0-9_]{1,32}", row["command"]) and row["description"] for row in params["commands"]
        ):
            raise Refusal(400, "Bad Request: BOT_COMMAND_INVALID")
        return True

    def _send_message(self, params):
        rules.check_message(params)
        self.sent.append(sent := Sent(next(self.message_ids), params["chat_id"], params, [params["text"]]))
        return self.as_message(sent)

    def _send_document(self, params):
        rules.check_document(params["document"].data)
        self.sent.append(sent := Sent(next(self.message_ids), params["chat_id"], params))
        return self.as_message(sent)

    def _send_photo(self, params):
        rules.check_document(params["photo"].data)
        self.sent.append(sent := Sent(next(self.message_ids), params["chat_id"], params))
        return self.as_message(sent)

    def _find(self, params, verb):
        for sent in self.sent:
            if (sent.chat, sent.id) == (params["chat_id"], params["message_id"]):
                return sent
        raise Refusal(400, f"Bad Request: message to {verb} not found")

    def _edit_message_text(self, params):
        rules.check_message(params)
        sent = self._find(params, "edit")
        content = {key: params[key] for key in ("text", "entities", "reply_markup") if params.get(key)}
        if content == {key: sent.params[key] for key in ("text", "entities", "reply_markup") if sent.params.get(key)}:
            raise Refusal(400, "Bad Request: message is not modified")
        sent.params = {**sent.params, "entities": [], "reply_markup": {}, **params}
        sent.versions.append(params["text"])
        return self.as_message(sent)

    def _delete_message(self, params):
        self.sent.remove(self._find(params, "delete"))
        return True

    def _set_message_reaction(self, params):
        if any(reaction["emoji"] not in rules.REACTIONS for reaction in params["reaction"]):
            raise Refusal(400, "Bad Request: REACTION_INVALID")
        return True

    def _send_chat_action(self, _):
        return True

    def _answer_callback_query(self, _):
        return True

    def as_message(self, sent):
        thread = sent.params.get("message_thread_id")
        file = {"file_id": f"sent{sent.id}", "file_unique_id": f"sent{sent.id}", "file_name": sent.text}
        return {
            "message_id": sent.id,
            "date": int(time.time()),
            "chat": rules.chat(sent.chat),
            "from": self.me,
            **({"document": file} if sent.document else {"text": sent.text}),
            **({"message_thread_id": thread, "is_topic_message": True} if thread else {}),
        }
