"""People at their Slack clients."""

import copy
import uuid

from tests.standins import slack_rules as rules
from tests.standins.slack_workspace import BOT, TEAM, Channel
from tests.support.waiting import PATIENCE, eventually


def add_channel(server, channel_id, *people, kind="channels", with_bot=True):
    members = {person.id for person in people} | ({BOT} if with_bot else set())
    server.workspace.channels[channel_id] = channel = Channel(channel_id, kind, members)
    return channel


class SlackUser:
    """One person in one channel, at first their DM. `hears` gives the bot's messages there in order, each once."""

    def __init__(self, server, name, user_id, **profile):
        self.server, self.workspace, self.name, self.id = server, server.workspace, name, user_id
        names = {"name": name.lower(), "real_name": name, "profile": {"display_name": "", "real_name": name}}
        self.workspace.users[user_id] = {"id": user_id, "team_id": TEAM, "tz": "UTC"} | names | profile
        self.channel = add_channel(server, f"D{user_id[1:]}", self, kind="im")
        self._heard = set()

    @property
    def address(self):
        return self.id

    def at(self, channel):
        elsewhere = copy.copy(self)
        elsewhere.channel = channel
        return elsewhere

    def says(self, text="", *, under=None, **fields):
        """Like Slack, it reports a mention in a room twice."""
        if under:
            fields |= {"thread_ts": under.thread or under.ts, "parent_user_id": under.fields.get("user")}
        with self.server.changed:
            post = self.workspace.add_post(self.channel, **{"user": self.id, "text": rules.typed(text)} | fields)
            self._report_mention(post)
        return post

    def _report_mention(self, post):
        if f"<@{BOT}>" in post.fields["text"] and self.channel.kind != "im":
            self.server.emit(post.fields | {"type": "app_mention", "channel": post.channel, "event_ts": post.ts})

    def mentions(self, text, **fields):
        return self.says(f"<@{BOT}> {text}", **fields)

    def upload(self, name, mime, content, **fields):
        file_id = f"F{uuid.uuid4().hex[:10].upper()}"
        url = f"{self.server.url}/files/{file_id}/{name}"
        file = {"id": file_id, "name": name, "mimetype": mime, "size": len(content), "mode": "hosted"}
        file |= {"url_private": url, "url_private_download": url} | fields
        self.workspace.files[file_id] = (file, content)
        return file

    def sends_file(self, name, data, mime, caption=None):
        return self.says(caption or "", subtype="file_share", files=[self.upload(name, mime, data)])

    def sends_voice(self, data):
        clip = self.upload("audio_message.m4a", "audio/mp4", data, subtype="slack_audio")
        return self.says(subtype="file_share", files=[clip])

    def edits(self, post, text):
        with self.server.changed:
            self.workspace.change(post, text=rules.typed(text), edited={"user": self.id, "ts": self.workspace.ts()})
            self._report_mention(post)

    def deletes(self, post):
        with self.server.changed:
            self.workspace.delete(post)

    def pins(self, post, emoji="pushpin", kind="reaction_added"):
        item = {"type": "message", "channel": post.channel, "ts": post.ts}
        return self._does(kind, reaction=emoji, item=item, item_user=post.fields.get("user"))

    def unpins(self, post, emoji="pushpin"):
        return self.pins(post, emoji, "reaction_removed")

    def leaves(self):
        self.channel.members.discard(self.id)
        return self._does("member_left_channel", channel=self.channel.id, channel_type="C", team=TEAM)

    def removes_the_bot(self):
        self.channel.members.discard(BOT)
        return self._does("channel_left" if self.channel.kind == "channels" else "group_left", channel=self.channel.id)

    def opens_home(self):
        self.workspace.homes.pop(self.id, None)
        self._does("app_home_opened", channel=self.channel.id, tab="home")
        return eventually(lambda: self.workspace.homes.get(self.id))

    def _does(self, kind, **fields):
        with self.server.changed:
            return self.server.emit({"type": kind, "user": self.id, "event_ts": self.workspace.ts()} | fields)

    def commands(self, text):
        ids = {"team_id": TEAM, "channel_id": self.channel.id, "user_id": self.id, "trigger_id": uuid.uuid4().hex}
        return self.server.push("slash_commands", ids | {"command": "/bethink", "text": rules.typed(text)})

    def presses(self, post, label):
        with self.server.changed:
            action = post.buttons[label] | {"block_id": "row", "action_ts": self.workspace.ts()}
        container = {"type": "message", "message_ts": post.ts, "channel_id": post.channel, "is_ephemeral": False}
        where = {"container": container, "channel": {"id": post.channel}, "message": post.fields}
        who = {"user": {"id": self.id, "team_id": TEAM}, "team": {"id": TEAM}, "trigger_id": uuid.uuid4().hex}
        return self.server.push("interactive", {"type": "block_actions", "actions": [action]} | where | who)

    @property
    def screen(self):
        return [post for post in self.channel.posts if post.is_bots]

    @property
    def files(self):
        shared = [file for post in self.screen for file in post.fields.get("files", [])]
        return {file["name"]: self.workspace.files[file["id"]][1] for file in shared}

    @property
    def unread(self):
        return [post for post in self.screen if post not in self._heard]

    def hears(self, patience=PATIENCE):
        with self.server.changed:
            assert self.server.changed.wait_for(lambda: self.unread, patience), f"{self.name} heard nothing"
            post = self.unread[0]
        self._heard.add(post)
        return post

    def asks(self, text, **fields):
        self.says(text, **fields)
        return self.hears().text
