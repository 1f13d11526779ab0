"""Setup finds the homeserver as apps do. The account's domain is a mock, since it would have to be on port 443."""

import io
from functools import partial

import httpx2
import pytest

from bots import matrix
from bots.matrix.discovery import find_homeserver
from cli import setup
from core.base.errors import Fault

WELL_KNOWN = "https://example.org/.well-known/matrix/client"
VERSIONS = {"json": {"versions": ["v1.11"]}}
DELEGATED = {"json": {"m.homeserver": {"base_url": "https://matrix.example.org/"}}}
HOMESERVERS = {
    f"https://{host}/_matrix/client/versions": (200, VERSIONS)
    for host in ("matrix.example.org", "example.org", "example.org:8448")
}


@pytest.fixture
def web(monkeypatch):
    pages = dict(HOMESERVERS)

    def answer(request):
        status, fields = pages.get(str(request.url), (404, {}))
        return httpx2.Response(status, **fields)

    monkeypatch.setattr(
        httpx2, "Client", partial(httpx2.Client, transport=httpx2.MockTransport(answer), trust_env=False)
    )
    return pages


def moved(to):
    return {WELL_KNOWN: (301, {"headers": {"location": to}}), to: (200, DELEGATED)}


@pytest.mark.parametrize(
    ("user", "pages", "homeserver"),
    [
        ("@bot:example.org", {WELL_KNOWN: (200, DELEGATED)}, "https://matrix.example.org"),
        ("@bot:example.org:8448", {WELL_KNOWN: (200, DELEGATED)}, "https://matrix.example.org"),
        ("@bot:example.org", moved("https://www.example.org/client"), "https://matrix.example.org"),
        ("@bot:example.org", {}, "https://example.org"),
        ("@bot:example.org:8448", {}, "https://example.org:8448"),
    ],
)
def test_the_domain_names_the_homeserver_or_is_it(web, user, pages, homeserver):
    web.update(pages)
    assert find_homeserver(user) == homeserver


@pytest.mark.parametrize(
    "pages",
    [
        {WELL_KNOWN: (500, {})},
        {WELL_KNOWN: (200, {"text": "<h1>Welcome</h1>"})},
        {WELL_KNOWN: (200, {"json": {"m.homeserver": []}})},
        {WELL_KNOWN: (200, {"json": {"m.homeserver": {"base_url": "https://gone.example.org"}}})},
        {"https://example.org/_matrix/client/versions": (200, {"text": "<h1>Welcome</h1>"})},
        moved("http://www.example.org/client"),
    ],
)
def test_nothing_is_guessed(web, pages):
    web.update(pages)
    with pytest.raises(Fault, match="names no homeserver"):
        find_homeserver("@bot:example.org")


@pytest.mark.parametrize(
    ("status", "typed", "homeserver"),
    [(200, "\n", "https://matrix.example.org"), (500, "\nhttps://typed.example.org\n", "https://typed.example.org")],
)
def test_setup_looks_it_up_and_otherwise_asks(web, monkeypatch, tmp_path, status, typed, homeserver):
    web[WELL_KNOWN] = (status, DELEGATED)
    monkeypatch.setenv("BETHINK_HOME", str(tmp_path))
    monkeypatch.setattr("sys.stdin", io.StringIO(f"@bot:example.org\n{typed}secret\n"))
    assert setup._ask_platform(matrix.PLATFORM, {})["matrix_homeserver"] == homeserver
