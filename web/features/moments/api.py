"""Pinned moments."""

from datetime import datetime

from core.features.moments import service as moment_service
from core.features.moments.store import Moments
from web.api.schemas import Before, Filter, Id, Limit, ResponseBody, api_router
from web.callers import Person
from web.errors import not_found

router = api_router("Moments and notes")


class Moment(ResponseBody):
    id: int
    title: str
    summary: str
    text: str
    link: str
    said_at: datetime
    pinned_at: datetime


@router.get("/moments")
def list_moments(caller: Person, query: Filter = "", before: Before = None, limit: Limit = 50) -> list[Moment]:
    """List pinned moments: the latest first or, with a query, the nearest."""
    with caller.request() as request:
        if query.strip():
            found = moment_service.search(request, query)
        else:
            found = Moments(request.tx, request.audience).latest()
    return [Moment.model_validate(each) for each in found if before is None or each.id < before][:limit]


@router.delete("/moments/{id}", status_code=204)
def unpin_moment(caller: Person, id: Id) -> None:
    """Unpin a moment."""
    with caller.request() as request:
        if Moments(request.tx, request.audience).get(id) is None:
            raise not_found("moment")
        moment_service.remove(request, id)
