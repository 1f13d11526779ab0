"""The page of lists."""

from typing import Annotated, Literal

from fastapi import Form, Response

from web.api.schemas import Id
from web.dashboard.sessions import Text, Visitor, page_router
from web.features.lists import api

router = page_router()

Back = Annotated[Literal["", "/lists"], Form()]
"""The page that the form is on, as Today has some of them too."""


@router.get("/lists")
def show_lists(visitor: Visitor) -> Response:
    return visitor.page("lists/lists.html", lists=api.list_lists(visitor.caller))


@router.post("/lists")
def create_list(visitor: Visitor, name: Text) -> Response:
    api.create_list(visitor.caller, api.NewList(name=name))
    return visitor.redirect("/lists")


@router.post("/lists/{id}/delete")
def delete_list(visitor: Visitor, id: Id) -> Response:
    api.delete_list(visitor.caller, id)
    return visitor.redirect("/lists", "Deleted. In a chat, /list undo brings it back.")


@router.post("/lists/{id}/items")
def add_item(visitor: Visitor, id: Id, text: Text) -> Response:
    api.add_items(visitor.caller, id, api.Items(items=[text]))
    return visitor.redirect("/lists")


@router.post("/lists/{id}/items/{item_id}/tick")
def tick_item(
    visitor: Visitor, id: Id, item_id: Id, *, is_ticked: Annotated[bool, Form()], back: Back = ""
) -> Response:
    api.tick_item(visitor.caller, id, item_id, api.Tick(is_ticked=is_ticked))
    return visitor.redirect(back)


@router.post("/lists/{id}/items/{item_id}/remove")
def remove_item(visitor: Visitor, id: Id, item_id: Id) -> Response:
    api.remove_item(visitor.caller, id, item_id)
    return visitor.redirect("/lists")
