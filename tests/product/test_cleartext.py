"""No login and no mail crosses the internet in clear. The servers are on loopback, and only taken for distant ones."""

import json
from contextlib import closing

import pytest

from cli import config, wiring
from cli.checks import check_part
from cli.servers.embedded import servers
from core.base.errors import Fault
from core.db import schema
from core.llm.embedder import Embedder
from core.net import addresses
from tests.standins.mail import MailServer
from tests.standins.model import ModelServer


@pytest.mark.parametrize(
    ("url", "is_in_clear"),
    [
        ("http://127.0.0.1:11434/v1", False),
        ("http://192.168.1.20", False),
        ("http://100.101.102.103", False),
        ("http://[fd00::1]", False),
        ("http://ollama:11434", False),
        ("http://nas.local", False),
        ("http://inside.example.org", False),
        ("https://outside.example.org", False),
        ("http://outside.example.org", True),
        ("redis://:password@outside.example.org", True),
        ("http://93.184.216.34", True),
    ],
)
def test_what_is_beyond_a_private_network(monkeypatch, url, is_in_clear):
    known = {"inside.example.org": ["10.0.0.5"], "outside.example.org": ["93.184.216.34"]}
    monkeypatch.setattr(addresses, "look_up", known.__getitem__)
    assert addresses.is_cleartext(url) == is_in_clear


@pytest.fixture
def distant(monkeypatch, tmp_path):
    monkeypatch.setattr(addresses, "is_on_internet", lambda host: host == "127.0.0.1")
    monkeypatch.setattr(addresses, "is_loopback", lambda host: False)
    return lambda **variables: config.load({"BETHINK_HOME": str(tmp_path), "BETHINK_WEB_TOOLS": "false", **variables})


@pytest.fixture
def server():
    with closing(ModelServer()) as server:
        yield server
        assert not server.connections


@pytest.mark.parametrize(
    ("part", "variables"),
    [
        ("reply", {"BETHINK_MODEL": "m", "OPENAI_API_KEY": "key", "OPENAI_BASE_URL": "http://HOST/v1"}),
        ("telegram", {"TELEGRAM_BOT_TOKEN": f"123456:{'a' * 35}", "TELEGRAM_API_URL": "http://HOST"}),
        ("slack", {"SLACK_BOT_TOKEN": "xoxb-1", "SLACK_APP_TOKEN": "xapp-1", "SLACK_API_URL": "http://HOST"}),
        ("matrix", {"MATRIX_USER_ID": "@b:x.org", "MATRIX_PASSWORD": "pw", "MATRIX_HOMESERVER": "http://HOST"}),
        ("tools", {"BETHINK_CALDAV_URL": "http://ada:password@HOST/"}),
        ("tools", {"BETHINK_SEARXNG_URL": "http://ada:password@HOST/", "BETHINK_WEB_TOOLS": "true"}),
    ],
)
def test_no_login_is_sent(distant, server, part, variables):
    host = server.url.removeprefix("http://")
    settings = distant(**{name: value.replace("HOST", host) for name, value in variables.items()})
    assert any(each.level == "fault" and "https://" in each.text for each in check_part(settings, part))


def test_nor_an_embeddings_key_nor_an_mcp_servers(distant, server):
    settings = distant(BETHINK_EMBEDDING_BASE_URL=server.base_url, BETHINK_EMBEDDING_API_KEY="key")
    assert "not encrypted" in Embedder(settings).fetch()
    (settings.home / "mcp.json").write_text(json.dumps({"mcpServers": {"wiki": {"url": server.url}}}))
    with wiring.open_toolbox(settings, wait=True) as toolbox:
        assert "not encrypted" in "".join(toolbox.problems())


def test_nor_a_mail_even_with_no_login(distant):
    with closing(MailServer()) as mail:
        [finding] = check_part(distant(BETHINK_SMTP_URL=mail.url, BETHINK_EMAIL_FROM="a@example.org"), "tools")
    assert "offers no encryption" in finding.text


def test_nor_the_logins_of_bethinks_own_servers(distant):
    assert "sslmode=require" in schema.require_tls("postgresql://u:p@127.0.0.1:9/db")
    for url in ("postgresql://u:p@127.0.0.1:9/db?sslmode=verify-full", "postgresql://u:p@db/db"):
        assert schema.require_tls(url) == url
    with pytest.raises(Fault, match="rediss://"), servers(distant(REDIS_URL="redis://:password@127.0.0.1:9")):
        pass


def test_nor_a_sign_in_link(stopped, monkeypatch):
    monkeypatch.setattr(addresses, "is_on_internet", lambda host: host == "bethink.example.org")
    answer = stopped.start(BETHINK_PUBLIC_URL="http://bethink.example.org").ada.asks("/dashboard")
    assert "not encrypted" in answer
    assert not stopped.count("credentials")


@pytest.mark.parametrize(
    ("client", "scheme", "status"),
    [("93.184.216.34", "http", 403), ("93.184.216.34", "https", 200), ("192.168.1.20", "http", 200)],
)
def test_nor_is_a_key_or_a_session_taken_in_clear(site, client, scheme, status):
    through_proxy = {"X-Forwarded-For": client, "X-Forwarded-Proto": scheme}
    api, browser = site.api(site.world.ada), site.browser(site.world.ada)
    assert api.get("/v1/me", headers=through_proxy).status_code == status
    assert browser.get("/dashboard", headers=through_proxy).status_code == status
    assert site.anonymous.get("/health", headers=through_proxy).status_code == 200


def test_a_neighbour_with_a_public_ipv6_address_is_not_distant():
    assert not addresses.is_remote_client("2a02:1:2:3::20", "2a02:1:2:3::1")
    assert addresses.is_remote_client("2a02:9:9:9::20", "2a02:1:2:3::1")
    assert addresses.is_remote_client("::ffff:93.184.216.34", "::ffff:192.168.1.2")
