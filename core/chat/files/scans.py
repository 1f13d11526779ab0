"""A scanned PDF, as pictures for a model that sees."""

import base64
import json
from dataclasses import dataclass

from core.base.i18n import N_
from core.chat.files.isolation import IsolatedReader
from core.config.tuning import AttachmentTuning

MOST_PAGES = 10

_READER = IsolatedReader("pdf_pages", advice=N_("try a part of it"))


@dataclass(frozen=True)
class Scan:
    page_count: int
    jpegs: list[bytes]
    """Of its first pages."""


def read(data: bytes, tuning: AttachmentTuning) -> Scan:
    found = json.loads(_READER.read(data, MOST_PAGES, tuning))
    return Scan(found["count"], [base64.b64decode(picture) for picture in found["pictures"]])
