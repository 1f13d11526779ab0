"""The notes and tags of a person's vault."""

from datetime import datetime

from core.features.vault.queries import VaultQueries
from web.api.schemas import Filter, Limit, ResponseBody, api_router
from web.callers import Person

router = api_router("Moments and notes")


class Tag(ResponseBody):
    name: str
    notes: int


class Note(ResponseBody):
    path: str
    title: str
    tags: list[str]
    problem: str
    modified_at: datetime


@router.get("/vault/tags")
def list_tags(caller: Person) -> list[Tag]:
    """List the vault's tags, with how many notes have each."""
    with caller.request() as request:
        return [Tag.model_validate(each) for each in VaultQueries(request.tx, request.audience).tags()]


@router.get("/vault/notes")
def list_notes(caller: Person, tag: Filter = "", limit: Limit = 50) -> list[Note]:
    """List the vault's notes, the last changed first."""
    with caller.request() as request:
        return [Note.model_validate(each) for each in VaultQueries(request.tx, request.audience).find(limit, tag=tag)]
