"""The dashboard, in a real browser."""

import re
import threading

import pytest
from playwright.sync_api import expect

from tests.standins.model import say
from tests.support.browser import PHONE, chromium, signed_in
from tests.support.memory_steps import tells
from tests.support.sample_data import furnish

LINKS = """
    [...document.querySelectorAll("a[href]:not([download], svg a)")]
        .filter(a => a.host === location.host && a.pathname.startsWith("/dashboard")).map(a => a.pathname + a.search)
"""

expect.set_options(timeout=30_000)


@pytest.fixture
def browser():
    """It has an event loop in this thread, so no other test may run while it is open."""
    with chromium() as browser:
        yield browser


def sends(page, text):
    page.get_by_label("Your message").wait_for()
    page.wait_for_load_state()  # Until its script has run, Enter only starts a new line.
    page.get_by_label("Your message").fill(text)
    page.keyboard.press("Enter")


def test_sign_in_chat_correct_a_fact_and_see_the_next_turn_use_it(site, browser):
    world, gate = site.world, threading.Event()
    tells(world, world.ada, "I live in Leeds", fact="Ada lives in Leeds")
    world.model.otherwise = lambda asked: re.search(r"Ada lives in \w+", asked.text)[0]
    page = signed_in(browser, re.search(r"http\S+", world.ada.asks("/dashboard"))[0])

    page.get_by_role("link", name="Chat").click()
    world.model.will(say(0.3, "You live ", 0.3, "in ", gate, "**Leeds**."))
    sends(page, "Where do I live?")
    expect(page.locator("#passing")).to_contain_text("You live")
    gate.set()
    expect(page.locator("#lines strong")).to_have_text("Leeds")

    page.get_by_role("link", name="Memory").click()
    page.get_by_role("link", name="Ada lives in Leeds").click()
    expect(page.get_by_text("I live in Leeds")).to_be_visible()
    page.get_by_label("Its wording").fill("Ada lives in York")
    page.get_by_role("button", name="Save correction").click()
    expect(page.get_by_role("status")).to_contain_text("Corrected")

    page.get_by_role("link", name="Chat").click()
    sends(page, "Which town is my home?")
    expect(page.locator("#lines .bubble").last).to_have_text("Ada lives in York")
    sends(page, "remind me in 2 hours to stir")
    page.get_by_role("button", name="Undo").click()
    expect(page.locator("#lines .bubble").last).to_contain_text("Reminder cancelled")

    page.get_by_role("link", name="Reminders").click()
    page.get_by_label("What").fill("water the plants")
    page.get_by_label("When").fill("whenever")
    page.get_by_role("button", name="Set").click()
    expect(page.get_by_role("alert")).to_contain_text("can't read a time")
    page.get_by_label("When").fill("tomorrow at 9am")
    page.get_by_role("button", name="Set").click()
    expect(page.locator(".rows")).to_contain_text("water the plants")
    assert [fault for fault in page.faults if "422" not in fault] == []


def test_every_page_fits_a_phone_escapes_its_text_and_loads_nothing_from_elsewhere(site, browser):
    markup = "<img src=x id=sneaked>"
    furnish(site, site.world.ada, markup).post("/v1/chat", json={"text": f"{markup} ![x](/health)"})
    page = signed_in(browser, site.link(site.world.ada), viewport=PHONE)
    waiting, seen, with_markup = ["/dashboard", "/dashboard/memory?query=bees", "/docs"], set(), 0
    while waiting:
        if (kind := re.sub(r"\d+", "", path := waiting.pop(0))) in seen:
            continue
        seen.add(kind)
        assert page.goto(site.url + path).ok, path
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"], path
        assert page.locator("main img").count() == 0, path
        with_markup += markup in page.inner_text("main")
        waiting += page.evaluate(LINKS)
    assert with_markup >= 15
    assert page.faults == []
    assert all(address.startswith(site.url) for address in page.addresses)


def test_without_scripts_the_forms_still_work(site):
    browser = site.browser(site.world.bo)
    assert "You said: is anyone there?" in browser.submit("/chat", text="is anyone there?").text
    assert "Packing" in browser.submit("/lists", name="packing").text
    assert browser.submit("/account/erase", confirm="no").status_code == 422
    assert "Everything is erased" in browser.submit("/account/erase", confirm="Erase everything").text
    assert "anyone" not in site.world.dump()
