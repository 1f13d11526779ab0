"""The owner's say over who may use each tool, for /tools and the dashboard alike."""

import difflib
from collections.abc import Sequence
from dataclasses import dataclass

from core.agent import permissions
from core.agent.permissions import MemberRole, Permission
from core.agent.request import Refused
from core.agent.tools import InternalTool, Tool
from core.base.i18n import _
from core.base.text import literal, one_line
from core.config.settings import Settings
from core.db.database import Tx
from core.features.local_tools import registry as local_tool_registry
from core.features.local_tools.registry import LocalTool


@dataclass(frozen=True)
class Grant:
    name: str
    summary: str
    is_skill: bool
    owner: Permission
    member: Permission | None
    """None for a tool that runs only by itself."""
    is_local: bool | None = None
    """None for a tool that cannot be marked as local."""


def unattended_names(settings: Settings) -> list[str]:
    """Return the names of the local tools that only a schedule or a webhook starts."""
    found = local_tool_registry.everything(settings)
    return [tool.name for tool in found if isinstance(tool, LocalTool) and not tool.manifest.on_demand]


def find_tool(known: Sequence[Tool], name: str) -> Tool:
    if tool := next((tool for tool in known if tool.name.lower() == name.lower()), None):
        return tool
    guesses = difflib.get_close_matches(name, [tool.name for tool in known], 1)
    missing = _("There is no tool called {name} here.", name=literal(one_line(name, 64)))
    offers = [_("Did you mean `{name}`?", name=each) for each in guesses]
    raise Refused(" ".join([missing, *offers, _("/tools lists them.")]))


def listing(tx: Tx, settings: Settings, tools: Sequence[Tool]) -> list[Grant]:
    owner = permissions.chosen(tx, "owner")
    member = permissions.chosen(tx, "member")
    marked = permissions.marked_local(tx)
    on_demand = [
        Grant(
            tool.name,
            one_line(tool.summary, 100),
            isinstance(tool, InternalTool),
            owner.get(tool.name, permissions.default(tool, "owner")),
            member.get(tool.name, permissions.default(tool, "member")),
            tool.name in marked if permissions.can_be_local(tool) else None,
        )
        for tool in permissions.with_local_marks(tx, tools)
    ]
    alone = [
        Grant(name, "Runs by itself", is_skill=False, owner=owner.get(name, "allow"), member=None)
        for name in unattended_names(settings)
    ]
    return [*on_demand, *alone]


def permit(
    tx: Tx, settings: Settings, tools: Sequence[Tool], name: str, *, role: MemberRole, permission: Permission
) -> Tool | None:
    """Set a role's permission, and return the tool, unless it is one that runs by itself."""
    if name in unattended_names(settings) and role == "owner":
        if permission == "ask":
            raise Refused(
                _("`{name}` runs only by itself, with nobody to ask. It can be allowed or denied.", name=name)
            )
        permissions.choose(tx, name, role, permission)
        return None
    tool = find_tool(tools, name)
    permissions.choose(tx, tool.name, role, permission)
    return tool


def mark_local(tx: Tx, tools: Sequence[Tool], name: str, *, is_local: bool) -> str:
    """Mark a tool as one that only reads, on this machine, or take that back. Return its name."""
    if not is_local and name in permissions.marked_local(tx):  # Its server may be down, or gone.
        permissions.mark_local(tx, name, is_local=False)
        return name
    tool = find_tool(tools, name)
    if is_local and not permissions.can_be_local(tool):
        raise Refused(
            _(
                "`{name}` can't be marked as local: I know what it does, or it says that it changes things.",
                name=tool.name,
            )
        )
    permissions.mark_local(tx, tool.name, is_local=is_local)
    return tool.name
