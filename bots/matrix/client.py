"""Requests to the homeserver, and its errors in the gateway's terms.

They go through nio's bare `send`. Its higher calls retry on their own, and drop the age of what they decrypt.
"""

import asyncio
import io
import json
import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from urllib.parse import quote, urlencode

import aiohttp
import nio

from bots.common.adapter import Gone, InDoubt, RateLimited, Rejected, SendError, TooLarge, Unavailable, Unreachable
from bots.matrix.payloads import Json, number, text
from bots.matrix.settings import MatrixSettings
from core.base.i18n import _
from core.config.settings import Settings

_MXC = re.compile(r"mxc://([\w\[][\w.:\[\]-]*)/([\w-]+)")
_DOWNLOAD_TIMEOUT_FACTOR = 6  # Times that of a send.
_DEFAULT_RETRY_AFTER = 5


class SignedOut(Unreachable):
    def __init__(self, *, keeps_device: bool) -> None:
        super().__init__("the homeserver no longer accepts the access token")
        self.keeps_device = keeps_device


class NeedsAuthentication(Unreachable):
    """The request must be sent again with the account's password."""

    def __init__(self, session: str) -> None:
        super().__init__("the homeserver asks for the password again")
        self.session = {"session": session} if session else {}


class Refused(Rejected):
    def __init__(self, code: str, reason: str) -> None:
        super().__init__(f"{code}: {reason}")
        self.code = code


def path(*segments: str, version: str = "v3") -> str:
    return f"/_matrix/client/{version}/" + "/".join(quote(segment, safe="") for segment in segments)


class Client:
    def __init__(self, settings: Settings) -> None:
        self.token = ""
        self.url = MatrixSettings.of(settings).matrix_homeserver or ""
        self._timeout = MatrixSettings.of(settings).matrix.send_timeout
        self._nio = nio.AsyncClient(self.url)

    async def get(self, target: str, *, total_timeout: float | None = None, **query: str | int | None) -> Json:
        """Make a GET request. `total_timeout` is this client's limit; a `timeout` in the query is the server's."""
        given = urlencode({name.rstrip("_"): value for name, value in query.items() if value is not None})
        return await self._call("GET", f"{target}?{given}", None, total_timeout)

    async def post(self, target: str, body: Json) -> Json:
        return await self._call("POST", target, body, None)

    async def put(self, target: str, body: Json) -> Json:
        return await self._call("PUT", target, body, None)

    async def is_up(self) -> bool:
        try:
            await self.get(path("account", "whoami"))
        except SendError:
            return False
        return True

    async def download(self, url: str, limit: int) -> bytes:
        if not (media := _MXC.fullmatch(url)):
            raise Unavailable(_("the file isn't stored on Matrix"))
        target = path("media", "download", *media.groups(), version="v1")
        data = bytearray()
        try:
            async with self._request("GET", target, None, self._timeout * _DOWNLOAD_TIMEOUT_FACTOR) as response:
                async for chunk in response.content.iter_any():
                    data += chunk
                    if max(len(data), response.content_length or 0) > limit:
                        raise TooLarge
        except (Rejected, Gone):
            raise Unavailable(_("the homeserver doesn't have the file")) from None
        return bytes(data)

    async def upload(self, data: bytes, mime: str, timeout: float) -> str:
        """Upload a file, and return its mxc address."""
        async with self._request("POST", "/_matrix/media/v3/upload", io.BytesIO(data), timeout, mime) as response:
            url = text(await _json(response) or {}, "content_uri")
        if not _MXC.fullmatch(url):
            raise Unreachable("the answer is not a homeserver's")
        return url

    async def close(self) -> None:
        await self._nio.close()

    async def _call(self, method: str, target: str, body: Json | None, timeout: float | None) -> Json:
        async with self._request(method, target, body, timeout or self._timeout) as response:
            answer = await _json(response)
        if answer is None:
            raise Unreachable("the answer is not a homeserver's")
        return answer

    @asynccontextmanager
    async def _request(
        self, method: str, target: str, body: Json | io.BytesIO | None, timeout: float, mime: str = "application/json"
    ) -> AsyncIterator[aiohttp.ClientResponse]:
        """Make a request and yield its response, or raise a `SendError`.

        A send that got no answer is not in doubt: its transaction id makes any number of repeats safe.
        """
        headers = {"Content-Type": mime}
        if self.token:
            headers["Authorization"] = f"Bearer {self.token}"
        data = json.dumps(body) if isinstance(body, dict) else body
        try:
            async with asyncio.timeout(timeout):  # Over all of it, to catch a connection that trickles.
                async with await self._nio.send(method, target, data, headers, timeout=0) as response:
                    if not response.ok:
                        raise _error_for(response, await _json(response) or {})
                    yield response
        except TimeoutError:
            raise Unreachable(f"the homeserver stalled for {timeout:g} s") from None
        except (aiohttp.ClientError, OSError) as cause:
            raise Unreachable(str(cause) or type(cause).__name__) from None


async def _json(response: aiohttp.ClientResponse) -> Json | None:
    try:
        answer = json.loads(await response.read())
    except (ValueError, RecursionError):
        return None
    return answer if isinstance(answer, dict) else None


def _error_for(response: aiohttp.ClientResponse, answer: Json) -> SendError:
    status = response.status
    code = text(answer, "errcode")
    reason = text(answer, "error")
    if status == 429:
        header = response.headers.get("Retry-After", "")
        fallback = int(header) if header.isdecimal() else _DEFAULT_RETRY_AFTER
        return RateLimited(number(answer, "retry_after_ms") / 1000 or fallback)
    if status == 401 and "flows" in answer:
        return NeedsAuthentication(text(answer, "session"))
    if code == "M_UNKNOWN_TOKEN":
        return SignedOut(keeps_device=bool(answer.get("soft_logout")))
    if code == "M_FORBIDDEN":
        return Gone(reason)
    if status == 413 or (status in (400, 404) and code not in ("", "M_UNRECOGNIZED")):
        return Refused("M_TOO_LARGE" if status == 413 else code, reason)
    # Anything else is about the server, the account or a proxy, except that a 500 can be about this request.
    description = f"{status} {reason or response.reason}"
    return InDoubt(description) if status == 500 else Unreachable(description)
