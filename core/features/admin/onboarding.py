"""How far a new install has come: a model, a platform, and an owner who has claimed the bot there."""

from dataclasses import dataclass

from core.config.settings import Settings
from core.db.database import Tx
from core.features.admin.failing_parts import failing
from core.people import codes


@dataclass(frozen=True)
class SetupProgress:
    model: str | None
    platforms: tuple[str, ...]
    is_claimed: bool
    is_model_failing: bool
    is_platform_failing: bool

    @property
    def is_done(self) -> bool:
        return bool(self.model and self.platforms and self.is_claimed)

    @property
    def is_failing(self) -> bool:
        return self.is_model_failing or self.is_platform_failing


def platforms(settings: Settings) -> tuple[str, ...]:
    return tuple(platform.name for platform in settings.platforms if getattr(settings, platform.sign_in))


def progress(tx: Tx, settings: Settings) -> SetupProgress:
    parts = {each.part for each in failing(tx, settings)}
    return SetupProgress(
        settings.model,
        platforms(settings),
        is_claimed=codes.is_claimed(tx),
        is_model_failing="reply" in parts,
        is_platform_failing=any(platform.name in parts for platform in settings.platforms),
    )
