"""A setting is tried before it replaces one that works, and a part that fails is shown until it is mended."""

import asyncio
import html
import re
from contextlib import closing

import httpx
import pytest

from bots.gateway import serving as gateway_serving
from bots.telegram import PLATFORM as TELEGRAM
from bots.telegram import webhook
from cli import config, platforms, wiring
from core.base.errors import Fault
from tests.standins import slack as slack_standin
from tests.standins.mail import MailServer
from tests.standins.matrix_stage import MatrixStage
from tests.standins.model import ModelServer, Raw, call
from tests.standins.slack_stage import SlackStage
from tests.standins.synapse import PASSWORD
from tests.standins.telegram_rules import Refusal
from tests.support.program import free_port
from tests.support.waiting import PATIENCE, eventually

NO_MODEL = dict.fromkeys(("BETHINK_MODEL", "OPENAI_BASE_URL"))
KEY = "sk-stored-0123456789"
WATCHFUL = {"BETHINK_HEALTH__PATIENCE": 1, "BETHINK_TELEGRAM__LONG_POLL": 1}


class Owner:
    def __init__(self, site):
        self.world, self.browser, self.api = site.world, site.browser(site.world.ada), site.api(site.world.ada)

    def saves(self, page, group, **fields):
        answer = self.browser.submit(page, group=group, **fields)
        assert (answer.status_code, "Saved." in answer.text) == (200, True), answer.text
        return html.unescape(answer.text)

    def is_refused(self, page, group, **fields):
        """Return the reason."""
        before = self.world.rows("SELECT * FROM stored_settings ORDER BY name")
        answer = self.browser.submit(page, group=group, **fields)
        assert answer.status_code == 422
        assert self.world.rows("SELECT * FROM stored_settings ORDER BY name") == before
        return html.unescape(re.search(r'role="alert">(.*?)</p>', answer.text)[1])

    def failing(self):
        return {each["part"]: each["problem"] for each in self.api.get("/v1/admin/settings").json()["failing"]}

    def sees_failing(self, part, words):
        eventually(lambda: words in self.failing().get(part, ""))
        for page in ("", "/setup", "/health"):
            assert words in html.unescape(self.browser.get(f"/dashboard{page}").text)
        assert "Everything is at work" not in self.browser.get("/dashboard/health").text

    def sees_all_well(self):
        eventually(
            lambda: not self.failing() and "All three steps are done" in self.browser.get("/dashboard/setup").text
        )


def test_a_wrong_telegram_setting_leaves_the_working_bot_alone(closed_site):
    world = closed_site.world
    (world.home / "config.toml").write_text(f'telegram_api_url = "{world.telegram.url}"')
    owner = Owner(closed_site.start(TELEGRAM_BOT_TOKEN=None, TELEGRAM_API_URL=None))
    token, elsewhere = world.telegram.token, f"{world.telegram.url}/elsewhere"
    assert "signed in as @bethink_bot" in owner.saves("/platforms", "telegram", telegram_bot_token=token)
    for fields, words in (
        ({"telegram_bot_token": "123:wrong"}, "Telegram refused TELEGRAM_BOT_TOKEN"),
        ({"telegram_api_url": elsewhere}, "enter TELEGRAM_BOT_TOKEN again"),
        ({"telegram_api_url": elsewhere, "telegram_bot_token": token}, "Telegram refused"),
        ({"telegram_webhook": "true"}, "needs BETHINK_PUBLIC_URL"),
    ):
        assert words in owner.is_refused("/platforms", "telegram", **fields)
    assert world.ada.asks("Quasars") == "You said: Quasars"

    world.telegram.trouble("getMe", Refusal(502, "Bad Gateway"), times=1000)
    owner.saves("/platforms", "telegram", telegram_pin_reactions="👍")  # The connection does not depend on it.
    assert owner.browser.submit("/platforms", group="telegram", then="remove").status_code == 200
    assert not world.count("stored_settings")


