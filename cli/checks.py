"""The checks that `setup`, `doctor` and the dashboard share."""

import logging
from dataclasses import replace

from cli import platforms
from cli.logs import redact
from cli.model_checks import check_model
from core.agent import toolbox
from core.base.text import storable
from core.config.live import Finding
from core.config.settings import Settings
from core.features.admin import settable
from core.features.registry import FEATURES
from core.llm.targets import targets, transcription_target

log = logging.getLogger(__name__)


def _redacted(finding: Finding, settings: Settings | None) -> Finding:
    one_line = " ".join(storable(finding.text).split())
    return replace(finding, text=redact(one_line, settings.secrets() if settings else ()))


def as_line(finding: Finding, settings: Settings | None) -> str:
    return f"{finding.level:5}  {finding.part}: {_redacted(finding, settings).text}"


def check_part(settings: Settings, part: str) -> list[Finding]:
    """Test a model's role, a platform, a tool or all the tools. It never raises, whatever a server answers."""
    try:
        findings = _findings(settings, part) or [Finding("note", part, "Nothing is set, so there is nothing to test.")]
    except Exception as error:
        log.exception("check.failed part=%s", part)
        findings = [Finding("fault", part, f"The test broke off ({type(error).__name__}). Check its settings.")]
    return [_redacted(finding, settings) for finding in findings]


def _findings(settings: Settings, part: str) -> list[Finding]:
    for role in settable.MODEL_ROLES:
        if role == part:
            target = transcription_target(settings) if role == "transcription" else targets(settings).get(role)
            return check_model(settings, role, target) if target else []
    if platform := settings.platform(part):
        return platforms.check(platform, settings) if platform.is_set(settings) else []
    return check_tools(settings, None if part == "tools" else part)


def check_tools(settings: Settings, only: str | None = None) -> list[Finding]:
    wanted = [each for each in FEATURES.builtin_tools if only in (None, each.tool.name)]
    return [
        Finding("fault" if problem else "ok", f"tool {name}", problem or "ready")
        for name, problem in toolbox.check_all(wanted, settings)
    ]
