"""An intent is a grammar for one kind of request. It takes a message only if it accounts for all of it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from core.agent.request import Request
from core.base.replies import Reply
from core.routing.classifier import Label


@dataclass(frozen=True)
class Match:
    """What a grammar made of a message, and how to carry that out with no model."""

    parsed: Any
    handler: Callable[[Request, Any], Reply | None]
    """Takes `parsed`. It returns None if the words fit nothing that is stored, and the model then answers."""
    kind: str
    """A word for what is asked, such as "cancel"."""
    label: Label = "other"
    is_certain: bool = field(default=True, kw_only=True)
    """Otherwise it is a request only if it fits something that is stored."""
    lacks_time: bool = field(default=False, kw_only=True)
    may_ask: bool = field(default=False, kw_only=True)
    """A reply that is about nothing is a question to the asker."""
    needs_mention: bool = field(default=False, kw_only=True)
    """It is not taken from what was only overheard in a room."""

    def handle(self, request: Request) -> Reply | None:
        return self.handler(request, self.parsed)


Intent = Callable[[str], Match | None]
"""It is given a message's text, and does no I/O."""
