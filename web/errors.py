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
from core.base.text import clip, storable, strip_markdown
from core.db.database import Outage
from web.dashboard import rendering

_HEADERS_BY_STATUS = {401: {"WWW-Authenticate": "Bearer"}, 429: {"Retry-After": "60"}, 503: {"Retry-After": "5"}}


class Problem(BaseModel):
    error: str
    field: str | None = Field(None, description="The field at fault, such as messages.0.role.")


class BadField(Exception):
    def __init__(self, field: str, problem: str, status: int = 422) -> None:
        super().__init__(problem)
        self.field = field
        self.status = status


@contextmanager
def refusals_as_bad_field(field: str) -> Iterator[None]:
    """Report a `Refused` from the block as a fault in this field."""
    try:
        yield
    except Refused as refusal:
        raise BadField(field, strip_markdown(str(refusal))) from None


def not_found(what: str) -> HTTPException:
    """Return a 404, which is the same for what is someone else's as for what never was."""
    return HTTPException(404, f"There is no such {what}.")


def error_response(request: Request, status: int, error: str, field: str | None = None) -> Response:
    """Return the error as a page under the dashboard, and as JSON anywhere else."""
    error = storable(error)
    if field:
        field = clip(storable(field), 200)
    if request.url.path.startswith(rendering.ROOT):
        return rendering.problem(request, status, error)
    return JSONResponse(Problem(error=error, field=field).model_dump(), status, _HEADERS_BY_STATUS.get(status))


def _invalid_field(error: RequestValidationError | ValidationError) -> str:
    """Return the dotted name of the first field at fault."""
    issue = error.errors()[0]
    if issue["type"] == "json_invalid":
        return "body"
    path = issue["loc"]
    if isinstance(error, RequestValidationError):
        path = path[1:]  # The first part says where it was sent: "body", "query" and so on.
    return ".".join(str(part) for part in path) or "body"


def handle(request: Request, error: Exception) -> Response:
    """Return the response for any exception that a route raises."""
    match error:
        case RequestValidationError() | ValidationError():
            field = _invalid_field(error)
            problem = error.errors()[0]["msg"].removeprefix("Value error, ")
            return error_response(request, 422, f"{clip(field, 200)}: {problem}", field)
        case BadField():
            return error_response(request, error.status, f"{error.field}: {error}", error.field)
        case HTTPException():
            response = error_response(request, error.status_code, error.detail)
            response.headers.update(error.headers or {})
            return response
        case Refused():
            return error_response(request, 422, strip_markdown(str(error)))
        case Fault():
            return error_response(request, 422, str(error))
        case Outage():
            return error_response(request, 503, "The database cannot be reached. Try again shortly.")
    return error_response(request, 500, "Something went wrong. The fault is in Bethink's log.")


def add_handlers(app: FastAPI) -> None:
    for kind in (RequestValidationError, ValidationError, BadField, HTTPException, Refused, Fault, Outage, Exception):
        app.add_exception_handler(kind, handle)