@pytest.mark.parametrize(
    "url",
    ["http://bot.example", "https://bot.example:8420", "https://localhost", "https://192.168.1.4", "https://nas.lan"],
)
def test_a_webhook_needs_an_address_that_telegram_can_post_to(tmp_path, url):
    def address(public_url):
        return webhook.address(config.load({"BETHINK_HOME": str(tmp_path), "BETHINK_PUBLIC_URL": public_url}))

    assert address("https://bot.example:8443") == "https://bot.example:8443/webhooks/telegram"
    with pytest.raises(Fault, match="on the internet and on port 443"):
        address(url)


def test_slack_is_saved_only_with_a_way_in(closed_site):
    slack = closed_site.world.add(SlackStage)
    owner = Owner(closed_site.start(SLACK_BOT_TOKEN=None, SLACK_APP_TOKEN=None, SLACK_SIGNING_SECRET=None))
    bot = {"slack_bot_token": slack_standin.BOT_TOKEN}
    for fields, words in (
        (bot, "no way to reach Bethink"),
        (bot | {"slack_app_token": "xapp-wrong"}, "refused SLACK_APP_TOKEN"),
        (bot | {"slack_signing_secret": slack_standin.SIGNING_SECRET}, "BETHINK_PUBLIC_URL"),
        (bot | {"slack_signing_secret": "aVerificationToken"}, "32 hex digits"),
    ):
        assert words in owner.is_refused("/platforms", "slack", **fields)
    owner.saves("/platforms", "slack", **bot, slack_app_token=slack_standin.APP_TOKEN)
    assert "refused SLACK_BOT_TOKEN" in owner.is_refused("/platforms", "slack", slack_bot_token="xoxb-wrong")
    assert slack.ada.asks("Quasars") == "You said: Quasars"


def test_matrix_needs_the_right_password_even_while_its_device_is_signed_in(closed_site):
    matrix = closed_site.world.add(MatrixStage)
    owner = Owner(closed_site.start(**dict.fromkeys(matrix.variables)))
    account = {"matrix_user_id": matrix.bot, "matrix_homeserver": matrix.server.url}
    assert "needs MATRIX_PASSWORD" in owner.is_refused("/platforms", "matrix", **account)
    owner.saves("/platforms", "matrix", **account, matrix_password=PASSWORD)
    matrix.settle()
    assert "refused to sign in" in owner.is_refused("/platforms", "matrix", matrix_password="wrong")
    assert "needs MATRIX_PASSWORD" in owner.is_refused("/platforms", "matrix", **{"drop.matrix_password": "on"})
    assert matrix.ada.asks("Quasars") == "You said: Quasars"
    assert len(matrix.server.devices(matrix.bot)) == 1


def test_a_model_that_does_not_answer_replaces_none_that_does(closed_site):
    owner = Owner(closed_site.start(**NO_MODEL))
    world, url = owner.world, owner.world.model.base_url
    world.model.key = KEY
    owner.saves("/models", "reply", model="stored", openai_base_url=url, openai_api_key=KEY)
    assert "Check OPENAI_API_KEY" in owner.is_refused("/models", "reply", openai_api_key="sk-wrong")
    with closing(ModelServer()) as other:
        other.key, other.transcribe = KEY, lambda _: Raw(404, {"error": "No such route"})
        reason = owner.is_refused("/models", "reply", openai_base_url=other.base_url)
        assert "enter OPENAI_API_KEY again" in reason
        for role in ("background", "fallback", "triage", "transcription"):
            provider = {"model": "other", "base_url": other.base_url, "api_key": "sk-wrong"}
            refused = owner.api.put(f"/v1/admin/providers/{role}", json=provider)
            assert (refused.status_code, f"{role} model" in refused.json()["error"].lower()) == (422, True)
    refused = owner.api.patch("/v1/admin/settings", json={"changes": {"name": "Jeeves", "openai_api_key": "sk-wrong"}})
    assert (refused.status_code, refused.json()["field"]) == (422, "changes.openai_api_key")
    assert world.runtime.settings.name == "Bethink"
    assert world.ada.asks("Quasars") == "You said: Quasars"


