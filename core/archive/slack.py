"""Slack's export: a folder for each channel with a file for each day, and users.json beside the folders."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence

from core.archive import streams
from core.archive.dates import Dates
from core.archive.files import File
from core.archive.rows import Importer, Lenient, Row, key_of, located

PlainText = Callable[[str, Mapping[str, str], Sequence[object]], str]
"""A message's markup as plain text, given users' names by id, and its blocks. The Slack adapter knows how."""

_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_LISTS = ("channels.json", "groups.json", "mpims.json", "dms.json")
_TALK = (None, "bot_message", "file_comment", "file_share", "me_message", "reply_broadcast", "thread_broadcast")


class _Profile(Lenient):
    real_name: str | None = None
    display_name: str | None = None


class _Entry(Lenient):
    """A user or a channel."""

    id: str
    name: str | None = None
    real_name: str | None = None
    profile: _Profile = _Profile()


class _Message(Lenient):
    subtype: str | None = None
    ts: str | None = None
    thread_ts: str | None = None
    user: str | None = None
    username: str | None = None
    user_profile: _Profile | None = None
    bot_id: str | None = None
    text: str | None = None
    blocks: list[object] | None = None


def is_day(file: File) -> bool:
    return bool(_DAY.fullmatch(file.path.stem))


def is_part(file: File) -> bool:
    return is_day(file) or file.path.name in ("users.json", *_LISTS)


def read(files: Sequence[File], importer: Importer, plain_text: PlainText) -> Iterator[Row]:
    names = {
        user.id: user.real_name or user.profile.real_name or user.profile.display_name or user.name or user.id
        for user in _entries(files, ("users.json",))
    }
    channel_ids = {channel.name: channel.id for channel in _entries(files, _LISTS)}
    dates = Dates(importer.zone)
    for file in filter(is_day, files):
        channel = channel_ids.get(file.path.parent.name, file.path.parent.name)
        for number, element in enumerate(streams.elements(file), 1):
            with located(f"{file.path}, message {number}"):
                message = _Message.model_validate(element)
                text = plain_text(message.text or "", names, message.blocks or ())
                if message.subtype not in _TALK or not text:
                    continue
                if message.ts is None:
                    raise ValueError('"ts" is missing')
                at = dates.read(message.ts)
            yield Row(
                # Without the channel, which may be renamed, or imported by itself with no list to give its id.
                key=key_of("slack", message.user or message.bot_id, message.ts),
                conversation="/".join(filter(None, ("slack", channel, message.thread_ts))),
                id=message.ts,
                speaker=_speaker(message, names),
                origin="member" if ("slack", message.user) in importer.addresses else "outside",
                text=text,
                at=at,
            )


def _entries(files: Sequence[File], file_names: Sequence[str]) -> Iterator[_Entry]:
    for file in files:
        if file.path.name in file_names:
            for number, element in enumerate(streams.elements(file), 1):
                with located(f"{file.path}, entry {number}"):
                    entry = _Entry.model_validate(element)
                yield entry


def _speaker(message: _Message, names: Mapping[str, str]) -> str | None:
    """A guest from another workspace is not in users.json."""
    profile = message.user_profile or _Profile()
    listed = names.get(message.user or "")
    return listed or profile.real_name or profile.display_name or message.username or message.user or message.bot_id
