"""The owner sets the install up from the dashboard and the API."""

import json
import re

from core.base.events import Sender
from core.features.admin.presets import Preset
from core.people import accounts, credentials
from tests.standins.model import Raw
from tests.support.waiting import eventually

NO_MODEL = dict.fromkeys(("BETHINK_MODEL", "OPENAI_BASE_URL"))
KEY = "sk-stored-0123456789"


def test_a_new_owner_goes_from_nothing_to_a_claimed_bot_that_answers(closed_site, monkeypatch):
    site = closed_site.start(**NO_MODEL, TELEGRAM_BOT_TOKEN=None, BETHINK_ALLOW=None)
    world, runtime = site.world, site.world.runtime
    with runtime.database.transaction() as tx:
        tx.run("UPDATE accounts SET admission = 'listed' WHERE admission = 'claim'")  # The site had claimed it for Ada.
        local = accounts.ensure(tx, accounts.TERMINAL, Sender(accounts.OWNER, "Sam"), "local")
        link = credentials.sign_in_link(tx, runtime.settings, local, runtime.clock.now())
    site.link = lambda _: link
    browser = site.browser(None)
    assert browser.get("/dashboard/setup").text.count("to do") == 3

    world.model.key = KEY
    provider = {"group": "reply", "model": "stored", "openai_base_url": world.model.base_url}
    assert "Check OPENAI_API_KEY" in browser.submit("/models", **provider, openai_api_key="sk-wrong").text
    tested = browser.submit("/models", **provider, openai_api_key=KEY).text
    assert ("answered in" in tested, KEY in tested) == (True, False)
    tested = browser.submit("/platforms", group="telegram", telegram_bot_token=world.telegram.token).text
    assert ("@bethink_bot" in tested, world.telegram.token in tested) == (True, False)
    world.stranger.asks(re.search(r'class="secret">([\w-]+)', browser.submit("/setup/claim").text)[1])
    assert "All three steps are done" in browser.submit("/setup", group="identity", name="Jeeves").text
    world.stranger.says("Quasars")
    eventually(lambda: world.stranger.screen[-1].text == "You said: Quasars")

    browser.submit("/models", group="reply", then="remove")
    world.model.key = None
    monkeypatch.setattr("web.features.admin.pages.models.PRESETS", [Preset("Ollama", world.model.base_url)])
    browser.submit("/models", group="reply", preset="Ollama", model="llama", openai_base_url="")
    assert (runtime.settings.openai_base_url, runtime.settings.openai_api_key) == (world.model.base_url, None)


def test_tools_and_chores_are_changed_from_their_pages_by_the_owner_alone(closed_site):
    site = closed_site.start(BETHINK_WEB_TOOLS=None)
    world, browser, member = site.world, site.browser(site.world.ada), site.browser(site.world.bo)
    assert "read_page</code>" not in browser.submit("/tools", group="tools", web_tools="false").text
    assert "read_page</code>" in browser.submit("/tools", group="tools", web_tools="true").text
    assert "read_page" in world.bo.asks("/tools")
    browser.submit("/tools/permit", tool="read_page", owner="ask", member="deny")
    assert "read_page" not in world.bo.asks("/tools")
    assert browser.submit("/tools", group="identity", name="Elsewhere").status_code == 422

    assert "must look like" in browser.submit("/schedule", group="schedule", **{"schedule.tidy": "often"}).text
    assert 'value="Mon 05:00"' in browser.submit("/schedule", group="schedule", **{"schedule.tidy": "Mon 05:00"}).text
    browser.submit("/schedule/rebuild/run")
    eventually(lambda: world.count("chores WHERE name = 'rebuild'"))

    assert "BETHINK_MODEL wins" in browser.get("/dashboard/models").text
    for page in ("/setup", "/models", "/platforms", "/tools", "/schedule"):
        assert (member.get(f"/dashboard{page}").status_code, member.submit(page).status_code) == (403, 403)
    for form in ("/setup/claim", "/tools/permit", "/tools/local", "/schedule/tidy/run"):
        assert member.submit(form).status_code == 403


def test_a_tool_is_marked_as_local_on_its_page_and_unmarked(site, shed):
    shed.add("clock", "acts", can_be_local=True)
    browser, api = site.browser(site.world.ada), site.api(site.world.ada)
    for is_local, button in ((True, "Unmark as local: clock"), (False, "Mark as local: clock")):
        assert button in browser.submit("/tools/local", tool="clock", is_local=str(is_local).lower()).text
        [listed] = (tool for tool in api.get("/v1/tools").json() if tool["name"] == "clock")
        assert (listed["is_local"], listed["permission"]) == (is_local, "allow" if is_local else "ask")
    browser.submit("/tools/local", tool="schedule", is_local="true")
    assert not site.world.count("local_reads")


def test_the_api_sets_tests_and_removes_a_provider_and_names_what_is_wrong(closed_site):
    site = closed_site.start(**NO_MODEL)
    world, api, member = site.world, site.api(site.world.ada), site.api(site.world.bo)
    provider = {"model": "stored", "base_url": world.model.base_url}
    assert api.put("/v1/admin/providers/reply", json=provider | {"api_key": "a b"}).json()["field"] == "api_key"
    api.put("/v1/admin/providers/reply", json=provider | {"api_key": KEY})
    key = api.put("/v1/admin/providers/reply", json=provider).json()["api_key"]
    assert (key["value"], key["is_set"], key["source"]) == (None, True, "dashboard")
    world.model.transcribe = lambda _: Raw(200, {"text": ""})
    for role in ("reply", "transcription"):
        assert "answered in" in api.post(f"/v1/admin/providers/{role}/test").json()[0]["text"]
    assert api.delete("/v1/admin/providers/reply").status_code == 204
    assert not api.get("/v1/admin/providers").json()[0]["model"]["is_set"]

    for name, value in (("commands", ["sh ..."]), ("daily_tokens", -1), ("\ud800", 1), ("name", "\ud800")):
        body = json.dumps({"changes": {name: value}})
        refused = api.patch("/v1/admin/settings", content=body, headers={"Content-Type": "application/json"})
        assert (refused.status_code, refused.json()["field"].startswith("changes")) == (422, True)
    changed = api.patch("/v1/admin/settings", json={"changes": {"read_pages": True, "daily_tokens": 900}})
    assert (world.runtime.settings.read_pages, world.runtime.settings.daily_tokens) == (True, 900)
    assert world.telegram.token not in changed.text
    assert api.get("/v1/admin/version").json()["schema_version"] >= 12

    paths = api.get("/openapi.json").json()["paths"]
    for path in (path for path in paths if re.match("/v1/admin/(version|settings|providers|platforms)", path)):
        for method in paths[path]:
            assert member.request(method, path.format(role="reply", platform="telegram"), json={}).status_code == 403


def test_saving_a_tools_row_keeps_only_what_was_changed(site, shed):
    shed.add("post", "acts")
    site.browser(site.world.ada).submit("/tools/permit", tool="post", owner="ask", member="allow")
    assert site.world.rows("SELECT role, permission FROM tool_permissions") == [("member", "allow")]
