"""Claude's conversations.json: a list of conversations, each with its messages in order."""

import re
from collections.abc import Iterator
from typing import Annotated, Literal

from pydantic import BeforeValidator

from core.features.personal_data.importers.dates import Dates
from core.features.personal_data.importers.files import File
from core.features.personal_data.importers.importer import Importer, read_conversations
from core.features.personal_data.importers.left_out import Reason
from core.features.personal_data.importers.rows import Lenient, Row, key_of, keyword

_TOOL_PLACEHOLDER = re.compile(r"(```\n)?This block is not supported on your current device yet\.(\n```)?")


class _Block(Lenient):
    type: str = "text"
    text: str | None = None


class _Attachment(Lenient):
    file_name: str | None = None


class _Message(Lenient):
    uuid: str | None = None
    sender: Annotated[Literal["human", "assistant"], BeforeValidator(keyword)]
    text: str | None = None
    content: list[_Block] | None = None
    created_at: str | None = None
    attachments: list[_Attachment] | None = None
    files: list[_Attachment] | None = None

    @property
    def words(self) -> str:
        """The flat `text` has the model's reasoning mixed in, so it counts only where there are no blocks."""
        texts = [block.text or "" for block in self.content or () if block.type in ("text", "voice_note")]
        if not self.content or (self.sender == "human" and not any(texts)):
            texts = [self.text or ""]
        return "\n\n".join(filter(None, (_TOOL_PLACEHOLDER.sub("", text).strip() for text in texts)))

    @property
    def file_labels(self) -> tuple[str, ...]:
        files = [*(self.attachments or ()), *(self.files or ())]
        return tuple(dict.fromkeys(f"file {file.file_name}" for file in files if file.file_name))


class _Conversation(Lenient):
    uuid: str | None = None
    created_at: str | None = None
    chat_messages: list[object]


def read(file: File, importer: Importer) -> Iterator[Row]:
    return read_conversations(file, importer, _rows)


def _rows(record: object, place: str, importer: Importer) -> Iterator[Row]:
    conversation = _Conversation.model_validate(record)
    dates = Dates(importer.zone)
    time = conversation.created_at
    name = f"claude/{conversation.uuid or conversation.created_at}"
    for number, element in enumerate(conversation.chat_messages, 1):
        with importer.left_out.attempt(f"{place}, message {number}"):
            message = _Message.model_validate(element)
            is_own = message.sender == "human"
            if not (text := message.words):
                importer.left_out.add(Reason.INTERNAL if message.content and not is_own else Reason.NO_TEXT)
                continue
            if not (spelled := message.created_at or time):
                raise ValueError('"created_at" is missing')
            at = dates.read(spelled)
            time = spelled
            yield Row(
                key=key_of(name, message.uuid or number, at.isoformat()),
                conversation=name,
                id=message.uuid,
                speaker=importer.name if is_own else "Claude",
                origin="member" if is_own else "outside",
                text=text,
                at=at,
                attachments=message.file_labels,
            )
