"""Declares the web feature."""

from core.agent.toolbox import CHECK_TIMEOUT, BuiltinTool
from core.feature import Feature
from core.features.web import searxng
from core.features.web.page import read_page
from core.features.web.search import search_web

FEATURE = Feature(
    name="web",
    builtin_tools=[
        BuiltinTool(
            search_web,
            lambda settings: bool(settings.searxng_url),
            check=lambda settings: searxng.check(settings, CHECK_TIMEOUT),
        ),
        BuiltinTool(read_page, lambda settings: settings.read_pages),
    ],
)
