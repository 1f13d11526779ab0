"""The lines under an answer that say what was searched for, and where it comes from."""

import re
from collections.abc import Sequence
from urllib.parse import quote, urlsplit

from core import hooks
from core.agent import descriptions
from core.agent.journal import Result
from core.base.i18n import _
from core.base.text import literal, one_line
from core.features.web import towns

_ADDRESS_LINE = re.compile(r"^https?://\S+$", re.MULTILINE)
_MOST_LINKS = 3


def footnote(hook: hooks.AnswerWritten) -> str | None:
    """Write it from the journal, so that the model can neither leave a search out nor make a source up."""
    sent = [each for each in hook.journal.results if each.ending in ("done", "failed")]
    queries = [
        str(descriptions.arguments_of(each.call).get("query", "")) for each in sent if each.call.name == "search_web"
    ]
    lines = []
    if queries:
        quoted = (_('"{words}"', words=literal(one_line(query, 500))) for query in dict.fromkeys(queries))
        lines.append(_("Searched for: {words}", words=", ".join(quoted)))
    if places := _places(hook.journal.results):
        lines.append(_("Weather looked up for: {places}", places="; ".join(places)))
    if unlinked := _unlinked(hook.answer, [each for each in sent if each.ending == "done"]):
        lines.append(_("Sources: {links}", links=", ".join(map(_link, unlinked))))
    return "\n".join(lines) or None


def _places(results: Sequence[Result]) -> list[str]:
    """Return each place that was found, or else the name that was tried."""
    places = []
    for result in (each for each in results if each.call.name == "weather"):
        if result.ending == "done":
            places.append(result.report.partition("\n")[0])
        elif result.ending in ("failed", "refused"):
            places.append(towns.split(str(descriptions.arguments_of(result.call).get("place", "")))[0])
    return [literal(one_line(place, 100)) for place in dict.fromkeys(places) if place]


def _unlinked(answer: str, done: Sequence[Result]) -> list[str]:
    """Return the pages that were read, or else the first results, unless the answer links any of them itself."""
    read = [each.report.partition("\n")[0] for each in done if each.call.name == "read_page"]
    listed = [url for each in done if each.call.name == "search_web" for url in _ADDRESS_LINE.findall(each.report)]
    read = [url for url in read if _ADDRESS_LINE.fullmatch(url) and not url.endswith("…")]
    is_linked = any(url.rstrip("/") in answer for url in [*read, *listed])
    pages = [] if is_linked else list(dict.fromkeys(read or listed[:_MOST_LINKS]))
    return pages + ["https://open-meteo.com/" for each in done if each.call.name == "weather"][:1]


def _link(url: str) -> str:
    host = urlsplit(url).hostname or url
    return f"[{literal(host.removeprefix('www.'))}](<{quote(url, safe='/:?#@!$&()*+,;=%~[]')}>)"
