"""Which settings the web may change, and which server each secret is sent to.

Whatever runs programs, opens the host's files or network, or names Bethink's own servers and ports is left out.
"""

from collections.abc import Mapping
from typing import NamedTuple, get_args

from core.config.live import ModelRole
from core.config.schedules import ScheduleSettings
from core.config.settings import Settings
from core.llm.targets import OPENAI


class ProviderNames(NamedTuple):
    model: str
    base_url: str
    api_key: str


def provider(role: ModelRole) -> ProviderNames:
    if role == "reply":
        return ProviderNames("model", "openai_base_url", "openai_api_key")
    return ProviderNames(f"{role}_model", f"{role}_base_url", f"{role}_api_key")


MODEL_ROLES: tuple[ModelRole, ...] = get_args(ModelRole)

_GROUPS: dict[str, tuple[str, ...]] = {
    **{role: provider(role) for role in MODEL_ROLES},
    "limits": ("model_timeout", "model_context"),
    "budgets": (
        "member_budget",
        "person_budgets",
        "unattended_budget",
        "unattended_calls",
        "install_budget",
        "daily_tokens",
    ),
    "identity": ("name", "voice", "timezone"),
    "members": ("allow",),
    "tools": ("web_tools", "searxng_url", "brave_api_key", "read_pages", "smtp_url", "email_from", "caldav_url"),
    "schedule": tuple(f"schedule.{chore}" for chore in ScheduleSettings.model_fields),
}

_SENT_TO: dict[str, tuple[str, ...]] = {
    "openai_api_key": ("openai_base_url",),
    "background_api_key": ("background_base_url", "openai_base_url"),
    "fallback_api_key": ("fallback_base_url", "openai_base_url"),
    "triage_api_key": ("triage_base_url", "openai_base_url"),
    "transcription_api_key": ("transcription_base_url",),
}


def groups(settings: Settings) -> dict[str, tuple[str, ...]]:
    """Return the names of the settings in each of the dashboard's forms."""
    return _GROUPS | {platform.name: tuple(platform.form) for platform in settings.platforms}


def names(settings: Settings) -> set[str]:
    return {name for group in groups(settings).values() for name in group}


def sent_to(settings: Settings) -> dict[str, tuple[str, ...]]:
    """Return the settings that hold each secret's address. It goes to the first of them that is set."""
    fields = {name: field for platform in settings.platforms for name, field in platform.form.items()}
    return _SENT_TO | {name: (field.sent_to,) for name, field in fields.items() if field.sent_to}


def server_for(settings: Settings, secret: str, values: Mapping[str, object]) -> str:
    """Return the address that a secret is sent to, or "" if it is sent nowhere or holds its own address."""
    otherwise = OPENAI if secret.endswith("_api_key") else ""
    address = next((values[name] for name in sent_to(settings).get(secret, ()) if values.get(name)), otherwise)
    return str(address).rstrip("/")
