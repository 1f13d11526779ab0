"""Headless Chromium."""

import shutil
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

PHONE, DESKTOP = {"width": 390, "height": 780}, {"width": 1200, "height": 780}


@contextmanager
def chromium():
    found = filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome")))
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=next(found, None), args=["--disable-quic", "--no-proxy-server"]
        )
        try:
            yield browser
        finally:
            browser.close()


def signed_in(browser, link, **options):
    """`page.faults` gathers what the console complained of, a breach of the content security policy included."""
    page = browser.new_context(**options).new_page()
    page.faults, page.addresses = [], []
    page.on("console", lambda said: said.type == "error" and page.faults.append(said.text))
    page.on("pageerror", lambda error: page.faults.append(str(error)))
    page.on("request", lambda request: page.addresses.append(request.url))
    page.goto(link)
    page.get_by_role("button", name="Sign in as").click()
    page.wait_for_url("**/dashboard")
    return page
