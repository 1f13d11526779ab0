"""The text of a text, Markdown or PDF file, in passages."""

import re
import unicodedata

from core.base.i18n import N_, _
from core.base.text import decode, storable
from core.chat.files.errors import Unreadable, too_much_text
from core.chat.files.isolation import IsolatedReader
from core.config.tuning import AttachmentTuning

_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1a\x1c-\x1f]")
_STRAY_CONTROLS = 2
_FOLDED_FORMAT = re.compile(rb"(\xef\xbb\xbf)?\s*BEGIN:V(CALENDAR|CARD)", re.IGNORECASE)
_UNSEEN = re.compile(r"\u00ad|\x1b\[[\d;]*[mK]")  # Soft hyphens, and the colour codes of a saved terminal log.
_GAPS = ("\n\n", "\n", ". ", " ")
# Ligatures, the joined forms of Arabic, and the radicals that PDFs hold in place of Chinese characters.
# Folding everything would also turn m² into m2.
_TYPESET = re.compile("[\u0132\u0133\u2f00-\u2fdf\ufb00-\ufdff\ufe70-\ufefc]+")
_PDF_READER = IsolatedReader("pdf", advice=N_("try a part of it"))

PASSAGE_LENGTH = 900  # characters


def read(data: bytes, name: str, tuning: AttachmentTuning) -> str:
    """Return a file's text, or raise Unreadable. It goes by the content, since names and types are often wrong."""
    if b"%PDF-" in data[:1024] and (data.lstrip().startswith(b"%PDF-") or name.lower().endswith(".pdf")):
        text = _PDF_READER.read(data, tuning.longest_text, tuning).decode()
    elif name.lower().endswith(".pdf"):
        raise Unreadable(_("it is named as a PDF, but is not one"))
    else:
        text = decode(_unfolded(data) if _FOLDED_FORMAT.match(data) else data)
        if len(_CONTROL.findall(text[:4000])) > max(len(text[:4000]) / 100, _STRAY_CONTROLS):
            raise Unreadable(_("I can read text, Markdown and PDF files, and it is none of those"))
    text = _plain_letters(storable(re.sub(r"\r\n?", "\n", text))).strip()
    if not text:
        raise Unreadable(_("it is empty"))
    if len(text) > tuning.longest_text:
        raise Unreadable(too_much_text(tuning.longest_text))
    return text


def _unfolded(data: bytes) -> bytes:
    """Join the folded lines of a calendar or a contact card.

    A fold may fall inside a letter, so it is undone on the bytes, which Latin-1 carries through unchanged.
    """
    from icalendar.parser import Contentlines  # It is slow to import.

    carried = b"\n".join(data.splitlines()).decode("latin-1")
    lines = Contentlines.from_ical(carried)  # type: ignore[no-untyped-call]
    return "\n".join(lines).encode("latin-1")


def _plain_letters(text: str) -> str:
    """Return it with the letters that a person would type to search for it."""
    folded = _TYPESET.sub(lambda found: unicodedata.normalize("NFKC", found[0]), _UNSEEN.sub("", text))
    return unicodedata.normalize("NFC", folded)


def passages(text: str, size: int) -> list[str]:
    """Split a text into passages of at most `size` characters. Joined, they are the text again."""
    found = []
    start = 0
    while len(text) - start > size:
        gaps = ((text.rfind(gap, start + size // 2, start + size), gap) for gap in _GAPS)
        end = next((at + len(gap) for at, gap in gaps if at != -1), start + size)
        found.append(text[start:end])
        start = end
    return [*found, text[start:]]
