"""Reads that leave the machine, and yet carry nothing that outside text could have chosen."""

import re
from collections.abc import Iterable

from core.agent.context import LoopContext
from core.agent.journal import Journal
from core.agent.request import Request
from core.agent.tools import Arguments, ExternalTool, Tool
from core.base.text import fold, storable
from core.chat import tool_results
from core.language import patterns

_URL = re.compile(r"https?://[^\s<>\"]+")
_BARE_ADDRESS = re.compile(r"(?<![^\s(\"'“„«])(?:[a-z0-9-]+\.)+[a-z]{2,}(?:/[^\s<>\"]*)?(?![\w@-]|\.\w)", re.IGNORECASE)
_PUNCTUATION = ".,;:!?()\"'“”„«»"
_MOST_MATCHES = 200
_READING_VERBS = frozenset({"get", "list", "read", "search", "find", "fetch"})


def is_named(loop_context: LoopContext, tool: Tool, arguments: Arguments) -> bool:
    """Return whether all that it sends is an address that can be trusted, or is named by an approved plan."""
    # `start` is how far into a page to read, and is not sent.
    if arguments.keys() <= {"url", "start"} and "url" in arguments:
        sends_more = tool.is_added and "start" in arguments
        return not sends_more and _is_trusted(loop_context, str(arguments["url"]))
    return bool(loop_context.approved_plan) and _is_in_plan(loop_context.approved_plan, tool, arguments)


def _is_trusted(loop_context: LoopContext, url: str) -> bool:
    """Return whether no page can have chosen it: the asker typed or approved it, or a search engine listed it."""
    if url in _addresses_in(f"{loop_context.own_words}\n{loop_context.approved_plan}"):
        return True
    if url in listed_addresses(loop_context.journal, loop_context.tool_set.tools.values()):
        return True
    with loop_context.fenced() as request:
        listed_earlier = tool_results.listed_in(request.tx, request.audience, request.conversation.id)
        return url in listed_earlier or _was_typed(request, url)


def _was_typed(request: Request, url: str) -> bool:
    said = request.tx.column(
        """
        SELECT text FROM messages WHERE conversation_id = %(here)s AND author_id = %(id)s AND origin = 'member'
        AND NOT is_aside AND strpos(text, %(address)s) > 0 ORDER BY id DESC LIMIT %(most)s
        """,
        here=request.conversation.id,
        id=request.asker.id,
        address=storable(re.sub("^https?://", "", url).removesuffix("/")),
        most=_MOST_MATCHES,
    )
    return any(url in _addresses_in(text) for text in said)


def _addresses_in(written: str) -> set[str]:
    trusted = set()
    for url in _URL.findall(written):
        trusted |= {url, url.rstrip(_PUNCTUATION)}
    for found in _BARE_ADDRESS.findall(written):
        address = found.rstrip(_PUNCTUATION)
        spellings = {address} if "/" in address else {address, f"{address}/"}
        trusted |= {scheme + each for scheme in ("", "http://", "https://") for each in spellings}
    return trusted


def listed_addresses(journal: Journal, tools: Iterable[Tool]) -> list[str]:
    """Return the addresses that a turn's searches gave as their results."""
    searches = {tool.name for tool in tools if isinstance(tool, ExternalTool) and tool.lists_addresses}
    reports = (result.report for result in journal.results if result.call.name in searches)
    return [line for report in reports for line in map(str.strip, report.splitlines()) if _URL.fullmatch(line)]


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
