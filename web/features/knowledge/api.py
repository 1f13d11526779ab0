"""Seeing, correcting and forgetting what is known."""

from datetime import datetime
from typing import Annotated, Literal, Self

from fastapi import HTTPException, Query
from pydantic import BaseModel, Field

from core.agent.request import Request
from core.base.text import storable
from core.chat import history as chat_history
from core.chat import sources
from core.features.knowledge import forgetting as knowledge_forgetting
from core.features.knowledge import remembering
from core.memory import graph, search
from core.memory.forgetting import erasure, reach, selection
from core.memory.index import Kind
from core.memory.knowledge import MemoryRow
from web.api.schemas import Before, Container, Id, Limit, NotBlank, RequestBody, ResponseBody, api_router
from web.callers import Person
from web.errors import not_found, refusals_as_bad_field
from web.features.conversation.api import Message
from web.features.memory_api.api import Evidence

router = api_router("Memory")

Listed = Literal["fact", "trait", "note", "rule", "gist", "episode", "concept", "upcoming", "thought"]


class Memory(BaseModel):
    __module__ = "web.api.memory"  # Its public name in the OpenAPI document is made from this.

    id: int
    kind: str
    category: str
    title: str
    text: str
    confidence: float = Field(description="From 0 to 1, after fading.")
    is_disputed: bool
    valid_from: datetime
    valid_to: datetime | None

    @classmethod
    def of(cls, request: Request, known: MemoryRow) -> Self:
        confidence = round(known.confidence * known.strength(request.now), 3)
        return cls.model_validate(vars(known) | {"confidence": confidence, "valid_from": known.at})


class Detail(Memory):
    sources: list[Message] = Field(description="The latest twenty messages that it came from.")
    history: list[Memory] = Field(description="It, what it replaced and what replaced it, the oldest first.")
    linked: list[Memory]
    can_correct: bool
    can_forget: bool


class Found(Evidence):
    item: Literal["message", "memory"]
    item_id: int


class Wording(RequestBody):
    text: Annotated[str, Field(min_length=1), NotBlank]


class Erased(ResponseBody):
    messages: int
    memories: int
    moments: int
    reminders: int
    tasks: int


class Concept(ResponseBody):
    id: int
    name: str
    text: str
    links: int


class Relation(ResponseBody):
    from_id: int
    to_id: int
    name: str


class Graph(BaseModel):
    concepts: list[Concept]
    relations: list[Relation]


class Story(BaseModel):
    id: int
    text: str
    changed: str
    written_at: datetime
    is_current: bool
    follows: int | None = Field(description="The version before it.")


@router.get("/search")
def search_memory(
    caller: Person, query: Annotated[str, Query(max_length=2000)], limit: Limit = 20, container: Container = None
) -> list[Found]:
    """Search messages, facts, moments and notes, the best first. It calls no chat model."""
    with caller.request(container) as request:
        hits = search.search(request.memory, storable(query), "eager", most=limit)[:limit]
    return [Found.model_validate(vars(Evidence.of(hit)) | {"item": hit.item.kind, "item_id": hit.id}) for hit in hits]


def _page(request: Request, kinds: list[Kind], before: int | None, limit: int, *, past: bool) -> list[Memory]:
    rows = remembering.knowledge(request).page(kinds, before, limit, past=past)
    return [Memory.of(request, row) for row in rows]


@router.get("/memories")
def list_memories(
    caller: Person,
    *,
    kind: Annotated[list[Listed] | None, Query(description="Default: fact, trait and note.")] = None,
    past: bool = False,
    before: Before = None,
    limit: Limit = 50,
    container: Container = None,
) -> list[Memory]:
    """List memories, the latest first. With past, list those that no longer hold."""
    kinds: list[Kind] = [*kind] if kind else ["fact", "trait", "note"]
    with caller.request(container) as request:
        return _page(request, kinds, before, limit, past=past)


@router.get("/facts")
def list_facts(
    caller: Person, *, past: bool = False, before: Before = None, limit: Limit = 50, container: Container = None
) -> list[Memory]:
    """List facts, the latest first."""
    with caller.request(container) as request:
        return _page(request, ["fact"], before, limit, past=past)


@router.get("/traits")
def list_traits(
    caller: Person, *, past: bool = False, before: Before = None, limit: Limit = 50, container: Container = None
) -> list[Memory]:
    """List traits, the latest first."""
    with caller.request(container) as request:
        return _page(request, ["trait"], before, limit, past=past)


def _stored(request: Request, memory_id: int, *, to_change: bool = False) -> MemoryRow:
    if not (found := remembering.knowledge(request).get_many([memory_id])):
        raise not_found("memory")
    if to_change and found[0].scope_id not in knowledge_forgetting.changeable_scopes(request):
        raise HTTPException(403, "That is kept for everyone, so only the owner can change it.")
    return found[0]


