"""How far a new install has come: a model, a platform, and an owner who has claimed the bot there."""

from dataclasses import dataclass
from typing import get_args

from core.config.live import PlatformName
from core.config.settings import Settings
from core.db.database import Tx
from core.features.admin.failing_parts import failing
from core.people import codes

_SIGN_IN = {"telegram": "telegram_bot_token", "slack": "slack_bot_token", "matrix": "matrix_user_id"}


@dataclass(frozen=True)
class SetupProgress:
    model: str | None
    platforms: tuple[PlatformName, ...]
    is_claimed: bool
    is_model_failing: bool
    is_platform_failing: bool

    @property
    def is_done(self) -> bool:
        return bool(self.model and self.platforms and self.is_claimed)

    @property
    def is_failing(self) -> bool:
        return self.is_model_failing or self.is_platform_failing


def platforms(settings: Settings) -> tuple[PlatformName, ...]:
    return tuple(name for name in get_args(PlatformName) if getattr(settings, _SIGN_IN[name]))


def progress(tx: Tx, settings: Settings) -> SetupProgress:
    parts = {each.part for each in failing(tx, settings)}
    return SetupProgress(
        settings.model,
        platforms(settings),
        is_claimed=codes.is_claimed(tx),
        is_model_failing="reply" in parts,
        is_platform_failing=not parts.isdisjoint(get_args(PlatformName)),
    )
