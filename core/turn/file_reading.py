"""Reads a turn's attachments. Each is committed as it is read, so a retry does not read it again."""

from dataclasses import replace

from core.agent.request import Request
from core.base.events import MOST_FAILURES
from core.base.i18n import _
from core.base.text import clip, pluralize
from core.chat import attachments, inbox, languages, transcript
from core.chat.attachments import FetchedAttachment
from core.chat.files import documents, images, scans, tables
from core.chat.files.errors import Scanned, Unreadable
from core.language import locales
from core.llm.types import ModelFailed, ModelRefused
from core.memory import sent_files
from core.memory.index import Memory
from core.turn.turn import Turn

_LONGEST_OUTLINE = 4000  # characters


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
        language = languages.of(request.tx, request.settings, turn.conversation)
        return replace(turn, batch=batch, attachments=tuple(attachments.of_events(request.tx, ids)), language=language)


def _read(turn: Turn, file: FetchedAttachment) -> None:
    tuning = turn.runtime.settings.attachments
    if file.kind == "image":
        jpeg = images.as_jpeg(file.data, tuning)
        with turn.fenced() as request:
            attachments.save(request.tx, file.id, jpeg, "read")
        return
    if file.kind == "voice":
        words = _transcribe(turn, file)
        with turn.fenced() as request:
            assert file.message_id
            transcript.append(request.tx, file.message_id, words)
            if all(event.origin == "member" for event in turn.batch):
                languages.note_written(request.tx, request.settings, turn.conversation, words)
            attachments.save(request.tx, file.id, b"", "read")
        return
    try:
        text = documents.read(file.data, file.name, tuning)
    except Scanned:
        if not turn.models.has("reply"):
            raise
        _read_scan(turn, file)
        return
    found = tables.read(text, file.name) if tables.is_table(text, file.name) else []
    outline = "".join(f"[{clip(table.describe(), _LONGEST_OUTLINE // len(found))}]\n" for table in found)
    with turn.fenced() as request:
        _keep(request, file, text, outline)


def _read_scan(turn: Turn, file: FetchedAttachment) -> None:
    """Have a scan's first pages shown to the model as images."""
    scan = scans.read(file.data, turn.runtime.settings.attachments)
    shown = f"Its first {len(scan.jpegs)} were shown as images. Nothing of their text is kept."
    with turn.fenced() as request:
        attachments.add_pages(request.tx, file.id, scan.jpegs)
        _keep(request, file, f"[A scan of {pluralize(scan.page_count, 'page')}. {shown}]")
        if scan.page_count > len(scan.jpegs):
            cut = _(
                "it is a scan of {pages} pages, and I see only the first {shown}",
                pages=scan.page_count,
                shown=len(scan.jpegs),
            )
            attachments.fail(request.tx, file.id, cut)


def _transcribe(turn: Turn, file: FetchedAttachment) -> str:
    language = locales.language_of(turn.language.wanted) if turn.language.wanted else None
    try:
        text = turn.models.transcriber.transcribe(file.data, file.name, file.mime, language).strip()
    except ModelFailed as error:
        if turn.batch[0].parkings < MOST_FAILURES:
            raise
        raise Unreadable(_("the transcription server keeps failing on it: {cause}", cause=error.translated)) from None
    if not text:
        raise Unreadable(_("I heard no words in it"))
    return text


def _keep(request: Request, file: FetchedAttachment, text: str, outline: str = "") -> None:
    assert file.message_id
    whole = Memory(
        "passage", request.audience.own, request.asker.id, "outside", file.message_id, file.name, text, request.now
    )
    sent_files.add(request.tx, whole, outline, request.conversation.chat_id)
    attachments.save(request.tx, file.id, b"", "read")
