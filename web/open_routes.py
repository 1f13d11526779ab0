"""The routes that need no key: the health check, and the platforms' webhooks, which check their own senders."""

from collections.abc import Mapping

from fastapi import APIRouter, Request, Response
from fastapi.responses import JSONResponse, RedirectResponse

from core.base import webhooks
from core.base.webhooks import HookRequest, Webhook
from core.db.database import Outage
from core.db.runtime import Runtime
from web import bodies
from web.dashboard import rendering

_LARGEST_HOOK = 1_048_576  # bytes


def routes(runtime: Runtime, hooks: Mapping[str, Webhook]) -> APIRouter:
    router = APIRouter()

    @router.get("/", include_in_schema=False)
    async def front_page() -> Response:
        return RedirectResponse(rendering.ROOT)

    @router.head("/health", include_in_schema=False)
    @router.get("/health", tags=["Monitoring"])
    def health() -> JSONResponse:
        """Answer 200, or 503 while the database cannot be reached."""
        try:
            with runtime.database.transaction() as tx:
                tx.run("SELECT")
        except Outage:
            return JSONResponse({"status": "database unreachable"}, 503)
        return JSONResponse({"status": "ok"})

    @router.post(webhooks.path("{platform}"), include_in_schema=False)
    async def webhook(platform: str, request: Request) -> Response:
        if platform not in hooks:
            return Response(status_code=404)
        if (body := await bodies.read(request, _LARGEST_HOOK)) is None:
            return Response(status_code=413)
        answer = await hooks[platform](HookRequest(dict(request.headers), body))
        return Response(answer.body, answer.status, media_type=answer.content_type)

    return router
