"""Telegram Desktop's result.json, of one chat or of a whole account."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from pydantic import ConfigDict, Field

from core.base.markup import layout
from core.base.markup.telegram import structured_text
from core.features.personal_data.importers import limits, streams
from core.features.personal_data.importers.dates import Dates
from core.features.personal_data.importers.files import File
from core.features.personal_data.importers.importer import Importer
from core.features.personal_data.importers.left_out import Reason
from core.features.personal_data.importers.rows import Lenient, Row, Unreadable, key_of

_CHATS = ("", "chats.list.item", "left_chats.list.item")
_MESSAGES = {f"{chat}.messages.item".lstrip(".") for chat in _CHATS}
_DETAILS = {f"{chat}.{name}".lstrip("."): name for chat in _CHATS for name in ("id", "name", "type")}


@dataclass
class _Chat:
    details: dict[str, str] = field(default_factory=dict)
    size: int = 0

    def is_exporter(self, sender: str) -> bool:
        """Return whether the sender made the export. A chat between two has the other one's id."""
        kind = self.details.get("type")
        other = self.details.get("id")
        is_pair = kind in ("personal_chat", "bot_chat") and bool(other and sender)
        return kind == "saved_messages" or (is_pair and sender != other)


class _Entity(Lenient):
    text: str = ""
    href: str | None = None

    def __str__(self) -> str:
        return f"{self.text} ({self.href})" if self.href else self.text


class _Message(Lenient):
    model_config = ConfigDict(extra="allow")

    id: str
    date: str | None = None
    date_unixtime: str | None = None
    sender: str | None = Field(default=None, alias="from")
    from_id: str | None = None
    forwarded_from: str | None = None
    text: str | list[str | _Entity] | None = None
    place_name: str | None = None
    address: str | None = None

    @property
    def words(self) -> str:
        written = self.text if isinstance(self.text, str) else "".join(map(str, self.text or ()))
        place = ", ".join(filter(None, (self.place_name, self.address)))
        more = layout.lines([structured_text(self.model_extra or {}), f"Place: {place}" if place else ""])
        return layout.lines([written, more]) if more else written

    @property
    def is_forwarded(self) -> bool:
        """From a deleted account, the name is there and is null."""
        return "forwarded_from" in self.model_fields_set


def read(file: File, importer: Importer) -> Iterator[Row]:
    chats, own_ids = _survey(file)
    own_ids |= {address for platform, address in importer.addresses if platform == "telegram"}
    dates = Dates(importer.zone)
    places = ((chat, number) for chat in chats for number in range(1, chat.size + 1))
    for (_, value), (chat, number) in zip(streams.values(file, _MESSAGES, may_cut=True), places, strict=False):
        title = chat.details.get("name") or chat.details.get("type", "")
        with importer.left_out.attempt(f'{file.path}, message {number} of the chat "{title}"'):
            if isinstance(value, dict) and value.get("type") in ("service", "unsupported"):
                importer.left_out.add(Reason.NOTICE if value["type"] == "service" else Reason.NOT_EXPORTED)
                continue
            message = _Message.model_validate(streams.checked(value))
            if not (text := message.words).strip():
                importer.left_out.add(Reason.NO_TEXT)
                continue
            if not (time := message.date_unixtime or message.date):
                raise ValueError('"date" is missing')
            name = f"telegram/{chat.details.get('id', title)}"
            at = dates.read(time)
            sender = (message.from_id or "").removeprefix("user")
            is_own = (sender in own_ids or chat.is_exporter(sender)) and not message.is_forwarded
            yield Row(
                # Each account numbers its messages itself, and one person may import those of two.
                key=key_of(name, message.id, at.isoformat()),
                conversation=name,
                id=message.id,
                speaker=(message.forwarded_from if message.is_forwarded else message.sender) or "Deleted Account",
                origin="member" if is_own else "outside",
                text=text,
                at=at,
            )


def _survey(file: File) -> tuple[list[_Chat], set[str]]:
    """Read the chats and the exporter's id, in a pass of their own, as nothing puts them before the messages."""
    chats: list[_Chat] = []
    own_ids = set()
    records = 0
    for path, kind, value in streams.events(file, is_preview=True, may_cut=True):
        if path in _CHATS and kind == "start_map":
            chats.append(_Chat())
            records += 1
        elif path in _MESSAGES and chats and kind not in ("map_key", "end_map", "end_array"):
            chats[-1].size += 1
            records += 1
        elif path in _DETAILS and chats and value is not None:
            chats[-1].details[_DETAILS[path]] = str(value)[:500]
        elif path == "personal_information.user_id":
            own_ids = {str(value)}
        if records > limits.MOST_MESSAGES:
            limit = f"the limit of {limits.MOST_MESSAGES:,} messages"
            raise Unreadable(str(file.path), f"it is over {limit}. Export fewer chats at a time")
    return chats, own_ids
