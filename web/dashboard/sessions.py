"""Someone who is signed in: their forms are checked, and their pages have the frame around them."""

import hashlib
import hmac
from dataclasses import dataclass
from typing import Annotated
from urllib.parse import quote, unquote
from zoneinfo import ZoneInfo

from fastapi import APIRouter, Depends, Form, HTTPException, Request, Response
from fastapi.responses import RedirectResponse

from core.base.text import clip
from core.features.admin import onboarding
from core.features.admin.failing_parts import Failing, failing
from web.callers import Owner, Person
from web.dashboard.rendering import ROOT, render
from web.guard import SESSION

_NOTICE = "bethink_notice"

Text = Annotated[str, Form()]


def page_router(prefix: str = "") -> APIRouter:
    return APIRouter(prefix=f"{ROOT}{prefix}", include_in_schema=False)


def refuse_other_sites(request: Request) -> None:
    if request.headers.get("sec-fetch-site", "same-origin") != "same-origin":
        raise HTTPException(403, "That form came from another site, so nothing was done.")


def set_cookie(request: Request, response: Response, name: str, value: str, lifetime: int) -> None:
    """Set a cookie for the dashboard. It is marked secure only with HTTPS, as some browsers would otherwise drop it."""
    public_url = request.app.state.bethink.runtime.settings.public_url or ""
    is_secure = request.url.scheme == "https" or public_url.startswith("https:")
    response.set_cookie(name, value, lifetime, path=ROOT, secure=is_secure, httponly=True, samesite="lax")


@dataclass(frozen=True)
class SignedIn:
    caller: Person
    request: Request

    @property
    def zone(self) -> ZoneInfo:
        return self.caller.account.zone(self.caller.runtime.settings)

    @property
    def token(self) -> str:
        """The token that every form carries, and that no other site can know."""
        return hmac.new(self.request.cookies[SESSION].encode(), b"form", hashlib.sha256).hexdigest()

    def is_set_up(self) -> bool:
        runtime = self.caller.runtime
        with runtime.database.transaction() as tx:
            return onboarding.progress(tx, runtime.settings).is_done

    def failing(self) -> list[Failing]:
        """Return the parts that do not work, to the owner alone."""
        runtime = self.caller.runtime
        if not self.caller.account.runs_install:
            return []
        with runtime.database.transaction() as tx:
            return failing(tx, runtime.settings)

    def page(self, template: str, /, **values: object) -> Response:
        """Render a template, with the values that the frame needs."""
        account = self.caller.account
        settings = self.caller.runtime.settings
        frame = {
            "me": account,
            "name": settings.name,
            "zone": self.zone,
            "platform_names": [platform.name for platform in settings.platforms],
            "now": self.caller.runtime.clock.now(),
            "features": {feature.name for feature in self.caller.runtime.features.declared},
            "menu": self.request.app.state.menu,
            "path": self.request.url.path,
            "is_set_up": self.is_set_up,
            "failing": self.failing(),
            "token": self.token,
            "notice": unquote(self.request.cookies.get(_NOTICE, "")),
        }
        response = render(template, **frame | values)
        if frame["notice"]:
            set_cookie(self.request, response, _NOTICE, "", 0)
        return response

    def redirect(self, path: str, notice: str = "") -> Response:
        """Send the browser on to a page of the dashboard, which shows the notice once."""
        response = RedirectResponse(f"{ROOT}{path}", 303)
        if notice:
            set_cookie(self.request, response, _NOTICE, quote(clip(notice, 300)), 60)
        return response


async def _visitor(request: Request, caller: Person) -> SignedIn:
    visitor = SignedIn(caller, request)
    if request.method != "GET":
        refuse_other_sites(request)
        if not hmac.compare_digest(str((await request.form()).get("token")).encode(), visitor.token.encode()):
            raise HTTPException(403, "That form is out of date, so nothing was done. Reload the page.")
    return visitor


Visitor = Annotated[SignedIn, Depends(_visitor)]


async def _owner(visitor: Visitor, _: Owner) -> SignedIn:
    return visitor


OwnerVisitor = Annotated[SignedIn, Depends(_owner)]
