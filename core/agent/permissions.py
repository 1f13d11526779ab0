"""Who may use which tool: allow, ask or deny, by role."""

from dataclasses import dataclass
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
