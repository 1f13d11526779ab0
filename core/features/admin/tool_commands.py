"""Seeing the tools, saying which to prefer, and the owner's say over who may use them."""

from typing import get_args

from core.agent import permissions, tool_stats
from core.agent.permissions import MemberRole, Permission
from core.agent.request import Refused, Request
from core.agent.tool_stats import PREFERENCE_LIFETIME
from core.agent.tools import InternalTool, Tool
from core.base.i18n import N_, _, ngettext
from core.base.replies import Reply
from core.base.text import literal, one_line
from core.features.admin import tool_grants

_VOTES = {"prefer": 2, "avoid": -2}
_ROLES: dict[str, MemberRole] = {"owner": "owner", "me": "owner", "member": "member", "members": "member"}
_FOR_ALL = N_("/tools prefer NAME and /tools avoid NAME decide between tools that do the same.")
_FOR_OWNER = N_('/tools allow NAME, ask NAME and deny NAME set yours; add "for members" to set theirs.')


def tools(request: Request, words: str) -> Reply:
    how = f"{_(_FOR_ALL)} {_(_FOR_OWNER) if request.asker.runs_install else ''}".strip()
    if not words:
        return Reply(f"{_listing(request)}\n\n{how}")
    match [word for word in words.split() if word.lower() != "for"]:
        case [verb, name] if verb.lower() in _VOTES:
            tool = tool_grants.find_tool(visible(request), name)
            tool_stats.vote(request.tx, request.asker.id, tool.name, _VOTES[verb.lower()], request.now)
            if verb.lower() == "prefer":
                said = _("I'll prefer `{name}` where another would do.", name=tool.name)
            else:
                said = _("I'll avoid `{name}` where another would do.", name=tool.name)
            return Reply(f"{said} {_('That fades over {days} days.', days=PREFERENCE_LIFETIME.days)}")
        case [verb, name, *who] if verb.lower() in get_args(Permission) and (
            role := _ROLES.get(" ".join(who).lower() or "me")
        ):
            return _permit(request, name, role, verb.lower())  # type: ignore[arg-type]
    raise Refused(how)


def visible(request: Request) -> list[Tool]:
    """Return the tools to list. Whoever cannot use a tool is not told of it, unless they could change that."""
    role = permissions.role_of(request.asker)
    chosen = permissions.chosen(request.tx, role)
    return [
        tool
        for tool in request.tools()
        if (role == "owner" or chosen.get(tool.name, permissions.default(tool, role)) != "deny")
        and not (request.conversation.is_room and tool.is_private)
    ]


def _unattended(request: Request) -> list[str]:
    is_for_owner = request.asker.runs_install and not request.conversation.is_room
    return tool_grants.unattended_names(request.settings) if is_for_owner else []


def _permit(request: Request, name: str, role: MemberRole, permission: Permission) -> Reply:
    if not request.asker.runs_install or request.conversation.is_room:
        raise Refused(_("Only my owner can change that, in a private chat."))
    tool = tool_grants.permit(request.tx, request.settings, request.tools(), name, role=role, permission=permission)
    if tool is None:
        return Reply(_("`{name}` is now set to {permission}.", name=name, permission=permission))
    if role == "owner":
        text = _("`{name}` is now set to {permission} for you.", name=tool.name, permission=permission)
    else:
        text = _("`{name}` is now set to {permission} for members.", name=tool.name, permission=permission)
    if permission == "allow" and tool.effect != "reads":
        text += " " + _("I still ask while I have outside text in view.")
    return Reply(text)


def _listing(request: Request) -> str:
    seen = visible(request)
    known = tool_stats.for_tools(request.tx, [tool.name for tool in seen], request.asker.id, request.now)
    roles: tuple[MemberRole, ...] = ("owner", "member") if request.asker.runs_install else ("member",)
    chosen = {role: permissions.chosen(request.tx, role) for role in roles}

    def row(tool: Tool) -> str:
        own, *others = (chosen[role].get(tool.name, permissions.default(tool, role)) for role in roles)
        notes: list[str] = [own] if own != "allow" or not isinstance(tool, InternalTool) else []
        notes += [_("members: {permission}", permission=other) for other in others if other != own]
        if (record := known[tool.name]).attempts and request.asker.runs_install:
            notes.append(
                ngettext(
                    "{worked} of {count} call worked",
                    "{worked} of {count} calls worked",
                    record.attempts,
                    worked=record.successes,
                )
            )
        return f"- `{tool.name}`: {literal(one_line(_(tool.summary), 100))}" + (
            f" ({'; '.join(notes)})" if notes else ""
        )

    outside = sorted(
        (tool for tool in seen if not isinstance(tool, InternalTool)), key=lambda t: -known[t.name].score()
    )
    skills = "\n".join(row(tool) for tool in seen if isinstance(tool, InternalTool))
    by_itself = _("runs by itself")
    rows = [f"- `{name}`: {by_itself} ({chosen['owner'].get(name, 'allow')})" for name in _unattended(request)]
    others = "\n".join([*map(row, outside), *rows]) or _(
        "None. Whoever runs me can add web search, email, MCP servers and more."
    )
    return f"**{_('Skills')}**\n\n{skills}\n\n**{_('Tools')}**\n\n{others}"
