"""The route that starts a local tool."""

import asyncio

from fastapi import APIRouter, Request
from fastapi.responses import JSONResponse
from starlette.requests import ClientDisconnect

from core.base.webhooks import HookRequest, path
from core.db.database import Outage
from core.db.runtime import Runtime
from core.features.local_tools import webhooks
from core.features.local_tools.webhooks import Rejected
from web import bodies

_LARGEST_BODY = 524_288  # bytes


def routes(runtime: Runtime) -> APIRouter:
    router = APIRouter(include_in_schema=False)

    @router.post(path("tools/{name}"))
    async def start(name: str, request: Request) -> JSONResponse:
        try:
            if (body := await bodies.read(request, _LARGEST_BODY)) is None:
                return _error(413, f"The body can be {_LARGEST_BODY:,} bytes at most.")
            await asyncio.to_thread(webhooks.receive, runtime, name, HookRequest(dict(request.headers), body))
        except Rejected as rejection:
            return _error(rejection.status, str(rejection))
        except ClientDisconnect:
            return _error(400, "The body was cut short.")
        except Outage:
            return _error(503, "The database cannot be reached. Send it again later.")
        return JSONResponse({"status": "accepted"}, 202)

    return router


def _error(status: int, why: str) -> JSONResponse:
    return JSONResponse({"error": why}, status, {"Retry-After": "60"} if status in (429, 503) else None)
