"""A platform that is declared here, and listed in the registry, works everywhere with no other change."""

import asyncio
import io
import queue
import tomllib
from datetime import UTC, datetime
from typing import Annotated
from uuid import uuid4

import pytest

from bots import registry
from bots.common.adapter import Adapter, Capabilities
from cli import config, doctor, setup
from core.base.events import Message, Place, Sender
from core.config.fields import Key
from core.config.live import BadSetting, Finding
from core.config.platform import FormField, Platform, PlatformSettings
from tests.support.waiting import PATIENCE

TOKEN = "coo-coo-0123456789"
TO_BOT, FROM_BOT = queue.Queue(), queue.Queue()


class PigeonSettings(PlatformSettings):
    pigeon_token: Annotated[Key | None, FormField("Ring number", switches_on=True)] = None
    """The number on the bot's ring."""
    pigeon_loft: Annotated[str, FormField("Loft")] = "attic"
    """Where the bot lives."""


class PigeonAdapter(Adapter):
    platform = "pigeon"
    capabilities = Capabilities()

    def __init__(self, context):
        self._context = context

    async def connect(self):
        return "bot"

    async def listen(self, receive):
        while True:
            self._context.beat()
            while not TO_BOT.empty():
                await receive(TO_BOT.get())
            await asyncio.sleep(0.02)

    def render(self, reply):
        return [reply.text]

    async def send(self, part):
        FROM_BOT.put(part.body)
        return part.key


async def check(settings):
    pigeon = PigeonSettings.of(settings)
    if pigeon.pigeon_token.get_secret_value() != TOKEN:
        return [Finding("fault", "Pigeon", "No bird has that ring.")]
    return [Finding("ok", "Pigeon", f"perched in the {pigeon.pigeon_loft}")]


def set_up(dialogue):
    return {"pigeon_token": dialogue.ask("Ring number", secret=True)}


PIGEON = Platform(
    name="pigeon",
    settings=PigeonSettings,
    sign_in="pigeon_token",
    address_pattern="[a-z]+",
    adapter=f"{__name__}:PigeonAdapter",
    checks=f"{__name__}:check",
    setup=set_up,
    command_prefix="~",
)


@pytest.fixture(autouse=True)
def registered(monkeypatch):
    monkeypatch.setattr(registry, "PLATFORMS", (*registry.PLATFORMS, PIGEON))


def asks(text):
    key, place = uuid4().hex, Place("pigeon", "cy", is_room=False)
    sender, now = Sender("cy", "Cy"), datetime.now(UTC)
    TO_BOT.put(Message(key=key, place=place, sender=sender, platform_id=key, sent_at=now, text=text))
    return FROM_BOT.get(timeout=PATIENCE)


def test_setup_asks_for_it_and_doctor_checks_it(cluster, tmp_path, monkeypatch, capsys):
    variables = {
        "BETHINK_HOME": str(tmp_path),
        "BETHINK_EMBEDDING_MODEL": "none",
        "DATABASE_URL": cluster.new_database(),
        "REDIS_URL": cluster.redis_url,
    }
    monkeypatch.setattr(config, "environment", lambda: variables)
    skips = "\n" * (len(registry.PLATFORMS) - 1)
    monkeypatch.setattr("sys.stdin", io.StringIO(f"none\n{skips}wrong\nn\n{TOKEN}\n"))
    setup.setup()
    assert "No bird has that ring." in capsys.readouterr().err
    assert tomllib.loads((tmp_path / "config.toml").read_text()) == {"pigeon_token": TOKEN}

    variables["PIGEON_LOFT"] = "barn"
    doctor.doctor()
    assert "perched in the barn" in capsys.readouterr().out


def test_its_members_are_listed_in_its_own_form_of_address(tmp_path):
    home = {"BETHINK_HOME": str(tmp_path)}
    assert config.load(home | {"BETHINK_ALLOW": "pigeon:cy, telegram:1"}).allow == ("pigeon:cy", "telegram:1")
    with pytest.raises(BadSetting, match="pigeon:7"):
        config.load(home | {"BETHINK_ALLOW": "pigeon:7"})


def test_the_owner_switches_it_on_in_the_dashboard_and_the_gateway_serves_it(closed_site):
    world = closed_site.world
    site = closed_site.start(BETHINK_ALLOW=f"{world.variables['BETHINK_ALLOW']},pigeon:cy")
    browser = site.browser(world.ada)
    assert "Ring number" in browser.get("/dashboard/platforms").text
    assert "No bird has that ring." in browser.submit("/platforms", group="pigeon", pigeon_token="wrong").text
    saved = browser.submit("/platforms", group="pigeon", pigeon_token=TOKEN).text
    assert "perched in the attic" in saved
    assert TOKEN not in saved + world.dump()
    assert site.api(world.ada).post("/v1/admin/platforms/pigeon/test").json()[0]["level"] == "ok"
    assert site.api(world.ada).post("/v1/admin/platforms/owl/test").status_code == 422

    assert "You said: Quasars" in asks("Quasars")
    assert "~remind" in asks("/help all")
