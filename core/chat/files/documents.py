"""The text of a file, in passages."""

import re
import unicodedata

from striprtf.striprtf import rtf_to_text

from core.base.i18n import N_, _
from core.base.text import decode, storable
from core.chat.files import tables
from core.chat.files.errors import Empty, Unreadable, too_much_text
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
_OFFICE_READER = IsolatedReader("office", advice=N_("try a part of it"))
OFFICE_OPENINGS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # A zip archive, and Office's older container.
_OPENS_AS_HTML = re.compile(
    r"\s*(<\?xml[^>]*>\s*)?(<!--.{0,500}?-->\s*)?<(!doctype html|html)", re.IGNORECASE | re.DOTALL
)
_MOST_PASSAGES = 2500

PASSAGE_LENGTH = 900  # characters


def read(data: bytes, name: str, tuning: AttachmentTuning) -> str:
    """Return a file's text, or raise Unreadable. It goes by the content, since names and types are often wrong."""
    longest = tuning.longest_table if tables.is_named_as_table(name) else tuning.longest_text
    if b"%PDF-" in data[:1024] and (data.lstrip().startswith(b"%PDF-") or name.lower().endswith(".pdf")):
        text = _PDF_READER.read(data, longest, tuning).decode()
    elif name.lower().endswith(".pdf"):
        raise Unreadable(_("it is named as a PDF, but is not one"))
    elif data.startswith(OFFICE_OPENINGS):
        text = _OFFICE_READER.read(data, longest, tuning).decode()
    elif name.lower().endswith((".eml", ".mht", ".mhtml")):
        from core.chat.files import emails  # It needs lxml, which is slow to import.

        text = emails.text_of(data, lambda attached, called: read(attached, called, tuning))
    else:
        text = _of_text_file(data, name)
    text = _plain_letters(storable(re.sub(r"\r\n?", "\n", text))).strip(" \n")
    if not text.strip():
        raise Empty(_("it is empty"))
    if len(text) > longest:
        raise Unreadable(too_much_text(longest))
    return text


def _of_text_file(data: bytes, name: str) -> str:
    folded_format = _FOLDED_FORMAT.match(data)
    text = decode(_unfolded(data) if folded_format else data)
    if len(_CONTROL.findall(text[:4000])) > max(len(text[:4000]) / 100, _STRAY_CONTROLS):
        raise Unreadable(_("I can read text, PDF, Office, OpenDocument and EPUB files, and it is none of those"))
    if folded_format and folded_format[2].upper() == b"CALENDAR":
        from core.chat.files import calendars  # Its library is slow to import.

        return calendars.text_of(text)
    if text.startswith("{\\rtf"):
        return str(rtf_to_text(text, errors="replace"))  # type: ignore[no-untyped-call]
    if name.lower().endswith((".html", ".htm", ".xhtml")) or (
        _OPENS_AS_HTML.match(text) and name.lower().endswith((".xls", ".doc"))
    ):
        from core.chat.files import html  # It needs lxml, which is slow to import.

        # A page of nothing but scripts is wanted for its source.
        return html.text_of(storable(text)) or ("" if html.has_hidden_text(storable(text)) else text)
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


def passage_length(text: str) -> int:
    """Return how long a text's passages should be. Those of a huge table are longer, so that they are not too many."""
    return max(PASSAGE_LENGTH, len(text) // _MOST_PASSAGES)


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
