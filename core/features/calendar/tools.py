"""The owner's calendar."""

import re
from typing import Annotated, Literal

from pydantic import Field

from core.agent.request import Refused
from core.agent.tools import ToolContext, external_tool
from core.base.i18n import N_
from core.features.calendar import tool_calls
from core.features.calendar.spans import as_intended
from core.net.deadline import Deadline

# What each action needs, and what else it takes. An approval must not show an argument that is then ignored.
_ARGUMENTS = {
    "list": ((), ("title", "start", "end")),
    "add": (("title", "start"), ("end", "location", "notes", "repeat")),
    "move": (("title", "start", "new_start"), ("new_end",)),
    "remove": (("title", "start"), ("series",)),
}


@external_tool(
    "acts",
    read_actions=("list",),
    titles=tool_calls.TITLES,
    labels={"title": N_("Event")},
    describe=tool_calls.describe,
    is_harmless=tool_calls.is_harmless,
    confirm=tool_calls.confirm,
    triggers=(
        "what's on my calendar",
        "am I free on Friday",
        "put it in my calendar",
        "reschedule the meeting",
        "cancel my appointment",
    ),
    guide="Write times on the person's clock, with no Z. Add an offset only for another zone."
    " A day with no time makes an all-day event, and"
    " `end` is then its last day. An event lasts an hour unless you say otherwise. A list covers a week unless you give"
    " `end`, and `title` narrows it. To move or remove an event, list first, and give its exact title and present"
    " start. A move keeps its length. Of a repeating event only that one is changed, unless you remove the `series`."
    " It invites nobody, and a reminder in this chat is not a calendar event.",
)
def calendar(
    context: ToolContext,
    action: Literal["list", "add", "move", "remove"],
    *,
    title: str = "",
    start: Annotated[str, Field(description="2030-03-25T14:30, or a day; to move or remove, its present start")] = "",
    end: str = "",
    new_start: Annotated[str, Field(description="to move")] = "",
    new_end: str = "",
    location: str = "",
    notes: str = "",
    repeat: Literal["daily", "weekly", "monthly", "yearly"] | None = None,
    series: Annotated[bool, Field(description="remove every repetition")] = False,
) -> str:
    """List, add, move or remove calendar events."""
    from core.features.calendar.service import Agenda

    title = " ".join(_printable(title).split())
    location = _printable(location)
    notes = _printable(notes)
    times = {"start": start, "end": end, "new_start": new_start, "new_end": new_end}
    details = {"title": title, "location": location, "notes": notes, "repeat": repeat, "series": series}
    given = {name for name, value in (times | details).items() if value}
    needed, optional = _ARGUMENTS[action]
    if missing := [name for name in needed if name not in given]:
        raise Refused(f"To {action} an event, give `{'` and `'.join(missing)}`.")
    if given - {*needed, *optional}:
        raise Refused(f"`{action}` takes only `{'`, `'.join(needed + optional)}`.")
    start, end, new_start, new_end = (as_intended(written, context.now, context.zone) for written in times.values())
    with Deadline(context.timeout) as deadline:
        agenda = Agenda(context, deadline)
        match action:
            case "list":
                return agenda.show(start, end, title)
            case "add":
                return agenda.add(title, start, end, location=location, notes=notes, repeat=repeat)
            case "move":
                return agenda.move(title, start, new_start, new_end)
            case "remove":
                return agenda.remove(title, start, series=series)


def _printable(text: str) -> str:
    """Drop control characters, one of which can spoil the XML in which the server lists the whole calendar."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f\ufffe\uffff]", "", text).strip()
