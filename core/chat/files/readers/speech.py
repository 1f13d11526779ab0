"""Turns a recording into its words. Its input is a line of JSON that names the model, and then the audio."""

import io
import json
from typing import Any

import av
import numpy as np
from faster_whisper import WhisperModel
from faster_whisper.vad import get_speech_timestamps
from numpy.typing import NDArray

from core.base.i18n import _
from core.chat.files.errors import Unreadable
from core.chat.files.readers.protocol import serve

_RATE = 16_000  # samples a second
_FORMATS = "ogg,matroska,webm,mov,mp4,m4a,mp3,wav,flac,aac,amr,caf,aiff"  # A playlist could name other files.
_HEAD_START = 5  # Whisper is unsure of a short note's language, so the chat's counts so many times.


def read(data: bytes, longest_seconds: int) -> bytes:
    header, _break, audio = data.partition(b"\n")
    wanted = json.loads(header)
    samples = _samples(audio, longest_seconds)
    if not get_speech_timestamps(samples):  # Whisper makes up words for silence.
        return b""
    model = WhisperModel(wanted["model"], device="cpu", compute_type="int8")
    language = _language(model, samples, wanted["language"])
    segments, _about = model.transcribe(samples, language, vad_filter=True, condition_on_previous_text=False)
    return "".join(segment.text for segment in segments).strip().encode()


def _samples(audio: bytes, longest_seconds: int) -> NDArray[np.float32]:
    """Decode a recording, and stop as soon as it is too long. faster-whisper would decode all of it first."""
    resampler = av.AudioResampler("flt", "mono", _RATE)
    pieces = []
    count = 0
    try:
        with av.open(io.BytesIO(audio), "r", options={"format_whitelist": _FORMATS}) as container:
            for frame in container.decode(audio=0):
                frame.pts = None
                for piece in resampler.resample(frame):
                    pieces.append(piece.to_ndarray()[0])
                    count += piece.samples
                if count > longest_seconds * _RATE:
                    raise Unreadable(_("it is over the limit of {minutes} minutes", minutes=longest_seconds // 60))
        return np.concatenate(pieces, dtype=np.float32)
    except (av.FFmpegError, IndexError, ValueError):
        raise Unreadable(_("it is damaged, or is no recording")) from None


def _language(model: Any, samples: NDArray[np.float32], likely: str | None) -> str:
    if not model.model.is_multilingual:
        return "en"
    chances = dict(model.detect_language(samples, vad_filter=True)[2])
    return str(max(chances, key=lambda code: chances[code] * (_HEAD_START if code == likely else 1)))


if __name__ == "__main__":
    serve(read)
