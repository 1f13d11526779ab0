"""Bethink's own texts write a command as /name. Some platforms keep the slash for themselves."""

import re
from collections.abc import Iterable

from core.config.platform import Platform

_COMMAND = re.compile(
    r"(?P<code>(?<!`)(?P<fence>`+)(?!`).*?(?<!`)(?P=fence)(?!`))|(?<!\S)/(?=[a-z]+(?![\w/]))", re.DOTALL
)
_prefixes: dict[str, str] = {}


def register(platforms: Iterable[Platform]) -> None:
    """Note each platform's prefix, for this process."""
    _prefixes.update({platform.name: platform.command_prefix for platform in platforms if platform.command_prefix})


def rewrite(text: str, platform: str) -> str:
    """Return the text with each command as it is typed on that platform. Code is left as it is."""
    prefix = _prefixes.get(platform)
    if prefix is None:
        return text
    return _COMMAND.sub(lambda found: found["code"] or prefix, text)
