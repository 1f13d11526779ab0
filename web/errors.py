"""Every error in one form: JSON for programs, and a page for people."""

from collections.abc import Iterator
from contextlib import contextmanager

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field, ValidationError
from starlette.exceptions import HTTPException

from core.agent.request import Refused
from core.base.errors import Fault
from core.base.text import clip, storable, unmarked
from core.db.database import Outage
from web.dashboard import rendering


class Problem(BaseModel):
    error: str
    field: str | None = Field(None, description="The field at fault, such as messages.0.role.")


class BadField(Exception):
    def __init__(self, field: str, problem: str, status: int = 422) -> None:
        super().__init__(problem)
        self.field, self.status = field, status


@contextmanager
def blaming(field: str) -> Iterator[None]:
    try:
        yield
    except Refused as refusal:
        raise BadField(field, unmarked(str(refusal))) from None


def missing(what: str) -> HTTPException:
    """The same for what is someone else's as for what never was."""
    return HTTPException(404, f"There is no such {what}.")


def answer(request: Request, status: int, error: str, field: str | None = None) -> Response:
    headers = {401: {"WWW-Authenticate": "Bearer"}, 429: {"Retry-After": "60"}, 503: {"Retry-After": "5"}}
    error, field = storable(error), field and clip(storable(field), 200)
    if request.url.path.startswith(rendering.ROOT):
        return rendering.problem(request, status, error)
    return JSONResponse(Problem(error=error, field=field).model_dump(), status, headers.get(status))


def handle(request: Request, error: Exception) -> Response:
    match error:
        case RequestValidationError() | ValidationError():
            issue = error.errors()[0]
            path = [] if issue["type"] == "json_invalid" else issue["loc"][isinstance(error, RequestValidationError) :]
            field = ".".join(map(str, path)) or "body"
            return answer(request, 422, f"{clip(field, 200)}: {issue['msg'].removeprefix('Value error, ')}", field)
        case BadField():
            return answer(request, error.status, f"{error.field}: {error}", error.field)
        case HTTPException():
            response = answer(request, error.status_code, error.detail)
            response.headers.update(error.headers or {})
            return response
        case Refused():
            return answer(request, 422, unmarked(str(error)))
        case Fault():
            return answer(request, 422, str(error))
        case Outage():
            return answer(request, 503, "The database cannot be reached. Try again shortly.")
    return answer(request, 500, "Something went wrong. The fault is in Bethink's log.")


def attach(app: FastAPI) -> None:
    for kind in (RequestValidationError, ValidationError, BadField, HTTPException, Refused, Fault, Outage, Exception):
        app.add_exception_handler(kind, handle)
