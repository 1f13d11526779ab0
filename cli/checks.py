"""The check of a model, shared by `setup` and `doctor`."""

import time

from bots.adapter import Finding
from cli.config import variable
from cli.logs import redact
from core.models.endpoint import Endpoint
from core.models.models import PING
from core.models.talk import ModelError, Role
from core.models.targets import Target
from core.settings import Settings
from core.text import clip


def as_line(finding: Finding, settings: Settings | None) -> str:
    text = redact(" ".join(finding.text.split()), settings.secrets() if settings else ())
    return f"{finding.level:5}  {finding.part}: {text}"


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
