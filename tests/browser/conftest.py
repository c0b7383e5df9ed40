"""These tests need Chromium or Chrome, so only `make test-browser` runs them."""

import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

NAMES = ("chromium", "chromium-browser", "google-chrome", "chrome")


@pytest.fixture(scope="session")
def browser():
    found = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, NAMES)), None)
    assert found, "Install Chromium, or set CHROMIUM to the path of a browser of its kind."
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=found)


@pytest.fixture
def page(browser):
    """A page that may raise no error, and may ask for nothing but itself."""
    page, faults = browser.new_page(viewport={"width": 1360, "height": 900}), []
    page.on("pageerror", faults.append)
    page.on("dialog", faults.append)
    page.on(
        "request",
        lambda each: each.url.startswith(("file:", "data:", "http://127.0.0.1:")) or faults.append(each),
    )
    yield page
    page.close()
    assert not faults
