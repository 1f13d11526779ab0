"""The caller, what they have cost, and their data as a whole."""

from datetime import date, timedelta
from typing import Annotated, Literal

from fastapi import Query, Response
from pydantic import BaseModel, Field

from core.features.knowledge import forgetting as knowledge_forgetting
from core.features.personal_data import export as archive
from core.llm import usage
from web.api.conversations import Spent
from web.api.shapes import Body, download, routes
from web.callers import Person
from web.errors import BadField

router = routes("You")


class Me(BaseModel):
    name: str
    is_owner: bool
    timezone: str
    accounts: list[str]


class SpentOn(Spent):
    day: date


class Erasure(Body):
    confirm: Literal["erase everything"]
    give_up_ownership: bool = Field(False, description="The owner must agree to leave the install with no owner.")


class Unowned(BaseModel):
    claim_code: str = Field(description="Whoever sends it to Bethink in a private chat becomes the owner.")


@router.get("/me")
def me(caller: Person) -> Me:
    with caller.asking() as request:
        asker, own = (
            request.asker,
            [f"{each.platform}:{each.address}" for each in knowledge_forgetting.own_accounts(request)],
        )
        return Me(name=asker.name, is_owner=asker.runs_install, timezone=request.zone.key, accounts=own)


@router.get("/usage")
def daily_usage(caller: Person, days: Annotated[int, Query(ge=1, le=366)] = 30) -> list[SpentOn]:
    """Tokens by day and by the model's role."""
    with caller.asking() as request:
        start = usage.day_start(request.settings, request.asker, request.now) - timedelta(days=days - 1)
        return [*map(SpentOn.model_validate, usage.by_day(request.tx, request.asker, start))]


@router.get("/export", response_class=Response)
def export(caller: Person, format: Literal["json", "markdown"] = "json") -> Response:
    """All that is kept of you, as /export sends it."""
    with caller.asking() as request:
        exported = archive.export(request.tx, request.features, request.audience, request.zone)
    name = f"bethink-{request.now.astimezone(request.zone):%Y-%m-%d}"
    return download(f"{name}.json", exported.json) if format == "json" else download(f"{name}.md", exported.markdown)


@router.post("/erase", response_model=Unowned, responses={204: {"description": "A member has been erased."}})
def erase(caller: Person, body: Erasure) -> Unowned | Response:
    """As /erase does, with your containers, your applications' users and every key. It cannot be undone."""
    with caller.asking() as request:
        if request.asker.runs_install and not body.give_up_ownership:
            raise BadField(
                "give_up_ownership", f"{knowledge_forgetting.OWNER_WARNING} Nothing is erased until you agree.", 409
            )
        code = knowledge_forgetting.erase_asker(request)
    return Unowned(claim_code=code) if code else Response(status_code=204)
