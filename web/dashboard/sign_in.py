"""Signing in and out. Opening a link only shows a button, so a chat's preview of it uses nothing up."""

from typing import Annotated

from fastapi import Form, HTTPException, Request, Response
from fastapi.responses import RedirectResponse

from core.people import credentials
from web.callers import AppState
from web.dashboard.rendering import ROOT, render
from web.dashboard.sessions import Visitor, page_router, refuse_other_sites, set_cookie
from web.guard import SESSION

router = page_router()

_EXPIRED = "That link has expired, or has been used."


@router.get("/sign-in/{link}")
def show_sign_in(request: Request, link: str) -> Response:
    app_state: AppState = request.app.state.bethink
    if (caller := app_state.identify("link", link)) is None:
        raise HTTPException(401, _EXPIRED)
    return render("sign_in.html", who=caller.account.name, name=app_state.runtime.settings.name)


@router.post("/sign-in/{link}")
def sign_in(request: Request, link: str) -> Response:
    refuse_other_sites(request)
    runtime = request.app.state.bethink.runtime
    with runtime.database.transaction() as tx:
        session = credentials.sign_in(tx, runtime.settings, link, runtime.clock.now())
    if session is None:
        raise HTTPException(401, _EXPIRED)
    response = RedirectResponse(ROOT, 303)
    set_cookie(request, response, SESSION, session, runtime.settings.web.session_lifetime)
    return response


@router.post("/sign-out")
def sign_out(visitor: Visitor, *, everywhere: Annotated[bool, Form()] = False) -> Response:
    with visitor.caller.request() as request:
        if everywhere:
            credentials.sign_out_everywhere(request.tx, request.asker)
        credentials.revoke(request.tx, request.asker, visitor.caller.credential.id)
    return signed_out_page(visitor, "You are signed out.")


def signed_out_page(visitor: Visitor, text: str) -> Response:
    response = render("farewell.html", text=text)
    set_cookie(visitor.request, response, SESSION, "", 0)
    return response
