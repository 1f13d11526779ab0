"""Exporting and erasing all of a person's data."""

from typing import Literal

from fastapi import Response
from pydantic import BaseModel, Field

from core.features.knowledge import forgetting as knowledge_forgetting
from core.features.personal_data import export as exporting
from web.api.schemas import RequestBody, api_router, download
from web.callers import Person
from web.errors import BadField

router = api_router("You")


class Erasure(RequestBody):
    confirm: Literal["erase everything"]
    give_up_ownership: bool = Field(
        default=False, description="The owner must agree to leave the install with no owner."
    )


class Unowned(BaseModel):
    claim_code: str = Field(description="Whoever sends it to Bethink in a private chat becomes the owner.")


@router.get("/export", response_class=Response)
def export(caller: Person, format: Literal["json", "markdown"] = "json") -> Response:
    """Download all that is kept of you, as /export sends it."""
    with caller.request() as request:
        exported = exporting.export(request.tx, request.features, request.audience, request.zone)
    name = f"bethink-{request.now.astimezone(request.zone):%Y-%m-%d}"
    if format == "json":
        return download(f"{name}.json", exported.json)
    return download(f"{name}.md", exported.markdown)


@router.post("/erase", response_model=Unowned, responses={204: {"description": "A member has been erased."}})
def erase(caller: Person, body: Erasure) -> Unowned | Response:
    """Erase you as /erase does, with your containers, your applications' users and every key. It cannot be undone."""
    with caller.request() as request:
        if request.asker.runs_install and not body.give_up_ownership:
            raise BadField(
                "give_up_ownership", f"{knowledge_forgetting.OWNER_WARNING} Nothing is erased until you agree.", 409
            )
        code = knowledge_forgetting.erase_asker(request)
    return Unowned(claim_code=code) if code else Response(status_code=204)
