"""Every command, button and tool. /help, the platforms' menus and docs/commands.md come from here."""

import difflib
import re
from collections.abc import Callable
from dataclasses import dataclass

from core.act.request import Request
from core.replies import Reply
from core.skills import conversation, recall, schedule, timezone, usage


@dataclass(frozen=True)
class Command:
    name: str
    arguments: str
    summary: str
    run: Callable[[Request, str], Reply]

    @property
    def usage(self) -> str:
        return f"/{self.name} {self.arguments}".strip()


def _help(_: Request, __: str) -> Reply:
    rows = "\n".join(f"- {command.usage}: {command.summary}" for command in COMMANDS)
    return Reply(f"Talk to me as you would to anyone, or use a command.\n\n{rows}")


COMMANDS = (
    Command("start", "", "Say hello", conversation.start),
    Command("help", "", "List the commands", _help),
    Command("new", "", "Start a fresh topic", conversation.new),
    Command("stop", "", "Cancel the answer in progress", conversation.stop),
    Command("remind", "WHEN to WHAT", "Set a reminder", schedule.remind),
    Command("reminders", "", "List and cancel reminders", schedule.reminders),
    Command("timezone", "[ZONE]", "Show or set your time zone", timezone.timezone),
    Command("usage", "", "Show the tokens you have used", usage.usage),
)

BUTTONS: dict[str, Callable[[Request, int], Reply]] = {
    "reminder.undo": schedule.undo,
    "reminder.drop": schedule.drop,
}

TOOLS = (schedule.schedule, recall.recall)

_BY_NAME = {command.name: command for command in COMMANDS}
_INVOCATION = re.compile(r"(?P<mark>[/!])(?P<name>[a-z]\w{0,31})(?:\s+(?P<words>.*))?", re.IGNORECASE | re.DOTALL)


@dataclass(frozen=True)
class Invocation:
    name: str
    words: str

    @property
    def is_known(self) -> bool:
        return self.name in _BY_NAME

    def run(self, request: Request) -> Reply:
        if self.is_known:
            return _BY_NAME[self.name].run(request, self.words)
        guess = "".join(f" Did you mean /{name}?" for name in difflib.get_close_matches(self.name, _BY_NAME, 1, 0.7))
        return Reply(f"I don't know /{self.name}.{guess} /help lists the commands.")


def invocation(text: str) -> Invocation | None:
    """The command that a message gives. "!important" is only a command if there is one of that name."""
    match = _INVOCATION.fullmatch(text.strip())
    if match is None:
        return None
    found = Invocation(match["name"].lower(), match["words"] or "")
    return found if found.is_known or match["mark"] == "/" else None


def press(request: Request, action: str) -> Reply:
    """A client can send any action, so each handler checks what the presser may do."""
    match = re.fullmatch(r"([\w.]+):([0-9]{1,15})", action)
    if match and match[1] in BUTTONS:
        return BUTTONS[match[1]](request, int(match[2]))
    return Reply("That button no longer works.")
