"""Declares the web feature."""

from core import hooks
from core.agent.toolbox import CHECK_TIMEOUT, BuiltinTool
from core.config.settings import Settings
from core.feature import Feature
from core.features.web import consent, data, searxng, sources
from core.features.web.page import read_page
from core.features.web.search import search_web
from core.features.web.weather import weather


def _check_search(settings: Settings) -> None:
    if settings.searxng_url:  # The others cannot be tried without searching.
        searxng.check(settings, CHECK_TIMEOUT)


FEATURE = Feature(
    name="web",
    builtin_tools=[
        BuiltinTool(search_web, lambda settings: settings.web_tools, check=_check_search),
        BuiltinTool(read_page, lambda settings: settings.web_tools and settings.read_pages),
        BuiltinTool(weather, lambda settings: settings.web_tools),
    ],
    listeners={hooks.AnswerWritten: sources.footnote, hooks.TurnEnded: consent.note_agreement},
    tables=data.TABLES,
)
