"""Speech to text, by an OpenAI-compatible endpoint, or else on this machine."""

import mimetypes
from pathlib import PurePath

from core.base.i18n import N_, _
from core.config.settings import Settings
from core.db import part_failures
from core.db.database import Database
from core.llm.targets import Target, connect, transcription_target
from core.llm.types import ModelFailed, ModelRefused, ModelUnavailable
from core.llm.whisper import model as whisper

_SET_UP = N_("Set BETHINK_TRANSCRIPTION_BASE_URL to a server that has /audio/transcriptions")
_NO_SUCH_ROUTE = (404, 405, 501)
_KNOWN = {".flac", ".m4a", ".mp3", ".mp4", ".mpeg", ".mpga", ".ogg", ".wav", ".webm"}
_BY_MIME = {"audio/ogg": ".ogg", "audio/mp4": ".m4a", "audio/webm": ".webm", "audio/wav": ".wav"}


class Transcriber:
    def __init__(self, settings: Settings, database: Database) -> None:
        self._database = database
        self._settings = settings
        self._target = transcription_target(settings)

    def transcribe(self, audio: bytes, name: str, mime: str, likely_language: str | None = None) -> str:
        """Return the words of a recording. Raise `ModelUnavailable` only for what is worth waiting for."""
        settings = self._settings
        may_run_here = settings.whisper_model != "none"
        if self._target is None:
            if not may_run_here:
                raise ModelRefused(f"{_('I have no transcription model.')} {_(_SET_UP)}")
        elif not may_run_here or settings.transcription_base_url or settings.transcription_api_key:
            return self._by_server(self._target, audio, f"voice{_suffix(name, mime)}")
        elif (text := self._by_reply_server(self._target, audio, f"voice{_suffix(name, mime)}")) is not None:
            return text
        return whisper.transcribe(audio, settings, likely_language)

    def _by_reply_server(self, target: Target, audio: bytes, name: str) -> str | None:
        """Try the reply model's server, and return None if it has no speech model."""
        try:
            return connect(target, self._settings).transcribe(name, audio)
        except (ModelRefused, ModelFailed):
            return None
        except ModelUnavailable as error:
            if error.status not in (
                403,
                *_NO_SUCH_ROUTE,
            ):  # The whole server is away, or its account. That is waited for.
                raise
            return None

    def _by_server(self, target: Target, audio: bytes, name: str) -> str:
        try:
            text = connect(target, self._settings).transcribe(name, audio)
        except ModelUnavailable as unavailable:
            with self._database.statement() as tx:
                part_failures.record(tx, "transcription", f"Its latest call failed: {unavailable}.")
            if unavailable.status in _NO_SUCH_ROUTE:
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
