"""What Bethink says, before any platform has shaped it."""

import base64
from dataclasses import dataclass, field, replace
from typing import Literal

from core.base.i18n import N_, _
from core.base.ids import Item
from core.base.text import literal


@dataclass(frozen=True)
class Action:
    label: str
    action: str
    """Comes back in a button event: a verb, a colon and ids, in at most 64 bytes."""


@dataclass(frozen=True)
class Card:
    """A title, fields and buttons under a reply. Everything on a card is plain text."""

    title: str = ""
    fields: tuple[tuple[str, str], ...] = ()
    actions: tuple[Action, ...] = ()
    link: str = ""
    """The URL of the message that the card is about."""

    @property
    def markdown(self) -> str:
        lines = []
        if self.title:
            lines.append(f"**{literal(self.title)}**")
        lines += [f"{literal(name)}: {literal(value)}" for name, value in self.fields]
        if self.link:
            lines.append(f"[{_('Original')}](<{self.link}>)")
        return "\n".join(lines)


@dataclass(frozen=True)
class File:
    """A file that goes with a reply. Its text is sent as UTF-8, unless it stands for other bytes."""

    name: str
    text: str = field(repr=False)
    is_base64: bool = False

    @classmethod
    def of_bytes(cls, name: str, data: bytes) -> "File":
        return cls(name, base64.b64encode(data).decode(), is_base64=True)


@dataclass(frozen=True)
class Reply:
    text: str = ""
    """Markdown."""
    card: Card | None = None
    reaction: str = ""
    """An emoji to put on the person's message, instead of a text."""
    in_place: bool = False
    """Overwrite the message whose button was pressed, where the platform can."""
    remembered: str = ""
    """What the history keeps instead, if the reply holds a code."""
    about: tuple[Item, ...] = ()
    """What "that" will mean in the next message."""
    files: tuple[File, ...] = ()
    """Each follows the text as a message of its own. The history keeps only their names."""

    quotes_outside: bool = False
    """It holds outside text that `about` does not name."""
    is_aside: bool = False
    """It is no answer, so /pin passes over it."""

    def in_its_place(self) -> "Reply":
        return replace(self, in_place=True)

    def under(self, lead: str) -> "Reply":
        """Return it with some words above its own."""
        return replace(self, text="\n\n".join(filter(None, [lead, self.text])))

    @property
    def markdown(self) -> str:
        """All of it but the buttons and the files."""
        blocks = (self.text, self.card.markdown if self.card else "")
        return "\n\n".join(filter(None, blocks)) or self.reaction

    @property
    def actions(self) -> tuple[Action, ...]:
        return self.card.actions if self.card else ()


Mishap = Literal["too_large", "refused", "unconfirmed"]

_FILE_FAILURES: dict[Mishap, str] = {
    "too_large": N_("{name} is too large to send here."),
    "refused": N_("I wasn't allowed to send {name} here."),
    "unconfirmed": N_("I tried to send {name}, but can't tell whether it arrived."),
}


def instead_of_file(name: str, failure: Mishap) -> str:
    """Return the Markdown that says why a file was not sent."""
    remedy = _("On the server, `bethink export` gives the same data.")
    return f"{_(_FILE_FAILURES[failure], name=literal(name))} {remedy}"
