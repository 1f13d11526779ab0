"""The text that an HTML document shows. What is hidden from a reader is left out."""

import re
from contextlib import suppress
from urllib.parse import urljoin, urlsplit

from lxml import etree

from core.base.text import one_line
from core.chat.files import hidden_html

_UNSEEN = {"title", "script", "style", "template", "noscript", "svg", "iframe", "select", "nav"}
_BLOCK = re.compile(
    "address|article|aside|blockquote|br|caption|d[dlt]|details|div|fig(caption|ure)|footer|form|h[1-6r]|header|li"
    "|main|[ou]l|p|pre|section|summary|table|tr"
)
_MARKS = {"li": "- "} | {f"h{level}": "#" * level + " " for level in range(1, 7)}
_LONGEST_LINK = 200


def without_hidden(html: str) -> str:
    """Return a document's markup, less what a reader is not shown."""
    root = _parse(html)
    if root is None:
        return ""
    for element in [each for each in root.iter() if _is_unseen(each)]:
        element.clear(keep_tail=True)
    return str(etree.tostring(root, encoding="unicode", method="html"))


def has_hidden_text(html: str) -> bool:
    whole, shown = _parse_whole(html), _parse(html)
    return (
        whole is not None
        and shown is not None
        and "".join(whole.itertext()).split() != "".join(shown.itertext()).split()
    )


def _parse(html: str) -> etree._Element | None:
    root = _parse_whole(html)
    if root is not None:
        hidden_html.remove(root)
    return root


def _parse_whole(html: str) -> etree._Element | None:
    html = re.sub(r"(?i)</(body|html)\s*>", "", html)  # Browsers show what follows a stray one; libxml2 drops it.
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    return etree.fromstring(html.encode(), parser) if html.strip() else None


def _is_unseen(element: etree._Element) -> bool:
    if element.tag in ("html", "body"):  # Pages hide these until their scripts have run.
        return False
    return element.tag in _UNSEEN or "hidden" in element.attrib


def text_of(html: str, url: str = "") -> str:
    root = _parse(html)
    if root is None:
        return ""
    body = next((text for main in root.iterfind(".//main") if (text := _flattened(main, url))), "")
    body = body or _flattened(root, url)
    title = one_line(root.findtext("head/title") or "", 200)
    return f"{title}\n\n{body}" if title and body else body


def _flattened(top: etree._Element, url: str) -> str:
    lines: list[str] = []
    words: list[str] = []
    mark = ""
    walk = etree.iterwalk(top, events=("start", "end"))
    for event, element in walk:
        is_unseen = _is_unseen(element)
        if not is_unseen and _BLOCK.fullmatch(element.tag) and not _is_whole_cell(element):
            if line := " ".join("".join(words).split()).removesuffix(" |"):
                lines.append(mark + line)
                mark = ""
            words.clear()
            if element.tag in _MARKS:
                mark = _MARKS[element.tag] if event == "start" else ""
        if event == "end":
            words += ["" if is_unseen else _after(element, url), element.tail or "" if element is not top else ""]
        elif is_unseen:
            walk.skip_subtree()
        elif element.tag == "pre":
            lines.append("".join(element.itertext()).strip("\n"))
            walk.skip_subtree()
        else:
            words.append(element.text or "")
    return "\n".join([*lines, " ".join("".join(words).split())]).strip()


def _is_whole_cell(element: etree._Element) -> bool:
    """Return whether it is a cell's only paragraph, which should not end the row's line."""
    cell = element.getparent()
    return bool(element.tag == "p" and cell is not None and cell.tag in ("td", "th") and len(cell) == 1)


def _after(element: etree._Element, url: str) -> str:
    if element.tag in ("td", "th"):
        return " | "
    target = element.get("href", "").strip() if element.tag == "a" else ""
    if target and not target.startswith("#") and any(text.strip() for text in element.itertext()):
        with suppress(ValueError):
            link = urljoin(url, target)
            if urlsplit(link).scheme in ("http", "https", "mailto") and len(link) <= _LONGEST_LINK:
                return f" <{link}>"
    return ""
