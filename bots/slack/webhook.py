"""Events, presses and commands that come as signed HTTP requests."""

import json
import logging
from collections.abc import Awaitable, Callable
from typing import Any

from slack_bolt.request.async_request import AsyncBoltRequest
from slack_sdk import signature

from bots.slack.receiver import Ack
from core.base.clock import Clock
from core.base.webhooks import HookRequest, HookResponse

log = logging.getLogger(__name__)

WRONG_SIGNATURE = (
    "A request came with a wrong signature, and none with the right one. If Slack sent it, check SLACK_SIGNING_SECRET"
    " and this host's clock."
)

Take = Callable[[dict[str, Any]], Awaitable[Ack | None]]


class _SignatureClock(signature.Clock):
    def __init__(self, clock: Clock) -> None:
        self._clock = clock

    def now(self) -> float:
        return self._clock.now().timestamp()


async def answer(request: HookRequest, secret: str, clock: Clock, take: Take) -> HookResponse:
    """Verify a request's signature, pass its payload to `take`, and return the response for Slack."""
    try:
        is_signed = signature.SignatureVerifier(secret, _SignatureClock(clock)).is_valid_request(
            request.body, request.headers
        )
    except OverflowError:  # A timestamp too large for a float.
        is_signed = False
    if not is_signed:
        log.warning("slack.bad_signature If Slack sent this, check SLACK_SIGNING_SECRET and this host's clock.")
        return HookResponse(401, "The signature is wrong, or more than five minutes old.")
    try:
        body = AsyncBoltRequest(body=request.body.decode()).body
    except (ValueError, TypeError, AttributeError, LookupError, RecursionError):
        return HookResponse(400, "This is not a payload of Slack's.")
    if body.get("type") == "url_verification":
        return HookResponse(200, json.dumps({"challenge": body.get("challenge")}), "application/json")
    ack = await take(body)
    if ack is None:
        return HookResponse(503, "It was not stored. Send it again.")
    return HookResponse(200, json.dumps(ack), "application/json") if ack else HookResponse(200)
