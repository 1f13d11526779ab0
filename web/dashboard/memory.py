"""The pages on which a person sees and corrects what is known."""

import difflib
import re
from collections.abc import Iterator
from typing import Literal
from urllib.parse import urlencode

from fastapi import Response

from web.api import memory, programs
from web.api.memory import Listed
from web.api.moments import Filter
from web.api.shapes import Before, Container, Id
from web.dashboard import pictures
from web.dashboard.sessions import Text, Visitor, pages

router = pages()

_PAGE = 40
_VIEWS: dict[str, list[Listed]] = {
    "known": ["fact", "trait", "note"],
    "traits": ["trait"],
    "rules": ["rule"],
    "summaries": ["gist", "episode"],
    "ahead": ["upcoming"],
    "thoughts": ["thought"],
    "past": ["fact", "trait", "note", "rule"],
}
View = Literal["known", "traits", "rules", "summaries", "ahead", "thoughts", "past"]


def _within(container: str | None) -> str:
    """What a link ends with, to stay in the container."""
    return f"?{urlencode({'container': container})}" if container else ""


@router.get("/memory")
def show_memory(
    visitor: Visitor, query: Filter = "", view: View = "known", before: Before = None, container: Container = None
) -> Response:
    caller, query = visitor.caller, query.strip()
    known = [] if query else memory.list_memories(caller, _VIEWS[view], view == "past", before, _PAGE, container)
    return visitor.page(
        "memory.html",
        query=query,
        found=memory.search_memory(caller, query, _PAGE, container) if query else [],
        known=known,
        has_more=len(known) == _PAGE,
        views=_VIEWS,
        view=view,
        containers=[space.container for space in programs.list_spaces(caller)],
        container=container or "",
        within=_within(container),
    )


@router.get("/memory/{id}")
def show_one(visitor: Visitor, id: Id, container: Container = None) -> Response:
    return visitor.page(
        "memory_detail.html", it=memory.read_memory(visitor.caller, id, container), within=_within(container)
    )


@router.post("/memory/{id}")
def correct(visitor: Visitor, id: Id, text: Text, container: Container = None) -> Response:
    wording = memory.Wording(text=text.replace("\r\n", "\n"))
    corrected = memory.correct_memory(visitor.caller, id, wording, container)
    notice = "That is how it read already." if corrected.id == id else "Corrected. I'll go by that from now on."
    return visitor.go(f"/memory/{corrected.id}{_within(container)}", notice)


_READERS = {"memory": memory.read_memory, "message": memory.read_message}
_FORGETTERS = {"memory": memory.forget_memory, "message": memory.forget_message}


@router.get("/memory/forget/{item}/{id}")
def ask_to_forget(
    visitor: Visitor, item: Literal["memory", "message"], id: Id, container: Container = None
) -> Response:
    it = _READERS[item](visitor.caller, id, container)
    going = _FORGETTERS[item](visitor.caller, id, True, container)
    return visitor.page("forget.html", item=item, it=it, going=going, within=_within(container))


@router.post("/memory/forget/{item}/{id}")
def forget(visitor: Visitor, item: Literal["memory", "message"], id: Id, container: Container = None) -> Response:
    _FORGETTERS[item](visitor.caller, id, False, container)
    return visitor.go(f"/memory{_within(container)}", "Forgotten.")


@router.get("/concepts")
def show_concepts(visitor: Visitor) -> Response:
    graph = memory.concept_graph(visitor.caller, limit=36)
    ids = [concept.id for concept in graph.concepts]
    places = pictures.spread_out(ids, [(relation.from_id, relation.to_id) for relation in graph.relations])
    return visitor.page(
        "concepts.html", graph=graph, places=places, names={each.id: each.name for each in graph.concepts}
    )


def _changes(old: str, new: str) -> Iterator[tuple[str, str]]:
    """Runs of words, each kept, removed or added."""
    before, after = (re.findall(r"\S+\s*", f"{text} ") for text in (old, new))
    for change, start, end, new_start, new_end in difflib.SequenceMatcher(None, before, after, False).get_opcodes():
        if change != "equal" and start < end:
            yield "removed", "".join(before[start:end])
        if new_start < new_end:
            yield "kept" if change == "equal" else "added", "".join(after[new_start:new_end])


@router.get("/story")
def show_story(visitor: Visitor) -> Response:
    stories = {story.id: story for story in memory.autobiography(visitor.caller)}
    changes = {
        each.id: list(_changes(stories[each.follows].text, each.text)) for each in stories.values() if each.follows
    }
    return visitor.page("story.html", stories=list(stories.values()), changes=changes)
