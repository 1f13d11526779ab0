"""The pages that show how each message was handled."""

from fastapi import Response

from web.api.schemas import Before, Id
from web.dashboard.sessions import Visitor, page_router
from web.features.conversation import api

router = page_router()

_PAGE = 30


@router.get("/turns")
def show_turns(visitor: Visitor, before: Before = None) -> Response:
    turns = api.list_turns(visitor.caller, before, _PAGE)
    return visitor.page("conversation/turns.html", turns=turns, has_more=len(turns) == _PAGE)


@router.get("/turns/{id}")
def show_trace(visitor: Visitor, id: Id) -> Response:
    return visitor.page("conversation/trace.html", trace=api.trace(visitor.caller, id))
