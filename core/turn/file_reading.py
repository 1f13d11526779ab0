"""Reads a turn's attachments. Each is committed as it is read, so a retry does not read it again."""

from dataclasses import replace

from core.agent.request import Request
from core.base.events import MOST_FAILURES
from core.base.i18n import _
from core.chat import attachments, inbox, transcript
from core.chat.attachments import FetchedAttachment
from core.chat.files import documents, images
from core.chat.files.documents import PASSAGE_LENGTH
from core.chat.files.errors import Unreadable
from core.llm.types import ModelFailed, ModelRefused
from core.memory import index
from core.memory.index import Memory
from core.turn.turn import Turn


def read_attachments(turn: Turn) -> Turn:
    """Return the turn with its attachments, and with voice notes as text."""
    ids = [event.id for event in turn.batch]
    if not any(event.has_attachments for event in turn.batch):
        return turn
    with turn.fenced() as request:
        fetched = attachments.of_events(request.tx, ids)
        unread = [file for file in fetched if file.state == "fetched" and file.message_id]
        if not unread:
            return replace(turn, attachments=tuple(fetched))
        inbox.mark_processing(request.tx, turn.batch)
    turn.show_progress("")
    for file in unread:
        try:
            _read(turn, file)
        except (Unreadable, ModelRefused) as problem:
            with turn.fenced() as request:
                attachments.fail(request.tx, file.id, str(problem))
    with turn.fenced() as request:
        texts = {event.id: event.text for event in inbox.waiting(request.tx, turn.conversation.id, "turn")}
        batch = tuple(replace(event, text=texts.get(event.id, event.text)) for event in turn.batch)
        return replace(turn, batch=batch, attachments=tuple(attachments.of_events(request.tx, ids)))


def _read(turn: Turn, file: FetchedAttachment) -> None:
    tuning = turn.runtime.settings.attachments
    if file.kind == "image":
        jpeg = images.as_jpeg(file.data, tuning)
        with turn.fenced() as request:
            attachments.save(request.tx, file.id, jpeg, "read")
        return
    text = _transcribe(turn, file) if file.kind == "voice" else documents.read(file.data, file.name, tuning)
    with turn.fenced() as request:
        assert file.message_id
        if file.kind == "voice":
            transcript.append(request.tx, file.message_id, text)
        else:
            _index_passages(request, file, text)
        attachments.save(request.tx, file.id, b"", "read")


def _transcribe(turn: Turn, file: FetchedAttachment) -> str:
    try:
        text = turn.models.transcriber.transcribe(file.data, file.name, file.mime).strip()
    except ModelFailed as error:
        if turn.batch[0].parkings < MOST_FAILURES:
            raise
        raise Unreadable(_("the transcription server keeps failing on it: {cause}", cause=error.translated)) from None
    if not text:
        raise Unreadable(_("I heard no words in it"))
    return text


def _index_passages(request: Request, file: FetchedAttachment, text: str) -> None:
    assert file.message_id
    passages = [
        Memory(
            "passage", request.audience.own, request.asker.id, "outside", file.message_id, file.name, part, request.now
        )
        for part in documents.passages(text, PASSAGE_LENGTH)
    ]
    index.add(request.tx, passages, request.conversation.chat_id, request.now)
