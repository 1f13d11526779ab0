"""The owner's page of tools: their settings, and who may use each."""

from typing import Annotated

from fastapi import Form, Response

from core.agent.permissions import MemberRole, Permission
from core.features.admin import tool_grants
from web.api.schemas import Name
from web.dashboard.sessions import OwnerVisitor, SignedIn, page_router
from web.features.admin.pages import setting_forms
from web.features.admin.pages.setting_forms import Outcome, Posted

router = page_router("/tools")


def _page(visitor: SignedIn, outcome: Outcome | None = None) -> Response:
    runtime = visitor.caller.runtime
    app_state = visitor.caller.app_state
    tools = app_state.tools()
    with runtime.database.transaction() as tx:
        granted = tool_grants.listing(tx, runtime.settings, tools)
    return setting_forms.page(
        visitor, "admin/tool_settings.html", outcome, grants=granted, broken=app_state.toolbox.problems()
    )


@router.get("")
def show_tools(visitor: OwnerVisitor) -> Response:
    return _page(visitor)


@router.post("")
def change_tools(visitor: OwnerVisitor, posted: Posted) -> Response:
    outcome = setting_forms.submit(visitor, posted, ["tools"], ["tools"])
    return _page(visitor, outcome) if outcome.findings else visitor.redirect("/tools", outcome.notice)


@router.post("/permit")
def change_permission(
    visitor: OwnerVisitor,
    tool: Annotated[Name, Form()],
    owner: Annotated[Permission, Form()],
    member: Annotated[Permission | None, Form()] = None,
) -> Response:
    runtime = visitor.caller.runtime
    known = visitor.caller.app_state.tools()
    chosen: dict[MemberRole, Permission | None] = {"owner": owner, "member": member}
    with runtime.database.transaction() as tx:
        before = next((each for each in tool_grants.listing(tx, runtime.settings, known) if each.name == tool), None)
        for role, permission in chosen.items():
            # A default that was left alone must stay one: a chosen "ask" holds for harmless calls too.
            if permission and permission != getattr(before, role, None):
                tool_grants.permit(tx, runtime.settings, known, tool, role=role, permission=permission)
    return visitor.redirect("/tools", f"Saved for {tool}.")


@router.post("/local")
def mark_local(visitor: OwnerVisitor, tool: Annotated[Name, Form()], *, is_local: Annotated[bool, Form()]) -> Response:
    known = visitor.caller.app_state.tools()
    with visitor.caller.runtime.database.transaction() as tx:
        tool_grants.mark_local(tx, known, tool, is_local=is_local)
    return visitor.redirect("/tools", f"Saved for {tool}.")
