"""Telegram Desktop's result.json, of one chat or of a whole account."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from pydantic import Field

from core.archive import streams
from core.archive.dates import Dates
from core.archive.files import File
from core.archive.rows import Importer, Lenient, Row, key_of, located

_CHATS = ("", "chats.list.item", "left_chats.list.item")
_MESSAGES = {f"{chat}.messages.item".lstrip(".") for chat in _CHATS}
_DETAILS = {f"{chat}.{name}".lstrip("."): name for chat in _CHATS for name in ("id", "name", "type")}


@dataclass
class _Chat:
    details: dict[str, str] = field(default_factory=dict)
    size: int = 0

    def is_exporter(self, sender: str) -> bool:
        """A chat between two has the other one's id."""
        kind, other = self.details.get("type"), self.details.get("id")
        is_pair = kind in ("personal_chat", "bot_chat") and bool(other and sender)
        return kind == "saved_messages" or (is_pair and sender != other)


class _Entity(Lenient):
    text: str = ""
    href: str | None = None

    def __str__(self) -> str:
        return f"{self.text} ({self.href})" if self.href else self.text


class _Message(Lenient):
    id: str
    type: str = "message"
    date: str
    date_unixtime: str | None = None
    sender: str | None = Field(default=None, alias="from")
    from_id: str | None = None
    forwarded_from: str | None = None
    text: str | list[str | _Entity] = ""

    @property
    def words(self) -> str:
        return self.text if isinstance(self.text, str) else "".join(map(str, self.text))

    @property
    def is_forwarded(self) -> bool:
        """From a deleted account, the name is there and is null."""
        return "forwarded_from" in self.model_fields_set


def read(file: File, importer: Importer) -> Iterator[Row]:
    chats, own_ids = _survey(file)
    own_ids |= {address for platform, address in importer.addresses if platform == "telegram"}
    dates = Dates(importer.zone)
    places = ((chat, number) for chat in chats for number in range(1, chat.size + 1))
    for (_, value), (chat, number) in zip(streams.values(file, _MESSAGES), places, strict=True):
        title = chat.details.get("name") or chat.details.get("type", "")
        with located(f'{file.path}, message {number} of the chat "{title}"'):
            message = _Message.model_validate(value)
            if message.type == "service" or not message.words.strip():
                continue
            at = dates.read(message.date_unixtime or message.date)
        name = f"telegram/{chat.details.get('id', title)}"
        sender = (message.from_id or "").removeprefix("user")
        is_own = (sender in own_ids or chat.is_exporter(sender)) and not message.is_forwarded
        yield Row(
            # Each account numbers its messages itself, and one person may import those of two.
            key=key_of(name, message.id, at.isoformat()),
            conversation=name,
            id=message.id,
            speaker=(message.forwarded_from if message.is_forwarded else message.sender) or "Deleted Account",
            origin="member" if is_own else "outside",
            text=message.words,
            at=at,
        )


def _survey(file: File) -> tuple[list[_Chat], set[str]]:
    """The chats and the exporter's id, in a pass of their own, as nothing puts them before the messages."""
    chats: list[_Chat] = []
    own_ids = set()
    for path, kind, value in streams.events(file, is_preview=True):
        if path in _MESSAGES:
            chats[-1].size += kind not in ("map_key", "end_map", "end_array")
        elif path in _CHATS and kind == "start_map":
            chats.append(_Chat())
        elif path in _DETAILS and value is not None:
            chats[-1].details[_DETAILS[path]] = str(value)
        elif path == "personal_information.user_id":
            own_ids.add(str(value))
    return chats, own_ids
