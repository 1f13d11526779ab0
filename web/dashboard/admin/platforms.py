"""The owner's page of platforms, and of who may use them."""

from fastapi import Response

from web.dashboard.admin import setting_forms
from web.dashboard.admin.setting_forms import Posted
from web.dashboard.sessions import OwnerVisitor, pages

router = pages("/platforms")


@router.get("")
def platforms(visitor: OwnerVisitor) -> Response:
    return setting_forms.page(visitor, "platforms.html")


@router.post("")
def change_platforms(visitor: OwnerVisitor, posted: Posted) -> Response:
    names = [platform.name for platform in visitor.caller.runtime.settings.platforms]
    outcome = setting_forms.submit(visitor, posted, (*names, "members"), names)
    if outcome.findings:
        return setting_forms.page(visitor, "platforms.html", outcome)
    return visitor.go("/platforms", outcome.notice)
