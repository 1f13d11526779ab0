"""Checks of the outside parts, shared by `setup` and `doctor`."""

import asyncio
import time
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from bots.adapter import SendError
from bots.telegram.client import PRIVACY_MODE, Client, translated
from cli.config import variable
from cli.logs import redact
from core.errors import Fault
from core.models.endpoint import Endpoint
from core.models.models import PING
from core.models.talk import ModelError, Role
from core.models.targets import Target
from core.settings import Settings
from core.text import clip


@dataclass(frozen=True)
class Finding:
    level: Literal["ok", "note", "fault"]
    part: str
    text: str

    def line(self, settings: Settings | None) -> str:
        text = redact(" ".join(self.text.split()), settings.secrets() if settings else ())
        return f"{self.level:5}  {self.part}: {text}"


def check_model(settings: Settings, role: Role, target: Target) -> Finding:
    """Asks for a real completion, as a list of models proves neither the key nor the credit."""
    part = f"{role} model"
    began = time.monotonic()
    try:
        assembly, size = Endpoint(target, settings).stream(PING, output_tokens=16)
        assembly.finish(size, starts_unmarked=False)
    except ModelError as error:
        names = ("model", "openai_base_url", "openai_api_key")
        if role != "reply":
            names = (f"{role}_model", f"{role}_base_url", f"{role}_api_key")
        model, url, key = map(variable, names)
        remedy = {
            401: f"Check {key}.",
            402: "Add credit, or choose another model.",
            403: f"Check that {key} may use this model.",
            404: f"Check {model}, and that {url} ends as the server expects, usually in /v1.",
            429: "Check the account's quota, or try again later.",
        }.get(error.status, f"Check {url} and {model}, and that the server is running.")
        said = f" ({clip(error.detail, 160)})" if error.detail else ""
        return Finding("fault", part, f"{target.model} at {target.base_url} failed: {error}{said}. {remedy}")
    return Finding("ok", part, f"{target.model} at {target.base_url} answered in {time.monotonic() - began:.1f} s")


def check_telegram(settings: Settings) -> list[Finding]:
    """It never polls, so it cannot take updates from a running gateway."""

    async def look() -> list[Finding]:
        client = Client(settings)
        try:
            me = await client.sign_in()
            findings = [Finding("ok", "Telegram", f"signed in as @{me.username}")]
            if not me.can_read_all_group_messages:
                findings.append(Finding("note", "Telegram", PRIVACY_MODE))
            with suppress(SendError), translated():
                if (await client.bot.get_webhook_info()).url:
                    text = (
                        "The bot has a webhook, which Bethink will remove. If another program needs it, make a new bot."
                    )
                    findings.append(Finding("note", "Telegram", text))
            return findings
        except (Fault, SendError) as error:
            return [Finding("fault", "Telegram", str(error))]
        finally:
            await client.close()

    return asyncio.run(look())
