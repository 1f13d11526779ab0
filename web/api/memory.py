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
from web.api.conversations import Message
from web.api.programs import Evidence
from web.api.shapes import Before, Body, Container, Id, Limit, NotBlank, Shown, routes
from web.callers import Caller, Person
from web.errors import blaming, missing

router = routes("Memory")

Listed = Literal["fact", "trait", "note", "rule", "gist", "episode", "concept", "upcoming", "thought"]


class Memory(BaseModel):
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


class Wording(Body):
    text: Annotated[str, Field(min_length=1), NotBlank]


class Erased(Shown):
    messages: int
    memories: int
    moments: int
    reminders: int
    tasks: int


class Concept(Shown):
    id: int
    name: str
    text: str
    links: int


class Relation(Shown):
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
    """Messages, facts, moments and notes, the best first. It calls no chat model."""
    with caller.asking(container) as request:
        hits = search.search(request.memory, storable(query), "eager", most=limit)[:limit]
    return [Found.model_validate(vars(Evidence.of(hit)) | {"item": hit.item.kind, "item_id": hit.id}) for hit in hits]


def _page(
    caller: Caller, kinds: list[Kind], before: int | None, limit: int, container: str | None, past: bool
) -> list[Memory]:
    with caller.asking(container) as request:
        return [
            Memory.of(request, known) for known in remembering.knowledge(request).page(kinds, before, limit, past=past)
        ]


@router.get("/memories")
def list_memories(
    caller: Person,
    kind: Annotated[list[Listed] | None, Query(description="Default: fact, trait and note.")] = None,
    past: bool = False,
    before: Before = None,
    limit: Limit = 50,
    container: Container = None,
) -> list[Memory]:
    """The latest first. With past, those that no longer hold."""
    return _page(caller, [*kind] if kind else ["fact", "trait", "note"], before, limit, container, past)


@router.get("/facts")
def list_facts(
    caller: Person, past: bool = False, before: Before = None, limit: Limit = 50, container: Container = None
) -> list[Memory]:
    return _page(caller, ["fact"], before, limit, container, past)


@router.get("/traits")
def list_traits(
    caller: Person, past: bool = False, before: Before = None, limit: Limit = 50, container: Container = None
) -> list[Memory]:
    return _page(caller, ["trait"], before, limit, container, past)


def _known(request: Request, memory_id: int, *, to_change: bool = False) -> MemoryRow:
    if not (found := remembering.knowledge(request).some([memory_id])):
        raise missing("memory")
    if to_change and found[0].scope_id not in knowledge_forgetting.changeable(request):
        raise HTTPException(403, "That is kept for everyone, so only the owner can change it.")
    return found[0]


@router.get("/memories/{id}")
def read_memory(caller: Person, id: Id, container: Container = None) -> Detail:
    """With where it came from, and how it has changed."""
    with caller.asking(container) as request:
        known, store = _known(request, id), remembering.knowledge(request)
        cited = {*sources.of(request.tx, known.item, "message"), *filter(None, [known.message_id])}
        is_theirs = known.scope_id in knowledge_forgetting.changeable(request)
        return Detail(
            **vars(Memory.of(request, known)),
            sources=[
                *map(Message.model_validate, chat_history.some(request.tx, request.audience, sorted(cited)[-20:]))
            ],
            history=[Memory.of(request, each) for each in store.versions(id)],
            linked=[Memory.of(request, each) for each in store.linked(id)[-50:]],
            can_correct=is_theirs and known.kind in remembering.CORRECTABLE and not known.valid_to,
            can_forget=is_theirs,
        )


@router.patch("/memories/{id}")
def correct_memory(caller: Person, id: Id, body: Wording, container: Container = None) -> Memory:
    """Your wording takes over, under a new id. The old one stays in its history."""
    with caller.asking(container) as request, blaming("text"):
        request.tx.lock(f"correct:{id}")
        return Memory.of(
            request, _known(request, remembering.correct(request, _known(request, id, to_change=True), body.text))
        )


DryRun = Annotated[bool, Query(description="Only count what would go.")]


def _forget(request: Request, messages: list[int], memories: list[int], dry_run: bool) -> Erased:
    chosen = selection.select(request.tx, messages, memories, knowledge_forgetting.speakers(request))
    if dry_run:
        return Erased.model_validate(reach.count(request.tx, reach.of(request.tx, chosen)))
    return Erased.model_validate(erasure.forget(request.tx, request.now, chosen))


@router.delete("/memories/{id}")
def forget_memory(caller: Person, id: Id, dry_run: DryRun = False, container: Container = None) -> Erased:
    """Erases it, with its earlier versions, what it came from and all that came from it."""
    with caller.asking(container) as request:
        return _forget(request, [], [_known(request, id, to_change=True).id], dry_run)


@router.delete("/traits/{id}")
def forget_trait(caller: Person, id: Id, dry_run: DryRun = False, container: Container = None) -> Erased:
    """Erases it, with its earlier versions, what it came from and all that came from it."""
    with caller.asking(container) as request:
        if _known(request, id, to_change=True).kind != "trait":
            raise missing("trait")
        return _forget(request, [], [id], dry_run)


@router.get("/messages/{id}")
def read_message(caller: Person, id: Id, container: Container = None) -> Message:
    with caller.asking(container) as request:
        if not (found := chat_history.some(request.tx, request.audience, [id])):
            raise missing("message")
    return Message.model_validate(found[0])


@router.delete("/messages/{id}")
def forget_message(caller: Person, id: Id, dry_run: DryRun = False, container: Container = None) -> Erased:
    """Erases it, and all that came from it."""
    with caller.asking(container) as request:
        if not chat_history.some(request.tx, request.audience, [id]):
            raise missing("message")
        return _forget(request, [id], [], dry_run)


@router.get("/concepts")
def concept_graph(caller: Person, limit: Limit = 40, container: Container = None) -> Graph:
    """The best connected concepts, and the relations between them."""
    with caller.asking(container) as request:
        concepts = graph.concepts(request.tx, request.audience, limit)
        return Graph.model_validate(
            {"concepts": concepts, "relations": graph.relations(request.tx, concepts)}, from_attributes=True
        )


@router.get("/autobiography")
def autobiography(caller: Person, limit: Limit = 10) -> list[Story]:
    """The story as it stands, one for each linked account, and then its earlier versions."""
    with caller.asking() as request:
        store = remembering.knowledge(request)
        stories = [known for past in (False, True) for known in store.page(["autobiography"], None, limit, past=past)]
        earlier = {
            known.id: next((old for old in stories if old.scope_id == known.scope_id and old.id < known.id), None)
            for known in stories
        }
    return [
        Story(
            id=each.id,
            text=each.text,
            changed=each.title,
            written_at=each.at,
            is_current=not each.valid_to,
            follows=old.id if (old := earlier[each.id]) else None,
        )
        for each in stories
    ]
