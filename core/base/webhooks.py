"""How the HTTP server hands a platform's request to its adapter, with neither knowing the other."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class HookRequest:
    headers: Mapping[str, str]
    """Their names are in lower case."""
    body: bytes


@dataclass(frozen=True)
class HookResponse:
    status: int
    body: str = ""
    content_type: str = "text/plain"


Webhook = Callable[[HookRequest], Awaitable[HookResponse]]


def path(platform: str) -> str:
    return f"/webhooks/{platform}"
