"""Which model, on which server, plays each role."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from pydantic import SecretStr

from core.config.settings import Settings
from core.llm.types import Role

if TYPE_CHECKING:
    from core.llm.endpoint import Endpoint

OPENAI = "https://api.openai.com/v1"


@dataclass(frozen=True)
class Target:
    base_url: str
    model: str
    key: SecretStr | None = field(default=None)

    @property
    def name(self) -> str:
        """The server and the model, without any login that the address holds."""
        return f"{self.base_url.rpartition('@')[2]} {self.model}"


def targets(settings: Settings) -> dict[Role, Target]:
    """Return the target of each role, or none when no model is set."""
    if not settings.model:
        return {}
    reply = Target(settings.openai_base_url or OPENAI, settings.model, settings.openai_api_key)
    found: dict[Role, Target] = {"reply": reply, "background": reply}
    others: tuple[Role, ...] = ("background", "fallback", "triage")
    for role in others:
        if model := getattr(settings, f"{role}_model"):
            url = getattr(settings, f"{role}_base_url") or reply.base_url
            # The reply model's key is never sent to another server.
            key = getattr(settings, f"{role}_api_key") or (reply.key if url == reply.base_url else None)
            found[role] = Target(url, model, key)
    return found


def transcription_target(settings: Settings) -> Target | None:
    reply = targets(settings).get("reply")
    if settings.transcription_base_url or settings.transcription_api_key:
        url = settings.transcription_base_url or OPENAI
        shared_key = reply.key if reply and reply.base_url == url else None
        return Target(url, settings.transcription_model, settings.transcription_api_key or shared_key)
    return Target(reply.base_url, settings.transcription_model, reply.key) if reply else None


def connect(target: Target, settings: Settings) -> "Endpoint":
    """Return an endpoint for the target.

    The client library takes most of a second to import, which only a process that has a model should pay.
    """
    from core.llm.endpoint import Endpoint

    return Endpoint(target, settings)
