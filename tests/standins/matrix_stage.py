"""People in encrypted rooms on a real Synapse."""

import asyncio
import operator
import re
import threading
import uuid
from dataclasses import dataclass
from functools import cached_property

from tests.standins.matrix_clients import App
from tests.standins.synapse import PASSWORD, synapse
from tests.support.waiting import PATIENCE, eventually

_CHOICE = re.compile(r"(\d\ufe0f\u20e3|🔟|\(\d+\)) (.+?)(?= · |\n|$)")
_ENCRYPTION = {"type": "m.room.encryption", "state_key": "", "content": {"algorithm": "m.megolm.v1.aes-sha2"}}


@dataclass(frozen=True)
class Heard:
    """One of the bot's messages, with its edits applied."""

    id: str
    content: dict
    relation: dict
    was_encrypted: bool

    @property
    def _halves(self):
        body = self.content.get("body", "[could not be decrypted]")
        return body.rpartition("\n\n")[::2] if "org.bethink.actions" in self.content else (body, "")

    @property
    def text(self):
        return self._halves[0]

    @property
    def buttons(self):
        """The reaction for each label."""
        return {label: key.strip("()") for key, label in _CHOICE.findall(self._halves[1])}


class Person:
    def __init__(self, stage, name, login):
        self.stage, self.name, self.login = stage, name, login
        self.heard = set()
        self.reactions = {}

    @cached_property
    def app(self):
        self.stage.apps.append(app := App(self.stage.server.url, self.login, self.stage.run))
        return app


class MatrixUser:
    """One person in one room. `hears` gives the bot's messages there in order, each once."""

    def __init__(self, person, room=None):
        self.person, self.name, self.address = person, person.name, person.login.user
        self._stage, self._bot = person.stage, person.stage.bot
        self._room = room

    @property
    def app(self):
        return self.person.app

    @property
    def room(self):
        if self._room is None:
            self._room = self.creates(is_direct=True).invites_bot(is_direct=True).room
        return self._room

    def creates(self, *, encrypted=True, **options):
        """A room without the bot in it."""
        created = self.app.do(self.app.nio.room_create(initial_state=[_ENCRYPTION] * encrypted, **options))
        return MatrixUser(self.person, created.room_id)

    def sets(self, kind, content, key=""):
        self.app.do(self.app.nio.room_put_state(self.room, kind, content, key))

    def invites_bot(self, *, is_direct=False, waits=True):
        self.sets("m.room.member", {"membership": "invite", "is_direct": is_direct}, self._bot)
        if waits:
            self._waits_until(lambda: self._last_membership() not in (None, "invite"))
        return self

    def invites(self, user):
        """Returns them as a user here, who has yet to join."""
        self.app.do(self.app.nio.room_invite(self.room, user.address))
        return MatrixUser(user.person, self.room)

    def joins(self):
        self.app.do(self.app.nio.join(self.room))
        return self

    def leaves(self):
        self.app.do(self.app.nio.room_leave(self.room))

    def says(self, text, *, replying_to=None, thread=None, **fields):
        relation = {"m.in_reply_to": {"event_id": _id(replying_to or thread)}} if replying_to or thread else {}
        if thread:
            relation |= {"rel_type": "m.thread", "event_id": _id(thread), "is_falling_back": not replying_to}
        content = {"msgtype": "m.text", "body": text, "m.mentions": {}} | fields
        return self.app.send(self.room, content | ({"m.relates_to": relation} if relation else {}))

    def mentions(self, text, **fields):
        pill = f'<a href="https://matrix.to/#/{self._bot}">Bethink</a>: {text}'
        markup = {"format": "org.matrix.custom.html", "formatted_body": pill, "m.mentions": {"user_ids": [self._bot]}}
        return self.says(f"Bethink: {text}", **markup, **fields)

    def edits(self, message, text):
        new = {"msgtype": "m.text", "body": text, "m.mentions": {}}
        relation = {"rel_type": "m.replace", "event_id": _id(message)}
        return self.says(f"* {text}", **{"m.new_content": new, "m.relates_to": relation})

    def reacts(self, message, key):
        relation = {"rel_type": "m.annotation", "event_id": _id(message), "key": key}
        return self.app.send(self.room, {"m.relates_to": relation}, "m.reaction")

    def deletes(self, message):
        self.app.do(self.app.nio.room_redact(self.room, _id(message)))

    def presses(self, heard, label):
        """A number that they have used on this message before has to be taken back first."""
        key = heard.buttons[label]
        if earlier := self.person.reactions.pop((heard.id, key), None):
            self.deletes(earlier)
        self.person.reactions[heard.id, key] = self.reacts(heard, key)

    def pins(self, message):
        self.person.reactions[_id(message), "📌"] = self.reacts(message, "📌")

    def unpins(self, message):
        self.deletes(self.person.reactions.pop((_id(message), "📌")))

    def sends_file(self, name, data, mime, caption=None):
        kind = {"image": "m.image", "audio": "m.audio"}.get(mime.partition("/")[0], "m.file")
        room = self.room
        self.app.sync()
        file = self.app.upload(room, data, mime) | {"info": {"mimetype": mime, "size": len(data)}}
        return self.says(caption or name, msgtype=kind, filename=name, **file)

    def sends_voice(self, data):
        return self.sends_file("Voice message.ogg", data, "audio/ogg")

    @property
    def timeline(self):
        room = self.room
        self.app.sync()
        return self.app.timelines[room]

    @property
    def bot_membership(self):
        self.app.sync()
        return self._last_membership()

    @property
    def sees_typing(self):
        self.app.sync()
        return self._bot in self.app.nio.rooms[self.room].typing_users

    def reactions(self, message):
        """Those of the bot."""
        own = (event["content"].get("m.relates_to", {}) for event in self.timeline if event["sender"] == self._bot)
        return [relation["key"] for relation in own if "key" in relation and relation["event_id"] == _id(message)]

    @property
    def screen(self):
        return self._shown(self.timeline)

    @property
    def files(self):
        shared = [heard.content for heard in self.screen if heard.content.get("msgtype") == "m.file"]
        return {content["filename"]: self.app.download(self.room, content) for content in shared}

    @property
    def unread(self):
        return self._unheard(self.screen)

    def hears(self, patience=PATIENCE):
        timeline = self.app.timelines[self.room]
        heard = self._waits_until(lambda: self._unheard(self._shown(timeline)), patience)[0]
        self.person.heard.add(heard.id)
        return heard

    def asks(self, text, **fields):
        self.says(text, **fields)
        return self.hears().text

    def _waits_until(self, look, patience=PATIENCE):
        return eventually(lambda: look() or self.app.sync(wait=1) or look(), patience)

    def _last_membership(self):
        own = [event for event in self.app.timelines[self.room] if event.get("state_key") == self._bot]
        return own[-1]["content"]["membership"] if own else None

    def _unheard(self, screen):
        return [heard for heard in screen if heard.id not in self.person.heard]

    def _shown(self, timeline):
        shown = {}
        for event in timeline:
            if event["sender"] == self._bot and event["type"] in ("m.room.message", "m.room.encrypted"):
                content, relation = event["content"], event["content"].get("m.relates_to", {})
                if relation.get("rel_type") != "m.replace":
                    shown[event["event_id"]] = Heard(event["event_id"], content, relation, event["sealed"])
                elif old := shown.get(relation["event_id"]):
                    shown[old.id] = Heard(old.id, content["m.new_content"], old.relation, event["sealed"])
        return list(shown.values())