@router.get("/memories/{id}")
def read_memory(caller: Person, id: Id, container: Container = None) -> Detail:
    """Show a memory, with where it came from and how it has changed."""
    with caller.request(container) as request:
        known = _stored(request, id)
        store = remembering.knowledge(request)
        source_ids = set(sources.of(request.tx, known.item, "message"))
        if known.message_id:
            source_ids.add(known.message_id)
        latest_sources = chat_history.get_many(request.tx, request.audience, sorted(source_ids)[-20:])
        is_theirs = known.scope_id in knowledge_forgetting.changeable_scopes(request)
        return Detail(
            **vars(Memory.of(request, known)),
            sources=[Message.model_validate(each) for each in latest_sources],
            history=[Memory.of(request, each) for each in store.versions(id)],
            linked=[Memory.of(request, each) for each in store.linked(id)[-50:]],
            can_correct=is_theirs and known.kind in remembering.CORRECTABLE and not known.valid_to,
            can_forget=is_theirs,
        )


@router.patch("/memories/{id}")
def correct_memory(caller: Person, id: Id, body: Wording, container: Container = None) -> Memory:
    """Replace a memory with your wording, under a new id. The old one stays in its history."""
    with caller.request(container) as request, refusals_as_bad_field("text"):
        request.tx.lock(f"correct:{id}")
        new_id = remembering.correct(request, _stored(request, id, to_change=True), body.text)
        return Memory.of(request, _stored(request, new_id))


DryRun = Annotated[bool, Query(description="Only count what would go.")]


def _forget(request: Request, *, messages: list[int], memories: list[int], dry_run: bool) -> Erased:
    chosen = selection.select(request.tx, messages, memories, knowledge_forgetting.speaker_ids(request))
    if dry_run:
        return Erased.model_validate(reach.count(request.tx, reach.of(request.tx, chosen)))
    return Erased.model_validate(erasure.forget(request.tx, request.now, chosen))


@router.delete("/memories/{id}")
def forget_memory(caller: Person, id: Id, *, dry_run: DryRun = False, container: Container = None) -> Erased:
    """Erase a memory, with its earlier versions, what it came from and all that came from it."""
    with caller.request(container) as request:
        return _forget(request, messages=[], memories=[_stored(request, id, to_change=True).id], dry_run=dry_run)


@router.delete("/traits/{id}")
def forget_trait(caller: Person, id: Id, *, dry_run: DryRun = False, container: Container = None) -> Erased:
    """Erase a trait, with its earlier versions, what it came from and all that came from it."""
    with caller.request(container) as request:
        if _stored(request, id, to_change=True).kind != "trait":
            raise not_found("trait")
        return _forget(request, messages=[], memories=[id], dry_run=dry_run)


@router.get("/messages/{id}")
def read_message(caller: Person, id: Id, container: Container = None) -> Message:
    """Show a message."""
    with caller.request(container) as request:
        if not (found := chat_history.get_many(request.tx, request.audience, [id])):
            raise not_found("message")
    return Message.model_validate(found[0])


@router.delete("/messages/{id}")
def forget_message(caller: Person, id: Id, *, dry_run: DryRun = False, container: Container = None) -> Erased:
    """Erase a message, and all that came from it."""
    with caller.request(container) as request:
        if not chat_history.get_many(request.tx, request.audience, [id]):
            raise not_found("message")
        return _forget(request, messages=[id], memories=[], dry_run=dry_run)


@router.get("/concepts")
def concept_graph(caller: Person, limit: Limit = 40, container: Container = None) -> Graph:
    """List the best connected concepts, and the relations between them."""
    with caller.request(container) as request:
        concepts = graph.concepts(request.tx, request.audience, limit)
        relations = graph.relations(request.tx, concepts)
    return Graph.model_validate({"concepts": concepts, "relations": relations}, from_attributes=True)


@router.get("/autobiography")
def autobiography(caller: Person, limit: Limit = 10) -> list[Story]:
    """List the story as it stands, one for each linked account, and then its earlier versions."""
    with caller.request() as request:
        store = remembering.knowledge(request)
        current = store.page(["autobiography"], None, limit, past=False)
        stories = [*current, *store.page(["autobiography"], None, limit, past=True)]
    return [
        Story(
            id=each.id,
            text=each.text,
            changed=each.title,
            written_at=each.at,
            is_current=not each.valid_to,
            follows=_previous_version(each, stories),
        )
        for each in stories
    ]


def _previous_version(story: MemoryRow, stories: list[MemoryRow]) -> int | None:
    """Return the id of the version before this one. `stories` has the latest first."""
    return next((old.id for old in stories if old.scope_id == story.scope_id and old.id < story.id), None)
