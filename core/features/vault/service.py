"""A person's vaults: questions that the index answers by itself, and a tool that opens what it lists."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import PurePosixPath
from typing import Annotated, Literal

from pydantic import Field

from core.agent.request import Refused, Request
from core.agent.tools import ToolOutcome, internal_tool
from core.base.audience import Audience
from core.base.i18n import _, format_number, ngettext
from core.base.ids import Item
from core.base.replies import Reply
from core.base.text import literal, one_line, storable
from core.features.vault import intents, store
from core.features.vault.intents import VaultQuestion
from core.features.vault.pages import MOST_LISTED
from core.features.vault.queries import FileRow, VaultQueries
from core.memory import search
from core.memory.candidates import MOST_CANDIDATES
from core.memory.excerpts import excerpt

_EXCERPT = 200
_WORD = re.compile(r"[^\W\d_]+")

_OPENED_LENGTH = 5000  # characters


def answer(request: Request, text: str) -> Reply | None:
    """Answer a question about a vault, or return None if it may well be about something else."""
    if not (question := intents.read(text)) or not store.readable(request.tx, request.audience):
        return None
    queries = VaultQueries(request.tx, request.audience)
    if question.verb == "tags":
        tags = [f"#{tag.name} ({tag.notes})" for tag in queries.tags()]
        return Reply(
            literal(", ".join(tags[: 5 * MOST_LISTED])) or _("None of your notes has a tag."), quotes_outside=True
        )
    kind = "file" if question.kind == "note" and question.words else question.kind or "file"
    found = queries.find(
        MOST_LISTED,
        kind=kind,
        tag=question.tag,
        words=question.words,
        within=bool(question.kind),
        folder=question.folder,
    )
    if not (found or question.is_sure):
        return None
    if not question.kind and request.settings.model and not _asks_for_a_file(queries, question, found):
        return None
    lead = _describe_find(question, kind, found[0].among if found else 0)
    if question.verb == "count" or not found:
        return Reply(f"{lead}.")
    rows = [f"- {literal(file.path)}{_unread_mark(file)}" for file in found]
    if found[0].among > MOST_LISTED:
        rows.append(f"- {_('and {number} more', number=format_number(found[0].among - MOST_LISTED))}")
    return Reply("\n".join([f"{lead}:\n", *rows]), quotes_outside=True)


def _describe_find(question: VaultQuestion, kind: str, count: int) -> str:
    counted = {
        "note": ngettext("{count} note", "{count} notes", count) if count else _("no notes"),
        "pdf": ngettext("{count} PDF", "{count} PDFs", count) if count else _("no PDFs"),
        "text file": ngettext("{count} text file", "{count} text files", count) if count else _("no text files"),
        "file": ngettext("{count} file", "{count} files", count) if count else _("no files"),
    }
    parts = [counted[kind]]
    if question.tag:
        parts.append(_("tagged #{tag}", tag=question.tag))
    if question.words:
        parts.append(_('for "{words}"', words=question.words))
    if question.folder:
        parts.append(_("in {folder}", folder=question.folder))
    # Translators: {files} is such as "3 notes tagged #work in Projects", or "no notes".
    return _("Your vault has {files}", files=literal(" ".join(parts)))


def _unread_mark(file: FileRow) -> str:
    return f" ({_('not read: {cause}', cause=literal(_(file.problem)))})" if file.problem else ""


def _asks_for_a_file(queries: VaultQueries, question: VaultQuestion, found: Sequence[FileRow]) -> bool:
    """Return whether a file is what is asked for.

    One word of a note's name is too little: "where are my keys" is not about "API keys.md".
    """
    if queries.is_remembered(question.words):  # They may have said which drawer the passport is in.
        return False
    asked = _WORD.findall(question.words)
    if any(not file.path.lower().endswith(".md") for file in found):
        return question.is_of_a_thing or len(asked) > 1
    names = (_WORD.findall(name) for file in found for name in (file.title, PurePosixPath(file.path).stem))
    return question.is_of_a_thing and (len(asked) > 1 or any(len(name) == 1 for name in names))


def citation(request: Request, answer: str, question: str, shown: Sequence[Item]) -> str:
    """Name the notes whose words an answer uses, where the model has not."""
    if not (ids := [item.id for item in shown if item.kind == "memory"]):
        return ""
    paths = request.tx.column(
        """
        WITH answer AS (
            SELECT tsvector_to_array(ts_delete(terms_of(%(answer)s), tsvector_to_array(terms_of(%(asked)s)))) AS added
        )
        SELECT title FROM memories, answer WHERE id = ANY(%(ids)s) AND kind = 'document'
        AND length(terms) - length(ts_delete(terms, added)) >= greatest(least(cardinality(added) / 2, 4), 1)
        GROUP BY title ORDER BY max(length(terms) - length(ts_delete(terms, added))) DESC, title LIMIT 3
        """,
        ids=ids,
        answer=answer[:5000],
        asked=question[:2000],
    )
    is_cited = any(path.rpartition("/")[2] in answer or f"[[{path.rpartition('.')[0]}" in answer for path in paths)
    return _("From {files}", files=", ".join(map(literal, paths))) if paths and not is_cited else ""


def search_files(request: Request, audience: Audience, query: str) -> ToolOutcome:
    """Search, and return a line for each file."""
    within = replace(request.memory, audience=audience)
    hits = [hit for hit in search.search(within, query, "eager", most=MOST_CANDIDATES) if hit.kind == "document"]
    best = list({hit.title: hit for hit in hits[::-1]}.values())
    best = sorted(best, key=lambda hit: -hit.score)[:MOST_LISTED]
    rows = (f"{hit.title} ({hit.at:%Y-%m-%d}): {excerpt(hit, _EXCERPT)}" for hit in best)
    return ToolOutcome("\n".join(rows) or "Nothing found.", drawn_from=tuple(hit.item for hit in best))


def open_file(request: Request, audience: Audience, path: str, start: int) -> ToolOutcome:
    """Read a file from the index, so that a path leads nowhere else, and what was forgotten of it is left out."""
    queries = VaultQueries(request.tx, audience)
    file = queries.at(storable(path))
    if not (file and (vault := store.get(request.tx, file.vault_id))):
        raise Refused("There is no such file. Search for its path first.")
    stored = request.tx.all(_Passage, "SELECT id, text FROM memories WHERE file_id = %(id)s ORDER BY place", id=file.id)
    text = "".join(each.text for each in stored)
    end = (start := max(start, 0)) + _OPENED_LENGTH
    rows = [_described(file), text[start:end] or file.problem or "There is nothing more."]
    if end < len(text):
        rows.append(f"[It goes on: open it with start={end}.]")
    if linking := queries.linking_to(file, MOST_LISTED):
        rows.append(f"Linked from: {', '.join(each.path for each in linking)}")
    shown = [each for each in stored if start - len(each.text) < text.find(each.text) < end]
    return ToolOutcome(
        "\n".join(rows), drawn_from=tuple(Item("memory", each.id) for each in shown), is_outside=bool(vault.account_id)
    )


@dataclass(frozen=True)
class _Passage:
    id: int
    text: str


def _described(file: FileRow) -> str:
    tags = "".join(f" #{tag}" for tag in file.tags[:10])
    return f"{file.path} ({file.modified_at:%Y-%m-%d}): {one_line(file.title, 80)}{tags}"


@internal_tool("reads", is_common=True, triggers=("my notes", "my vault", "obsidian", "that note", "the pdf"))
def notes(
    request: Request,
    action: Literal["search", "open", "list"],
    query: Annotated[str, Field(description="words to search for, the path to open, or a tag to list")] = "",
    start: int = 0,
) -> ToolOutcome:
    """Search, list or open the person's notes and PDFs."""
    if not store.readable(request.tx, request.audience):
        raise Refused(_("No vault can be read here. On the server, `bethink vault add DIR` attaches one."))
    if action == "open":
        return open_file(request, request.audience, query, start)
    if action == "search":
        return search_files(request, request.audience, query)
    found = VaultQueries(request.tx, request.audience).find(2 * MOST_LISTED, tag=storable(query))
    rows = [f"{found[0].among} files, the latest first:", *map(_described, found)] if found else ["None."]
    return ToolOutcome("\n".join(rows), is_outside=True)
