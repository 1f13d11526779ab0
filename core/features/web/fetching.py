"""Fetching an address that nobody has vouched for."""

import re
from functools import partial

import httpx2

from core.agent.request import Refused
from core.agent.tools import Unavailable
from core.config.settings import Settings
from core.net import addresses, transfer
from core.net.deadline import Deadline

_REDIRECTS = 8
_ACCEPT = "text/html, text/plain;q=0.9, application/pdf;q=0.8, */*;q=0.1"


def fetch(
    written: str, settings: Settings, deadline: Deadline, resolve: addresses.Resolver
) -> tuple[httpx2.URL, transfer.Answer]:
    """Fetch a page, and return the address that gave it in the end, and the answer."""
    written = written.strip()
    has_scheme = re.match(r"[A-Za-z][A-Za-z0-9+.-]*:(?!\d+(/|$))", written)
    url = _checked(httpx2.URL(), written if has_scheme else f"https://{written}")
    for _ in range(_REDIRECTS + 1):
        try:
            answer = _get(url, settings, deadline, resolve)
        except transfer.Failed as failure:
            raise Unavailable(f"The site {failure}.") from None
        if answer.location is None:
            return url, answer
        url = _checked(url, answer.location)
    raise Unavailable("The site redirects too many times.")


def _checked(base: httpx2.URL, written: str) -> httpx2.URL:
    try:
        url = base.join(written).copy_with(fragment=None)
        has_host = re.fullmatch(rb"[\w.:-]+", url.raw_host) and (url.port is None or 0 < url.port < 65536)
        is_valid = has_host and url.scheme in ("http", "https")
    except (httpx2.InvalidURL, ValueError):
        is_valid = False
    if not is_valid:
        raise Refused("I can read only well-formed addresses that start with http:// or https://.")
    if url.userinfo:
        raise Refused("I don't read addresses that hold a login.")
    return url


def _get(url: httpx2.URL, settings: Settings, deadline: Deadline, resolve: addresses.Resolver) -> transfer.Answer:
    host = url.raw_host.decode()
    try:
        found = deadline.wait_for(partial(addresses.resolve_permitted, host, settings.private_hosts, resolve))
        patience = deadline.left() / min(len(found) or 1, 3)  # One dead address must leave time for the next.
    except addresses.PrivateAddress:
        raise Refused("That address is private. The owner can allow it in `BETHINK_PRIVATE_HOSTS`.") from None
    except TimeoutError:
        raise transfer.Failed("took too long") from None
    except (OSError, ValueError):
        raise transfer.Failed("was not found: check the spelling of its name") from None
    failure = transfer.NotConnected("has no address")
    for address in found:
        request = httpx2.Request(
            "GET",
            url.copy_with(host=str(address)),
            headers={"Host": url.netloc.decode(), "Accept": _ACCEPT},
            extensions={"sni_hostname": host.removesuffix(".")},  # The certificate is checked against it too.
        )
        try:
            return transfer.send(request, deadline, settings.tools.largest_download, patience=patience)
        except transfer.NotConnected as error:
            failure = error
    raise failure
