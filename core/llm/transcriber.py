"""Speech to text, through an OpenAI-compatible transcription endpoint."""

import mimetypes
from pathlib import PurePath

from core.base.i18n import N_, _
from core.config.settings import Settings
from core.db import part_failures
from core.db.database import Database
from core.llm.targets import connect, transcription_target
from core.llm.types import ModelRefused, ModelUnavailable

_SET_UP = N_("Set BETHINK_TRANSCRIPTION_BASE_URL to a server that has /audio/transcriptions")
_KNOWN = {".flac", ".m4a", ".mp3", ".mp4", ".mpeg", ".mpga", ".ogg", ".wav", ".webm"}
_BY_MIME = {"audio/ogg": ".ogg", "audio/mp4": ".m4a", "audio/webm": ".webm", "audio/wav": ".wav"}


class Transcriber:
    def __init__(self, settings: Settings, database: Database) -> None:
        self._database = database
        self._settings = settings
        self._target = transcription_target(settings)

    def transcribe(self, audio: bytes, name: str, mime: str) -> str:
        """Return the words of a recording. Raise `ModelUnavailable` only for what is worth waiting for."""
        if self._target is None:
            raise ModelRefused(f"{_('I have no transcription model.')} {_(_SET_UP)}")
        try:
            text = connect(self._target, self._settings).transcribe(f"voice{_suffix(name, mime)}", audio)
        except ModelUnavailable as unavailable:
            with self._database.statement() as tx:
                part_failures.record(tx, "transcription", f"Its latest call failed: {unavailable}.")
            if unavailable.status in (404, 501):
                cause = _("my model's server doesn't transcribe.")
                raise ModelRefused(f"{cause} {_(_SET_UP)}", unavailable.detail) from None
            raise
        except ModelRefused as refusal:
            cause = _("the transcription server failed: {cause}", cause=refusal.translated)
            raise ModelRefused(cause, refusal.detail) from None
        with self._database.statement() as tx:
            part_failures.clear(tx, "transcription")
        return text


def _suffix(name: str, mime: str) -> str:
    """Return a file suffix that servers know. They go by the name, and do not know Telegram's .oga."""
    mime = mime.partition(";")[0]
    options = (PurePath(name).suffix.lower(), _BY_MIME.get(mime), mimetypes.guess_extension(mime))
    return next((str(suffix) for suffix in options if suffix in _KNOWN), ".ogg")
