"""Finds an account's homeserver as apps do. It is often not at the server name in the account's id."""

import re

import httpx2

from bots.matrix.payloads import items, text
from core.base.errors import Fault

_TIMEOUT = 10  # seconds


def find_homeserver(user: str) -> str:
    """Return the address that the id's domain names, or with none named the domain itself, if a homeserver is there."""
    server_name = user.partition(":")[2]
    host = re.sub(r":\d+$", "", server_name)
    try:
        with httpx2.Client(follow_redirects=True, timeout=_TIMEOUT) as client:
            answer = client.get(f"https://{host}/.well-known/matrix/client")
            if any(step.url.scheme != "https" for step in (*answer.history, answer)):
                raise ValueError  # Anyone on the way could have named a server, which would be sent the password.
            if answer.status_code == 404:
                url = f"https://{server_name}"
            else:
                url = text(answer.raise_for_status().json(), "m.homeserver", "base_url").rstrip("/")
            if items(client.get(f"{url}/_matrix/client/versions").raise_for_status().json(), "versions"):
                return url
    except (httpx2.HTTPError, httpx2.InvalidURL, ValueError):
        pass
    raise Fault(f"{host} names no homeserver that answers. Give the address that your Matrix app connects to.")
