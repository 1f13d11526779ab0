"""Images in the one form that every model server takes."""

import base64
import io

from PIL import Image, ImageOps

from core.files.documents import Unreadable

_FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "BMP", "TIFF", "AVIF")
_MOST_PIXELS = 64_000_000


def as_jpeg(data: bytes, longest_edge: int) -> bytes:
    """Upright, scaled down, and without its metadata, which can hold a location."""
    try:
        with Image.open(io.BytesIO(data), formats=_FORMATS) as opened:
            opened.draft("RGB", (longest_edge, longest_edge))
            if opened.width * opened.height > _MOST_PIXELS:
                raise Image.DecompressionBombError
            image = ImageOps.exif_transpose(opened).convert("RGBA")
    except Image.DecompressionBombError:
        raise Unreadable("it has too many pixels") from None
    except (OSError, ValueError, SyntaxError):
        raise Unreadable("it is damaged, or not a JPEG, PNG, WebP or GIF image") from None
    image.thumbnail((longest_edge, longest_edge))
    flat = Image.new("RGB", image.size, "white")
    flat.paste(image, mask=image)
    flat.save(written := io.BytesIO(), "JPEG", quality=88)
    return written.getvalue()


def data_url(jpeg: bytes) -> str:
    return f"data:image/jpeg;base64,{base64.b64encode(jpeg).decode()}"
