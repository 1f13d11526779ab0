"""A feature's routes, pages and menu entries are served only while the runtime has the feature."""

import re

from cli import wiring
from core.feature import Features
from core.features.registry import FEATURES
from web.features.registry import WEB_FEATURES


def leave_out(monkeypatch, *names):
    monkeypatch.setattr(wiring, "FEATURES", Features(*(each for each in FEATURES.declared if each.name not in names)))


def links_on(page):
    return set(re.findall(r'(?:href|action)="(/dashboard[^"]*)"', page.text))


def menu_of(page):
    return re.findall(r'href="(/dashboard[^"]*)"', re.search(r"<nav>.*</nav>", page.text, re.DOTALL)[0])


def test_every_web_feature_is_named_as_one_in_core():
    assert {each.name for each in WEB_FEATURES} <= {each.name for each in FEATURES.declared}


def test_without_lists_the_dashboard_and_the_api_work_and_have_no_lists(site, monkeypatch):
    ada = site.world.ada
    ada.asks("add quinces to the shopping list")
    before = site.browser(ada).get("/dashboard")
    assert "quinces" in before.text
    assert "/dashboard/lists" in menu_of(before)
    paths = site.anonymous.get("/openapi.json").json()["paths"]

    leave_out(monkeypatch, "lists")
    site.start()
    browser, api = site.browser(ada), site.api(ada)
    today = browser.get("/dashboard")
    assert "quinces" not in today.text
    assert menu_of(today) == [link for link in menu_of(before) if link != "/dashboard/lists"]
    for link in menu_of(today):
        page = browser.get(link).raise_for_status()
        assert not [each for each in links_on(page) if each.startswith("/dashboard/lists")]
    assert browser.get("/dashboard/lists").status_code == api.get("/v1/lists").status_code == 404
    assert api.post("/v1/reminders", json={"text": "Stretch", "when": "in 2 hours"}).status_code == 201
    served = site.anonymous.get("/openapi.json").json()["paths"]
    assert list(served) == [path for path in paths if not path.startswith("/v1/lists")]


def test_without_the_agenda_the_dashboard_opens_on_the_chat(closed_site, monkeypatch):
    leave_out(monkeypatch, "agenda")
    site = closed_site.start()
    assert site.browser(site.world.ada).get("/dashboard").raise_for_status().url.path == "/dashboard/chat"


def test_the_schema_names_that_are_made_from_a_module_stay_as_published(site):
    schemas = site.anonymous.get("/openapi.json").json()["components"]["schemas"]
    assert {name for name in schemas if "__" in name} == {
        "core__features__health__counts__Memory",
        "core__features__health__counts__Persona",
        "core__features__health__counts__Tool",
        "web__api__memory__Memory",
        "web__api__nudges__Persona",
        "web__api__tasks__Tool",
    }
