"""Turns the first pages of a scanned PDF into pictures."""

import base64
import io
import json
from contextlib import closing

from pypdfium2 import PdfDocument

from core.chat.files.readers.protocol import serve

_LONGEST_EDGE = 1568  # pixels


def read(data: bytes, most: int) -> bytes:
    """Return JSON with the number of pages, and a JPEG in base64 for each of the first `most`."""
    with PdfDocument(data) as document:
        pictures = [_picture(document, index) for index in range(min(len(document), most))]
        return json.dumps({"count": len(document), "pictures": pictures}).encode()


def _picture(document: PdfDocument, index: int) -> str:
    written = io.BytesIO()
    with closing(document[index]) as page:
        page.render(scale=_LONGEST_EDGE / max(page.get_size())).to_pil().convert("RGB").save(
            written, "JPEG", quality=85
        )
    return base64.b64encode(written.getvalue()).decode()


if __name__ == "__main__":
    serve(read)
