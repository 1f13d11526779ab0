"""The owner's model providers: for each role, a model, its server and its key."""

from collections.abc import Mapping

from pydantic import Field

from core.config import live as config_live
from core.config.live import ModelRole
from core.features.admin import settable
from web.api.admin.settings import Finding, Setting, store
from web.api.shapes import Body, Name, Shown, routes
from web.callers import Owner

router = routes("Administration", "/admin/providers")


class Provider(Shown):
    role: ModelRole
    model: Setting
    base_url: Setting
    api_key: Setting


class NewProvider(Body):
    model: Name
    base_url: str | None = Field(None, description="Default: OpenAI, or for another role the reply model's server.")
    api_key: str | None = Field(None, description="Left out, a stored key is kept for its own server. Null drops it.")


def _provider(role: ModelRole, shown: Mapping[str, config_live.Shown]) -> Provider:
    settings = {field: shown[name] for field, name in settable.provider(role)._asdict().items()}
    return Provider.model_validate({"role": role, **settings})


def _fields(role: ModelRole) -> dict[str, str]:
    return {name: field for field, name in settable.provider(role)._asdict().items()}


@router.get("")
def list_providers(caller: Owner) -> list[Provider]:
    shown = caller.runtime.configuration.shown()
    return [_provider(role, shown) for role in settable.MODEL_ROLES]


@router.put("/{role}")
def set_provider(caller: Owner, role: ModelRole, body: NewProvider) -> Provider:
    """Stores it only if it passes the test."""
    names = settable.provider(role)
    changes = {names.model: body.model, names.base_url: body.base_url}
    if "api_key" in body.model_fields_set:
        changes[names.api_key] = body.api_key
    store(caller, changes, _fields(role))
    return _provider(role, caller.runtime.configuration.shown())


@router.delete("/{role}", status_code=204)
def remove_provider(caller: Owner, role: ModelRole) -> None:
    """Drops what is stored. Whatever the host sets stays."""
    store(caller, dict.fromkeys(settable.provider(role)), _fields(role))


@router.post("/{role}/test")
def test_provider(caller: Owner, role: ModelRole) -> list[Finding]:
    """Makes one small, real call."""
    return [Finding.model_validate(each) for each in caller.runtime.configuration.check(role)]
