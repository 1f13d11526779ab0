"""Slack's export: a folder for each channel with a file for each day, and users.json beside the folders."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice

from pydantic import ValidationError

from core.base.markup import layout
from core.base.markup.slack import plain
from core.base.markup.slack_blocks import content_of, is_notice
from core.features.personal_data.importers import streams
from core.features.personal_data.importers.dates import Dates
from core.features.personal_data.importers.files import File
from core.features.personal_data.importers.importer import Importer
from core.features.personal_data.importers.left_out import Reason
from core.features.personal_data.importers.rows import Lenient, Row, Unreadable, key_of

_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_LISTS = ("channels.json", "groups.json", "mpims.json", "dms.json")
_MOST_ENTRIES = 200_000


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
    attachments: list[object] | None = None


def is_day(file: File) -> bool:
    return bool(_DAY.fullmatch(file.path.stem)) and file.path.suffix.lower() == ".json"


def is_part(file: File) -> bool:
    return is_day(file) or file.path.name in ("users.json", *_LISTS)


def read(files: Sequence[File], importer: Importer) -> Iterator[Row]:
    channels = list(_entries(files, _LISTS, importer))
    channel_ids = {channel.name: channel.id for channel in channels}
    names = {channel.id: channel.name for channel in channels if channel.name} | {
        user.id: user.real_name or user.profile.real_name or user.profile.display_name or user.name or user.id
        for user in _entries(files, ("users.json",), importer)
    }
    for file in filter(is_day, files):
        channel = channel_ids.get(file.path.parent.name, file.path.parent.name)
        for number, element in enumerate(_elements(file, importer), 1):
            with importer.left_out.attempt(f"{file.path}, message {number}"):
                row = _row(_Message.model_validate(streams.checked(element)), channel, names, importer)
                if isinstance(row, Reason):
                    importer.left_out.add(row)
                else:
                    yield row


def _row(message: _Message, channel: str, names: Mapping[str, str], importer: Importer) -> Row | Reason:
    """Return the row, or why there is none. One that holds someone else's words is outside text as a whole."""
    if message.subtype in ("tombstone", "message_deleted"):
        return Reason.DELETED
    if message.subtype == "message_changed":
        return Reason.REPLACED
    if is_notice(message.subtype or ""):
        return Reason.NOTICE
    content = content_of(dict(message))
    blocks = [message.blocks, message.attachments]
    speaker = _speaker(message, names)
    words = plain(content.markup, names, blocks)
    shared = [(each.author, plain(each.markup, names, blocks)) for each in content.shared]
    if shared and not words:
        speaker, words = shared.pop(0)
    text = layout.lines([words, *(layout.quotation(f"{author}: {said}") for author, said in shared)])
    if not text:
        return Reason.NO_TEXT
    if message.ts is None:
        raise ValueError('"ts" is missing')
    is_own = ("slack", message.user) in importer.addresses and not content.shared
    return Row(
        # Without the channel, which may be renamed, or imported by itself with no list to give its id.
        key=key_of("slack", message.user or message.bot_id, message.ts),
        conversation="/".join(filter(None, ("slack", channel, message.thread_ts))),
        id=message.ts,
        speaker=speaker,
        origin="member" if is_own else "outside",
        text=text,
        at=Dates(importer.zone).read(message.ts),
        bare_text=plain(message.text or "", names, blocks),
    )


def _elements(file: File, importer: Importer) -> Iterator[object]:
    """Yield what can be read of one of the export's many files."""
    try:
        yield from streams.elements(file)
    except Unreadable as fault:
        importer.left_out.add(Reason.DAMAGED_FILE, fault)


def _entries(files: Sequence[File], file_names: Sequence[str], importer: Importer) -> Iterator[_Entry]:
    """Yield the users or channels. One that cannot be read goes by its id."""
    for file in files:
        if file.path.name in file_names:
            for element in islice(_elements(file, importer), _MOST_ENTRIES):
                with suppress(ValidationError):
                    yield _Entry.model_validate(element)


def _speaker(message: _Message, names: Mapping[str, str]) -> str | None:
    """Return the author's name. A guest from another workspace is not in users.json."""
    profile = message.user_profile or _Profile()
    listed = names.get(message.user or "")
    return listed or profile.real_name or profile.display_name or message.username or message.user or message.bot_id
