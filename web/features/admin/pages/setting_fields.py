"""The forms that change settings: one for each group, and reading what was posted to one."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Literal

from core.config.live import SettingView
from core.config.settings import Settings
from core.features.admin import settable


@dataclass(frozen=True)
class Field:
    label: str
    hint: str = ""
    kind: Literal["text", "long", "switch"] = "text"


_PROVIDER = (
    Field("Model", "As its server names it"),
    Field("Address", "Usually ends in /v1"),
    Field("API key", "Enter it again if you change the address"),
)
_FIELDS = {
    **{
        name: field
        for role in settable.MODEL_ROLES
        for name, field in zip(settable.provider(role), _PROVIDER, strict=True)
    },
    "model_timeout": Field("Timeout", "Seconds of silence after which a call fails"),
    "model_context": Field("Context window", "The reply model's, in tokens. Empty means: ask its server"),
    "member_budget": Field("Each member", "US dollars, or none. It does not hold for you"),
    "person_budgets": Field("Single people", "In place of that, with commas between: telegram:123=5, slack:U0123=none"),
    "unattended_budget": Field(
        "Unattended work", "US dollars for each person's scheduled prompts, tasks and learning, or none"
    ),
    "unattended_calls": Field("Unattended calls", "Model calls for the same work, or none"),
    "install_budget": Field("Everyone together", "US dollars, or none. It holds for you too"),
    "daily_tokens": Field("Tokens", "For each person, you too. Empty means no limit"),
    "name": Field("Name", "What it calls itself"),
    "voice": Field("Voice", "How it speaks, such as “Dry and precise”", "long"),
    "timezone": Field("Time zone", "For people who have not set one, such as Europe/Berlin"),
    "allow": Field(
        "Members", "With commas between: telegram:123, slack:U0123, slack:*, matrix:@ada:example.org", "long"
    ),
    "web_tools": Field("Search, pages and weather", kind="switch"),
    "searxng_url": Field("Web search", "A SearXNG server, such as http://localhost:8080"),
    "brave_api_key": Field("Brave's API key", "To search with Brave. With neither, public engines are asked"),
    "smtp_url": Field("Email server", "smtp://user:password@host:587, or smtps://…"),
    "email_from": Field("Email sender", "Such as Ada <ada@example.org>"),
    "caldav_url": Field("Calendar", "https://user:password@host/path"),
    "read_pages": Field("Read web pages", kind="switch"),
}


def fields(settings: Settings) -> dict[str, Field]:
    declared = {name: field for platform in settings.platforms for name, field in platform.form.items()}
    return _FIELDS | {name: Field(field.label, field.hint, field.kind) for name, field in declared.items()}


def changes_in(
    names: Iterable[str], posted: Mapping[str, str], shown: Mapping[str, SettingView]
) -> dict[str, str | None]:
    """Return what differs from what was shown, so that the file's values and the defaults are not copied.

    A secret's field is always shown empty, so it has a box of its own for dropping it.
    """
    changes: dict[str, str | None] = {}
    for name in names:
        text = posted.get(name)
        now = shown[name]
        is_changed = bool(text) if now.is_secret else text not in (None, now.value or "")
        if is_changed or f"drop.{name}" in posted:
            changes[name] = text
    return changes
