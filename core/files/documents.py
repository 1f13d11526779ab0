"""The text of a text, Markdown or PDF file, in passages."""

import io
import re
import time

from core.text import decode, storable
from core.tuning import AttachmentTuning

_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1a\x1c-\x1f]")
_STRAY_CONTROLS = 2
_FOLDED_FORMAT = re.compile(rb"(\xef\xbb\xbf)?\s*BEGIN:V(CALENDAR|CARD)", re.IGNORECASE)
_GAPS = ("\n\n", "\n", ". ", " ")


class Unreadable(Exception):
    """Says why, for the person."""


def read(data: bytes, name: str, tuning: AttachmentTuning) -> str:
    """It goes by the content, since names and types are often wrong."""
    if b"%PDF-" in data[:1024] and (data.lstrip().startswith(b"%PDF-") or name.lower().endswith(".pdf")):
        text = _pdf(data, tuning)
    elif name.lower().endswith(".pdf"):
        raise Unreadable("it is named as a PDF, but is not one")
    else:
        text = decode(_unfolded(data) if _FOLDED_FORMAT.match(data) else data)
        if len(_CONTROL.findall(text[:4000])) > max(len(text[:4000]) / 100, _STRAY_CONTROLS):
            raise Unreadable("I can read text, Markdown and PDF files, and it is none of those")
    text = storable(re.sub(r"\r\n?", "\n", text)).strip()
    if not text:
        raise Unreadable("it is empty")
    if len(text) > tuning.longest_text:
        raise Unreadable(f"it has more than {tuning.longest_text:,} characters of text")
    return text


def _unfolded(data: bytes) -> bytes:
    """Join the folded lines of a calendar or a contact card.

    A fold may fall inside a letter, so it is undone on the bytes, which Latin-1 carries through unchanged.
    """
    from icalendar.parser import Contentlines  # It is slow to import.

    carried = b"\n".join(data.splitlines()).decode("latin-1")
    lines = Contentlines.from_ical(carried)  # type: ignore[no-untyped-call]
    return "\n".join(lines).encode("latin-1")


def _pdf(data: bytes, tuning: AttachmentTuning) -> str:
    import pypdf  # It is slow to import, and most processes never meet a PDF.

    deadline = time.monotonic() + tuning.reading_time
    pages = []
    try:
        for page in pypdf.PdfReader(io.BytesIO(data)).pages:
            pages.append(page.extract_text())
            if time.monotonic() > deadline:
                raise Unreadable("it is too long to read in one go; try a part of it")
    except pypdf.errors.FileNotDecryptedError:
        raise Unreadable("it is protected by a password") from None
    except Unreadable:
        raise
    except Exception:  # A damaged file can raise anything.
        raise Unreadable("the PDF is damaged") from None
    if not any(page.strip() for page in pages):
        raise Unreadable("it has no text, so it may be a scan; try its pages as images")
    return "\n\n".join(pages)


def passages(text: str, size: int) -> list[str]:
    """Joined, they are the text again."""
    found = []
    start = 0
    while len(text) - start > size:
        gaps = ((text.rfind(gap, start + size // 2, start + size), gap) for gap in _GAPS)
        end = next((at + len(gap) for at, gap in gaps if at != -1), start + size)
        found.append(text[start:end])
        start = end
    return [*found, text[start:]]
