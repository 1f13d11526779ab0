"""What every request passes before its body is read: who sends it, how often, and how much."""

import asyncio
from collections import Counter

from fastapi import HTTPException, Request
from starlette.datastructures import MutableHeaders
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from core.db.database import Outage
from core.net import addresses
from core.people import credentials
from web import bodies, errors
from web.callers import AppState, Caller
from web.dashboard import rendering

SESSION = "bethink_session"

_NEEDS_KEY = ("/v1", "/mcp", "/metrics")
_UNENCRYPTED = (
    "This came over the internet unencrypted, so it is refused. Use https://, through a proxy with TLS."
    " If it held a key, revoke that."
)
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self';"
    " connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}

_LARGEST_BODY = 1_048_576  # bytes


def _is_under(path: str, *roots: str) -> bool:
    return any(f"{path}/".startswith(f"{root}/") for root in roots)


def _came_unencrypted(request: Request) -> bool:
    """Return whether it crossed the internet unencrypted. A proxy that does not say how it was reached is trusted."""
    scheme = request.headers.get("x-forwarded-proto", "").partition(",")[0].strip()
    if not scheme and "x-forwarded-for" not in request.headers:
        scheme = request.url.scheme
    client = request.scope.get("client")
    server = request.scope.get("server")
    if scheme != "http" or not client or not server:
        return False
    return addresses.is_remote_client(client[0], server[0])


class Guard:
    def __init__(self, app: ASGIApp, app_state: AppState) -> None:
        self._app = app
        self._app_state = app_state
        self._minute = 0
        self._requests = Counter[int]()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)

        has_begun = False

        async def send_with_headers(message: Message) -> None:
            nonlocal has_begun
            has_begun = True
            if message["type"] == "http.response.start":
                for name, value in _HEADERS.items():
                    MutableHeaders(scope=message).setdefault(name, value)
            await send(message)

        request = Request(scope, receive)
        if _is_under(scope["path"], *_NEEDS_KEY, rendering.ROOT):
            try:
                await self._admit(request)
                receive = await self._with_bounded_body(request)
            except (HTTPException, Outage) as error:
                return await errors.handle(request, error)(scope, receive, send_with_headers)
            except ClientDisconnect:
                return None
        try:
            return await self._app(scope, receive, send_with_headers)
        except asyncio.CancelledError:
            if has_begun or not self._app_state.is_stopping:
                raise
        return await errors.error_response(request, 503, "Bethink is stopping. Try again shortly.")(
            scope, receive, send
        )

    async def _admit(self, request: Request) -> None:
        path = request.scope["path"]
        if _came_unencrypted(request):
            raise HTTPException(403, _UNENCRYPTED)
        if _is_under(path, credentials.SIGN_IN):
            return
        if _is_under(path, *_NEEDS_KEY):
            scheme, _, key = request.headers.get("authorization", "").partition(" ")
            caller = await self._identify("key", key.strip() if scheme.lower() == "bearer" else "")
            refusal = "Send a valid key as Authorization: Bearer KEY. `bethink key create` makes one."
        else:
            caller = await self._identify("session", request.cookies.get(SESSION, ""))
            refusal = "You are not signed in."
        if caller is None:
            raise HTTPException(401, refusal)
        if _is_under(path, "/v1"):  # Every body there is JSON, also one that `curl -d` calls a form.
            MutableHeaders(scope=request.scope)["content-type"] = "application/json"
        self._limit_rate(caller)
        request.state.caller = caller

    async def _identify(self, kind: credentials.Kind, secret: str) -> Caller | None:
        return await asyncio.to_thread(self._app_state.identify, kind, secret) if secret else None

    def _limit_rate(self, caller: Caller) -> None:
        runtime = self._app_state.runtime
        minute = int(runtime.clock.now().timestamp() // 60)
        if minute != self._minute:
            self._minute = minute
            self._requests = Counter()
        self._requests[caller.credential.id] += 1
        most = runtime.settings.web.requests
        if self._requests[caller.credential.id] > most:
            raise HTTPException(429, f"That is more than {most:,} requests in a minute.")

    async def _with_bounded_body(self, request: Request) -> Receive:
        if (body := await bodies.read(request, _LARGEST_BODY)) is None:
            raise HTTPException(413, f"The body can be {_LARGEST_BODY:,} bytes at most.")
        unread: list[Message] = [{"type": "http.request", "body": body}]

        async def receive() -> Message:
            return unread.pop() if unread else await request.receive()

        return receive
