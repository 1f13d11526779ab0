"""Background tasks. A task is proposed in a chat."""

from datetime import datetime
from typing import Literal, Self

from pydantic import BaseModel, Field

from core.agent.request import Request
from core.features.tasks import cards, store
from core.features.tasks import service as task_service
from core.intake import http_requests
from web.api.schemas import Id, Limit, RequestBody, ResponseBody, api_router
from web.callers import Person
from web.errors import not_found, refusals_as_bad_field

router = api_router("Tasks and tools")

Verb = Literal["accept", "pause", "resume", "cancel", "low", "normal", "high"]


class Step(ResponseBody):
    number: int
    text: str
    after: list[int]
    result: str | None


class Task(BaseModel):
    id: int
    goal: str
    state: store.State
    status: str = Field(description="Its state in words, with what it is waiting for.")
    priority: store.Priority
    note: str
    created_at: datetime
    steps: list[Step]

    @classmethod
    def of(cls, request: Request, stored: store.Task) -> Self:
        steps = store.steps_of(request.tx, stored)
        return cls.model_validate(vars(stored) | {"status": cards.state_of(stored), "steps": steps})


class Steering(RequestBody):
    do: Verb = Field(description="The last three set its priority.")


def _task(request: Request, task_id: int) -> Task:
    if (stored := store.get(request.tx, request.audience, task_id)) is None:
        raise not_found("task")
    return Task.of(request, stored)


@router.get("/tasks")
def list_tasks(caller: Person, limit: Limit = 20) -> list[Task]:
    """List the open tasks, and then the latest."""
    with caller.request() as request:
        return [Task.of(request, each) for each in store.visible(request.tx, request.audience, limit)]


@router.get("/tasks/{id}")
def read_task(caller: Person, id: Id) -> Task:
    """Show a task, with its steps and their results."""
    with caller.request() as request:
        return _task(request, id)


@router.post("/tasks/{id}")
def steer_task(caller: Person, id: Id, body: Steering) -> Task:
    """Accept, pause, resume or cancel a task, or set its priority."""
    with caller.request() as request, refusals_as_bad_field("do"):
        http_requests.follow_up(request, task_service.apply_change(request, _task(request, id).id, verb=body.do))
        return _task(request, id)
