"""A replay's page, in a real browser."""

import re
from functools import cache

import pytest
from playwright.sync_api import expect

import citadels_sim as cs
from citadels_sim.games import GAMES
from tests.support.command import ROOT

NIGHT_MARKET = str(ROOT / "citadels_sim" / "examples" / "night_market.py")
KIT_GAME = str(ROOT / "citadels_sim" / "examples" / "leduc.py")
HOSTILE = "</script><img src=x onerror=alert(1)>"


@cache
def played(game):
    return cs.replay(game, seed=1, views=True, quiet=True)


def show(page, folder, html):
    (folder / "game.html").write_text(html, "utf-8")
    page.goto((folder / "game.html").as_uri())


def names_in(page, seat, zone):
    drawn = page.locator(".seat").nth(seat).locator(".zone", has=page.get_by_role("heading", name=zone))
    return sorted(drawn.locator(".card b").all_text_contents())


@pytest.mark.parametrize("width", [1360, 360])
@pytest.mark.parametrize(
    "game", [*(each.name for each in GAMES), NIGHT_MARKET, KIT_GAME], ids=lambda each: each[-15:]
)
def test_every_game_is_drawn_to_its_end_within_the_screen_and_its_sums_add_up(page, tmp_path, game, width):
    page.set_viewport_size({"width": width, "height": 800})
    show(page, tmp_path, played(game).html(quiet=True))
    for key in [*["PageDown"] * 4, "End"]:
        page.keyboard.press(key)
        assert page.evaluate("document.documentElement.scrollWidth") <= width
    for table, score in zip(page.locator("#ending table").all(), played(game).outcome["scores"], strict=True):
        *parts, total = map(int, table.locator("td:last-child").all_text_contents())
        assert sum(parts) == total == score
    assert page.locator("#story li:visible").count() >= 2


def test_the_table_is_drawn_as_it_stood_and_a_seats_own_view_hides_the_rest(page, tmp_path):
    replay = played("citadels")
    show(page, tmp_path, replay.html(quiet=True))
    for _ in range(5):
        page.get_by_label("The next round").click()
    expect(page.locator("#table")).to_contain_text("round 6")
    asked = next(each for each in replay.events if each.get("view", {}).get("round") == 6)
    view, seat, other = asked["view"], asked["seat"], (asked["seat"] + 1) % 4
    assert [names_in(page, each, "city") for each in range(4)] == [
        sorted(each["city"]) for each in view["players"]
    ]
    assert names_in(page, seat, "hand") == sorted(view["hand"]) != []

    page.keyboard.press("ArrowRight")
    expect(page.locator(".seat.acting h2")).to_contain_text(f"P{seat}")
    expect(page.locator("#choice .chosen")).to_contain_text(f"take the {asked['choice'].title()}")
    expect(page.locator("#now")).to_have_text(f"P{seat} picks the {asked['choice'].title()}.")
    page.get_by_label("Seen by").select_option(index=1 + other)
    expect(page.locator("#now")).to_have_text(f"P{seat} picks a character.")
    assert names_in(page, seat, "hand") == names_in(page, seat, "character") == []
    expect(page.locator("#choice .chosen")).to_have_count(0)


def test_turning_points_and_mistakes_lead_to_their_steps(page, tmp_path):
    show(page, tmp_path, cs.replay("citadels", "random,3xbalanced", seed=1).html(quiet=True))
    expect(page.locator("#chances polyline")).to_have_count(4)
    page.get_by_role("button", name=re.compile(r"^A\. P\d's chance (rises|falls)")).click()
    assert int(page.get_by_label("Step", exact=True).input_value()) > 0
    page.get_by_role("button", name=re.compile("was better by")).first.click()
    expect(page.locator("#choice .verdict")).to_contain_text("was better by")


def test_users_text_stays_text_in_a_notebooks_frame(page, tmp_path):
    card = {"name": HOSTILE, "colour": "red", "cost": 1, "copies": 60, "effect": "gather_gold: gain 1"}
    show(page, tmp_path, cs.replay("citadels", rules={"name": HOSTILE, "add": card}, seed=1)._repr_html_())
    frame = page.frame_locator("iframe")
    expect(frame.locator("#subtitle")).to_contain_text(HOSTILE)
    frame.locator(".card", has_text=HOSTILE).first.click()
    expect(frame.locator("dialog")).to_contain_text("After you gather gold, gain 1 gold.")
    expect(frame.locator("img")).to_have_count(0)
