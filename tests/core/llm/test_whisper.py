"""Voice notes on this machine, with a real Whisper model. The recordings in tests/data/voice are espeak-ng's."""

import io
import wave

import pytest

from tests.standins.model import fail
from tests.support.paths import DATA


def recording(name):
    return (DATA / "voice" / name).read_bytes()


def silence(seconds):
    written = io.BytesIO()
    with wave.open(written, "wb") as file:
        file.setparams((1, 2, 8000, 0, "NONE", ""))
        file.writeframes(bytes(16_000 * seconds))
    return written.getvalue()


@pytest.fixture(autouse=True)
def no_speech_model_at_the_endpoint(model):
    model.transcribe = lambda _: fail(404)


@pytest.mark.parametrize(
    "name", ["list.ogg", "list.m4a", "list.webm"], ids=["Telegram and Matrix", "Slack's app", "Slack"]
)
def test_a_voice_note_is_carried_out_as_if_it_were_typed(ada, name):
    ada.sends_voice(recording(name))
    assert "☐ milk\n☐ eggs" in ada.hears(patience=200).text


def test_another_language_is_heard_and_then_spoken(ada, model):
    ada.sends_voice(recording("arzt.ogg"))
    assert "Arzt" in ada.hears(patience=200).text
    assert ada.asks("/stop") == "Es läuft nichts."


@pytest.mark.parametrize(("seconds", "cause"), [(2, "I heard no words"), (901, "over the limit of 15 minutes")])
def test_silence_and_too_long_a_recording_are_refused(ada, seconds, cause):
    ada.sends_voice(silence(seconds))
    assert cause in ada.hears(patience=200).text


@pytest.mark.parametrize(
    ("name", "remedy"), [("none", "BETHINK_TRANSCRIPTION_BASE_URL"), ("/", "BETHINK_WHISPER_MODEL")]
)
def test_with_no_model_here_the_remedy_is_named(stopped, name, remedy):
    stopped.start(BETHINK_WHISPER_MODEL=name).ada.sends_voice(recording("list.ogg"))
    assert remedy in stopped.ada.hears().text
