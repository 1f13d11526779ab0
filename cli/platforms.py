"""The platforms, each imported only if it is set up."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module

from bots.common.adapter import Adapter
from bots.common.context import AdapterContext
from cli.config import variable
from core.base.errors import Fault
from core.config.live import Finding
from core.config.settings import PLATFORM_NEEDS, Settings
from core.db.runtime import Runtime
from core.features.admin import settable
from core.net import addresses


@dataclass(frozen=True)
class Platform:
    """Its folder in `bots` has an `adapter` module with a class named for it, and a `checks` module."""

    name: str
    needs: tuple[str, ...]
    """Setting any of these switches it on, so that its checks can name the ones that are missing."""
    uses_webhook: Callable[[Settings], bool]
    keeps_messages: bool = True
    """For a bot that is away. A paused install stays away from such a platform, and only listens to any other."""

    @property
    def title(self) -> str:
        return self.name.title()

    def is_set(self, settings: Settings) -> bool:
        return any(getattr(settings, name) for name in self.needs)

    def read_from(self, settings: Settings) -> list[object]:
        """Its adapter is restarted when any of this changes."""
        return [getattr(settings, name) for name in settable.GROUPS[self.name]]

    def adapter(self, runtime: Runtime) -> Adapter:
        if problem := self._exposure(runtime.settings):
            raise Fault(problem)
        made: Adapter = getattr(import_module(f"bots.{self.name}.adapter"), f"{self.title}Adapter")(
            AdapterContext(runtime, self.name, runtime.settings)
        )
        return made

    def _exposure(self, settings: Settings) -> str | None:
        """Why its login must not be sent, if it would go in clear."""
        for name in {address for secret in self.needs for address in settable.SENT_TO.get(secret, ())}:
            if addresses.is_in_clear(getattr(settings, name) or ""):
                return f"{variable(name)} {addresses.IN_CLEAR}. Use https://."
        return None

    def check(self, settings: Settings) -> list[Finding]:
        if problem := self._exposure(settings):
            return [Finding("fault", self.title, problem)]
        findings: list[Finding] = asyncio.run(import_module(f"bots.{self.name}.checks").check(settings))
        return findings


TELEGRAM = Platform("telegram", PLATFORM_NEEDS["telegram"], lambda settings: settings.telegram_webhook)
SLACK = Platform("slack", PLATFORM_NEEDS["slack"], lambda settings: not settings.slack_app_token, keeps_messages=False)
MATRIX = Platform("matrix", PLATFORM_NEEDS["matrix"], lambda _: False)
PLATFORMS = (TELEGRAM, SLACK, MATRIX)


def set_in(settings: Settings) -> list[Platform]:
    return [platform for platform in PLATFORMS if platform.is_set(settings)]
