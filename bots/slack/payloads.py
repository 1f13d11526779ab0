"""The parts of Slack's payloads that Bethink reads."""

from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, StringConstraints, model_validator

from core.base.markup import layout, slack
from core.base.markup.slack_blocks import Content, content_of

Ts = Annotated[str, StringConstraints(pattern=r"^\d{1,11}(\.\d+)?$")]
"""A message's id within its channel, and also its time. As a float it would lose digits."""


def time_of(ts: Ts) -> datetime:
    return datetime.fromtimestamp(float(ts), UTC)


class Payload(BaseModel):
    model_config = ConfigDict(frozen=True, hide_input_in_errors=True)

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, data: Any) -> Any:
        """Drop null fields. Slack leaves a field out in one payload, and makes it null in the next."""
        return {name: value for name, value in data.items() if value is not None} if isinstance(data, dict) else data


class Me(Payload):
    """The bot's own identity, from auth.test."""

    user_id: str
    team_id: str
    bot_id: str = ""
    user: str = "bethink"
    team: str = ""
    url: str = ""


class Names(Payload):
    display_name: str = ""
    real_name: str = ""


class Organisation(Payload):
    teams: tuple[str, ...] = ()


class User(Payload):
    id: str
    team_id: str = ""
    name: str = ""
    real_name: str = ""
    profile: Names = Names()
    tz: str = ""
    locale: str = ""
    deleted: bool = False
    is_bot: bool = False
    is_restricted: bool = False
    is_ultra_restricted: bool = False
    is_stranger: bool = False
    enterprise_user: Organisation = Organisation()


class File(Payload):
    id: str = ""
    name: str = ""
    mimetype: str = ""
    subtype: str = ""
    size: int = 0
    is_external: bool = False
    url_private: str = ""
    url_private_download: str = ""
    shares: dict[str, Any] = {}
    """The messages that show it: under "public" or "private", and then by channel."""

    @property
    def url(self) -> str:
        return self.url_private_download or self.url_private


class Metadata(Payload):
    event_type: str = ""
    event_payload: dict[str, Any] = {}


class App(Payload):
    name: str = ""


class Post(Payload):
    """A message, in an event or in a channel's history."""

    ts: Ts
    thread_ts: str = ""
    latest_reply: Ts = "0"
    subtype: str = ""
    user: str = ""
    bot_id: str = ""
    bot_profile: App = App()
    username: str = ""
    text: str = ""
    blocks: list[Any] = []
    files: tuple[File, ...] = ()
    attachments: list[Any] = []
    """Not files, but shared messages, previews of links, pasted tables and the bodies of apps' posts."""
    hidden: bool = False
    metadata: Metadata = Metadata()

    @property
    def content(self) -> Content:
        return content_of(dict(self))

    @property
    def markup(self) -> str:
        """Return all that it says and shares."""
        content = self.content
        return layout.lines([content.markup, *(shared.markup for shared in content.shared)])

    def plain(self, markup: str, names: Mapping[str, str]) -> str:
        """Return a part of this message as plain text."""
        return slack.plain(markup, names, [*self.blocks, *self.attachments])

    @property
    def root(self) -> str:
        """Return the `ts` of the message that it is a reply under. One with replies names itself in `thread_ts`."""
        return self.thread_ts if self.thread_ts != self.ts else ""

    def is_by(self, me: Me) -> bool:
        return self.user == me.user_id or (bool(self.bot_id) and self.bot_id == me.bot_id)


class Posted(Post):
    channel: str


class Changed(Payload):
    channel: str
    ts: Ts
    message: Post
    previous_message: Post | None = None


class Removed(Payload):
    channel: str
    deleted_ts: Ts


class Item(Payload):
    channel: str
    ts: Ts


class Reacted(Payload):
    type: str
    user: str
    reaction: str
    item: Item
    event_ts: Ts


class Membership(Payload):
    type: str
    channel: str
    user: str


class Closed(Payload):
    channel: str


class Renumbered(Payload):
    old_channel_id: str
    new_channel_id: str


class HomeOpened(Payload):
    user: str


class Command(Payload):
    channel_id: str
    user_id: str
    trigger_id: str
    text: str = ""


class Pressed(Payload):
    user: str
    channel: str
    message: Post
    value: str
    action_ts: str


Notice = Posted | Changed | Removed | Reacted | Membership | Closed | Renumbered | HomeOpened | Command | Pressed

_CLOSING_EVENTS = ("channel_left", "group_left", "channel_archive", "group_archive", "channel_deleted", "group_deleted")


def read(body: dict[str, Any]) -> Notice | None:
    """Parse a request that came by either transport. Raise `ValidationError` if it is malformed."""
    match body:
        case {"event": dict(event)}:
            kind = _payload_type(event)
            return kind.model_validate(event) if kind else None
        case {"command": _}:
            return Command.model_validate(body)
        case {
            "type": "block_actions",
            "user": {"id": user},
            "channel": {"id": channel},
            "message": message,
            "actions": [{"value": value, "action_ts": action_ts}, *_],
        }:
            return Pressed(user=user, channel=channel, message=message, value=value, action_ts=action_ts)
    return None


def _payload_type(event: dict[str, Any]) -> type[Notice] | None:
    match event:
        case {"type": "message", "subtype": "message_changed"}:
            return Changed
        case {"type": "message", "subtype": "message_deleted"}:
            return Removed
        case {"type": "app_mention", "edited": dict()}:  # The same edit also comes as message_changed.
            return None
        case {"type": "message" | "app_mention"}:
            return Posted
        case {"type": "reaction_added" | "reaction_removed", "item": {"type": "message"}}:
            return Reacted
        case {"type": "member_joined_channel" | "member_left_channel"}:
            return Membership
        case {"type": "channel_id_changed"}:
            return Renumbered
        case {"type": "app_home_opened", "tab": "home"}:
            return HomeOpened
    return Closed if event.get("type") in _CLOSING_EVENTS else None
