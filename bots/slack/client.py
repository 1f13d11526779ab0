"""The Web API client, and its errors in the gateway's terms."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from typing import Any

import aiohttp
from pydantic import ValidationError
from slack_sdk.errors import SlackApiError
from slack_sdk.web.async_client import AsyncWebClient
from slack_sdk.web.async_slack_response import AsyncSlackResponse

from bots.common.adapter import Gone, InDoubt, RateLimited, Rejected, SendError, Unreachable
from bots.slack.payloads import Me
from bots.slack.rate_limits import ReadRateLimiter
from bots.slack.settings import SlackSettings
from core.base.errors import Fault
from core.config.settings import Settings

NO_EVENT_SOURCE = (
    "Slack has no way to reach Bethink. Set SLACK_APP_TOKEN for Socket Mode, or SLACK_SIGNING_SECRET for HTTP events;"
    " both are on the app's Basic Information page."
)

_TOKEN_REMEDY = "Copy the Bot User OAuth Token from the app's OAuth & Permissions page, then run bethink setup."
_PAGE_SIZE = 200
_CONNECTION_ERRORS = (aiohttp.ClientConnectorError, aiohttp.ConnectionTimeoutError)
_CHAT_GONE_ERRORS = ("channel_not_found", "not_in_channel", "is_archived", "channel_is_archived")
_TOKEN_ERRORS = ("invalid_auth", "not_authed", "token_revoked", "token_expired", "account_inactive")
_TEMPORARY_ERRORS = ("internal_error", "fatal_error", "service_unavailable", "request_timeout", "team_added_to_org")


class Refused(Rejected):
    def __init__(self, code: str) -> None:
        super().__init__(code)
        self.code = code


class SignedOut(Unreachable):
    """The token no longer works. What is waiting to be sent can go once the operator has mended it."""


class Client:
    def __init__(self, settings: Settings) -> None:
        self._settings = SlackSettings.of(settings)
        if not self._settings.slack_bot_token:
            raise Fault(f"SLACK_BOT_TOKEN is not set. {_TOKEN_REMEDY}")
        self.token = self._settings.slack_bot_token.get_secret_value()
        self.root = self._settings.slack_api_url
        self.scopes: set[str] | None = None
        """Those of the bot token, if Slack named them at sign-in."""
        self._token_check_interval = settings.health.patience
        self._me: Me | None = None
        self._read_limiters: defaultdict[str, ReadRateLimiter] = defaultdict(ReadRateLimiter)

    @cached_property
    def session(self) -> aiohttp.ClientSession:
        """Return the HTTP session. It is made on first use, as it belongs to the running loop."""
        timeout = aiohttp.ClientTimeout(total=self._settings.slack.send_timeout)
        return aiohttp.ClientSession(timeout=timeout, cookie_jar=aiohttp.DummyCookieJar())

    @cached_property
    def web(self) -> AsyncWebClient:
        # By default the library sends again after a broken connection, which can post a message twice.
        return AsyncWebClient(self.token, base_url=self.root, session=self.session, retry_handlers=[])

    async def me(self) -> Me:
        return self._me or await self.sign_in()

    async def sign_in(self) -> Me:
        try:
            with translate_errors():
                answer = await self.web.auth_test()
            self._me = Me.model_validate(answer.data)
        except (SignedOut, Refused) as refusal:
            raise Fault(f"Slack refused SLACK_BOT_TOKEN ({refusal}). {_TOKEN_REMEDY}") from None
        except (Unreachable, InDoubt, ValidationError) as cause:
            raise Unreachable(
                f"Cannot reach Slack at {self.root} ({cause}). Check the network and SLACK_API_URL."
            ) from None
        granted = answer.headers.get("x-oauth-scopes")
        self.scopes = None if granted is None else {scope.strip() for scope in granted.split(",")}
        return self._me

    async def watch_token(self) -> None:
        """Raise `Fault` once Slack refuses the bot token. Events go on coming without it, and no reply can leave."""
        while True:
            await asyncio.sleep(self._token_check_interval)
            with suppress(SendError):
                await self.sign_in()

    async def socket_url(self) -> str:
        """Return a URL that is good for one connection. Asking for it takes no events from another."""
        assert self._settings.slack_app_token
        try:
            with translate_errors():
                answer = await self.web.apps_connections_open(
                    app_token=self._settings.slack_app_token.get_secret_value()
                )
        except (SignedOut, Refused) as refusal:
            raise Fault(
                f"Slack refused SLACK_APP_TOKEN ({refusal}). On the app's Basic Information page, make an"
                " app-level token with the scope connections:write, then run bethink setup."
            ) from None
        return str(answer["url"])

    async def paginate(
        self, method: str, items_key: str, share: float = 1, /, **params: str | bool
    ) -> AsyncIterator[Any]:
        """Yield the items of every page, within this share of the method's rate."""
        read_limiter = self._read_limiters[method]
        cursor: dict[str, str] = {}
        while True:
            while cursor and (wait := read_limiter.wait(share)):  # Begun afresh each time, a long read would never end.
                await asyncio.sleep(wait)
            read_limiter.spend(share)
            try:
                with translate_errors():
                    page = await self.web.api_call(
                        method, http_verb="GET", params={**params, **cursor, "limit": _PAGE_SIZE}
                    )
            except RateLimited as rate_limit:
                read_limiter.block_for(rate_limit.seconds)
                raise
            items: list[Any] = page.get(items_key) or []
            for item in items:
                yield item
            metadata: dict[str, str] = page.get("response_metadata") or {}
            if not metadata.get("next_cursor"):
                return
            cursor = {"cursor": metadata["next_cursor"]}

    async def aclose(self) -> None:
        vars(self).pop("web", None)
        if session := vars(self).pop("session", None):
            await session.close()


@contextmanager
def translate_errors() -> Iterator[None]:
    """Raise the libraries' errors as `SendError`s."""
    try:
        yield
    except SlackApiError as error:
        raise _translate(error.response) from None
    except _CONNECTION_ERRORS as cause:
        raise Unreachable(str(cause)) from None
    except (aiohttp.ClientError, TimeoutError) as cause:
        raise InDoubt(str(cause) or "no answer in time") from None


def _translate(response: object) -> SendError:
    if not isinstance(response, AsyncSlackResponse):
        return Unreachable("the answer was not JSON")
    code = str(response.data.get("error", "")) if isinstance(response.data, dict) else ""
    if response.status_code == 429 or code in ("ratelimited", "rate_limited"):
        wait = str(response.headers.get("Retry-After", ""))
        return RateLimited(int(wait) if wait.isdecimal() else 1)
    if code in _CHAT_GONE_ERRORS:
        return Gone(code)
    if code in _TOKEN_ERRORS:
        return SignedOut(code)
    if not code or code in _TEMPORARY_ERRORS or response.status_code >= 500:
        return Unreachable(code or f"status {response.status_code}")
    return Refused(code)
