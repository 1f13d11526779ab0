"""What the pages of settings share: showing their forms, and acting on one that was sent."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Request, Response

from core.config.live import Finding
from core.features.admin import settable
from web.dashboard.sessions import SignedIn
from web.errors import BadField
from web.features.admin.pages.setting_fields import changes_in, fields


async def _posted(request: Request) -> Mapping[str, str]:
    return {name: value.strip() for name, value in (await request.form()).items() if isinstance(value, str)}


Posted = Annotated[Mapping[str, str], Depends(_posted)]


@dataclass(frozen=True)
class Outcome:
    """What became of a form. One with findings is shown on its own card."""

    group: str
    notice: str
    findings: Sequence[Finding] = ()


def page(visitor: SignedIn, template: str, outcome: Outcome | None = None, **values: object) -> Response:
    configuration = visitor.caller.runtime.configuration
    return visitor.page(
        template,
        shown=configuration.shown(),
        problems=configuration.problems,
        groups=settable.groups(configuration.settings),
        fields=fields(configuration.settings),
        outcome=outcome,
        **values,
    )


def submit(
    visitor: SignedIn, posted: Mapping[str, str], groups: Collection[str], testable: Collection[str] = ()
) -> Outcome:
    """Test and store one group's form, or drop all of the group. With nothing changed, test what is in force."""
    configuration = visitor.caller.runtime.configuration
    group = posted.get("group", "")
    if group not in groups:
        raise BadField("group", f"must be one of {', '.join(groups)}")
    names = settable.groups(configuration.settings)[group]
    if posted.get("then") == "remove":
        configuration.change(dict.fromkeys(names))
        return Outcome(group, "What was stored is removed.")
    if changes := changes_in(names, posted, configuration.shown()):
        return Outcome(group, "Saved. It needs no restart.", configuration.change(changes))
    findings = [finding for part in testable if part == group for finding in configuration.check(part)]
    return Outcome(group, "Nothing was changed.", findings)
