"""ChatGPT's conversations.json. A conversation is a tree, since an edit or a regenerated answer makes a branch."""

from collections.abc import Iterator

from pydantic import JsonValue

from core.archive import streams
from core.archive.dates import Dates
from core.archive.files import File
from core.archive.rows import Importer, Lenient, Row, key_of, located


class _Author(Lenient):
    role: str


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
    def shown(self) -> str:
        """Nothing, for instructions, reasoning, and what passed between the model and its tools."""
        is_hidden = self.metadata and self.metadata.is_visually_hidden_from_conversation
        is_talk = self.author.role in ("user", "assistant") and self.recipient in (None, "all") and not is_hidden
        if is_talk and self.content and self.content.content_type in ("text", "multimodal_text"):
            return self.content.words
        return ""


class _Node(Lenient):
    message: _Message | None = None
    parent: str | None = None


class _Conversation(Lenient):
    id: str | None = None
    conversation_id: str | None = None
    create_time: float | str | None = None
    current_node: str | None = None
    mapping: dict[str, _Node]

    def branch(self) -> list[tuple[str, _Message]]:
        """From the root to the current node or, if none is named, to the last leaf."""
        node_id = self.current_node
        if node_id not in self.mapping:
            parents = {node.parent for node in self.mapping.values()}
            node_id = next((each for each in reversed(self.mapping) if each not in parents), None)
        path: dict[str, _Node] = {}
        while node_id in self.mapping:
            if node_id in path:
                raise ValueError(f'the message "{node_id}" is its own ancestor')
            path[node_id] = self.mapping[node_id]
            node_id = path[node_id].parent
        return [(node.message.id or each, node.message) for each, node in reversed(path.items()) if node.message]


def read(file: File, importer: Importer) -> Iterator[Row]:
    for number, element in enumerate(streams.elements(file), 1):
        with located(f"{file.path}, conversation {number}"):
            rows = list(_rows(_Conversation.model_validate(element), importer))
        yield from rows


def _rows(conversation: _Conversation, importer: Importer) -> Iterator[Row]:
    dates, branch, time = Dates(importer.zone), conversation.branch(), conversation.create_time
    for message_id, message in branch:
        time = message.create_time or time
        if text := message.shown:
            if time is None:
                raise ValueError(f'neither it nor its message "{message_id}" has a "create_time"')
            name = f"chatgpt/{conversation.conversation_id or conversation.id or branch[0][0]}"
            is_own, at = message.author.role == "user", dates.read(time)
            yield Row(
                key=key_of(name, message_id, at.isoformat()),
                conversation=name,
                id=message_id,
                speaker=importer.name if is_own else "ChatGPT",
                origin="member" if is_own else "outside",
                text=text,
                at=at,
            )
