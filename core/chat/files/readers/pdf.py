"""Turns a PDF into its text, with what was filled in after each page."""

import re
from contextlib import closing

from pypdfium2 import PdfDocument, PdfiumError, raw

from core.base.i18n import _
from core.chat.files.errors import Scanned, Unreadable, too_much_text
from core.chat.files.readers.pdf_forms import filled_in
from core.chat.files.readers.protocol import serve

# PDFium joins a line that ends in a hyphen to the next, with this mark in the hyphen's place.
_BREAK = re.compile("[\x02\ufffe](?=(.?))")


def read(data: bytes, longest: int) -> bytes:
    """Return the text as UTF-8. It stops at the page that passes `longest` characters."""
    pages = []
    length = 0
    try:
        with PdfDocument(data) as document:
            document.init_forms()
            for index in range(len(document)):
                text = _text_of(document, index)
                pages.append(text or _mark_if_scanned(document, index))
                length += len(text)
                if length > longest:
                    raise Unreadable(too_much_text(longest))
    except PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise Unreadable(_("it is protected by a password")) from None
        raise Unreadable(_("the PDF is damaged")) from None
    if not length:
        raise Scanned(_("it is a scan, and has no text"))
    return "\n\n".join(pages).encode()


def _text_of(document: PdfDocument, index: int) -> str:
    with closing(document[index]) as page, closing(page.get_textpage()) as printed:
        text = _BREAK.sub(_hyphen, printed.get_text_range().replace("\r\n", "\n"))
        if entries := filled_in(document, page, printed):
            text += "\n\nFilled in:\n" + "\n".join(entries)
        return text.strip()


def _mark_if_scanned(document: PdfDocument, index: int) -> str:
    with closing(document[index]) as page:
        has_picture = next(page.get_objects(filter=[raw.FPDF_PAGEOBJ_IMAGE]), None) is not None
    return f"[Page {index + 1} is a scan or a picture, and was not read.]" if has_picture else ""


def _hyphen(found: re.Match[str]) -> str:
    """Return nothing for a word that was split, and the hyphen of a name or a code such as KX-4471."""
    return "" if found[1].islower() else "-"


if __name__ == "__main__":
    serve(read)
