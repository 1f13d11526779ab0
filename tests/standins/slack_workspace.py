"""A Slack workspace, and the Web API's methods on it."""

import json
import uuid
from dataclasses import dataclass, field
from decimal import Decimal

from tests.standins import slack_rules as rules
from tests.standins.slack_rules import require

TEAM, BOT, BOT_ID = "T0HOME", "U0BETHINK", "B0BETHINK"
WORKSPACE_URL = "https://home.slack.example/"


@dataclass
class Channel:
    id: str
    kind: str
    """As Slack's scopes name it: im, mpim, channels or groups."""
    members: set
    is_archived: bool = False
    posts: list = field(default_factory=list)

    @property
    def type(self):
        return self.kind.removesuffix("s")


@dataclass(eq=False)
class Post:
    """A message, as the channel shows it now."""

    channel: str
    fields: dict
    metadata: dict | None = None
    versions: list = field(default_factory=list)
    reactions: set = field(default_factory=set)

    @property
    def ts(self):
        return self.fields["ts"]

    @property
    def thread(self):
        return self.fields.get("thread_ts") if self.fields.get("thread_ts") != self.ts else None

    @property
    def is_bots(self):
        return self.fields.get("user") == BOT

    @property
    def text(self):
        names = " ".join(file["name"] for file in self.fields.get("files", []))
        return rules.shown(self.fields.get("blocks", []), self.fields["text"]) or names

    @property
    def buttons(self):
        rows = [block["elements"] for block in self.fields.get("blocks", []) if block["type"] == "actions"]
        return {button["text"]["text"]: button for row in rows for button in row}

    @property
    def elements(self):
        return [element for section in rules.sections(self.fields["blocks"]) for element in section["elements"]]

    def styled(self, style):
        return [element["text"] for element in self.elements if style in element.get("style", ())]


