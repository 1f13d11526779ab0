"""The text of a page, as a person would read it."""

import re
import warnings

import webencodings

from core.base.text import decode, storable
from core.chat.files import documents, html
from core.chat.files.errors import Unreadable
from core.config.tuning import AttachmentTuning
from core.net.transfer import Answer

_OPENS_AS_HTML = re.compile(rb"\W*<(!doctype html|html|head|body)", re.IGNORECASE)
_SHORT_PAGE = 3000  # Characters. Of such a page, the address in its footer may be what is wanted.
_LEAST_KEPT = 0.1
_LONGEST_TITLE = 200


def text_of(answer: Answer, url: str, tuning: AttachmentTuning) -> str:
    """Return an answer's readable text, or raise `Unreadable`. Documents go by their content: servers mislabel them."""
    kind = answer.headers.get("content-type", "").partition(";")[0].strip().lower()
    if answer.body.lstrip().startswith(b"%PDF-") or kind == "application/pdf":
        if answer.is_cut:
            raise Unreadable("the PDF is too large")
        return documents.read(answer.body, "page.pdf", tuning)
    if answer.body.startswith(documents.OFFICE_OPENINGS):
        if answer.is_cut:
            raise Unreadable("the document is too large")
        return documents.read(answer.body, "page", tuning)
    if kind.startswith(("image/", "audio/", "video/", "font/")) and not kind.endswith("xml"):
        raise Unreadable("it is not HTML, text or a PDF, nor another kind of document")
    is_html = "html" in kind or (not kind.startswith("text/") and bool(_OPENS_AS_HTML.match(answer.body[:1024])))
    text = storable(_decoded(answer))
    if not is_html:
        return documents.read(text[: tuning.longest_text].encode(), "page", tuning)
    if not (whole := html.text_of(text, url)):
        raise Unreadable("it has no text, so it may need JavaScript")
    return whole if len(whole) < _SHORT_PAGE else _main_text(text, url, whole)


def _main_text(page: str, url: str, whole: str) -> str:
    """Return a long page without its banners and link bars, or all of it if it has no main text, like a shop's."""
    warnings.filterwarnings("ignore", "SOCKS support in urllib3")  # About its downloader, which is not used.
    from trafilatura import extract

    found = extract(html.without_hidden(page), url, output_format="markdown", include_links=True, favor_recall=True)
    if not found or len(found) < _LEAST_KEPT * len(whole):
        return whole
    title = whole.partition("\n")[0]
    return found if len(title) > _LONGEST_TITLE or title.lstrip("# ") in found[:500] else f"{title}\n\n{found}"


def _decoded(answer: Answer) -> str:
    """Return the body in the charset that its server names, if it names one."""
    declared = webencodings.lookup(answer.charset or "")
    return str(webencodings.decode(answer.body, declared)[0]) if declared else decode(answer.body)
