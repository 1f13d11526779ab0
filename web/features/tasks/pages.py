"""The page of background tasks."""

from typing import Annotated

from fastapi import Form, Response

from web.api.schemas import Id
from web.dashboard.sessions import Visitor, page_router
from web.features.tasks import api

router = page_router()


@router.get("/tasks")
def show_tasks(visitor: Visitor) -> Response:
    return visitor.page("tasks/tasks.html", tasks=api.list_tasks(visitor.caller))


@router.post("/tasks/{id}")
def steer_task(visitor: Visitor, id: Id, do: Annotated[api.Verb, Form()]) -> Response:
    api.steer_task(visitor.caller, id, api.Steering(do=do))
    return visitor.redirect("/tasks")