class Workspace:
    """A method of the API is one here, with an underscore before its name and in place of its dot."""

    def __init__(self, now, emit):
        self.users = {}
        self.channels = {}
        self.files = {}
        self.uploads = {}
        self.upload_root = ""
        self.homes = {}
        self.pings = []
        self.page_size = 100
        self._now, self._emit = now, emit
        self._last_ts = Decimal(0)

    def ts(self):
        self._last_ts = max(Decimal(f"{self._now():.6f}"), self._last_ts + Decimal("0.000001"))
        return str(self._last_ts)

    def add_post(self, channel, *, announced=True, **fields):
        post = Post(channel.id, {"type": "message", "ts": self.ts(), "team": TEAM} | fields)
        channel.posts.append(post)
        if announced:
            self.announce(channel, **post.fields)
        if root := self.find(channel, post.thread):
            count = root.fields.get("reply_count", 0) + 1
            self.change(root, thread_ts=root.ts, reply_count=count, latest_reply=post.ts, announced=announced)
        return post

    def announce(self, channel, **event):
        if BOT in channel.members:
            self._emit(
                {"type": "message", "event_ts": event["ts"], "channel": channel.id, "channel_type": channel.type}
                | event
            )

    def change(self, post, announced=True, **fields):
        before, post.fields = post.fields, post.fields | fields
        if announced:
            change = {"subtype": "message_changed", "message": post.fields, "previous_message": before}
            self.announce(self.channels[post.channel], ts=self.ts(), hidden=True, **change)

    def delete(self, post):
        channel = self.channels[post.channel]
        if post.fields.get("reply_count"):
            return self.change(post, subtype="tombstone", text="This message was deleted.", user="USLACKBOT")
        channel.posts.remove(post)
        removal = {"subtype": "message_deleted", "deleted_ts": post.ts, "previous_message": post.fields}
        return self.announce(channel, ts=self.ts(), hidden=True, **removal)

    def find(self, channel, ts):
        return next((post for post in channel.posts if post.ts == ts), None)

    def _visible(self, params):
        channel = self.channels.get(params["channel"])
        require(channel and (BOT in channel.members or channel.kind == "channels"), "channel_not_found")
        return channel

    def _joined(self, params):
        channel = self._visible(params)
        require(BOT in channel.members, "not_in_channel")
        return channel

    def _own(self, params, verb):
        post = self.find(self._joined(params), params["ts"])
        require(post, "message_not_found")
        require(post.is_bots, f"cant_{verb}_message")
        return post

    def _page(self, params, name, items):
        start = int(params.get("cursor", 0))
        end = start + min(int(params.get("limit", 100)), self.page_size)
        cursor = str(end) if end < len(items) else ""
        return {name: items[start:end], "has_more": bool(cursor), "response_metadata": {"next_cursor": cursor}}

    def _messages(self, params, posts, root=None):
        """A thread's root comes whatever the bounds."""
        oldest, latest = Decimal(params.get("oldest", 0)), Decimal(params.get("latest", "Infinity"))
        edges = (oldest, latest) if params.get("inclusive") == "1" else ()
        posts = [post for post in posts if post is root or oldest < (ts := Decimal(post.ts)) < latest or ts in edges]
        whole = params.get("include_all_metadata") == "1"
        metadata = [
            post.metadata if whole else post.metadata and post.metadata | {"event_payload": {}} for post in posts
        ]
        found = [post.fields | ({"metadata": data} if data else {}) for post, data in zip(posts, metadata, strict=True)]
        return self._page(params, "messages", found)

    def _auth_test(self, _):
        ids = {"team_id": TEAM, "user_id": BOT, "bot_id": BOT_ID}
        return {"url": WORKSPACE_URL, "team": "Home", "user": "bethink", "is_enterprise_install": False} | ids

    def _users_info(self, params):
        require(params["user"] in self.users, "user_not_found")
        user = {"locale": "en-US"} | self.users[params["user"]]
        if params.get("include_locale") != "1":
            del user["locale"]
        return {"user": user}

    def _files_info(self, params):
        require(params["file"] in self.files, "file_not_found")
        return {"file": self.files[params["file"]][0]}

    def _files_getuploadurlexternal(self, params):
        require(params.get("filename") and int(params.get("length", 0)) > 0, "invalid_arguments")
        file_id = f"F{uuid.uuid4().hex[:10].upper()}"
        self.uploads[file_id] = ({"id": file_id, "name": params["filename"], "size": int(params["length"])}, None)
        return {"file_id": file_id, "upload_url": f"{self.upload_root}/{file_id}"}

    def _files_completeuploadexternal(self, params):
        """An upload is completed only once, and the answer does not name the message."""
        channel = self._joined({"channel": params["channel_id"]})
        [named] = json.loads(params["files"])
        file, content = self.uploads.get(named["id"], (None, None))
        require(content, "file_not_found")
        thread = {"thread_ts": params["thread_ts"]} if "thread_ts" in params else {}
        if thread:
            root = self.find(channel, params["thread_ts"])
            require(root and not root.thread, "invalid_thread_ts")
        del self.uploads[file["id"]]
        post = self.add_post(channel, user=BOT, subtype="file_share", text="", files=[file], **thread)
        shares = {"public" if channel.kind == "channels" else "private": {channel.id: [{"ts": post.ts}]}}
        self.files[file["id"]] = (file | {"shares": shares}, content)
        return {"files": [{"id": file["id"], "title": file["name"]}]}

    def _conversations_info(self, params):
        channel = self._visible(params)
        member = {} if channel.kind == "im" else {"is_member": BOT in channel.members}
        return {
            "channel": {"id": channel.id, "is_im": channel.kind == "im", "is_mpim": channel.kind == "mpim"} | member
        }

    def _users_conversations(self, params):
        names = {"channels": "public_channel", "groups": "private_channel"}
        wanted = params.get("types", "public_channel").split(",")
        joined = [
            {"id": each.id, "is_im": each.kind == "im"}
            for each in self.channels.values()
            if BOT in each.members
            and names.get(each.kind, each.kind) in wanted
            and not (each.is_archived and params.get("exclude_archived") == "1")
        ]
        return self._page(params, "channels", joined)

    def _conversations_members(self, params):
        return self._page(params, "members", sorted(self._visible(params).members))

    def _conversations_history(self, params):
        return self._messages(params, [post for post in reversed(self._joined(params).posts) if not post.thread])

    def _conversations_replies(self, params):
        channel = self._joined(params)
        root = self.find(channel, params["ts"])
        require(root, "thread_not_found")
        return self._messages(params, [root, *(post for post in channel.posts if post.thread == root.ts)], root)

    def _chat_postmessage(self, params):
        channel = self._joined(params)
        require(not channel.is_archived, "is_archived")
        rules.check_message(params, longest=40_000)
        if "thread_ts" in params:
            root = self.find(channel, params["thread_ts"])
            require(root and not root.thread, "invalid_thread_ts")
        self.pings += rules.pings(params)
        content = {name: params[name] for name in ("text", "blocks", "thread_ts") if name in params}
        post = self.add_post(channel, user=BOT, bot_id=BOT_ID, bot_profile={"name": "Bethink"}, **content)
        post.metadata = params.get("metadata")
        post.versions.append(post.text)
        return {"channel": channel.id, "ts": post.ts, "message": post.fields}

    def _chat_update(self, params):
        post = self._own(params, "update")
        rules.check_message(params, longest=4000)
        self.pings += rules.pings(params)
        self.change(post, text=params.get("text", ""), blocks=params.get("blocks", []))
        post.metadata = params.get("metadata", post.metadata)
        post.versions.append(post.text)
        return {"channel": post.channel, "ts": post.ts, "text": post.fields["text"]}

    def _chat_delete(self, params):
        self.delete(self._own(params, "delete"))
        return {"channel": params["channel"], "ts": params["ts"]}

    def _reactions_add(self, params):
        post = self.find(self._joined(params), params["timestamp"])
        require(post, "message_not_found")
        require(params["name"] in rules.EMOJI, "invalid_name")
        require((BOT, params["name"]) not in post.reactions, "already_reacted")
        post.reactions.add((BOT, params["name"]))
        return {}

    def _views_publish(self, params):
        require(params["view"]["type"] == "home" and params["user_id"] in self.users, "invalid_arguments")
        rules.check_blocks(params["view"]["blocks"], most=100)
        self.pings += rules.pings(params)
        self.homes[params["user_id"]] = rules.shown(params["view"]["blocks"])
        return {"view": params["view"]}
