"""Seeing the tools, saying which to prefer, and the owner's say over who may use them."""

from typing import get_args

from core.agent import approvals, permissions, tool_stats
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
_FOR_LOCAL = N_("/tools local NAME says that a tool only reads, on this machine, so that it need not ask.")


def tools(request: Request, words: str) -> Reply:
    how = " ".join(map(_, [_FOR_ALL, _FOR_OWNER, _FOR_LOCAL] if request.asker.runs_install else [_FOR_ALL]))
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
        case [verb, name] if verb.lower() in ("local", "nonlocal"):
            return _mark_local(request, name, is_local=verb.lower() == "local")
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
        for tool in permissions.with_local_marks(request.tx, request.tools())
        if (role == "owner" or chosen.get(tool.name, permissions.default(tool, role)) != "deny")
        and not (request.conversation.is_room and tool.is_private)
    ]


def _unattended(request: Request) -> list[str]:
    is_for_owner = request.asker.runs_install and not request.conversation.is_room
    return tool_grants.unattended_names(request.settings) if is_for_owner else []


def _check_owner(request: Request) -> None:
    if not request.asker.runs_install or request.conversation.is_room:
        raise Refused(_("Only my owner can change that, in a private chat."))


def _mark_local(request: Request, name: str, *, is_local: bool) -> Reply:
    _check_owner(request)
    name = tool_grants.mark_local(request.tx, request.tools(), name, is_local=is_local)
    if not is_local:
        return Reply(_("`{name}` is no longer marked as local.", name=name))
    if permissions.chosen(request.tx, "owner").get(name) == "ask":
        return Reply(
            _("`{name}` is marked as local, but is still set to ask. `/tools allow {name}` ends that.", name=name)
        )
    return Reply(approvals.local_notice(name))


def _permit(request: Request, name: str, role: MemberRole, permission: Permission) -> Reply:
    _check_owner(request)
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

    marked = permissions.marked_local(request.tx)

    def row(tool: Tool) -> str:
        own, *others = (chosen[role].get(tool.name, permissions.default(tool, role)) for role in roles)
        notes: list[str] = [own] if own != "allow" or not isinstance(tool, InternalTool) else []
        notes += [_("members: {permission}", permission=other) for other in others if other != own]
        if tool.name in marked and permissions.can_be_local(tool):
            notes.append(_("marked as local"))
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
