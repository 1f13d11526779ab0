"""The owner's page of model providers."""

from collections.abc import Mapping

from fastapi import Response

from core.features.admin import settable
from core.features.admin.presets import PRESETS
from web.dashboard.admin import setting_forms
from web.dashboard.admin.setting_forms import Outcome, Posted
from web.dashboard.sessions import OwnerVisitor, SignedIn, pages

router = pages("/models")


def _page(visitor: SignedIn, outcome: Outcome | None = None) -> Response:
    return setting_forms.page(visitor, "models.html", outcome, presets=PRESETS)


@router.get("")
def models(visitor: OwnerVisitor) -> Response:
    return _page(visitor)


@router.post("")
def change_models(visitor: OwnerVisitor, posted: Posted) -> Response:
    roles = settable.MODEL_ROLES
    outcome = setting_forms.submit(visitor, _with_preset(visitor, posted), (*roles, "limits"), roles)
    return _page(visitor, outcome) if outcome.findings else visitor.go("/models", outcome.notice)


def _with_preset(visitor: SignedIn, posted: Mapping[str, str]) -> Mapping[str, str]:
    """A preset supplies the address, unless one was typed with it."""
    url = next((preset.url for preset in PRESETS if preset.name == posted.get("preset")), "")
    for role in settable.MODEL_ROLES:
        name = settable.provider(role).base_url
        if (
            url
            and role == posted.get("group")
            and posted.get(name, "") in ("", getattr(visitor.caller.runtime.settings, name))
        ):
            return {**posted, name: url}
    return posted
