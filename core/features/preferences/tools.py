"""The model's way to a person's settings."""

from typing import Annotated, Literal

from pydantic import Field

from core.agent.request import Refused, Request
from core.agent.tools import ToolOutcome, internal_tool
from core.routing.commands import Invocation


@internal_tool(
    "keeps",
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
