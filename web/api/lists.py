"""A person's lists, and those of the rooms that they are in."""

from typing import Literal

from pydantic import BaseModel, Field

from core.agent.request import Request
from core.base.replies import Reply
from core.features.lists import service as list_service
from core.features.lists import store
from core.features.lists.intents import ListRequest
from core.features.lists.store import Lists
from core.intake import http_requests
from web.api.shapes import Body, Id, Name, Words, routes
from web.callers import Caller, Person
from web.errors import blaming, missing

router = routes("Lists", "/lists")


class Item(BaseModel):
    id: int
    text: str
    is_ticked: bool


class List(BaseModel):
    id: int
    name: str
    is_shared: bool = Field(description="It is a room's.")
    items: list[Item]


class NewList(Body):
    name: Name


class Items(Body):
    items: list[Words] = Field(min_length=1, max_length=500)


class Tick(Body):
    is_ticked: bool


def _shown(request: Request, of: store.List) -> List:
    stored = Lists(request.tx, request.audience).items(of)
    items = [Item(id=item.id, text=item.text, is_ticked=item.state == "ticked") for item in stored]
    return List(id=of.id, name=of.name, is_shared=of.is_shared, items=items)


def _locked(request: Request, list_id: int) -> store.List:
    of = Lists(request.tx, request.audience).lock(list_id)
    if of is None or of.deleted:
        raise missing("list")
    return of


def _changed(request: Request, list_id: int, confirmation: Reply) -> List:
    http_requests.follow_up(request, confirmation)
    return _shown(request, _locked(request, list_id))


@router.get("")
def list_lists(caller: Person) -> list[List]:
    with caller.asking() as request:
        found = sorted(Lists(request.tx, request.audience).all(), key=lambda of: of.id)
        return [_shown(request, of) for of in found]


@router.post("", status_code=201)
def create_list(caller: Person, body: NewList) -> List:
    """Returns the one that has the name, if there is one."""
    with caller.asking() as request, blaming("name"):
        confirmation = list_service.carry_out(request, ListRequest("create", body.name))
        assert confirmation
        return _changed(request, confirmation.about[0].id, confirmation)


@router.delete("/{id}", status_code=204)
def delete_list(caller: Person, id: Id) -> None:
    with caller.asking() as request:
        http_requests.follow_up(request, list_service.apply(request, _locked(request, id), ListRequest("delete")))


@router.post("/{id}/items")
def add_items(caller: Person, id: Id, body: Items) -> List:
    with caller.asking() as request, blaming("items"):
        return _changed(
            request, id, list_service.apply(request, _locked(request, id), ListRequest("add", items=tuple(body.items)))
        )


def _move(caller: Caller, list_id: int, item_id: int, verb: Literal["tick", "untick", "remove"]) -> List:
    with caller.asking() as request:
        if item_id not in {item.id for item in _shown(request, _locked(request, list_id)).items}:
            raise missing("item")
        return _changed(request, list_id, list_service.toggle(request, item_id, 0, verb=verb))


@router.patch("/{id}/items/{item_id}")
def tick_item(caller: Person, id: Id, item_id: Id, body: Tick) -> List:
    return _move(caller, id, item_id, "tick" if body.is_ticked else "untick")


@router.delete("/{id}/items/{item_id}")
def remove_item(caller: Person, id: Id, item_id: Id) -> List:
    return _move(caller, id, item_id, "remove")
