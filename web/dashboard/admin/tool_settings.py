"""The owner's page of tools: their settings, and who may use each."""

from typing import Annotated

from fastapi import Form, Response

from core.act.permissions import Permission, Role
from core.skills import grants
from web.api.shapes import Name
from web.dashboard.admin import setting_forms
from web.dashboard.admin.setting_forms import Outcome, Posted
from web.dashboard.visitors import OwnerVisitor, SignedIn, pages

router = pages("/tools")


def _page(visitor: SignedIn, outcome: Outcome | None = None) -> Response:
    install, backstage = visitor.caller.install, visitor.caller.backstage
    tools = backstage.tools()
    with install.database.transaction() as tx:
        granted = grants.listing(tx, install.settings, tools)
    return setting_forms.page(
        visitor, "tool_settings.html", outcome, grants=granted, broken=backstage.toolbox.problems()
    )


@router.get("")
def tools(visitor: OwnerVisitor) -> Response:
    return _page(visitor)


@router.post("")
def change_tools(visitor: OwnerVisitor, posted: Posted) -> Response:
    outcome = setting_forms.submit(visitor, posted, ["tools"], ["tools"])
    return _page(visitor, outcome) if outcome.findings else visitor.go("/tools", outcome.notice)


@router.post("/permit")
def permit(
    visitor: OwnerVisitor,
    tool: Annotated[Name, Form()],
    owner: Annotated[Permission, Form()],
    member: Annotated[Permission | None, Form()] = None,
) -> Response:
    install, known = visitor.caller.install, visitor.caller.backstage.tools()
    chosen: dict[Role, Permission | None] = {"owner": owner, "member": member}
    with install.database.transaction() as tx:
        for role, permission in chosen.items():
            if permission:
                grants.permit(tx, install.settings, known, tool, role, permission)
    return visitor.go("/tools", f"Saved for {tool}.")
