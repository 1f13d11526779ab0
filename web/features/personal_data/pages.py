"""The account page's forms for exporting and erasing."""

from typing import Annotated, Literal

from fastapi import Form, Response

from core.features.knowledge.forgetting import OUT_OF_REACH, how_to_claim
from web.dashboard.sessions import Text, Visitor, page_router
from web.dashboard.sign_in import signed_out_page
from web.features.personal_data import api

router = page_router("/account")


@router.get("/export")
def export(visitor: Visitor, format: Literal["json", "markdown"] = "json") -> Response:
    return api.export(visitor.caller, format)


@router.post("/erase")
def erase(visitor: Visitor, confirm: Text, *, give_up_ownership: Annotated[bool, Form()] = False) -> Response:
    asked = api.Erasure.model_validate({"confirm": confirm.strip().lower(), "give_up_ownership": give_up_ownership})
    erased = api.erase(visitor.caller, asked)
    way_back = f" {how_to_claim(erased.claim_code)}" if isinstance(erased, api.Unowned) else ""
    return signed_out_page(visitor, f"Everything is erased. {OUT_OF_REACH}{way_back}")
