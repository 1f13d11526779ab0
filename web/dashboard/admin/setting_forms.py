"""What the pages of settings share: showing their forms, and acting on one that was sent."""

from collections.abc import Collection, Mapping
from typing import Annotated

from fastapi import Depends, Request, Response

from core.configuration import Checked, Finding
from core.stored import settable
from web.dashboard.admin.setting_fields import FIELDS, changes_in
from web.dashboard.visitors import SignedIn
from web.errors import BadField


async def _posted(request: Request) -> Mapping[str, str]:
    return {name: value.strip() for name, value in (await request.form()).items() if isinstance(value, str)}


Posted = Annotated[Mapping[str, str], Depends(_posted)]
Tested = Mapping[str, list[Finding]]


def page(visitor: SignedIn, template: str, tested: Tested | None = None, **values: object) -> Response:
    configuration = visitor.caller.install.configuration
    return visitor.page(
        template,
        shown=configuration.shown(),
        problems=configuration.problems,
        groups=settable.GROUPS,
        fields=FIELDS,
        tested=tested or {},
        **values,
    )


def submit(
    visitor: SignedIn, posted: Mapping[str, str], groups: Collection[str], testable: Collection[Checked] = ()
) -> Tested:
    """Stores one group's form, or drops all of the group. Returns the findings, if a test was asked for."""
    configuration, group = visitor.caller.install.configuration, posted.get("group", "")
    if group not in groups:
        raise BadField("group", f"must be one of {', '.join(groups)}")
    if posted.get("then") == "remove":
        configuration.change(dict.fromkeys(settable.GROUPS[group]))
    elif changes := changes_in(group, posted, configuration.shown()):
        configuration.change(changes)
    return {part: configuration.check(part) for part in testable if part == group and posted.get("then") == "test"}


def notice(posted: Mapping[str, str]) -> str:
    return "What was stored is removed." if posted.get("then") == "remove" else "Saved. It needs no restart."
