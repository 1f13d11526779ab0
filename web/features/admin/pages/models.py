"""The owner's page of model providers."""

from collections.abc import Mapping

from fastapi import Response

from core.features.admin import settable
from core.features.admin.presets import PRESETS
from web.dashboard.sessions import OwnerVisitor, SignedIn, page_router
from web.features.admin.pages import setting_forms
from web.features.admin.pages.setting_forms import Outcome, Posted

router = page_router("/models")


def _page(visitor: SignedIn, outcome: Outcome | None = None) -> Response:
    return setting_forms.page(visitor, "admin/models.html", outcome, presets=PRESETS)


@router.get("")
def show_models(visitor: OwnerVisitor) -> Response:
    return _page(visitor)


@router.post("")
def change_models(visitor: OwnerVisitor, posted: Posted) -> Response:
    roles = settable.MODEL_ROLES
    outcome = setting_forms.submit(visitor, _with_preset(visitor, posted), (*roles, "limits", "budgets"), roles)
    return _page(visitor, outcome) if outcome.findings else visitor.redirect("/models", outcome.notice)


def _with_preset(visitor: SignedIn, posted: Mapping[str, str]) -> Mapping[str, str]:
    """Return the form with its preset's address, unless another was typed with it."""
    url = next((preset.url for preset in PRESETS if preset.name == posted.get("preset")), "")
    role = next((role for role in settable.MODEL_ROLES if role == posted.get("group")), None)
    if not url or role is None:
        return posted
    name = settable.provider(role).base_url
    current = getattr(visitor.caller.runtime.settings, name)
    was_typed = posted.get(name, "") not in ("", current)
    return posted if was_typed else {**posted, name: url}
