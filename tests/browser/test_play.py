"""`play --browser`, played by clicking."""

import itertools

import pytest
from playwright.sync_api import expect

from tests.browser.test_replay import NIGHT_MARKET
from tests.support.serving import served

expect.set_options(timeout=120_000)  # a first hint compiles


def click(page, locator):
    with page.expect_response(lambda response: response.request.method == "POST", timeout=120_000):
        locator.click()
    expect(page.locator("#turn")).not_to_have_attribute("aria-busy", "true")


def tool(page, name):
    click(page, page.get_by_role("button", name=name))


@pytest.mark.parametrize(
    ("game", "width"), [("citadels", 1360), (NIGHT_MARKET, 390)], ids=["citadels", "night-market"]
)
def test_a_whole_game_is_played_by_clicking(page, game, width):
    page.set_viewport_size({"width": width, "height": 800})
    with served(game) as address:
        page.goto(address)
        for clicks in itertools.count():
            if not (options := page.locator("#options button")).count():
                break
            click(page, options.nth(clicks % 3 % options.count()))
        assert clicks > 15
        expect(page.locator("#ending h2")).to_contain_text("win")
        tool(page, "Review my choices")
        expect(page.locator("#moments")).to_contain_text("was better by")


def test_a_hint_a_key_a_reload_and_an_undo(page):
    with served("citadels") as address:
        page.goto(address)
        start, options = page.locator("main").inner_text(), page.locator("#options button").count()
        tool(page, "Hint")
        expect(page.locator("#hints li")).to_have_count(options)
        expect(page.locator("#hints li").first).to_contain_text("suggested")
        page.keyboard.press("1")
        expect(page.get_by_role("button", name="Undo")).to_be_enabled()
        later = page.locator("main").inner_text()
        page.reload()
        assert page.locator("main").inner_text() == later != start
        tool(page, "Undo")
        assert page.locator("main").inner_text() == start
        tool(page, "Quit")
        expect(page.locator("#turn")).to_contain_text("The game is closed.")
