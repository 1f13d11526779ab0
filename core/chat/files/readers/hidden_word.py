"""Takes out of a Word file the text that is formatted as hidden, directly or by a style."""

import io
from zipfile import ZipFile

from lxml import etree

_XML = etree.XMLParser(resolve_entities=False, no_network=True)
_STYLES = "word/styles.xml"


def removed_from(data: bytes) -> bytes:
    with ZipFile(io.BytesIO(data)) as archive:
        names = [name for name in archive.namelist() if name.startswith("word/") and name.endswith(".xml")]
        parts = {name: archive.read(name) for name in names}
        if not any(b"vanish" in part for part in parts.values()):
            return data
        styles = etree.fromstring(parts[_STYLES], _XML).iter("{*}style") if _STYLES in parts else ()
        by_id = {_attribute(style, "styleId"): style for style in styles}
        with ZipFile(written := io.BytesIO(), "w") as copy:
            for name in archive.namelist():
                copy.writestr(name, _without_hidden(parts[name], by_id) if name in parts else archive.read(name))
    return written.getvalue()


def _without_hidden(part: bytes, styles: dict[str, etree._Element]) -> bytes:
    root = etree.fromstring(part, _XML)
    for run in [run for run in root.iter("{*}r") if _is_hidden(run, styles)]:
        for child in run.xpath("*[local-name() != 'fldChar']"):  # A field's ends must stay in pairs.
            run.remove(child)
    return bytes(etree.tostring(root))


def _is_hidden(run: etree._Element, styles: dict[str, etree._Element]) -> bool:
    """Go by the nearest that says: the run, its style, or its paragraph's style."""
    paragraph = next(run.iterancestors("{*}p"), run)
    formats = [run]
    for reference in (run.find("{*}rPr/{*}rStyle"), paragraph.find("{*}pPr/{*}pStyle")):
        style = styles.get(_attribute(reference, "val"))
        while style is not None and style not in formats:
            formats.append(style)
            style = styles.get(_attribute(style.find("{*}basedOn"), "val"))
    for each in formats:
        if (vanish := each.find("{*}rPr/{*}vanish")) is not None:
            return _attribute(vanish, "val") not in ("0", "false", "off")
    return False


def _attribute(element: etree._Element | None, name: str) -> str:
    return "" if element is None else str(element.get(f"{{{etree.QName(element).namespace}}}{name}", ""))
