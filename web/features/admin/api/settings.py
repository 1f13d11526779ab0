"""The owner's view of the install's version and settings."""

import platform as host
from collections.abc import Mapping
from importlib.metadata import version
from typing import Annotated, Literal

from pydantic import Field, StrictBool, StrictFloat, StrictInt

from core.config.live import BadSetting, Source
from core.db import schema
from core.features.admin.failing_parts import failing
from web.api.schemas import RequestBody, ResponseBody, api_router
from web.callers import Caller, Owner
from web.errors import BadField

router = api_router("Administration", "/admin")

Value = str | StrictBool | StrictInt | StrictFloat | list[str] | None


class Version(ResponseBody):
    bethink: str
    schema_version: int
    python: str


class Setting(ResponseBody):
    name: str
    variable: str
    value: str | None = Field(description="Null if it is unset or a secret.")
    is_set: bool
    is_secret: bool
    is_settable: bool = Field(description="False for one that only the host can set.")
    is_stored: bool = Field(description="Also true while the environment wins over what is stored.")
    source: Source


class FailingPart(ResponseBody):
    part: str = Field(description="A model's role, a platform, or a built-in tool.")
    problem: str


class AllSettings(ResponseBody):
    settings: list[Setting]
    problems: list[str] = Field(description="Whatever is set and cannot be used, with the remedy.")
    failing: list[FailingPart] = Field(description="Whatever is set up and does not work just now.")


class SettingChanges(RequestBody):
    changes: Annotated[dict[str, Value], Field(max_length=100, description="By name. Null drops a stored value.")]


class Finding(ResponseBody):
    level: Literal["ok", "note", "fault"]
    part: str
    text: str


def store(caller: Caller, changes: Mapping[str, str | None], fields: Mapping[str, str]) -> None:
    """Store the changes, or raise a `BadField`. `fields` has the request's own name for each setting."""
    try:
        caller.runtime.configuration.change(changes)
    except BadSetting as bad:
        raise BadField(fields.get(bad.name, bad.name), str(bad)) from None


@router.get("/version")
def read_version(_: Owner) -> Version:
    """Show the versions of Bethink, its schema and Python."""
    latest = schema.migrations()[-1].version
    return Version(bethink=version("bethink"), schema_version=latest, python=host.python_version())


@router.get("/settings")
def read_settings(caller: Owner) -> AllSettings:
    """List every setting, without the values of secrets, and what does not work."""
    configuration = caller.runtime.configuration
    settings = [Setting.model_validate(each) for each in configuration.shown().values()]
    with caller.runtime.database.transaction() as tx:
        parts = [FailingPart.model_validate(each) for each in failing(tx, caller.runtime.settings)]
    return AllSettings(settings=settings, problems=configuration.problems, failing=parts)


@router.patch("/settings")
def change_settings(caller: Owner, body: SettingChanges) -> AllSettings:
    """Test what the changes affect, then store all or none. They apply at once, unless the environment wins."""
    texts = {name: _as_text(value) for name, value in body.changes.items()}
    store(caller, texts, {name: f"changes.{name}" for name in texts})
    return read_settings(caller)


@router.post("/platforms/{platform}/test")
def test_platform(caller: Owner, platform: str) -> list[Finding]:
    """Test a platform's settings against its server."""
    settings = caller.runtime.settings
    if not settings.platform(platform):
        raise BadField("platform", f"must be one of {', '.join(each.name for each in settings.platforms)}")
    return [Finding.model_validate(each) for each in caller.runtime.configuration.check(platform)]


def _as_text(value: Value) -> str | None:
    if isinstance(value, list):
        return ",".join(value)
    return None if value is None else str(value)
