"""What the routes' parameters and bodies have in common."""

import mimetypes
from typing import Annotated, Any
from urllib.parse import quote

from fastapi import APIRouter, Depends, Header, Path, Query, Request, Response
from fastapi.routing import APIRoute
from fastapi.security import HTTPBearer
from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field

from core.base.text import storable
from web.errors import BadField, Problem

LARGEST_ID = 2**63 - 1


def _not_blank(text: str) -> str:
    if not (text := storable(text).strip()):
        raise ValueError("must not be blank")
    return text


Storable = BeforeValidator(lambda text: storable(text) if isinstance(text, str) else text)
Stripped = AfterValidator(lambda text: text and storable(text).strip())
NotBlank = AfterValidator(_not_blank)

Id = Annotated[int, Path(ge=1, le=LARGEST_ID)]
Name = Annotated[str, Field(min_length=1, max_length=128), NotBlank]
Words = Annotated[str, Field(min_length=1, max_length=2000), NotBlank]
Container = Annotated[str | None, Query(max_length=128, description="Instead of the main memory."), Stripped]
Limit = Annotated[int, Query(ge=1, le=200)]
Before = Annotated[int | None, Query(ge=1, le=LARGEST_ID, description="For the next page: the lowest id of this one.")]
Filter = Annotated[str, Query(max_length=500), Storable]
IdempotencyKey = Annotated[
    str | None, Header(min_length=1, max_length=200, description="Send it again after a failure, and it counts once.")
]


class RequestBody(BaseModel):
    """A request's body. An unknown field is refused, so that a misspelt one cannot pass unnoticed."""

    model_config = ConfigDict(extra="forbid")


class ResponseBody(BaseModel):
    """A response's body, which can be made from any object that has its fields."""

    model_config = ConfigDict(from_attributes=True)


def parameters_of(route: APIRoute) -> set[str]:
    """Return the names in the route's query, some of which may be the fields of a model."""
    return {
        name
        for each in route.dependant.query_params
        for name in getattr(each.field_info.annotation, "model_fields", [each.alias])
    }


async def _refuse_unknown_parameters(request: Request) -> None:
    """Refuse a query parameter that the route does not have. A misspelt dry_run would otherwise erase."""
    for name in request.query_params.keys() - parameters_of(request.scope["route"]):
        raise BadField(name, "this route has no such parameter")


def api_router(tag: str, prefix: str = "") -> APIRouter:
    """Return a router under /v1, whose routes are listed under `tag` in the reference."""
    problems: dict[int | str, dict[str, Any]] = {"4XX": {"model": Problem, "description": "Refused, with the reason."}}
    documented = Depends(HTTPBearer(auto_error=False))  # web/guard.py does the checking.
    return APIRouter(
        prefix=f"/v1{prefix}",
        tags=[tag],
        responses=problems,
        dependencies=[documented, Depends(_refuse_unknown_parameters)],
    )


def download(name: str, data: bytes) -> Response:
    """Return a file that a browser saves under this name."""
    kind = mimetypes.guess_type(name)[0] if name.endswith((".json", ".png", ".xlsx")) else "text/plain"
    return Response(
        data, media_type=kind, headers={"Content-Disposition": f"attachment; filename*=UTF-8''{quote(name)}"}
    )
