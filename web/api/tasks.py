"""Background tasks, and the tools that a person may use. A task is proposed in a chat."""

from datetime import datetime
from typing import Literal, Self

from pydantic import BaseModel, Field

from core.agent import permissions
from core.agent.request import Request
from core.agent.tools import Effect, InternalTool
from core.features.admin import tool_commands
from core.features.tasks import cards, store
from core.features.tasks import service as task_service
from core.intake import http_requests
from web.api.shapes import Body, Id, Limit, Shown, routes
from web.callers import Person
from web.errors import blaming, missing

router = routes("Tasks and tools")

Verb = Literal["accept", "pause", "resume", "cancel", "low", "normal", "high"]


class Step(Shown):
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


class Steering(Body):
    do: Verb = Field(description="The last three set its priority.")


class Tool(BaseModel):
    name: str
    summary: str
    is_skill: bool
    effect: Effect
    permission: permissions.Permission


def _task(request: Request, task_id: int) -> Task:
    if (stored := store.get(request.tx, request.audience, task_id)) is None:
        raise missing("task")
    return Task.of(request, stored)


@router.get("/tasks")
def list_tasks(caller: Person, limit: Limit = 20) -> list[Task]:
    """The open ones, and then the latest."""
    with caller.asking() as request:
        return [Task.of(request, each) for each in store.visible(request.tx, request.audience, limit)]


@router.get("/tasks/{id}")
def read_task(caller: Person, id: Id) -> Task:
    with caller.asking() as request:
        return _task(request, id)


@router.post("/tasks/{id}")
def steer_task(caller: Person, id: Id, body: Steering) -> Task:
    with caller.asking() as request, blaming("do"):
        http_requests.follow_up(request, task_service.alter(request, _task(request, id).id, verb=body.do))
        return _task(request, id)


@router.get("/tools")
def list_tools(caller: Person) -> list[Tool]:
    with caller.asking() as request:
        role = permissions.role_of(request.asker)
        chosen = permissions.chosen(request.tx, role)
        return [
            Tool(
                name=tool.name,
                summary=tool.summary,
                is_skill=isinstance(tool, InternalTool),
                effect=tool.effect,
                permission=chosen.get(tool.name, permissions.default(tool, role)),
            )
            for tool in tool_commands.visible(request)
        ]
