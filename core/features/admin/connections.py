"""The parts of an install that depend on a server elsewhere, and the settings by which each reaches it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from core.config.live import ModelRole
from core.config.platform import Platform
from core.config.settings import Settings
from core.db.part_failures import TOOL_SETTINGS
from core.features.admin import settable
from core.llm.targets import targets, transcription_target

_TOOL_TITLES = {"search_web": "Web search", "send_email": "Email", "calendar": "The calendar"}


@dataclass(frozen=True)
class Connection:
    name: str
    title: str
    group: str
    """The one of `settable.groups` that sets it."""
    connection: Callable[[Settings], object]
    """All that its connection depends on, or None while it is off."""


def _model(role: ModelRole, settings: Settings) -> object:
    """Return what a role connects with, or None if it only borrows the reply model or its server."""
    if role == "transcription":
        has_own = settings.transcription_base_url or settings.transcription_api_key
        return transcription_target(settings) if has_own else None
    found = targets(settings)
    if role == "reply":
        return (found[role], settings.model_timeout, settings.model_context) if found else None
    return found.get(role) if found.get(role) != found.get("reply") else None


def _platform(platform: Platform, settings: Settings) -> object:
    if not platform.is_set(settings):
        return None
    return [getattr(settings, name) for name, field in platform.form.items() if field.affects_connection]


def _setting(name: str, settings: Settings) -> object:
    return getattr(settings, name)


def parts(settings: Settings) -> tuple[Connection, ...]:
    return (
        *(Connection(role, f"The {role} model", role, partial(_model, role)) for role in settable.MODEL_ROLES),
        Connection("embedding", "The embedding model", "", partial(_setting, "embedding_base_url")),
        *(Connection(each.name, each.title, each.name, partial(_platform, each)) for each in settings.platforms),
        *(
            Connection(tool, _TOOL_TITLES[tool], "tools", partial(_setting, name))
            for tool, name in TOOL_SETTINGS.items()
        ),
    )


def changed(before: Settings, after: Settings) -> list[Connection]:
    """Return the parts that would connect in another way, or start or stop."""
    return [part for part in parts(after) if part.connection(before) != part.connection(after)]
