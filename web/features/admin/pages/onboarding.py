"""The checklist for a new install, and what the assistant is called."""

from fastapi import Response

from core.features.admin import onboarding
from core.people import codes
from web.dashboard.sessions import OwnerVisitor, SignedIn, page_router
from web.features.admin.pages import setting_forms
from web.features.admin.pages.setting_forms import Posted

router = page_router("/setup")


def _page(visitor: SignedIn, code: str | None = None) -> Response:
    runtime = visitor.caller.runtime
    runtime.configuration.refresh()
    with runtime.database.transaction() as tx:
        progress = onboarding.progress(tx, runtime.settings)
    return setting_forms.page(visitor, "admin/onboarding.html", progress=progress, code=code)


@router.get("")
def show_checklist(visitor: OwnerVisitor) -> Response:
    return _page(visitor)


@router.post("")
def change_identity(visitor: OwnerVisitor, posted: Posted) -> Response:
    outcome = setting_forms.submit(visitor, posted, ("identity",))
    return visitor.redirect("/setup", outcome.notice)


@router.post("/claim")
def claim_code(visitor: OwnerVisitor) -> Response:
    with visitor.caller.runtime.database.transaction() as tx:
        code = codes.issue_claim(tx)
    return _page(visitor, code)
