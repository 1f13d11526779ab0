"""The owner's page of platforms, and of who may use them."""

from typing import get_args

from fastapi import Response

from core.config.live import PlatformName
from web.dashboard.admin import setting_forms
from web.dashboard.admin.setting_forms import Posted
from web.dashboard.sessions import OwnerVisitor, pages

router = pages("/platforms")

_PLATFORMS = get_args(PlatformName)


@router.get("")
def platforms(visitor: OwnerVisitor) -> Response:
    return setting_forms.page(visitor, "platforms.html")


@router.post("")
def change_platforms(visitor: OwnerVisitor, posted: Posted) -> Response:
    outcome = setting_forms.submit(visitor, posted, (*_PLATFORMS, "members"), _PLATFORMS)
    if outcome.findings:
        return setting_forms.page(visitor, "platforms.html", outcome)
    return visitor.go("/platforms", outcome.notice)
