"""A person's keys, and their data as a whole."""

from typing import Annotated

from fastapi import Form, Response

from core.people import credentials
from web.api import keys
from web.api.shapes import Id
from web.dashboard.visitors import Visitor, pages

router = pages("/account")


@router.get("")
def account(visitor: Visitor) -> Response:
    return visitor.page("account.html", keys=keys.list_keys(visitor.caller), made=None)


@router.post("")
def create_key(visitor: Visitor, name: Annotated[str, Form()] = "", app: Annotated[str, Form()] = "") -> Response:
    with visitor.caller.asking() as request:
        made = credentials.create_key(request.tx, request.settings, request.asker, request.now, name, app)
    return visitor.page("account.html", keys=keys.list_keys(visitor.caller), made=made)


@router.post("/keys/{id}/revoke")
def revoke_key(visitor: Visitor, id: Id) -> Response:
    keys.revoke_key(visitor.caller, id)
    return visitor.go("/account", "That key no longer works.")