def test_a_model_that_stops_answering_is_shown_until_it_answers(closed_site):
    owner = Owner(closed_site.start())
    world = owner.world
    owner.sees_all_well()
    world.model.key = "sk-rotated"
    world.bo.asks("Quasars")
    owner.sees_failing("reply", "it refused the API key")
    assert "All three steps are done" not in owner.browser.get("/dashboard/setup").text
    assert "refused the API key" not in closed_site.browser(world.bo).get("/dashboard").text
    owner.saves("/models", "reply", openai_api_key="sk-rotated")
    assert world.bo.hears().text == "You said: Quasars"
    owner.sees_all_well()


def test_a_fallback_that_answers_does_not_hide_the_model_that_failed(closed_site):
    with closing(ModelServer()) as other:
        owner = Owner(closed_site.start(BETHINK_FALLBACK_MODEL="other", BETHINK_FALLBACK_BASE_URL=other.base_url))
        owner.world.model.go_down()
        assert owner.world.ada.asks("Quasars") == "You said: Quasars"
        owner.sees_failing("reply", "it cannot be reached")
        owner.world.model.come_up()
        owner.api.post("/v1/admin/providers/reply/test")
        assert not owner.failing()


def test_the_servers_for_voice_notes_and_embeddings_are_watched_too(closed_site):
    with closing(ModelServer()) as other:
        other.key = KEY
        addresses = dict.fromkeys(("BETHINK_TRANSCRIPTION_BASE_URL", "BETHINK_EMBEDDING_BASE_URL"), other.base_url)
        owner = Owner(closed_site.start(**addresses))
        owner.world.ada.asks("Where does my sister live?")
        owner.sees_failing("embedding", "it answered 401")
        owner.world.ada.sends_voice(b"OggS")
        owner.sees_failing("transcription", "it refused the API key")


def test_a_tools_server_is_tried_first_and_watched(closed_site):
    owner = Owner(closed_site.start(BETHINK_WEB_TOOLS=None))
    world = owner.world
    with closing(MailServer()) as mail:
        owner.saves("/tools", "tools", smtp_url=mail.url, email_from="ada@example.org")
        assert "search server" in owner.is_refused("/tools", "tools", searxng_url=world.telegram.url)
    world.model.will(call("send_email", to=["bo@example.org"], subject="Hello", body="Hello"), "It failed.")
    world.ada.says("Send an email to bo@example.org")
    card = world.ada.hears()
    world.ada.presses(card, next(iter(card.buttons)))
    owner.sees_failing("send_email", "when it was last used")
    owner.saves("/tools", "tools", read_pages="false")  # One that is down does not stand in the way of another.
    assert "send_email" in owner.failing()
    owner.browser.submit("/tools", group="tools", then="remove")
    assert not owner.failing()


def test_a_telegram_token_that_is_revoked_or_shared_is_shown_with_its_cause(closed_site):
    owner = Owner(closed_site.start(**WATCHFUL))
    telegram = owner.world.telegram
    token, telegram.token = telegram.token, "7000001:another"
    owner.sees_failing("telegram", "@BotFather")
    assert "All three steps are done" not in owner.browser.get("/dashboard/setup").text
    telegram.token = token
    owner.sees_all_well()
    telegram.trouble("getUpdates", Refusal(409, "Conflict: terminated by other getUpdates request"), times=1000)
    owner.sees_failing("telegram", "another program is polling")
    telegram.troubles.clear()
    owner.sees_all_well()


@pytest.mark.parametrize(
    ("variables", "part", "words"),
    [
        ({"TELEGRAM_WEBHOOK": "true"}, "telegram", "needs BETHINK_PUBLIC_URL"),
        ({"MATRIX_USER_ID": "@bethink:example.org"}, "matrix", "Matrix needs MATRIX_HOMESERVER"),
        ({"SLACK_APP_TOKEN": "xapp-alone"}, "slack", "SLACK_BOT_TOKEN is not set"),
    ],
)
def test_what_the_host_set_wrongly_is_shown_too(closed_site, variables, part, words):
    Owner(closed_site.start(**variables)).sees_failing(part, words)


