import httpx
import pytest

from core.db.database import Outage
from core.intake import receiving as intake_receiving
from tests.support.program import free_port
from tests.support.waiting import PATIENCE, eventually

pytestmark = pytest.mark.full_world


@pytest.fixture
def hooked(stopped):
    port = free_port()
    stopped.start(
        roles=("web", "gateway", "worker", "clock"),
        TELEGRAM_WEBHOOK="true",
        BETHINK_HTTP_PORT=port,
        BETHINK_PUBLIC_URL=f"http://127.0.0.1:{port}/",
    )
    eventually(lambda: stopped.telegram.webhook)
    return stopped


def test_only_updates_with_the_secret_are_taken_and_each_once(hooked):
    ada, telegram = hooked.ada, hooked.telegram
    update = ada.says("Quasars")
    assert telegram.post_updates(secret="") + telegram.post_updates(secret="guess") == [401, 401]
    assert hooked.count("inbox") == 0
    telegram.push(**update)
    hooked.stranger.says("Quasars")
    assert telegram.post_updates() == [200, 200, 200]
    assert "private assistant" in hooked.stranger.hears().text
    hooked.settle()
    assert [sent.text for sent in ada.screen] == ["You said: Quasars"]
    assert not telegram.called("getUpdates")
    assert httpx.post(telegram.webhook, content=b"x" * 2**21, timeout=PATIENCE).status_code == 413


def test_an_update_that_was_not_stored_is_not_acknowledged(hooked, monkeypatch):
    def away(*_, **__):
        raise Outage("the database is away")

    hooked.ada.says("Quasars")
    with monkeypatch.context() as patch:
        patch.setattr(intake_receiving, "receive", away)
        patch.setattr("bots.gateway.webhook._TIMEOUT", 1)
        assert hooked.telegram.post_updates() == [503]
    assert hooked.telegram.post_updates() == [200]
    assert hooked.ada.hears().text == "You said: Quasars"
