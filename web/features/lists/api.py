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
from web.api.schemas import Id, Name, RequestBody, Words, api_router
from web.callers import Caller, Person
from web.errors import not_found, refusals_as_bad_field

router = api_router("Lists", "/lists")


class Item(BaseModel):
    id: int
    text: str
    is_ticked: bool


class List(BaseModel):
    id: int
    name: str
    is_shared: bool = Field(description="It is a room's.")
    items: list[Item]


class NewList(RequestBody):
    name: Name


class Items(RequestBody):
    items: list[Words] = Field(min_length=1, max_length=500)


class Tick(RequestBody):
    is_ticked: bool


def _as_response(request: Request, stored_list: store.List) -> List:
    stored_items = Lists(request.tx, request.audience).items(stored_list)
    items = [Item(id=item.id, text=item.text, is_ticked=item.state == "ticked") for item in stored_items]
    return List(id=stored_list.id, name=stored_list.name, is_shared=stored_list.is_shared, items=items)


def _locked(request: Request, list_id: int) -> store.List:
    stored_list = Lists(request.tx, request.audience).lock(list_id)
    if stored_list is None or stored_list.deleted:
        raise not_found("list")
    return stored_list


def _changed(request: Request, list_id: int, confirmation: Reply) -> List:
    """Tell the listeners of a change, and return the list as it now is."""
    http_requests.follow_up(request, confirmation)
    return _as_response(request, _locked(request, list_id))


@router.get("")
def list_lists(caller: Person) -> list[List]:
    """List your lists and your rooms', with their items."""
    with caller.request() as request:
        found = sorted(Lists(request.tx, request.audience).all(), key=lambda stored_list: stored_list.id)
        return [_as_response(request, stored_list) for stored_list in found]


@router.post("", status_code=201)
def create_list(caller: Person, body: NewList) -> List:
    """Create a list, or return the one that has this name."""
    with caller.request() as request, refusals_as_bad_field("name"):
        confirmation = list_service.carry_out(request, ListRequest("create", body.name))
        assert confirmation
        return _changed(request, confirmation.about[0].id, confirmation)


@router.delete("/{id}", status_code=204)
def delete_list(caller: Person, id: Id) -> None:
    """Delete a list. In a chat, /list undo brings it back."""
    with caller.request() as request:
        http_requests.follow_up(request, list_service.apply(request, _locked(request, id), ListRequest("delete")))


@router.post("/{id}/items")
def add_items(caller: Person, id: Id, body: Items) -> List:
    """Add items to a list."""
    with caller.request() as request, refusals_as_bad_field("items"):
        addition = ListRequest("add", items=tuple(body.items))
        confirmation = list_service.apply(request, _locked(request, id), addition)
        return _changed(request, id, confirmation)


def _change_item(caller: Caller, list_id: int, item_id: int, verb: Literal["tick", "untick", "remove"]) -> List:
    with caller.request() as request:
        if item_id not in {item.id for item in _as_response(request, _locked(request, list_id)).items}:
            raise not_found("item")
        return _changed(request, list_id, list_service.toggle(request, item_id, 0, verb=verb))


@router.patch("/{id}/items/{item_id}")
def tick_item(caller: Person, id: Id, item_id: Id, body: Tick) -> List:
    """Tick or untick an item."""
    return _change_item(caller, id, item_id, "tick" if body.is_ticked else "untick")


@router.delete("/{id}/items/{item_id}")
def remove_item(caller: Person, id: Id, item_id: Id) -> List:
    """Take an item off its list."""
    return _change_item(caller, id, item_id, "remove")
