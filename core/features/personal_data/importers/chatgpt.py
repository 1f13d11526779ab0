"""ChatGPT's conversations.json. A conversation is a tree, since an edit or a regenerated answer makes a branch."""

import json
import re
from collections.abc import Iterator
from typing import Annotated

from pydantic import BeforeValidator, Field, JsonValue

from core.features.personal_data.importers.dates import Dates
from core.features.personal_data.importers.files import File
from core.features.personal_data.importers.importer import Importer, read_conversations
from core.features.personal_data.importers.left_out import Reason
from core.features.personal_data.importers.rows import Lenient, Row, key_of, keyword

# The app shows a link, a name or a widget in place of each of these. Their parts are set off by private characters.
_MARKER = re.compile("( ?)(?:\ue200([^\ue200\ue201]*)\ue201|【[^【】†]{1,40}†[^【】]{0,200}】)")
_STRAY_MARK = re.compile("[\ue200-\ue206]")


class _Author(Lenient):
    role: Annotated[str, BeforeValidator(keyword), Field(min_length=1)]


class _Content(Lenient):
    content_type: str = "text"
    parts: list[JsonValue] | None = None

    @property
    def words(self) -> str:
        """A part is a string, a transcript of speech, or a pointer to a file."""
        texts = (part.get("text") if isinstance(part, dict) else part for part in self.parts or [])
        return "\n".join(text for text in texts if isinstance(text, str)).strip()


class _Metadata(Lenient):
    is_visually_hidden_from_conversation: bool | None = None


class _Message(Lenient):
    id: str | None = None
    author: _Author
    content: _Content | None = None
    create_time: float | str | None = None
    recipient: str | None = None
    metadata: _Metadata | None = None

    @property
    def is_talk(self) -> bool:
        """Not instructions, reasoning, or what passed between the model and its tools."""
        is_hidden = self.metadata and self.metadata.is_visually_hidden_from_conversation
        is_text = self.content is None or self.content.content_type in ("text", "multimodal_text")
        is_for_all = self.author.role in ("user", "assistant") and self.recipient in (None, "all")
        return is_for_all and is_text and not is_hidden


class _Conversation(Lenient):
    id: str | None = None
    conversation_id: str | None = None
    create_time: float | str | None = None
    current_node: str | None = None
    mapping: dict[str, object]

    def parent_of(self, node_id: str) -> str | None:
        node = self.mapping[node_id]
        return str(node["parent"]) if isinstance(node, dict) and node.get("parent") else None

    def message_of(self, node_id: str) -> object:
        node = self.mapping[node_id]
        return node.get("message") if isinstance(node, dict) else node

    def branch(self) -> list[str]:
        """Return the nodes from the root to the current one or, if none is named, to the last leaf."""
        node_id = self.current_node
        if node_id not in self.mapping:
            parents = set(map(self.parent_of, self.mapping))
            node_id = next((each for each in reversed(self.mapping) if each not in parents), None)
        path: dict[str, None] = {}
        while node_id in self.mapping:
            if node_id in path:
                raise ValueError(f'the message "{node_id}" is its own ancestor')
            path[node_id] = None
            node_id = self.parent_of(node_id)
        return list(reversed(path))


def read(file: File, importer: Importer) -> Iterator[Row]:
    return read_conversations(file, importer, _rows)


def _rows(record: object, place: str, importer: Importer) -> Iterator[Row]:
    conversation = _Conversation.model_validate(record)
    dates = Dates(importer.zone)
    branch = conversation.branch()
    time = conversation.create_time
    left_out = importer.left_out
    known_as = conversation.conversation_id or conversation.id
    for node_id in conversation.mapping.keys() - set(branch):
        if conversation.message_of(node_id):
            left_out.add(Reason.REPLACED)
    for node_id in filter(conversation.message_of, branch):
        with left_out.attempt(f'{place}, message "{node_id}"'):
            message = _Message.model_validate(conversation.message_of(node_id))
            message_id = message.id or node_id
            time = message.create_time or time
            known_as = known_as or message_id
            words = message.content.words if message.content else ""
            if not message.is_talk:
                left_out.add(Reason.INTERNAL)
                continue
            if not (text := _without_markers(words)):
                left_out.add(Reason.NO_TEXT)
                continue
            if time is None:
                raise ValueError('neither it nor its conversation has a "create_time"')
            name = f"chatgpt/{known_as}"
            is_own = message.author.role == "user"
            at = dates.read(time)
            yield Row(
                key=key_of(name, message_id, at.isoformat()),
                conversation=name,
                id=message_id,
                speaker=importer.name if is_own else "ChatGPT",
                origin="member" if is_own else "outside",
                text=text,
                at=at,
                bare_text=words,
            )


def _without_markers(text: str) -> str:
    def replacement(marker: re.Match[str]) -> str:
        shown = _shown_for(*(marker[2] or "").split("\ue202"))
        return marker[1] + shown if shown else ""

    return _STRAY_MARK.sub("", _MARKER.sub(replacement, text)).strip()


def _shown_for(kind: str, *parts: str) -> str:
    """Return the words that a marker adds to its sentence. A citation or a gallery adds none."""
    if kind in ("url", "link", "video") and parts:
        return f"{parts[0]} ({parts[1]})" if parts[1:] and "://" in parts[1] else parts[0]
    if kind.endswith(("entity", "product")) and parts:
        try:
            match json.loads(parts[0]):
                case [_, str(name), *_]:
                    return name
        except ValueError:
            return parts[0]
    return ""
