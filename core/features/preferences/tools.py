"""The model's way to a person's settings."""

from typing import Annotated, Literal

from pydantic import Field

from core.agent.request import Refused, Request
from core.agent.tools import Arguments, Description, ToolOutcome, internal_tool
from core.base.i18n import _
from core.language import locales
from core.routing.commands import Invocation


def _describe(_request: Request, arguments: Arguments) -> Description:
    value = arguments["value"].strip()
    if arguments["setting"] == "home":
        return Description(_("Make this your home chat"))
    if arguments["setting"] == "timezone":
        return Description(_("Change your time zone"), ((_("New setting"), value),))
    locale = locales.find(value)
    shown = locales.display_name(locale) if locale else value
    return Description(_("Change this chat's language"), ((_("New setting"), shown),))


@internal_tool(
    "keeps",
    describe=_describe,
    triggers=("my time zone", "my timezone", "change the language", "speak to me in", "my home chat"),
)
def settings(
    request: Request,
    setting: Literal["timezone", "language", "home"],
    value: Annotated[str, Field(description="timezone: an IANA name; language: a code such as de, or auto")] = "",
) -> ToolOutcome:
    """Change the person's time zone or language, or make this their home chat."""
    if setting != "home" and not value.strip():
        raise Refused("Give the value.")
    reply = Invocation(setting, value.strip(), request.features.commands).run(request)
    assert reply
    return ToolOutcome(reply.text, reply)
