"""The owner's page of platforms, and of who may use them."""

from fastapi import Response

from web.dashboard.sessions import OwnerVisitor, page_router
from web.features.admin.pages import setting_forms
from web.features.admin.pages.setting_forms import Posted

router = page_router("/platforms")


@router.get("")
def show_platforms(visitor: OwnerVisitor) -> Response:
    return setting_forms.page(visitor, "admin/platforms.html")


@router.post("")
def change_platforms(visitor: OwnerVisitor, posted: Posted) -> Response:
    names = [platform.name for platform in visitor.caller.runtime.settings.platforms]
    outcome = setting_forms.submit(visitor, posted, (*names, "members"), names)
    if outcome.findings:
        return setting_forms.page(visitor, "admin/platforms.html", outcome)
    return visitor.redirect("/platforms", outcome.notice)
