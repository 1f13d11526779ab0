"""The search services: SearXNG or Brave if one is set up, and otherwise public engines that need no key."""

import html
import logging
import re
from dataclasses import dataclass, field

from pydantic import BaseModel

from core.agent.tools import Unavailable
from core.base.i18n import format_list
from core.config.settings import Settings
from core.features.web import json_api, searxng
from core.net import transfer

_PUBLIC_ENGINES = ("DuckDuckGo", "Startpage", "Yahoo")
_WANTED = 8
_TAG = re.compile(r"</?strong>")


@dataclass(frozen=True)
class Hit:
    url: str
    title: str
    excerpt: str


@dataclass(frozen=True)
class Findings:
    hits: list[Hit]
    answers: list[str] = field(default_factory=list)


class _BraveHit(BaseModel):
    url: str
    title: str = ""
    description: str = ""


class _BraveHits(BaseModel):
    results: list[_BraveHit] = []


class _BraveAnswer(BaseModel):
    web: _BraveHits = _BraveHits()


def destinations(settings: Settings) -> tuple[str, ...]:
    """Return who gets a search's words."""
    if settings.searxng_url:
        return (f"SearXNG ({transfer.without_login(settings.searxng_url)[0].host})",)
    return ("Brave",) if settings.brave_api_key else _PUBLIC_ENGINES


def search(settings: Settings, query: str, seconds: float) -> Findings:
    if settings.searxng_url:
        return _with_searxng(settings, query, seconds)
    return _with_brave(settings, query, seconds) if settings.brave_api_key else _with_public_engines(query, seconds)


def _with_searxng(settings: Settings, query: str, seconds: float) -> Findings:
    found = searxng.search(settings, query, seconds)
    answers = [each if isinstance(each, str) else each.answer or each.content for each in found.answers[:2]]
    answers += [box.content for box in found.infoboxes[:1]]
    hits = [Hit(hit.url, hit.title or "", hit.content or "") for hit in found.results if hit.url]
    if not (hits or any(answers)) and found.unresponsive_engines:
        raise Unavailable("Nothing was found, but some search engines did not answer. Try again later.")
    return Findings(hits, [answer for answer in answers if answer])


def _with_brave(settings: Settings, query: str, seconds: float) -> Findings:
    assert settings.brave_api_key
    service = json_api.Service("Brave", settings.services.brave, "Check BETHINK_BRAVE_API_KEY and its plan.")
    key = {"X-Subscription-Token": settings.brave_api_key.get_secret_value()}
    answer = service.get(_BraveAnswer, {"q": query, "count": _WANTED}, seconds, key)

    def plain(text: str) -> str:
        return html.unescape(_TAG.sub("", text))

    return Findings([Hit(hit.url, plain(hit.title), plain(hit.description)) for hit in answer.web.results])


def _with_public_engines(query: str, seconds: float) -> Findings:
    from ddgs import DDGS
    from ddgs.exceptions import DDGSException

    for name in ("ddgs", "primp"):  # They log addresses, which hold the words.
        logging.getLogger(name).setLevel(logging.CRITICAL)
    backend = ",".join(_PUBLIC_ENGINES).lower()
    try:
        found = DDGS(timeout=max(int(seconds / 4), 1)).text(query, backend=backend, max_results=_WANTED)
    except DDGSException:  # An engine that turns a client away looks the same as one that has found nothing.
        raise Unavailable(
            f"{format_list(_PUBLIC_ENGINES)} gave no results. They may be turning this machine away for a while;"
            " BETHINK_BRAVE_API_KEY or BETHINK_SEARXNG_URL is steadier."
        ) from None
    return Findings([Hit(hit.get("href", ""), hit.get("title", ""), hit.get("body", "")) for hit in found])
