"""Which calls wait for the asker's word. Pure."""

import re

from core.agent.journal import Journal
from core.agent.tools import Arguments, ExternalTool, Tool
from core.agent.toolset import ToolSet
from core.base.i18n import _

_URL = re.compile(r"https?://[^\s<>\"]+")


def reason_to_ask(tool: Tool, arguments: Arguments, tool_set: ToolSet, journal: Journal, own_words: str) -> str | None:
    """Return why this call needs the asker's approval, or None if it does not."""
    effect = tool.effect_of(arguments)
    if effect == "acts" and any(each.ending == "unknown" and each.call.name == tool.name for each in journal.results):
        return _("My last call of this tool may have gone through, so this could do it twice.")
    if effect != "reads" and journal.rounds[-1].is_tainted:
        if effect == "keeps":
            return _("I have text from outside in view, such as a page or a file, and this would change what I keep.")
        trusted = _trusted_urls(tool_set, journal, own_words)
        if not (effect == "fetches" and _sends_only_trusted_url(arguments, trusted)):
            return _(
                "I have text from outside in view, such as a page or a file,"
                " and this would act on it or send something out."
            )
    if tool.name in tool_set.needs_approval and arguments.get("action") not in tool.read_actions:
        return _("This tool is set to ask first.")
    return None


def _trusted_urls(tool_set: ToolSet, journal: Journal, own_words: str) -> set[str]:
    """Return the URLs that no page can have chosen: those that the asker typed, or a search engine listed."""
    trusted = set()
    for url in _URL.findall(own_words):
        trusted |= {url, url.rstrip(".,;:!?)")}
    for result in journal.results:
        tool = tool_set.tools.get(result.call.name)
        if isinstance(tool, ExternalTool) and tool.lists_addresses:
            lines = map(str.strip, result.report.splitlines())
            trusted |= {line for line in lines if _URL.fullmatch(line)}
    return trusted


def _sends_only_trusted_url(arguments: Arguments, trusted: set[str]) -> bool:
    """Return whether a trusted URL is all that leaves. `start` is how far into a page to read, and is not sent."""
    return arguments.keys() <= {"url", "start"} and str(arguments.get("url")) in trusted
