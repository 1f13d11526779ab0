"""Starts and checks a platform, importing its library only then."""

import asyncio
from pkgutil import resolve_name

from bots.common.adapter import Adapter
from bots.common.context import AdapterContext
from cli.config import variable
from core.base.errors import Fault
from core.config.live import Finding
from core.config.platform import Platform
from core.config.settings import Settings
from core.db.runtime import Runtime
from core.net import addresses


def set_in(settings: Settings) -> list[Platform]:
    return [platform for platform in settings.platforms if platform.is_set(settings)]


def adapter(platform: Platform, runtime: Runtime) -> Adapter:
    if problem := _cleartext_problem(platform, runtime.settings):
        raise Fault(problem)
    made: Adapter = resolve_name(platform.adapter)(AdapterContext(runtime, platform.name, runtime.settings))
    return made


def check(platform: Platform, settings: Settings) -> list[Finding]:
    if problem := _cleartext_problem(platform, settings):
        return [Finding("fault", platform.title, problem)]
    findings: list[Finding] = asyncio.run(resolve_name(platform.checks)(settings))
    return findings


def _cleartext_problem(platform: Platform, settings: Settings) -> str | None:
    """Return why its login must not be sent, if it would go in clear."""
    for secret in platform.form.values():
        if secret.sent_to and addresses.is_cleartext(getattr(settings, secret.sent_to) or ""):
            return f"{variable(secret.sent_to)} {addresses.CLEARTEXT}. Use https://."
    return None
