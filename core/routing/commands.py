"""Commands and buttons: how they are declared, recognised and run."""

import difflib
import inspect
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Literal

from core.agent.request import Request
from core.base.i18n import _
from core.base.replies import Reply

ButtonHandler = Callable[..., Reply | None]
"""Takes the request, and then the numbers that follow the button's action."""

_INVOCATION = re.compile(r"(?P<mark>[/!])(?P<name>[a-z]\w{0,31})(?:\s+(?P<words>.*))?", re.IGNORECASE | re.DOTALL)
_ROOT_FOLDER = re.compile(
    r"app|applications|bin|boot|data|dev|etc|home|lib(32|64)?|library|media|mnt|nix|opt|private|proc|root|run|sbin"
    r"|snap|srv|sys|system|tmp|users|usr|var|volumes|www"
)
_SENTENCE_ABOUT_PATH = re.compile(
    r"(is|was|has|does)(n['’]?t)?\b|(keeps|returns|gives|seems|won['’]?t|folder|directory|partition|endpoint|vs)\b"
    r"|(and|or) /",
    re.IGNORECASE,
)
_ALWAYS_MEANT = ("start", "help", "new", "stop")


@dataclass(frozen=True)
class Command:
    name: str
    arguments: str
    summary: str
    run: Callable[[Request, str], Reply | None]
    only: Literal["in private", "by the owner"] | None = field(default=None, kw_only=True)
    """The owner's commands are private too."""

    @property
    def usage(self) -> str:
        return f"/{self.name} {_(self.arguments)}".strip()


@dataclass(frozen=True)
class Invocation:
    name: str
    words: str
    commands: Mapping[str, Command] = field(repr=False)

    @property
    def is_known(self) -> bool:
        return self.name in self.commands

    @property
    def closest_command(self) -> str | None:
        """The command that the name may be a slip for."""
        swapped = [name for name in self.commands if sorted(name) == sorted(self.name)]
        similar = swapped or difflib.get_close_matches(self.name, self.commands, n=1, cutoff=0.7)
        return similar[0] if similar else None

    @property
    def is_meant(self) -> bool:
        """Whether it is meant as a command, and is not a sentence that begins with a path or the like."""
        is_talk = bool(_SENTENCE_ABOUT_PATH.match(self.words))
        if command := self.commands.get(self.name):
            if command.arguments or self.name in _ALWAYS_MEANT or self.words.lower() in ("", "please"):
                return True
            return not (is_talk or _ROOT_FOLDER.fullmatch(self.name))
        if is_talk or _ROOT_FOLDER.fullmatch(self.name) or len(self.name) == 1:
            return False
        return not self.words or self.closest_command is not None

    def run(self, request: Request) -> Reply | None:
        if command := self.commands.get(self.name):
            if command.only and request.conversation.is_room:
                return Reply(_("/{name} works only in a private chat with me.", name=self.name))
            if command.only == "by the owner" and not request.asker.runs_install:
                return Reply(_("Only my owner can use /{name}.", name=self.name))
            return command.run(request, self.words)
        sentences = [_("I don't know /{name}.", name=self.name), _("/help lists the commands.")]
        if self.closest_command:
            sentences.insert(1, _("Did you mean /{name}?", name=self.closest_command))
        return Reply(" ".join(sentences), is_aside=True)


def invocation(text: str, commands: Mapping[str, Command]) -> Invocation | None:
    """Return the command that a message gives. "!important" is only a command if there is one of that name."""
    match = _INVOCATION.fullmatch(text.strip())
    if match is None:
        return None
    found = Invocation(match["name"].lower(), match["words"] or "", commands)
    if match["mark"] == "!":
        return found if found.is_known else None
    return found if found.is_meant else None


def press(request: Request, action: str) -> Reply | None:
    """Run a button's handler. A client can send any action, so each handler checks what the presser may do."""
    verb, *ids = action.split(":")
    buttons = request.features.buttons
    try:
        numbers = [int(each) for each in ids if re.fullmatch("[0-9]{1,15}", each)]
        inspect.signature(buttons[verb]).bind(request, *numbers)
    except (KeyError, TypeError):
        return Reply(_("That button no longer works."))
    return buttons[verb](request, *numbers)
