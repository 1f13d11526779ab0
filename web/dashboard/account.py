"""A person's keys, and their data as a whole."""

from typing import Annotated, Literal

from fastapi import Form, Response

from core.features.knowledge.forgetting import OUT_OF_REACH, OWNER_WARNING, how_to_claim
from core.people import credentials
from web.api import keys, me
from web.api.shapes import Id
from web.dashboard.sessions import Text, Visitor, pages
from web.dashboard.sign_in import farewell

router = pages("/account")


@router.get("")
def account(visitor: Visitor) -> Response:
    return visitor.page("account.html", keys=keys.list_keys(visitor.caller), made=None, warning=OWNER_WARNING)


@router.post("")
def create_key(visitor: Visitor, name: Annotated[str, Form()] = "", app: Annotated[str, Form()] = "") -> Response:
    with visitor.caller.asking() as request:
        made = credentials.create_key(request.tx, request.settings, request.asker, request.now, name, app)
    return visitor.page("account.html", keys=keys.list_keys(visitor.caller), made=made, warning=OWNER_WARNING)


@router.post("/keys/{id}/revoke")
def revoke_key(visitor: Visitor, id: Id) -> Response:
    keys.revoke_key(visitor.caller, id)
    return visitor.go("/account", "That key no longer works.")


@router.get("/export")
def export(visitor: Visitor, format: Literal["json", "markdown"] = "json") -> Response:
    return me.export(visitor.caller, format)


@router.post("/erase")
def erase(visitor: Visitor, confirm: Text, give_up_ownership: Annotated[bool, Form()] = False) -> Response:
    asked = me.Erasure.model_validate({"confirm": confirm.strip().lower(), "give_up_ownership": give_up_ownership})
    erased = me.erase(visitor.caller, asked)
    way_back = f" {how_to_claim(erased.claim_code)}" if isinstance(erased, me.Unowned) else ""
    return farewell(visitor, f"Everything is erased. {OUT_OF_REACH}{way_back}")
