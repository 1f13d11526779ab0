"""Turns an image into a JPEG that is upright, scaled down and without metadata, which can hold a location."""

import io
import math

from PIL import ExifTags, Image, ImageOps

from core.base.i18n import _, format_number
from core.chat.files.errors import Unreadable
from core.chat.files.readers.protocol import serve

_FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "BMP", "TIFF", "AVIF")
_MOST_PIXELS = 64_000_000
_STRIP = 64  # rows of the reduced image


def read(data: bytes, longest_edge: int) -> bytes:
    try:
        with Image.open(io.BytesIO(data), formats=_FORMATS) as opened:
            width, height = opened.size
            scale = longest_edge / max(width, height)
            opened.draft("RGB", (math.ceil(width * scale), math.ceil(height * scale)))  # A JPEG decodes this small.
            if opened.width * opened.height > _MOST_PIXELS:
                raise Unreadable(_too_many_pixels(width, height))
            image = _reduced(opened, max(max(opened.size) // longest_edge, 1))
            image.getexif()[ExifTags.Base.Orientation] = opened.getexif().get(ExifTags.Base.Orientation, 1)
        image.thumbnail((longest_edge, longest_edge))
        written = io.BytesIO()
        ImageOps.exif_transpose(image).save(written, "JPEG", quality=88)
    except Unreadable:
        raise
    except Exception:  # A damaged file can raise anything.
        raise Unreadable(_("it is damaged, or not a JPEG, PNG, WebP or GIF image")) from None
    return written.getvalue()


def _too_many_pixels(width: int, height: int) -> str:
    size = f"{format_number(width)} x {format_number(height)}"
    limit = _MOST_PIXELS // 10**6
    return _("at {size} it is over the limit of {limit} megapixels; try a smaller copy", size=size, limit=limit)


def _reduced(image: Image.Image, factor: int) -> Image.Image:
    """Return it smaller by a whole factor, on white. It goes by strips, so that no full-size copy is made."""
    image.load()  # A TIFF turns upright as it loads, which can swap its sides.
    flat = Image.new("RGB", (math.ceil(image.width / factor), math.ceil(image.height / factor)), "white")
    for row in range(0, flat.height, _STRIP):
        strip = image.crop((0, row * factor, image.width, min((row + _STRIP) * factor, image.height)))
        if strip.mode.startswith("I;16"):  # Converting it would clip all but the darkest greys to white.
            strip = strip.convert("I").point(lambda value: value / 256)
        strip = strip.convert("RGBA").reduce(factor)
        flat.paste(strip, (0, row), mask=strip)
    return flat


if __name__ == "__main__":
    Image.MAX_IMAGE_PIXELS = None  # Pillow's own limit would refuse a JPEG that is never decoded at full size.
    serve(read)
