"""The page of nudges and of Bethink's own questions."""

from typing import Annotated

from fastapi import Form, Response

from web.api.schemas import Before, Id
from web.dashboard.sessions import Visitor, page_router
from web.features.nudges import api

router = page_router()

_PAGE = 30


@router.get("/nudges")
def show_nudges(visitor: Visitor, before: Before = None) -> Response:
    caller = visitor.caller
    found = api.list_nudges(caller, before, _PAGE)
    chosen = api.read_preferences(caller)
    threads = api.list_threads(caller)
    return visitor.page(
        "nudges/nudges.html", nudges=found, has_more=len(found) == _PAGE, chosen=chosen, threads=threads
    )


@router.post("/nudges")
def change_nudges(
    visitor: Visitor,
    pace: Annotated[str | None, Form()] = None,
    quiet: Annotated[str | None, Form()] = None,
    brief: Annotated[str | None, Form()] = None,
) -> Response:
    changes = {"nudges": pace} if pace else {"quiet": quiet or "off", "brief": brief or "off"}
    api.change_preferences(visitor.caller, api.Changes.model_validate(changes))
    return visitor.redirect("/nudges", "Saved.")


@router.post("/nudges/threads/{id}/close")
def close_thread(visitor: Visitor, id: Id) -> Response:
    api.close_thread(visitor.caller, id)
    return visitor.redirect("/nudges", "I'll leave that alone.")
