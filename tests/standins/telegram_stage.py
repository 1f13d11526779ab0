"""People at their Telegram clients."""

import itertools
import time
import uuid

from tests.standins import telegram_rules as rules
from tests.standins.telegram import USERNAME, TelegramServer
from tests.support.waiting import PATIENCE, eventually, is_inline

ADA, BO, STRANGER = 1001, 1002, 6660


class TelegramUser:
    """One person in one chat. `hears` gives the bot's messages there in order, each once."""

    def __init__(self, server, name, user_id, now=time.time, chat=None, topic=None, heard=None):
        self.server, self.name, self.id, self._now = server, name, user_id, now
        self.chat = chat or user_id
        self.topic = topic
        self._heard = set() if heard is None else heard

    @property
    def user(self):
        return {"id": self.id, "is_bot": False, "first_name": self.name}

    @property
    def address(self):
        return str(self.id)

    def in_group(self, chat, topic=None):
        self.server.members.add((chat, self.id))
        if topic:
            self.server.topics.add((chat, topic))
        return TelegramUser(self.server, self.name, self.id, self._now, chat, topic, self._heard)

    def says(self, text=None, *, replying_to=None, update_id=None, **fields):
        message = {
            "message_id": next(self.server.message_ids),
            "date": int(self._now()),
            "chat": rules.chat(self.chat),
            "from": self.user,
            **({"text": text} if text is not None else {}),
        }
        if self.topic:
            root = {**message, "message_id": self.topic, "from": self.server.me, "text": None}
            root["forum_topic_created"] = {"name": "Plans", "icon_color": 1}
            message |= {"message_thread_id": self.topic, "is_topic_message": True, "reply_to_message": root}
        if replying_to:
            is_own = isinstance(replying_to, dict)
            message["reply_to_message"] = replying_to["message"] if is_own else self.server.as_message(replying_to)
        return self.server.push(message=message | fields, **({"update_id": update_id} if update_id else {}))

    def mentions(self, text, **fields):
        mention = {"type": "mention", "offset": 0, "length": len(USERNAME) + 1}
        return self.says(f"@{USERNAME} {text}", entities=[mention], **fields)

    def edits(self, update, text):
        return self.server.push(edited_message=update["message"] | {"text": text, "edit_date": int(self._now())})

    def presses(self, sent, label):
        query = {
            "id": uuid.uuid4().hex,
            "from": self.user,
            "chat_instance": "1",
            "data": sent.buttons.get(label, label),
        }
        return self.server.push(callback_query=query | {"message": self.server.as_message(sent)})

    def reacts(self, message, old, new):
        reaction = {
            "chat": rules.chat(self.chat),
            "message_id": message["message"]["message_id"] if isinstance(message, dict) else message.id,
            "user": self.user,
            "date": int(self._now()),
            "old_reaction": [{"type": "emoji", "emoji": emoji} for emoji in old],
            "new_reaction": [{"type": "emoji", "emoji": emoji} for emoji in new],
        }
        eventually(lambda: self.server.allowed_updates)  # Until a poll asks for reactions, they are dropped.
        return self.server.push(message_reaction=reaction)

    def pins(self, message):
        return self.reacts(message, "", "✍")

    def unpins(self, message):
        return self.reacts(message, "✍", "")

    def sends_file(self, name, data, mime, caption=None, **fields):
        file = self.server.upload(data) | {"file_name": name, "mime_type": mime}
        return self.says(document=file, **({"caption": caption} if caption else {}), **fields)

    def sends_voice(self, data):
        return self.says(voice=self.server.upload(data) | {"duration": 2, "mime_type": "audio/ogg"})

    def leaves(self):
        self.server.members.discard((self.chat, self.id))
        return self.says(left_chat_member=self.user)

    @property
    def screen(self):
        return [sent for sent in self.server.sent if sent.chat == self.chat]

    @property
    def files(self):
        return {sent.document.name: sent.document.data for sent in self.screen if sent.document}

    @property
    def unread(self):
        return [sent for sent in self.screen if sent.id not in self._heard]

    def hears(self, patience=PATIENCE):
        if is_inline():
            eventually(lambda: self.unread, patience, f"{self.name} heard nothing")
        with self.server.changed:
            assert self.server.changed.wait_for(lambda: self.unread, patience), f"{self.name} heard nothing"
            sent = self.unread[0]
        self._heard.add(sent.id)
        return sent

    def asks(self, text, **fields):
        self.says(text, **fields)
        return self.hears().text


class TelegramStage:
    platform = "telegram"

    def __init__(self, world):
        self.server = TelegramServer()
        self.ada = TelegramUser(self.server, "Ada", ADA, world.timestamp)
        self.bo = TelegramUser(self.server, "Bo", BO, world.timestamp)
        self.stranger = TelegramUser(self.server, "Sam", STRANGER, world.timestamp)
        self.variables = {"TELEGRAM_API_URL": self.server.url, "TELEGRAM_BOT_TOKEN": self.server.token}
        self.allow = [f"telegram:{ADA}", f"telegram:{BO}"]
        self._rooms = itertools.count(-100900, -1)

    def room(self, *users):
        chat = next(self._rooms)
        return [user.in_group(chat) for user in users]

    def settle(self):
        eventually(lambda: not self.server.updates)

    def close(self):
        self.server.close()
