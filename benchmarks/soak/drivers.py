"""The script's chats on each platform: saying a line there, and reading what the bot has put on the screen."""

import logging
import time
from collections import defaultdict

from benchmarks.soak.checker import MARK, BotMessage
from benchmarks.soak.fault_injection import FaultyProxy
from tests.standins.matrix_stage import MatrixStage, MatrixUser, Person
from tests.standins.slack import SlackServer
from tests.standins.slack_users import SlackUser, add_channel
from tests.standins.telegram import TelegramServer
from tests.standins.telegram_stage import TelegramUser

_SLACK_RETRIES = (3, 15, 60)  # Seconds between offers of an event. Slack's own add up to about six minutes.


class PlatformDriver:
    """Plays the people on one platform. `participants` has each in each chat, once `open_chats` has run."""

    def __init__(self, platform, server, chats, seed):
        self.server = server
        self.chats = [chat for chat in chats if chat.platform == platform]
        self.names = [chat.name for chat in self.chats if not chat.is_room]
        self.proxy = FaultyProxy(platform, server.url, seed)
        self.participants = {}

    def say(self, line):
        participant = self.participants[line.chat, line.speaker]
        return participant.mentions(line.text) if line.chat.is_room else participant.says(line.text)

    def screens(self):
        return {chat: self._screen(self.participants[chat, chat.people[0]]) for chat in self.chats}

    def offered_again_at(self):
        """Return when each line was last offered again. Telegram and Matrix keep a chat's order, so have none."""
        return {}

    def close(self):
        self.proxy.close()
        self.server.close()


class Telegram(PlatformDriver):
    def __init__(self, chats, seed):
        super().__init__("telegram", TelegramServer(), chats, seed)
        self.people = {name: TelegramUser(self.server, name, 2000 + number) for number, name in enumerate(self.names)}
        self.variables = {"TELEGRAM_API_URL": self.proxy.url, "TELEGRAM_BOT_TOKEN": self.server.token}

    def open_chats(self):
        for number, chat in enumerate(self.chats):
            for name in chat.people:
                user = self.people[name]
                self.participants[chat, name] = user.in_group(-100_000 - number) if chat.is_room else user

    def _screen(self, participant):
        offset = time.time() - time.monotonic()
        return [BotMessage(sent.text, sent.at + offset, " ".join(sent.buttons.values())) for sent in participant.screen]


class _SlackWithRealRetries(SlackServer):
    """It spaces its retries out as Slack does, and notes when it made them."""

    def __init__(self):
        self.offers = defaultdict(dict)
        super().__init__()

    async def _by_socket(self, delivery):
        delivery.due = time.monotonic() + _SLACK_RETRIES[min(delivery.attempt, len(_SLACK_RETRIES)) - 1]
        event = delivery.payload["event"]
        if "bot_id" not in event and (mark := MARK.search(event.get("text", ""))):
            self.offers[mark[0]][event["type"]] = (delivery.attempt, time.time())
        await super()._by_socket(delivery)


class Slack(PlatformDriver):
    """A room talks in one thread, since each thread is a conversation of its own."""

    def __init__(self, chats, seed):
        super().__init__("slack", _SlackWithRealRetries(), chats, seed)
        self.people = {name: SlackUser(self.server, name, f"U0{name}") for name in self.names}
        self.variables = self.server.variables | {"SLACK_API_URL": f"{self.proxy.url}/api/"}
        self._roots = {}

    def open_chats(self):
        for chat in self.chats:
            users = [self.people[name] for name in chat.people]
            if chat.is_room:
                channel = add_channel(self.server, f"C0{chat.name}", *users)
                users = [user.at(channel) for user in users]
                self._roots[chat] = users[0].says("Comets")
            self.participants |= {(chat, user.name): user for user in users}

    def say(self, line):
        if line.chat.is_room:
            return self.participants[line.chat, line.speaker].mentions(line.text, under=self._roots[line.chat])
        return super().say(line)

    def offered_again_at(self):
        """Return when each line was last offered again. A mention comes as two events, and either will do."""
        earliest = {mark: min(events.values()) for mark, events in list(self.server.offers.items())}
        return {mark: at for mark, (attempt, at) in earliest.items() if attempt > 1}

    def _screen(self, participant):
        return [
            BotMessage(post.text, float(post.ts), " ".join(button["value"] for button in post.buttons.values()))
            for post in participant.screen
        ]


class Matrix(PlatformDriver):
    """Every chat is encrypted."""

    def __init__(self, chats, seed):
        logging.getLogger("nio").setLevel(logging.ERROR)  # The people's apps warn of each first meeting.
        self._stage = stage = MatrixStage(None)
        super().__init__("matrix", stage.server, chats, seed)
        self.people = {name: MatrixUser(Person(stage, name, self.server.new_user(name))) for name in self.names}
        self.variables = stage.variables | {"MATRIX_HOMESERVER": self.proxy.url}

    def open_chats(self):
        for chat in self.chats:
            users = [self.people[name] for name in chat.people]
            for user in self._stage.room(*users) if chat.is_room else users:
                assert user.bot_membership == "join"
                self.participants[chat, user.name] = user

    def _screen(self, participant):
        screen = participant.screen
        times = {
            event["event_id"]: event["origin_server_ts"] / 1000 for event in participant.app.timelines[participant.room]
        }
        return [
            BotMessage(heard.text, times[heard.id], str(heard.content.get("org.bethink.actions"))) for heard in screen
        ]

    def close(self):
        self.proxy.close()
        self._stage.close()
