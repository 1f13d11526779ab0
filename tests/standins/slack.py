"""A local Slack: the Web API, files, and events by Socket Mode or signed HTTP, retried until acknowledged."""

import asyncio
import hashlib
import hmac
import json
import math
import threading
import time
import uuid
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlencode

import aiohttp
import yaml
from aiohttp import web

import configs
from tests.standins import slack_rules as rules
from tests.standins.slack_rules import Refusal, require
from tests.standins.slack_workspace import BOT, TEAM, Workspace

BOT_TOKEN = "xoxb-stand-in-bot-token"
APP_TOKEN = "xapp-stand-in-app-token"
SIGNING_SECRET = "0123456789abcdef" * 2
MANIFEST = yaml.safe_load(Path(configs.__file__).with_name("slack-manifest.yaml").read_text())

_PLANNED = ("already_reacted", *(f"{thing}_not_found" for thing in ("message", "thread", "channel", "user", "file")))


@dataclass
class Call:
    method: str
    params: dict
    at: float = field(default_factory=time.monotonic)


@dataclass
class Trouble:
    """What the server does instead: a `Refusal`, "ignore" to say nothing, or "drop" to act and then hang up."""

    method: str
    outcome: object
    skip: int = 0
    times: int = 1


@dataclass
class Delivery:
    kind: str
    payload: dict
    attempt: int = 0
    due: float = 0
    ack: dict | None = None
    envelopes: list = field(default_factory=list)

    @property
    def is_open(self):
        """An event is retried three times. A command or a press never is."""
        has_tries = self.attempt < (4 if self.kind == "events_api" else 1)
        return self.ack is None and (has_tries or time.monotonic() < self.due)


def signed(body, at, secret=SIGNING_SECRET):
    digest = hmac.new(secret.encode(), b"v0:%d:%s" % (at, body), hashlib.sha256).hexdigest()
    return {"x-slack-request-timestamp": str(int(at)), "x-slack-signature": f"v0={digest}"}


