"""Which settings the web may change, and which server each secret is sent to.

Whatever runs programs, opens the host's files or network, or names Bethink's own servers and ports is left out.
"""

from collections.abc import Mapping
from typing import NamedTuple, get_args

from core.config.live import ModelRole
from core.config.schedules import Schedule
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

GROUPS: dict[str, tuple[str, ...]] = {
    **{role: provider(role) for role in MODEL_ROLES},
    "limits": ("model_timeout", "model_context", "daily_tokens"),
    "identity": ("name", "voice", "timezone"),
    "members": ("allow",),
    "telegram": ("telegram_bot_token", "telegram_api_url", "telegram_pin_reactions", "telegram_webhook"),
    "slack": ("slack_bot_token", "slack_app_token", "slack_signing_secret", "slack_api_url"),
    "matrix": ("matrix_user_id", "matrix_homeserver", "matrix_password", "matrix_access_token"),
    "tools": ("searxng_url", "smtp_url", "email_from", "caldav_url", "read_pages"),
    "schedule": tuple(f"schedule.{chore}" for chore in Schedule.model_fields),
}
NAMES = frozenset(name for names in GROUPS.values() for name in names)

SENT_TO: dict[str, tuple[str, ...]] = {
    "openai_api_key": ("openai_base_url",),
    "background_api_key": ("background_base_url", "openai_base_url"),
    "fallback_api_key": ("fallback_base_url", "openai_base_url"),
    "triage_api_key": ("triage_base_url", "openai_base_url"),
    "transcription_api_key": ("transcription_base_url",),
    "telegram_bot_token": ("telegram_api_url",),
    "slack_bot_token": ("slack_api_url",),
    "slack_app_token": ("slack_api_url",),
    "matrix_password": ("matrix_homeserver",),
    "matrix_access_token": ("matrix_homeserver",),
}
"""A secret goes to the first of these addresses that is set."""


def server_for(secret: str, values: Mapping[str, object]) -> str:
    """Empty for a secret that is sent nowhere, or that holds its own address."""
    otherwise = OPENAI if secret.endswith("_api_key") else ""
    address = next((values[name] for name in SENT_TO.get(secret, ()) if values.get(name)), otherwise)
    return str(address).rstrip("/")
