"""The checks that `setup`, `doctor` and the dashboard share."""

import io
import logging
import time
import wave
from dataclasses import replace

from cli.config import variable
from cli.logs import redact
from cli.platforms import PLATFORMS
from core.configuration import Finding, ModelRole
from core.models.endpoint import Endpoint
from core.models.models import PING
from core.models.talk import ModelError
from core.models.targets import Target, targets, transcription_target
from core.settings import Settings
from core.stored import settable
from core.text import clip, storable
from core.tools.builtin import checks as tools

log = logging.getLogger(__name__)


def _fit_to_show(finding: Finding, settings: Settings | None) -> Finding:
    return replace(
        finding, text=redact(" ".join(storable(finding.text).split()), settings.secrets() if settings else ())
    )


def as_line(finding: Finding, settings: Settings | None) -> str:
    return f"{finding.level:5}  {finding.part}: {_fit_to_show(finding, settings).text}"


def check_part(settings: Settings, part: str) -> list[Finding]:
    """A model's role, a platform or the tools. It never raises, whatever a server answers."""
    try:
        findings = _findings(settings, part) or [Finding("note", part, "Nothing is set, so there is nothing to test.")]
    except Exception as error:
        log.exception("check.failed part=%s", part)
        findings = [Finding("fault", part, f"The test broke off ({type(error).__name__}). Check its settings.")]
    return [_fit_to_show(finding, settings) for finding in findings]


def _findings(settings: Settings, part: str) -> list[Finding]:
    for role in settable.MODEL_ROLES:
        if role == part:
            target = transcription_target(settings) if role == "transcription" else targets(settings).get(role)
            return [check_model(settings, role, target)] if target else []
    for platform in PLATFORMS:
        if platform.name == part:
            return platform.check(settings) if platform.is_set(settings) else []
    return check_tools(settings)


def check_tools(settings: Settings) -> list[Finding]:
    return [
        Finding("fault" if problem else "ok", f"tool {name}", problem or "ready")
        for name, problem in tools.check(settings)
    ]


def _silence() -> bytes:
    with wave.open(audio := io.BytesIO(), "wb") as writer:
        writer.setparams((1, 2, 16000, 0, "NONE", ""))
        writer.writeframes(bytes(32000))
    return audio.getvalue()


def check_model(settings: Settings, role: ModelRole, target: Target) -> Finding:
    """Asks for a real completion, as a list of models proves neither the key nor the credit."""
    part = f"{role} model"
    began = time.monotonic()
    try:
        if role == "transcription":
            Endpoint(target, settings).transcribe("silence.wav", _silence())
        else:
            assembly, size = Endpoint(target, settings).stream(PING, output_tokens=16)
            assembly.finish(size, starts_unmarked=False)
    except ModelError as error:
        model, url, key = map(variable, settable.provider(role))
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
