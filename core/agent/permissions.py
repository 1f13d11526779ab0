"""Who may use which tool: allow, ask or deny, by role. And which tools the owner has marked as local."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from core.agent.tools import ExternalTool, Tool
from core.db.database import Tx
from core.people.accounts import Account

Permission = Literal["allow", "ask", "deny"]
MemberRole = Literal["owner", "member"]


@dataclass(frozen=True)
class _Chosen:
    tool: str
    permission: Permission


def role_of(account: Account) -> MemberRole:
    return "owner" if account.runs_install else "member"


def default(tool: Tool, role: MemberRole) -> Permission:
    if isinstance(tool, ExternalTool) and tool.is_private and role == "member":
        return "deny"
    return "ask" if tool.effect == "acts" else "allow"


def chosen(tx: Tx, role: MemberRole) -> dict[str, Permission]:
    """Return the permissions that the owner has set for a role, by tool."""
    rows = tx.all(_Chosen, "SELECT tool, permission FROM tool_permissions WHERE role = %(role)s", role=role)
    return {row.tool: row.permission for row in rows}


def choose(tx: Tx, tool: str, role: MemberRole, permission: Permission) -> None:
    tx.run(
        """
        INSERT INTO tool_permissions VALUES (%(tool)s, %(role)s, %(permission)s)
        ON CONFLICT (tool, role) DO UPDATE SET permission = excluded.permission
        """,
        tool=tool,
        role=role,
        permission=permission,
    )


def can_be_local(tool: Tool) -> bool:
    return isinstance(tool, ExternalTool) and tool.can_be_local


def marked_local(tx: Tx) -> set[str]:
    """Return the names of the tools of which the owner has said that they only read, and only on this machine."""
    return set(tx.column("SELECT tool FROM local_reads"))


def mark_local(tx: Tx, tool: str, *, is_local: bool) -> None:
    if is_local:
        tx.run("INSERT INTO local_reads VALUES (%(tool)s) ON CONFLICT DO NOTHING", tool=tool)
    else:
        tx.run("DELETE FROM local_reads WHERE tool = %(tool)s", tool=tool)


def with_local_marks(tx: Tx, tools: Sequence[Tool]) -> list[Tool]:
    """Return the tools, with those that are marked as local as ones that only read."""
    marked = marked_local(tx) if any(map(can_be_local, tools)) else set()
    return [replace(tool, effect="reads") if tool.name in marked and can_be_local(tool) else tool for tool in tools]