def test_a_webhook_that_telegram_cannot_reach_is_shown_and_one_that_was_removed_is_put_back(closed_site):
    telegram = closed_site.world.telegram
    port = closed_site.world.variables["BETHINK_HTTP_PORT"] = free_port()
    owner = Owner(closed_site.start(**WATCHFUL, TELEGRAM_WEBHOOK="true", BETHINK_PUBLIC_URL=f"http://127.0.0.1:{port}"))
    owner.sees_all_well()
    eventually(lambda: telegram.webhook)
    telegram.webhook_error = "Connection refused"
    owner.world.ada.says("Quasars")
    owner.sees_failing("telegram", "Connection refused")
    eventually(lambda: closed_site.anonymous.get("/ready").status_code == 503)
    telegram.updates.clear()
    owner.sees_all_well()
    telegram.webhook = ""
    eventually(lambda: telegram.webhook)


def test_a_slack_bot_token_that_is_revoked_is_shown_although_events_still_come(closed_site, monkeypatch):
    closed_site.world.add(SlackStage)
    owner = Owner(closed_site.start(**WATCHFUL))
    eventually(lambda: closed_site.anonymous.get("/ready").is_success)
    with monkeypatch.context() as patch:
        patch.setattr(slack_standin, "BOT_TOKEN", "xoxb-reinstalled")
        owner.sees_failing("slack", "Slack refused SLACK_BOT_TOKEN")
    owner.sees_all_well()


def test_a_signing_secret_is_doubted_until_a_request_proves_it(closed_site):
    world = closed_site.world
    world.add(SlackStage)
    owner = Owner(closed_site.start(SLACK_APP_TOKEN=None, SLACK_SIGNING_SECRET=slack_standin.SIGNING_SECRET))

    def post(secret):
        body = b'{"type": "url_verification", "challenge": "x"}'
        headers = slack_standin.signed(body, world.timestamp(), secret)
        return httpx.post(f"{closed_site.url}/webhooks/slack", content=body, headers=headers, trust_env=False)

    assert post("f" * 32).status_code == 401
    owner.sees_failing("slack", "SLACK_SIGNING_SECRET")
    assert [post(secret).status_code for secret in (slack_standin.SIGNING_SECRET, "f" * 32)] == [200, 401]
    owner.sees_all_well()


def test_a_host_that_cannot_decrypt_what_was_stored_says_so_on_the_dashboard(closed_site):
    owner = Owner(closed_site.start())
    owner.saves("/models", "reply", openai_api_key=KEY)
    other_host = config.load(owner.world.variables | {"BETHINK_SECRET_KEY": "another host's"})

    async def run_there(runtime):
        async with wiring.running(runtime, ["clock"]):
            await asyncio.to_thread(owner.sees_failing, "settings", "give each the same BETHINK_SECRET_KEY")

    with wiring.opened(other_host, owner.world.clock) as runtime:
        asyncio.run(run_there(runtime))
    owner.sees_all_well()


def test_a_gateway_that_is_stopped_in_the_midst_of_a_failure_does_stop(stopped, monkeypatch):
    """Or the new token for a bot that is failing would never be taken up."""
    runtime = stopped.start(roles=["clock"]).runtime

    async def stop_while_it_winds_down():
        is_winding_down, may_end = asyncio.Event(), asyncio.Event()

        async def linger(*_):
            while not may_end.is_set():
                try:
                    await may_end.wait()
                except asyncio.CancelledError:
                    is_winding_down.set()

        async def fail(_):
            await asyncio.sleep(0.1)
            raise Fault("The token was revoked.")

        adapter = platforms.adapter(TELEGRAM, runtime)
        monkeypatch.setattr(gateway_serving, "keep_members_current", linger)
        adapter.listen = fail
        serving = asyncio.create_task(gateway_serving.serve(runtime, adapter))
        await is_winding_down.wait()
        del adapter.listen
        serving.cancel()
        await asyncio.sleep(0.1)
        may_end.set()
        await asyncio.wait([serving], timeout=PATIENCE)
        return serving.cancelled()

    assert asyncio.run(stop_while_it_winds_down())
