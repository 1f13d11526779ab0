"""The text of a page, as a person would read it."""

import re
from contextlib import suppress
from urllib.parse import urljoin, urlsplit

import webencodings
from lxml import etree

from core.base.text import decode, one_line, storable
from core.chat.files import documents
from core.chat.files.errors import Unreadable
from core.config.tuning import AttachmentTuning
from core.net.transfer import Answer

_OPENS_AS_HTML = re.compile(rb"\W*<(!doctype html|html|head|body)", re.IGNORECASE)
_UNSEEN = {"head", "script", "style", "template", "noscript", "svg", "iframe", "select", "nav"}
_HIDING = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_BLOCK = re.compile(
    "address|article|aside|blockquote|br|caption|d[dlt]|details|div|fig(caption|ure)|footer|form|h[1-6r]|header|li"
    "|main|[ou]l|p|pre|section|summary|table|tr"
)
_MARKS = {"li": "- "} | {f"h{level}": "#" * level + " " for level in range(1, 7)}
_LONGEST_LINK = 200


def text_of(answer: Answer, url: str, tuning: AttachmentTuning) -> str:
    """Return an answer's readable text, or raise `Unreadable`."""
    kind = answer.headers.get("content-type", "").partition(";")[0].strip().lower()
    if answer.body.lstrip().startswith(b"%PDF-") or kind == "application/pdf":
        if answer.is_cut:
            raise Unreadable("the PDF is too large")
        return documents.read(answer.body, "page.pdf", tuning)
    is_html = "html" in kind or (not kind and bool(_OPENS_AS_HTML.match(answer.body[:1024])))
    if not is_html and not re.search(r"^$|^text/|(json|xml|yaml|javascript|octet-stream)$", kind):
        raise Unreadable("it is not HTML, text or a PDF")
    text = storable(_decoded(answer))
    if not is_html:
        return documents.read(text[: tuning.longest_text].encode(), "page", tuning)
    if not (text := _of_html(text, url)):
        raise Unreadable("it has no text, so it may need JavaScript")
    return text


def _decoded(answer: Answer) -> str:
    """Return the body in the charset that its server names, if it names one."""
    declared = webencodings.lookup(answer.charset or "")
    return str(webencodings.decode(answer.body, declared)[0]) if declared else decode(answer.body)


def _of_html(html: str, url: str) -> str:
    html = re.sub(r"(?i)</(body|html)\s*>", "", html)  # Browsers show what follows a stray one; libxml2 drops it.
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    root = etree.fromstring(html.encode(), parser) if html.strip() else None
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
        is_unseen = (
            element.tag in _UNSEEN or "hidden" in element.attrib or _HIDING.search(element.get("style", ""))
        ) and element.tag not in ("html", "body")  # Pages hide these until their scripts have run.
        if not is_unseen and _BLOCK.fullmatch(element.tag):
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
