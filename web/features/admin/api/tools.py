"""The tools that a person may use."""

from pydantic import BaseModel

from core.agent import permissions
from core.agent.tools import Effect, InternalTool
from core.features.admin import tool_commands
from web.api.schemas import api_router
from web.callers import Person

router = api_router("Tasks and tools")


class Tool(BaseModel):
    __module__ = "web.api.tasks"  # Its public name in the OpenAPI document is made from this.

    name: str
    summary: str
    is_skill: bool
    effect: Effect
    permission: permissions.Permission
    is_local: bool


@router.get("/tools")
def list_tools(caller: Person) -> list[Tool]:
    """List the tools that you can see, and whether you may use each."""
    with caller.request() as request:
        role = permissions.role_of(request.asker)
        chosen = permissions.chosen(request.tx, role)
        marked = permissions.marked_local(request.tx)
        return [
            Tool(
                name=tool.name,
                summary=tool.summary,
                is_skill=isinstance(tool, InternalTool),
                effect=tool.effect,
                permission=chosen.get(tool.name, permissions.default(tool, role)),
                is_local=tool.name in marked and permissions.can_be_local(tool),
            )
            for tool in tool_commands.visible(request)
        ]
