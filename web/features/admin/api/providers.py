"""The owner's model providers: for each role, a model, its server and its key."""

from collections.abc import Mapping

from pydantic import Field

from core.config import live as config_live
from core.config.live import ModelRole
from core.features.admin import settable
from web.api.schemas import Name, RequestBody, ResponseBody, api_router
from web.callers import Owner
from web.features.admin.api.settings import Finding, Setting, store

router = api_router("Administration", "/admin/providers")


class Provider(ResponseBody):
    role: ModelRole
    model: Setting
    base_url: Setting
    api_key: Setting


class NewProvider(RequestBody):
    model: Name
    base_url: str | None = Field(None, description="Default: OpenAI, or for another role the reply model's server.")
    api_key: str | None = Field(None, description="Left out, a stored key is kept for its own server. Null drops it.")


def _provider(role: ModelRole, shown: Mapping[str, config_live.SettingView]) -> Provider:
    settings = {field: shown[name] for field, name in settable.provider(role)._asdict().items()}
    return Provider.model_validate({"role": role, **settings})


def _fields(role: ModelRole) -> dict[str, str]:
    """Return the request's name for each of the role's settings."""
    return {name: field for field, name in settable.provider(role)._asdict().items()}


@router.get("")
def list_providers(caller: Owner) -> list[Provider]:
    """List the model, the server and the key of each role."""
    shown = caller.runtime.configuration.shown()
    return [_provider(role, shown) for role in settable.MODEL_ROLES]


@router.put("/{role}")
def set_provider(caller: Owner, role: ModelRole, body: NewProvider) -> Provider:
    """Test a role's provider, and store it if it passes."""
    names = settable.provider(role)
    changes = {names.model: body.model, names.base_url: body.base_url}
    if "api_key" in body.model_fields_set:
        changes[names.api_key] = body.api_key
    store(caller, changes, _fields(role))
    return _provider(role, caller.runtime.configuration.shown())


@router.delete("/{role}", status_code=204)
def remove_provider(caller: Owner, role: ModelRole) -> None:
    """Drop what is stored for a role. Whatever the host sets stays."""
    store(caller, dict.fromkeys(settable.provider(role)), _fields(role))


@router.post("/{role}/test")
def test_provider(caller: Owner, role: ModelRole) -> list[Finding]:
    """Test a role's provider with one small, real call."""
    return [Finding.model_validate(each) for each in caller.runtime.configuration.check(role)]
