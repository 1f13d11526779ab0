"""Pinned moments, and what a vault holds."""

from datetime import datetime
from typing import Annotated

from fastapi import Query

from core.features.moments import service as moment_service
from core.features.moments.store import Moments
from core.features.vault.queries import VaultQueries
from web.api.shapes import Before, Id, Limit, Shown, Storable, routes
from web.callers import Person
from web.errors import missing

router = routes("Moments and notes")

Filter = Annotated[str, Query(max_length=500), Storable]


class Moment(Shown):
    id: int
    title: str
    summary: str
    text: str
    link: str
    said_at: datetime
    pinned_at: datetime


class Tag(Shown):
    name: str
    notes: int


class Note(Shown):
    path: str
    title: str
    tags: list[str]
    problem: str
    modified_at: datetime


@router.get("/moments")
def list_moments(caller: Person, query: Filter = "", before: Before = None, limit: Limit = 50) -> list[Moment]:
    """The latest first or, with a query, the nearest."""
    with caller.asking() as request:
        found = (
            moment_service.search(request, query) if query.strip() else Moments(request.tx, request.audience).latest()
        )
    return [Moment.model_validate(each) for each in found if before is None or each.id < before][:limit]


@router.delete("/moments/{id}", status_code=204)
def unpin_moment(caller: Person, id: Id) -> None:
    with caller.asking() as request:
        if Moments(request.tx, request.audience).get(id) is None:
            raise missing("moment")
        moment_service.remove(request, id)


@router.get("/vault/tags")
def list_tags(caller: Person) -> list[Tag]:
    with caller.asking() as request:
        return [*map(Tag.model_validate, VaultQueries(request.tx, request.audience).tags())]


@router.get("/vault/notes")
def list_notes(caller: Person, tag: Filter = "", limit: Limit = 50) -> list[Note]:
    """The last changed first."""
    with caller.asking() as request:
        return [*map(Note.model_validate, VaultQueries(request.tx, request.audience).find(limit, tag=tag))]
