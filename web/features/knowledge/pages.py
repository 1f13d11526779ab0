"""The pages on which a person sees and corrects what is known."""

import difflib
import re
from collections.abc import Iterator
from typing import Literal
from urllib.parse import urlencode

from fastapi import Response

from web.api.schemas import Before, Container, Filter, Id
from web.dashboard import charts
from web.dashboard.sessions import Text, Visitor, page_router
from web.features.knowledge import api
from web.features.knowledge.api import Listed
from web.features.memory_api.api import list_spaces

router = page_router()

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


def _container_query(container: str | None) -> str:
    """Return what a link ends with, to stay in the container."""
    return f"?{urlencode({'container': container})}" if container else ""


@router.get("/memory")
def show_memory(
    visitor: Visitor, query: Filter = "", view: View = "known", before: Before = None, container: Container = None
) -> Response:
    caller = visitor.caller
    query = query.strip()
    found = []
    known = []
    if query:
        found = api.search_memory(caller, query, _PAGE, container)
    else:
        known = api.list_memories(
            caller, kind=_VIEWS[view], past=view == "past", before=before, limit=_PAGE, container=container
        )
    return visitor.page(
        "knowledge/memory.html",
        query=query,
        found=found,
        known=known,
        has_more=len(known) == _PAGE,
        views=_VIEWS,
        view=view,
        containers=[space.container for space in list_spaces(caller)],
        container=container or "",
        within=_container_query(container),
    )


@router.get("/memory/{id}")
def show_detail(visitor: Visitor, id: Id, container: Container = None) -> Response:
    return visitor.page(
        "knowledge/memory_detail.html",
        it=api.read_memory(visitor.caller, id, container),
        within=_container_query(container),
    )


@router.post("/memory/{id}")
def correct_memory(visitor: Visitor, id: Id, text: Text, container: Container = None) -> Response:
    wording = api.Wording(text=text.replace("\r\n", "\n"))
    corrected = api.correct_memory(visitor.caller, id, wording, container)
    notice = "That is how it read already." if corrected.id == id else "Corrected. I'll go by that from now on."
    return visitor.redirect(f"/memory/{corrected.id}{_container_query(container)}", notice)


_READERS = {"memory": api.read_memory, "message": api.read_message}
_FORGETTERS = {"memory": api.forget_memory, "message": api.forget_message}


@router.get("/memory/forget/{item}/{id}")
def ask_to_forget(
    visitor: Visitor, item: Literal["memory", "message"], id: Id, container: Container = None
) -> Response:
    it = _READERS[item](visitor.caller, id, container)
    going = _FORGETTERS[item](visitor.caller, id, dry_run=True, container=container)
    return visitor.page("knowledge/forget.html", item=item, it=it, going=going, within=_container_query(container))


@router.post("/memory/forget/{item}/{id}")
def forget_item(visitor: Visitor, item: Literal["memory", "message"], id: Id, container: Container = None) -> Response:
    _FORGETTERS[item](visitor.caller, id, dry_run=False, container=container)
    return visitor.redirect(f"/memory{_container_query(container)}", "Forgotten.")


@router.get("/concepts")
def show_concepts(visitor: Visitor) -> Response:
    graph = api.concept_graph(visitor.caller, limit=36)
    ids = [concept.id for concept in graph.concepts]
    places = charts.graph_layout(ids, [(relation.from_id, relation.to_id) for relation in graph.relations])
    return visitor.page(
        "knowledge/concepts.html", graph=graph, places=places, names={each.id: each.name for each in graph.concepts}
    )


def _word_diff(old: str, new: str) -> Iterator[tuple[str, str]]:
    """Yield each run of words, with "kept", "removed" or "added"."""
    before = re.findall(r"\S+\s*", f"{old} ")
    after = re.findall(r"\S+\s*", f"{new} ")
    for change, start, end, new_start, new_end in difflib.SequenceMatcher(
        None, before, after, autojunk=False
    ).get_opcodes():
        if change != "equal" and start < end:
            yield "removed", "".join(before[start:end])
        if new_start < new_end:
            yield "kept" if change == "equal" else "added", "".join(after[new_start:new_end])


@router.get("/story")
def show_story(visitor: Visitor) -> Response:
    stories = {story.id: story for story in api.autobiography(visitor.caller)}
    changes = {
        each.id: list(_word_diff(stories[each.follows].text, each.text)) for each in stories.values() if each.follows
    }
    return visitor.page("knowledge/story.html", stories=list(stories.values()), changes=changes)
