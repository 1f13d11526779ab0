"""Fetches a Whisper model on first use, and runs it for one recording at a time. Nothing stays loaded."""

import json
import logging
import subprocess
import sys
from pathlib import Path
from threading import Lock

from core.base.errors import first_line
from core.base.i18n import N_, _
from core.chat.files.errors import Unreadable
from core.chat.files.isolation import IsolatedReader
from core.config.settings import Settings
from core.llm import converted_models

log = logging.getLogger(__name__)

_FILES = ("config.json", "generation_config.json", "preprocessor_config.json", "tokenizer.json", "model.safetensors")
_READER = IsolatedReader("speech", advice=N_("try a part of it"))
_one_at_a_time = Lock()


def transcribe(audio: bytes, settings: Settings, likely_language: str | None) -> str:
    """Return the words of a recording, or raise Unreadable."""
    limits = settings.speech
    tuning = settings.attachments.model_copy(update={"reading_time": limits.time, "reading_memory": limits.memory})
    wanted = json.dumps({"model": str(_folder(settings)), "language": likely_language})
    with _one_at_a_time:
        return _READER.read(wanted.encode() + b"\n" + audio, limits.longest, tuning).decode()


def _folder(settings: Settings) -> Path:
    name = settings.whisper_model
    if ((given := Path(name).expanduser()) / "model.bin").exists():  # It has been converted already.
        return given
    folder = converted_models.folder_of(settings, name)
    try:
        converted_models.build(name, _FILES, _convert, folder)
    except Exception as error:  # The hub's client raises many kinds.
        log.warning("whisper.not_fetched model=%s %s", name, first_line(error))
        remedy = _("I couldn't fetch my speech model. My owner can check the network and BETHINK_WHISPER_MODEL")
        raise Unreadable(remedy) from None
    return folder


def _convert(published: Path, draft: Path) -> None:
    command = [sys.executable, "-P", "-m", "core.llm.whisper.conversion", str(published), str(draft)]
    subprocess.run(command, check=True, capture_output=True)
