"""SearXNG's JSON interface."""

import httpx2
from pydantic import BaseModel, ValidationError

from core.agent.tools import Unavailable
from core.config.settings import Settings
from core.net import transfer
from core.net.deadline import Deadline

_NOT_SEARXNG = "Check that BETHINK_SEARXNG_URL is the root of a SearXNG server."
_REMEDIES = {
    401: "Check the login in BETHINK_SEARXNG_URL.",
    403: "Add json to search.formats in its settings.yml.",
    429: "Try later, or let this machine past its limiter.",
}


class Hit(BaseModel):
    url: str | None = None
    title: str | None = None
    content: str | None = None
    answer: str | None = None


class Findings(BaseModel):
    results: list[Hit]
    answers: list[Hit | str] = []
    infoboxes: list[Hit] = []
    unresponsive_engines: list[object] = []


def search(settings: Settings, query: str, seconds: float) -> Findings:
    answer = _ask(settings, query, seconds)
    if answer.status != 200:
        raise _failure(answer)
    try:
        return Findings.model_validate_json(answer.body)
    except ValidationError:
        raise Unavailable(f"The search server's answer is not a list of results. {_NOT_SEARXNG}") from None


def check(settings: Settings, seconds: float) -> None:
    """Check the server. SearXNG checks the format before it misses the query, so nothing is searched for."""
    answer = _ask(settings, "", seconds)
    if answer.status not in (200, 400) or "json" not in answer.headers.get("content-type", ""):
        raise _failure(answer)


def _ask(settings: Settings, query: str, seconds: float) -> transfer.Answer:
    assert settings.searxng_url
    try:
        root, login = transfer.without_login(settings.searxng_url)
        url = root.copy_with(path=root.path.rstrip("/").removesuffix("/search") + "/search")
        request = httpx2.Request("GET", url.copy_merge_params({"q": query, "format": "json"}))
        with Deadline(seconds) as deadline:
            return transfer.send(transfer.with_basic_auth(request, login), deadline, settings.tools.largest_download)
    except transfer.Failed as failure:
        raise Unavailable(f"The search server {failure}. Check it, and BETHINK_SEARXNG_URL.") from None


def _failure(answer: transfer.Answer) -> Unavailable:
    remedy = _REMEDIES.get(answer.status, "See its log." if answer.status >= 500 else _NOT_SEARXNG)
    return Unavailable(f"The search server answered {answer.status_line}. {remedy}")
