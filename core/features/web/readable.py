"""The text of a page, as a person would read it."""

import re

import webencodings

from core.base.text import decode, storable
from core.chat.files import documents, html
from core.chat.files.errors import Unreadable
from core.config.tuning import AttachmentTuning
from core.net.transfer import Answer

_OPENS_AS_HTML = re.compile(rb"\W*<(!doctype html|html|head|body)", re.IGNORECASE)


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
    if not (text := html.text_of(text, url)):
        raise Unreadable("it has no text, so it may need JavaScript")
    return text


def _decoded(answer: Answer) -> str:
    """Return the body in the charset that its server names, if it names one."""
    declared = webencodings.lookup(answer.charset or "")
    return str(webencodings.decode(answer.body, declared)[0]) if declared else decode(answer.body)
