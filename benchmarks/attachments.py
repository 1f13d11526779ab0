"""The memory and time that outsized and ordinary attachments take, from the message to its answer."""

import io
import random
import sys
import threading
import time
from contextlib import suppress

import psutil
from PIL import Image

from benchmarks.harness import Figure, fresh_install, people
from tests.support import samples

MEGABYTE = 2**20
READ = "Read."
WORDS = ("tenant", "shall", "keep", "the", "garden", "tidy", "and", "gutters", "clear", "of", "leaves", "in", "autumn")


def _encoded(image, kind, **options):
    image.save(written := io.BytesIO(), kind, **options)
    return written.getvalue()


def _blank_image(edge, kind="PNG", **options):
    return _encoded(Image.new("RGBA", (edge, edge), "red"), kind, **options)


def _photo(size, **options):
    """Return a grainy JPEG that was taken upright, as a phone saves one."""
    grain = Image.merge("RGB", [Image.effect_noise((1000, 750), 30) for _ in "RGB"]).resize(size)
    exif = Image.Exif()
    exif[0x0112] = 6
    return _encoded(grain, "JPEG", quality=80, exif=exif, **options)


def _text_pdf(pages):
    """Return a PDF with 30 lines a page, each set word by word as a typesetter does."""
    rng = random.Random(0)

    def line():
        return "[" + " -300 ".join(f"({word})" for word in rng.choices(WORDS, k=11)) + "] TJ T*\n"

    return samples.drawn_pdf(
        [f"BT /F1 5 Tf 6 TL 20 190 Td {''.join(line() for _ in range(30))} ET" for _ in range(pages)]
    )


def _drawings_pdf(pages, strokes):
    """Return a PDF whose pages are drawings of so many strokes, with one line of text."""
    return samples.drawn_pdf(["BT /F1 9 Tf 20 100 Td (Ground floor) Tj ET\n" + "10 10 m 20 20 l S\n" * strokes] * pages)


def _one_page_pdf(words):
    return samples.drawn_pdf(["BT /F1 9 Tf 20 100 Td\n" + "(word ) Tj\n" * words + "ET"])


# Each has its file's name, how it is made, and how many people send it at once.
FILES = {
    "a small image": ("a.png", samples.png, 1),
    "a photo of 50 MP": ("a.jpg", lambda: _photo((8160, 6120)), 1),
    "the same, progressive": ("a.jpg", lambda: _photo((8160, 6120), progressive=True, subsampling=0), 1),
    "a photo of 200 MP": ("a.jpg", lambda: _photo((16320, 12240)), 1),
    "a PNG of 8,000 x 8,000": ("a.png", lambda: _blank_image(8000), 1),
    "three of those at once": ("a.png", lambda: _blank_image(8000), 3),
    "a WebP of 8,000 x 8,000": ("a.webp", lambda: _blank_image(8000, "WEBP", lossless=True), 1),
    "a PNG of 12,000 x 12,000": ("a.png", lambda: _blank_image(12000), 1),
    "a PDF of 1,000 pages": ("a.pdf", lambda: _text_pdf(1000), 1),
    "a PDF of 5,000 pages": ("a.pdf", lambda: _text_pdf(5000), 1),
    "a PDF of 10 drawings of 100,000 strokes": ("a.pdf", lambda: _drawings_pdf(10, 100_000), 1),
    "a PDF of 1,000 such drawings": ("a.pdf", lambda: _drawings_pdf(1000, 100_000), 1),
    "a PDF page of 4 million strokes": ("a.pdf", lambda: _drawings_pdf(1, 4_000_000), 1),
    "a PDF page of 2 million words": ("a.pdf", lambda: _one_page_pdf(2_000_000), 1),
}


def _memory(process):
    """Return the resident memory of Bethink and its readers, without the embedded servers."""
    total = 0
    for each in (process, *process.children()):
        with suppress(psutil.Error):
            if each is process or each.cmdline()[:1] == [sys.executable]:
                total += each.memory_info().rss
    return total


def _send(process, senders, name, data):
    """Return the first answer, the most MB that were added, and the seconds to the last answer."""
    readings, is_answered = [_memory(process)], threading.Event()

    def watch():
        while not is_answered.wait(0.01):
            readings.append(_memory(process))

    threading.Thread(target=watch, daemon=True).start()
    began = time.monotonic()
    for sender in senders:
        sender.sends_file(name, data, "application/pdf" if name.endswith(".pdf") else f"image/{name[2:]}")
    answers = [sender.hears(patience=300) for sender in senders]
    is_answered.set()
    return answers[0].text, (max(readings) - readings[0]) // MEGABYTE, max(each.at for each in answers) - began


def measure(_data):
    with fresh_install() as program:
        crowd = iter(people(program, sum(count for *_, count in FILES.values())))
        program.model.otherwise = lambda _: READ
        process = psutil.Process(program.serve(BETHINK_EMBEDDING_MODEL="none").pid)
        program.ada.asks("Quasars")
        for title, (name, make, count) in FILES.items():
            answer, megabytes, seconds = _send(process, [next(crowd) for _ in range(count)], name, make())
            print(f"  {title}: {answer.splitlines()[-1]}")
            yield Figure(f"{title}: MB added", megabytes, at_most=500 * min(count, 2))
            yield Figure(f"{title}: seconds", seconds, at_most=30)