class MatrixStage:
    platform = "matrix"

    def __init__(self, world):
        self.server = synapse()
        self.apps = []
        self._world = world
        self._loop = asyncio.new_event_loop()
        self._lock = threading.Lock()
        registered = self.server.new_user("Bethink")
        self.server.call(registered, "POST", "logout", {})
        self.bot = registered.user
        self.ada, self.bo, self.stranger = (self._user(name) for name in ("Ada", "Bo", "Sam"))
        self.allow = [f"matrix:{user.address}" for user in (self.ada, self.bo)]
        self.variables = {"MATRIX_HOMESERVER": self.server.url, "MATRIX_USER_ID": self.bot, "MATRIX_PASSWORD": PASSWORD}

    def _user(self, name):
        return MatrixUser(Person(self, name, self.server.new_user(name)))

    def run(self, call):
        with self._lock:
            return self._loop.run_until_complete(call)

    def room(self, *users, **options):
        host = users[0].creates(**{"name": "Family"} | options)
        guests = [host.invites(user).joins() for user in users[1:]]
        return [host.invites_bot(), *guests]

    def on_new_device(self, user):
        return MatrixUser(Person(self, user.name, self.server.log_in(user.address)), user.room)

    def settle(self):
        """The bot's place moves only when a sync returns, so it is sent something that makes one return."""
        nudge = {"messages": {self.bot: {"*": {}}}}
        login = self.ada.person.login
        eventually(self._taken)
        self.server.call(login, "PUT", f"sendToDevice/test.nudge/{uuid.uuid4()}", nudge)
        self.ada.app.sync()
        latest = _positions(self.ada.app.nio.next_batch)
        eventually(lambda: all(map(operator.ge, self._taken(), latest)))
        for app in self.apps:
            app.sync()

    def _taken(self):
        tokens = self._world.rows("SELECT value FROM ledger WHERE key = %s", f"{self.bot} sync")
        return _positions(tokens[0][0]) if tokens else None

    def close(self):
        for app in self.apps:
            app.close()
        self._loop.close()


def _id(message):
    return getattr(message, "id", message)


def _positions(token):
    """Where one of Synapse's tokens stands among room events, and among messages to devices."""
    streams = token.removeprefix("s").split("_")
    return int(streams[0]), int(streams[6])
