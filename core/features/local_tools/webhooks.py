"""Takes a request to a tool's webhook. It is committed before it is accepted, and run later by a worker."""

import hashlib
import hmac
import re
from dataclasses import dataclass
from datetime import datetime, timedelta

from core.base.webhooks import HookRequest
from core.db.runtime import Runtime
from core.features.local_tools import owner, registry, store
from core.features.local_tools.registry import Broken, LocalTool

_KEY_LIFETIME = timedelta(days=1)
_BACKLOG = 10  # Minutes of requests at the full rate that may wait for a worker.
_REQUESTS_A_MINUTE = 30  # for each tool
_OLDEST_SIGNATURE = timedelta(minutes=5)  # how old a signed request may be


class Rejected(Exception):
    def __init__(self, status: int, why: str) -> None:
        super().__init__(why)
        self.status = status


@dataclass(frozen=True)
class _Identity:
    """A second request with this digest, within this time, is a replay."""

    digest: bytes
    lifetime: timedelta
    hint: str = ""


def receive(runtime: Runtime, name: str, request: HookRequest) -> None:
    now = runtime.clock.now()
    tool = registry.find(runtime.settings, name)
    if isinstance(tool, Broken):
        raise Rejected(503, "This tool cannot be used just now. bethink doctor says why.")
    if not (tool and tool.manifest.webhook):
        raise Rejected(404, "There is no such webhook.")
    identity = (
        _by_token(tool, request, _OLDEST_SIGNATURE)
        if tool.manifest.webhook == "token"
        else _signed(tool, request, _OLDEST_SIGNATURE, now)
    )
    try:
        request.body.decode()
    except UnicodeDecodeError:
        raise Rejected(400, "The body must be UTF-8 text.") from None
    with runtime.database.transaction() as tx:
        if not owner.allows(tx, name):
            raise Rejected(403, "The owner has turned this tool off.")
        record = store.lock(tx, name, now)
        if store.has_seen(tx, record, identity.digest, now):
            raise Rejected(409, f"This request has been accepted already.{identity.hint}")
        # Only accepted requests count, so that a stranger cannot use up the allowance.
        load = store.load(tx, record, now)
        if load.recent >= _REQUESTS_A_MINUTE:
            raise Rejected(429, f"A tool takes {_REQUESTS_A_MINUTE} requests a minute.")
        if load.waiting >= _REQUESTS_A_MINUTE * _BACKLOG:
            raise Rejected(429, "Too many requests are waiting for this tool.")
        store.add_webhook(tx, record, identity.digest, request.body, now=now, unique_until=now + identity.lifetime)


def _signed(tool: LocalTool, request: HookRequest, age: timedelta, now: datetime) -> _Identity:
    timestamp = request.headers.get("x-bethink-timestamp", "")
    if not re.fullmatch(r"[0-9]{1,15}", timestamp):
        raise Rejected(401, "X-Bethink-Timestamp must be the Unix time, in whole seconds.")
    digest = hmac.digest(tool.webhook_secret.encode(), f"{timestamp}.".encode() + request.body, "sha256")
    given = request.headers.get("x-bethink-signature", "").lower()
    if not hmac.compare_digest(given.encode(), f"sha256={digest.hex()}".encode()):
        raise Rejected(401, "X-Bethink-Signature must be sha256= and the HMAC of the timestamp, a dot and the body.")
    if abs(now.timestamp() - int(timestamp)) > age.total_seconds():
        raise Rejected(401, f"X-Bethink-Timestamp must be within {age.total_seconds():g} seconds of now.")
    return _Identity(digest, age * 3)  # One from the future is good for twice the age, and hosts' clocks differ.


def _by_token(tool: LocalTool, request: HookRequest, age: timedelta) -> _Identity:
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    if scheme.lower() != "bearer" or not hmac.compare_digest(token.strip().encode(), tool.webhook_secret.encode()):
        raise Rejected(401, "Authorization must be Bearer and this tool's token.")
    if key := request.headers.get("idempotency-key"):
        return _Identity(hashlib.sha256(b"key " + key.encode()).digest(), _KEY_LIFETIME)
    hint = " To send the same body again, give each request an Idempotency-Key."
    return _Identity(hashlib.sha256(b"body " + request.body).digest(), age, hint)
