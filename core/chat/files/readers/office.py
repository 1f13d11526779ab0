"""Turns a Word, Excel, PowerPoint, OpenDocument or EPUB file into its text. Only its own library is imported."""

import io
import posixpath
from collections.abc import Callable, Iterator
from typing import Any
from urllib.parse import unquote
from zipfile import ZipFile

from lxml import etree

from core.base.i18n import _
from core.base.text import decode
from core.chat.files import html
from core.chat.files.errors import Unreadable, too_much_text
from core.chat.files.readers import hidden_word, slides, spreadsheet
from core.chat.files.readers.protocol import serve

_XML = etree.XMLParser(resolve_entities=False, no_network=True)
_OPEN_DOCUMENT = "application/vnd.oasis.opendocument."


def read(data: bytes, longest: int) -> bytes:
    """Return the text as UTF-8. It stops at the part that passes `longest` characters."""
    parts = []
    length = 0
    try:
        for part in _reader_for(data)(data):
            parts.append(part)
            if (length := length + len(part)) > longest:
                raise Unreadable(too_much_text(longest))
    except Unreadable:
        raise
    except Exception:  # A damaged file can raise anything.
        raise Unreadable(_("it is damaged")) from None
    return "".join(parts).encode(errors="replace")


def _reader_for(data: bytes) -> Callable[[bytes], Iterator[str]]:
    if not data.startswith(b"PK"):
        return _reader_for_compound_file(data)
    with ZipFile(io.BytesIO(data)) as archive:
        names = set(archive.namelist())
        mime = archive.read("mimetype").decode().strip() if "mimetype" in names else ""
        if "META-INF/manifest.xml" in names and b"encryption-data" in archive.read("META-INF/manifest.xml"):
            raise Unreadable(_("it is protected by a password"))
    folders = {name.partition("/")[0] for name in names}
    if "word" in folders:
        return _word
    if "ppt" in folders:
        return slides.of_powerpoint
    if "xl" in folders or mime.startswith(f"{_OPEN_DOCUMENT}spreadsheet"):
        return spreadsheet.as_csv
    if mime.startswith(_OPEN_DOCUMENT):
        return _open_document if ".text" in mime else slides.of_open_document
    if "META-INF/container.xml" in names:
        return _book
    raise Unreadable(_("it is an archive, and I don't unpack those; send the files in it"))


def _reader_for_compound_file(data: bytes) -> Callable[[bytes], Iterator[str]]:
    """Tell Office's older formats apart by the names of their streams. Newer ones are wrapped so when encrypted."""
    if "EncryptedPackage".encode("utf-16-le") in data:
        raise Unreadable(_("it is protected by a password"))
    if "Workbook".encode("utf-16-le") in data and "WordDocument".encode("utf-16-le") not in data:
        return spreadsheet.as_csv
    raise Unreadable(_("it is in one of Office's old formats; save it as .docx, .pptx or .eml, or as a PDF"))


def _word(data: bytes) -> Iterator[str]:
    import mammoth

    data = hidden_word.removed_from(data)
    yield from _margins(data)
    # Pictures are not read, and comments are left out unless they are given a style.
    no_pictures = mammoth.images.img_element(lambda _image: {})
    body = mammoth.convert_to_html(io.BytesIO(data), convert_image=no_pictures, style_map="comment-reference => sup")
    yield html.text_of(body.value)


def _margins(data: bytes) -> Iterator[str]:
    """Yield the headers and footers, which mammoth leaves out. A letter has its sender there."""
    with ZipFile(io.BytesIO(data)) as archive:
        names = sorted(name for name in archive.namelist() if name.startswith(("word/header", "word/footer")))
        paragraphs = [each for name in names for each in etree.fromstring(archive.read(name), _XML).iter("{*}p")]
    lines = ("".join(run.text or " " for run in each.iter("{*}t", "{*}tab")).strip() for each in paragraphs)
    if margins := [line for line in dict.fromkeys(lines) if line and not line.isdigit()]:
        yield "In the header or footer: " + "; ".join(margins) + "\n\n"


def _open_document(data: bytes) -> Iterator[str]:
    from odfdo import Document

    document: Any = Document(io.BytesIO(data))
    for changes in document.body.get_elements("//text:tracked-changes"):  # It holds what was deleted.
        changes.delete()
    yield document.to_markdown()


def _book(data: bytes) -> Iterator[str]:
    """Yield an EPUB's chapters, in the order of its spine."""
    with ZipFile(io.BytesIO(data)) as archive:
        container = etree.fromstring(archive.read("META-INF/container.xml"), _XML)
        package_path = container.find(".//{*}rootfile").get("full-path")
        package = etree.fromstring(archive.read(package_path), _XML)
        hrefs = {item.get("id"): unquote(item.get("href")) for item in package.iter("{*}item")}
        is_locked = "META-INF/encryption.xml" in archive.namelist()
        encrypted = unquote(archive.read("META-INF/encryption.xml").decode()) if is_locked else ""  # Often only fonts.
        for chapter in package.iter("{*}itemref"):
            path = posixpath.normpath(posixpath.join(posixpath.dirname(package_path), hrefs[chapter.get("idref")]))
            if path in encrypted:
                raise Unreadable(_("it is locked against copying"))
            yield html.text_of(decode(archive.read(path))) + "\n\n"


if __name__ == "__main__":
    serve(read)