class SlackServer:
    """The app is installed from the real manifest, so it has only the scopes and events that this names."""

    def __init__(self, now=time.time):
        self.now = now
        self.workspace = Workspace(now, self.emit)
        self.scopes = set(MANIFEST["oauth_config"]["scopes"]["bot"])
        self.app_token = APP_TOKEN
        self.request_url = None
        self.ack_wait = 3
        self.calls, self.refused, self.troubles, self.deliveries = [], [], [], []
        self.sockets, self.stalled, self.file_requests = [], [], []
        self.redirects = {}
        self.changed = threading.Condition()
        self.port = 0
        self._tickets = set()
        self._runner = None
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        self.come_up()

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    @property
    def variables(self):
        return {"SLACK_API_URL": f"{self.url}/api/", "SLACK_BOT_TOKEN": BOT_TOKEN, "SLACK_APP_TOKEN": APP_TOKEN}

    @property
    def unacknowledged(self):
        return [delivery for delivery in self.deliveries if delivery.is_open]

    def trouble(self, method, outcome, **when):
        self.troubles.append(Trouble(method, outcome, **when))

    def called(self, method):
        return [call for call in self.calls if call.method == method]

    def emit(self, event, attempt=0):
        name = {"im": "im", "mpim": "mpim", "channel": "channels", "group": "groups"}.get(event.get("channel_type"))
        wanted = MANIFEST["settings"]["event_subscriptions"]["bot_events"]
        if (f"message.{name}" if event["type"] == "message" else event["type"]) not in wanted:
            return None
        wrapper = {
            "type": "event_callback",
            "token": "unused",
            "team_id": TEAM,
            "api_app_id": "A0BETHINK",
            "event_id": f"Ev{uuid.uuid4().hex[:10].upper()}",
            "event_time": int(self.now()),
            "authorizations": [{"team_id": TEAM, "user_id": BOT, "is_bot": True}],
        }
        return self.push("events_api", wrapper | {"event": event}, attempt)

    def push(self, kind, payload, attempt=0):
        self.deliveries.append(delivery := Delivery(kind, payload, attempt))
        return delivery

    def come_up(self):
        self._run(self._start())

    def go_down(self):
        """Refuses connections until `come_up`."""
        self._run(self._stop())

    def close(self):
        self.go_down()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def drop_socket(self):
        self._run(self.sockets[-1].close())

    def stall_socket(self):
        """It stays open, but nothing more comes through it, not even a pong."""
        self.stalled.append(self.sockets[-1])

    def refresh_socket(self):
        self._run(self.sockets[-1].send_json({"type": "disconnect", "reason": "refresh_requested"}))

    def _run(self, work):
        return asyncio.run_coroutine_threadsafe(work, self._loop).result()

    async def _start(self):
        app = web.Application()
        app.router.add_route("*", "/api/{method}", self._api)
        app.router.add_get("/link", self._link)
        app.router.add_get("/files/{id}/{name}", self._file)
        app.router.add_post("/upload/{id}", self._upload)
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.01, handler_cancellation=True)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", self.port).start()
        self.port = self._runner.addresses[0][1]
        self.workspace.upload_root = f"{self.url}/upload"
        self._pump = asyncio.create_task(self._deliver())

    async def _stop(self):
        runner, self._runner = self._runner, None
        if runner:
            await runner.cleanup()
            others = asyncio.all_tasks() - {asyncio.current_task()}
            for task in others:
                task.cancel()
            await asyncio.gather(*others, return_exceptions=True)

    async def _api(self, request):
        method = request.match_info["method"]
        sent = await request.json() if request.content_type == "application/json" else await request.post()
        params = {**request.query, **sent}
        headers = {"x-oauth-scopes": ",".join(sorted(self.scopes))}
        try:
            with self.changed:
                self.calls.append(Call(method, params))
                outcome = self._trouble_for(method)
                if isinstance(outcome, Refusal):
                    raise outcome
                result = {} if outcome == "ignore" else self._answer(request, method, params)
                self.changed.notify_all()
        except Refusal as refusal:
            answer = {"ok": False, "error": refusal.error}
            return web.json_response(answer, status=refusal.status, headers=headers | refusal.headers)
        if outcome == "ignore":
            await asyncio.Event().wait()
        if outcome == "drop":
            request.transport.abort()
        return web.json_response({"ok": True} | result, headers=headers)

    def _trouble_for(self, method):
        for trouble in self.troubles:
            if trouble.method == method and trouble.times:
                if trouble.skip:
                    trouble.skip -= 1
                    continue
                trouble.times -= 1
                return trouble.outcome
        return None

    def _answer(self, request, method, params):
        token = request.headers.get("authorization", "").removeprefix("Bearer ")
        if method == "apps.connections.open":
            require(token == self.app_token, "invalid_auth")
            self._tickets.add(ticket := uuid.uuid4().hex)
            return {"url": f"ws://127.0.0.1:{self.port}/link?ticket={ticket}"}
        require(token == BOT_TOKEN, "invalid_auth")
        channel = self.workspace.channels.get(params.get("channel"))
        scope = rules.SCOPES.get(method, "").format(channel.kind if channel else "channels")
        require(not scope or scope in self.scopes, "missing_scope")
        try:
            calls, most = self.called(method), rules.PER_MINUTE.get(method, math.inf)
            if len(calls) > most and (wait := calls[-most - 1].at + 60 - time.monotonic()) > 0:
                raise rules.flood(math.ceil(wait))
            handler = getattr(self.workspace, "_" + method.replace(".", "_").lower(), None)
            require(handler, "unknown_method")
            return handler(params)
        except Refusal as refusal:
            if refusal.error not in _PLANNED:
                self.refused.append(refusal.error)
            raise

    async def _file(self, request):
        token, file_id = request.headers.get("authorization"), request.match_info["id"]
        self.file_requests.append(token)
        if file_id in self.redirects:
            raise web.HTTPFound(self.redirects[file_id])
        if token != f"Bearer {BOT_TOKEN}" or "files:read" not in self.scopes:
            return web.Response(text="<!DOCTYPE html><title>Sign in | Slack</title>", content_type="text/html")
        if file_id not in self.workspace.files:
            raise web.HTTPNotFound
        file, content = self.workspace.files[file_id]
        headers = {"Content-Type": file["mimetype"], "Content-Disposition": "attachment"}
        response = web.Response(body=content, headers=headers)
        response.enable_chunked_encoding()
        return response

    async def _upload(self, request):
        file_id, content = request.match_info["id"], await request.content.read()
        if file_id not in self.workspace.uploads:
            raise web.HTTPNotFound
        file, _ = self.workspace.uploads[file_id]
        if not len(content) == request.content_length == file["size"]:
            raise web.HTTPBadRequest
        self.workspace.uploads[file_id] = (file, content)
        return web.Response(text=f"OK - {len(content)}")

    async def _link(self, request):
        if request.query.get("ticket") not in self._tickets:
            raise web.HTTPForbidden
        self._tickets.remove(request.query["ticket"])
        socket = web.WebSocketResponse(autoping=False)
        await socket.prepare(request)
        await socket.send_json({"type": "hello", "num_connections": len(self.sockets) + 1})
        self.sockets.append(socket)
        try:
            async for frame in socket:
                if socket in self.stalled:
                    continue
                if frame.type == aiohttp.WSMsgType.PING:
                    await socket.pong(frame.data)
                elif frame.type == aiohttp.WSMsgType.TEXT:
                    ack = frame.json()
                    [delivery] = [each for each in self.deliveries if ack["envelope_id"] in each.envelopes]
                    delivery.ack = ack.get("payload", {})
        finally:
            self.sockets.remove(socket)
        return socket

    async def _deliver(self):
        """Unlike Slack, it spends no retries while nobody is connected, so a test need not wait for a start."""
        while True:
            await asyncio.sleep(0.01)
            for delivery in self.unacknowledged:
                if (self.sockets or self.request_url) and delivery.due <= time.monotonic() and delivery.is_open:
                    delivery.due = time.monotonic() + self.ack_wait
                    delivery.attempt += 1
                    with suppress(aiohttp.ClientError, ConnectionError):
                        await (self._by_http if self.request_url else self._by_socket)(delivery)

    async def _by_socket(self, delivery):
        delivery.envelopes.append(str(uuid.uuid4()))
        envelope = {"envelope_id": delivery.envelopes[-1], "type": delivery.kind, "payload": delivery.payload}
        retry = {"retry_attempt": delivery.attempt - 1, "retry_reason": "timeout" if delivery.attempt > 1 else ""}
        if self.sockets[-1] not in self.stalled:
            await self.sockets[-1].send_json(
                envelope | retry | {"accepts_response_payload": delivery.kind != "events_api"}
            )

    async def _by_http(self, delivery):
        if delivery.kind == "events_api":
            body, content_type = json.dumps(delivery.payload), "application/json"
        else:
            form = {"payload": json.dumps(delivery.payload)} if delivery.kind == "interactive" else delivery.payload
            body, content_type = urlencode(form), "application/x-www-form-urlencoded"
        headers = signed(body.encode(), self.now()) | {"content-type": content_type}
        if delivery.attempt > 1:
            headers["x-slack-retry-num"] = str(delivery.attempt - 1)
        async with aiohttp.request("POST", self.request_url, data=body, headers=headers) as response:
            if response.status == 200:
                delivery.ack = json.loads(await response.text() or "{}")
