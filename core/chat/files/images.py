"""Images in the one form that every model server takes."""

import base64

from core.base.i18n import N_
from core.chat.files.isolation import IsolatedReader
from core.config.tuning import AttachmentTuning

_READER = IsolatedReader("image", advice=N_("try a smaller copy"))

_LONGEST_EDGE = 1568  # pixels; larger images are scaled down


def as_jpeg(data: bytes, tuning: AttachmentTuning) -> bytes:
    """Return it upright, scaled down and without its metadata, or raise Unreadable."""
    return _READER.read(data, _LONGEST_EDGE, tuning)


def data_url(jpeg: bytes) -> str:
    return f"data:image/jpeg;base64,{base64.b64encode(jpeg).decode()}"
