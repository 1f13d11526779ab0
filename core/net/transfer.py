"""One HTTP request, bounded in time and size, which follows no redirect and uses no proxy."""

import ssl
import zlib
from dataclasses import dataclass
from typing import Any

import httpx2
from pydantic import SecretStr

from core.net import addresses
from core.net.deadline import Deadline

_HEADERS = {"User-Agent": "Mozilla/5.0 (compatible; Bethink)", "Accept-Encoding": "gzip"}


class Failed(Exception):
    """A request failed. Its text ends a sentence that begins with the server, and quotes no URL."""


class NotConnected(Failed):
    """Nothing was sent."""


@dataclass(frozen=True)
class Answer:
    status: int
    headers: httpx2.Headers
    charset: str | None
    body: bytes
    is_cut: bool

    @property
    def location(self) -> str | None:
        return self.headers.get("location") if self.status in (301, 302, 303, 307, 308) else None

    @property
    def status_line(self) -> str:
        return f"{self.status} {httpx2.codes.get_reason_phrase(self.status)}".strip()


def send(request: httpx2.Request, deadline: Deadline, largest: int, *, patience: float | None = None) -> Answer:
    """Send a request, and read at most `largest` bytes of the response.

    `patience` is the seconds to spend on connecting, if not all that are left.
    """

    def trace(event: str, details: dict[str, Any]) -> None:
        if event == "connection.connect_tcp.complete":
            deadline.watch(details["return_value"].get_extra_info("socket"))

    try:
        timeout = httpx2.Timeout(deadline.left(), connect=patience or deadline.left())
    except TimeoutError:
        raise NotConnected("took too long") from None
    if "authorization" in request.headers and addresses.is_cleartext(str(request.url)):
        raise NotConnected(f"{addresses.CLEARTEXT} (use https://)")
    request.headers.update(_HEADERS)
    request.extensions = {**request.extensions, "trace": trace, "timeout": timeout.as_dict()}
    try:
        with httpx2.HTTPTransport(verify=_ssl_context(request.url)) as transport:
            response = transport.handle_request(request)
            body = _read(response, largest + 1)
        deadline.left()  # A body of no stated length seems complete when it is cut off.
    except (httpx2.ConnectError, httpx2.ConnectTimeout) as error:
        is_untrusted = "CERTIFICATE_VERIFY_FAILED" in str(error)
        raise NotConnected("has a certificate that is not trusted" if is_untrusted else "cannot be reached") from None
    except (httpx2.HTTPError, OSError):
        raise Failed("took too long" if deadline.has_passed else "broke off") from None
    except zlib.error:
        raise Failed("sent a damaged answer") from None
    return Answer(
        response.status_code, response.headers, response.charset_encoding, body[:largest], len(body) > largest
    )


def _ssl_context(url: httpx2.URL) -> ssl.SSLContext:
    """Return the TLS settings for an address. Loading the authorities is slow, so plain HTTP goes without."""
    return httpx2.create_ssl_context() if url.scheme == "https" else ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)


def _read(response: httpx2.Response, most: int) -> bytes:
    """Read and decompress a body until it has `most` bytes. httpx2 would unpack each piece whole, however large."""
    encoding = response.headers.get("content-encoding", "").strip().lower()
    is_compressed = encoding in ("gzip", "x-gzip", "deflate")
    if not is_compressed and encoding not in ("", "identity", "none", "utf-8"):
        raise Failed("used a compression that was not asked for")
    decompressor = zlib.decompressobj(zlib.MAX_WBITS | 32)
    body = bytearray()
    for piece in response.iter_raw():
        body += decompressor.decompress(piece, most - len(body)) if is_compressed else piece
        if len(body) >= most or decompressor.eof:
            break
    return bytes(body)


def without_login(secret: SecretStr) -> tuple[httpx2.URL, tuple[str, str] | None]:
    """Split a configured address into the rest of it, and the user and password that it held."""
    try:
        url = httpx2.URL(secret.get_secret_value())
    except httpx2.InvalidURL:
        raise NotConnected("has a malformed address") from None
    login = (url.username, url.password) if url.userinfo else None
    return url.copy_with(userinfo=b""), login


def with_basic_auth(request: httpx2.Request, login: tuple[str, str] | None) -> httpx2.Request:
    return next(httpx2.BasicAuth(*login).auth_flow(request)) if login else request
