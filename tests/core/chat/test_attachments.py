import base64
import io
import threading

import pytest
from PIL import Image

from tests.standins.model import Raw, fail
from tests.support import samples
from tests.support.account_steps import shown_for
from tests.support.archives import CASES
from tests.support.waiting import eventually
from tests.support.world import FAMILY


def photo(user, data, **fields):
    return user.says(photo=[user.server.upload(data) | {"width": 8, "height": 8}], **fields)


@pytest.mark.full_world
def test_an_album_is_one_turn_however_slow_a_download_is(world, ada, bo, model, telegram):
    """Pitfall 12."""
    telegram.download_gates["file1"] = gate = threading.Event()
    for caption in ("first", "second", "third"):
        photo(ada, samples.png(), caption=caption, media_group_id="album")
    eventually(lambda: world.count("attachments WHERE state = 'fetched'") == 2)
    world.clock.advance(seconds=6)
    assert bo.asks("Quasars") == "You said: Quasars"
    gate.set()
    answer = ada.hears().text
    assert all(caption in answer for caption in ("first", "second", "third"))
    assert [len(request.images) for request in model.requests] == [0, 3]


def test_in_a_group_an_albums_mention_covers_all_of_it(world, model):
    ada = world.ada.in_group(FAMILY)
    photo(ada, samples.png(), caption="@bethink_bot which is best?", media_group_id="album")
    photo(ada, samples.png(), media_group_id="album")
    ada.hears()
    assert len(model.requests[0].images) == 2


def test_an_image_is_scaled_shown_to_a_follow_up_and_dropped_after_a_day(world, ada, model, clock):
    photo(ada, samples.png((4000, 2000)))
    ada.hears()
    ada.asks("What is in the corner?")
    [url] = model.requests[1].images
    assert Image.open(io.BytesIO(base64.b64decode(url.partition(",")[2]))).size == (1568, 784)
    clock.advance(hours=26)
    eventually(lambda: not world.count("attachments"))


def test_a_model_that_takes_no_images_says_so_and_the_chat_goes_on(ada, model):
    model.otherwise = lambda asked: fail(400, "image input is not supported") if asked.images else "Fine."
    photo(ada, samples.png())
    assert "doesn't take images" in ada.hears().text
    assert ada.asks("Never mind that") == "Fine."


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_file_is_read_and_remembered(world, ada, model, encoding):
    model.otherwise = lambda _: "Read."
    ada.sends_file("notes.md", "# Café\r\n\r\nThe plumber is Ines Duarte.".encode(encoding), "text/markdown")
    ada.hears()
    assert '"notes.md":\n# Café\n\nThe plumber' in model.requests[0].last
    eventually(lambda: world.count("memories WHERE embedding IS NOT NULL"))
    assert "Ines Duarte" in shown_for(world, ada, "Who do I call about a leaking pipe?")
    assert "Ines" not in shown_for(world, world.bo, "Who is my plumber?")


@pytest.mark.parametrize(
    ("name", "mime", "seen"),
    [
        ("pdf-filled-form.pdf", "application/pdf", "Policy number: KX-4471"),
        ("csv-windows-1251.csv", "text/csv", "Товар;Цена\nМолоко;1,20"),
        ("ics-fold-inside-letter.ics", "text/calendar", "Frühstück bei Jörg"),
        ("ics-fold-inside-letter.ics", "text/calendar", "Café an der Brücke"),
    ],
)
def test_the_model_sees_a_file_as_its_own_program_shows_it(ada, model, name, mime, seen):
    ada.sends_file(name, (CASES / name).read_bytes(), mime, "What is this?")
    ada.hears()
    assert seen in model.requests[0].last


def test_a_word_with_a_ligature_is_found_as_it_is_typed(ada, model):
    model.otherwise = lambda _: "Read."
    ada.sends_file("scan.pdf", (CASES / "pdf-ligatures.pdf").read_bytes(), "application/pdf")
    ada.hears()
    assert "The certificate is in the office safe" in ada.asks("/recall office")
    assert "The certificate is in the office safe" in ada.asks("/recall o\ufb03ce")
    ada.asks("The \ufb02at has a Mu\u0308ller boiler")
    assert all("boiler" in ada.asks(f"/recall {word}") for word in ("flat", "Müller"))


def test_of_a_long_file_the_model_sees_what_was_asked_about(ada, model):
    filler = "The tenant shall keep the garden tidy and the gutters clear. " * 400
    ada.sends_file(
        "lease.txt", f"{filler}The deposit is 1,400.{filler}".encode(), "text/plain", "How much is the deposit?"
    )
    ada.hears()
    assert "deposit is 1,400" in model.requests[0].last
    assert model.requests[0].size < 16_000


@pytest.mark.parametrize(
    ("name", "data", "mime", "why"),
    [
        ("a.pdf", samples.pdf("x")[:200], "application/pdf", "the PDF is damaged"),
        ("a.pdf", b"<html>", "application/pdf", "it is named as a PDF"),
        ("a.zip", bytes(range(256)), "application/zip", "I can read text, PDF, Office"),
        ("a.txt", b" \n", "text/plain", "it is empty"),
        ("a.png", b"<html>", "image/png", "it is damaged"),
        ("a.txt", b"x" * 2000, "text/plain", "it is over the limit"),
    ],
    ids=range(6),
)
def test_what_cannot_be_read_gets_a_reason_and_no_model_call(stopped, name, data, mime, why):
    stopped.start(BETHINK_ATTACHMENTS__LARGEST=1500).ada.sends_file(name, data, mime, "What is this?")
    assert stopped.ada.hears().text.startswith(f"I couldn't read {name}: {why}")
    assert not stopped.model.requests


def test_a_file_over_20_mb_is_refused_undownloaded_and_a_sticker_explained(ada, telegram):
    ada.says(document={"file_id": "x", "file_unique_id": "x", "file_name": "big.pdf", "file_size": 21 * 2**20})
    assert ada.hears().text == "I couldn't read big.pdf: it is over the limit of 20 MB."
    assert not telegram.called("getFile")
    assert "can't read that dice roll" in ada.asks(None, dice={"emoji": "🎲", "value": 1})


@pytest.mark.full_world
def test_a_download_is_taken_up_again_after_a_restart(world, ada, telegram):
    telegram.download_gates["file0"] = gate = threading.Event()
    ada.sends_file("a.txt", b"Some words", "text/plain")
    eventually(lambda: telegram.called("getFile"))
    world.start()
    gate.set()
    ada.hears()
    assert "Some words" in world.model.requests[0].last


def test_a_voice_note_waits_for_its_transcriber_and_is_remembered(world, ada, model):
    working, model.transcribe = model.transcribe, lambda _: fail(429)
    ada.sends_voice(b"My dog is Biscuit")
    assert "kept your message" in ada.hears().text
    model.transcribe = working
    assert ada.hears().text.endswith("My dog is Biscuit")
    assert set(model.recordings) == {"voice.ogg"}
    assert "Ada: My dog is Biscuit" in shown_for(world, ada, "What is my dog called?")


@pytest.mark.parametrize(("answer", "why"), [(fail(404), "is no recording"), (Raw(200, {"text": " "}), "no words")])
def test_a_voice_note_that_cannot_be_transcribed_gets_a_reason(ada, model, answer, why):
    model.transcribe = lambda _: answer
    ada.sends_voice(b"noise")
    assert why in ada.hears().text
