"""Reads that leave the machine, and yet carry nothing that outside text could have chosen."""

import re

from core.agent.context import LoopContext
from core.agent.tools import Arguments, ExternalTool, Tool
from core.base.text import fold
from core.language import patterns

_URL = re.compile(r"https?://[^\s<>\"]+")
_BARE_ADDRESS = re.compile(r"(?<![^\s(\"'“„«])(?:[a-z0-9-]+\.)+[a-z]{2,}(?:/[^\s<>\"]*)?(?![\w@-]|\.\w)", re.IGNORECASE)
_PUNCTUATION = ".,;:!?()\"'“”„«»"
_READING_VERBS = frozenset({"get", "list", "read", "search", "find", "fetch"})


def is_named(loop_context: LoopContext, tool: Tool, arguments: Arguments) -> bool:
    """Return whether all that it sends is an address that can be trusted, or is named by an approved plan."""
    # `start` is how far into a page to read, and is not sent.
    if arguments.keys() <= {"url", "start"} and "url" in arguments:
        sends_more = tool.is_added and "start" in arguments
        return not sends_more and str(arguments["url"]) in _trusted_addresses(loop_context)
    return bool(loop_context.approved_plan) and _is_in_plan(loop_context.approved_plan, tool, arguments)


def _trusted_addresses(loop_context: LoopContext) -> set[str]:
    """Return those that no page can have chosen: the asker typed or approved them, or a search engine listed them."""
    written = f"{loop_context.own_words}\n{loop_context.approved_plan}"
    trusted = set()
    for url in _URL.findall(written):
        trusted |= {url, url.rstrip(_PUNCTUATION)}
    for found in _BARE_ADDRESS.findall(written):
        address = found.rstrip(_PUNCTUATION)
        spellings = {address} if "/" in address else {address, f"{address}/"}
        trusted |= {scheme + each for scheme in ("", "http://", "https://") for each in spellings}
    for result in loop_context.journal.results:
        tool = loop_context.tool_set.tools.get(result.call.name)
        if isinstance(tool, ExternalTool) and tool.lists_addresses:
            lines = map(str.strip, result.report.splitlines())
            trusted |= {line for line in lines if _URL.fullmatch(line)}
    return trusted


def _is_in_plan(plan: str, tool: Tool, arguments: Arguments) -> bool:
    """Return whether the plan has every word that would be sent.

    That an added tool only reads is its own claim, so the plan must name the tool too.
    """
    if tool.is_added:
        subject = set(re.split(r"[_-]", tool.name.rpartition("__")[2].lower())) - _READING_VERBS
        is_declared = arguments.keys() <= tool.parameters.keys()
        if not (subject and is_declared and has_words(plan, " ".join(subject))):
            return False
    sent = [value for name, value in arguments.items() if value != tool.parameters.get(name, {}).get("default")]
    return all(isinstance(value, str | int | float) and has_words(plan, str(value)) for value in sent)


def has_words(text: str, words: str) -> bool:
    """Return whether each of the words stands in the text, whatever its case and accents."""
    folded = fold(text)
    known = {word.strip(_PUNCTUATION) for word in folded.split()}
    wanted = filter(None, (word.strip(_PUNCTUATION) for word in fold(words).split()))
    return all(word in known or (patterns.is_unspaced(word) and word in folded) for word in wanted)
