"""The page of pinned moments."""

from fastapi import Response

from web.api.schemas import Before, Filter, Id
from web.dashboard.sessions import Visitor, page_router
from web.features.moments import api

router = page_router()

_PAGE = 30


@router.get("/moments")
def show_moments(visitor: Visitor, query: Filter = "", before: Before = None) -> Response:
    found = api.list_moments(visitor.caller, query, before, _PAGE)
    return visitor.page("moments/moments.html", moments=found, query=query, has_more=len(found) == _PAGE and not query)


@router.post("/moments/{id}/unpin")
def unpin_moment(visitor: Visitor, id: Id) -> Response:
    api.unpin_moment(visitor.caller, id)
    return visitor.redirect("/moments", "Unpinned.")
