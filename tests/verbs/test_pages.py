"""What a replay's page and the server of `play` hold. `tests/browser` has what a browser makes of them."""

import json
import re
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import pytest

import citadels_sim as cs
from citadels_sim.games import GAMES
from citadels_sim.runner.playthrough import Playthrough
from citadels_sim.verbs.chronicle import Chronicle
from tests.support.command import command
from tests.support.replays import plan_of
from tests.support.serving import served


def content_in(page):
    return json.loads(re.search(r'<script id="content"[^>]*>(.*?)</script>', page, re.S)[1])


def test_a_page_is_one_new_file_and_a_notebook_shows_the_same(here):
    assert command("replay tower-of-doubt --seed 1 --html game.html").status == 0
    page, played = Path("game.html").read_text("utf-8"), cs.replay("tower-of-doubt", seed=1)
    assert page == played.html()
    assert played._repr_html_().startswith('<iframe srcdoc="&lt;!doctype html&gt;')
    assert not re.search(r'(src|href)="(?!data:)', page)
    content = content_in(page)
    assert content["ending"]["scores"] == played.outcome["scores"]
    assert all(
        sum(share for _, share, _ in each["choice"]["options"]) == pytest.approx(1, abs=0.01)
        for each in content["frames"]
        if "choice" in each
    )
    assert len(command("replay tower-of-doubt --html other.html").out.splitlines()) == 4
    assert "exists" in command("replay tower-of-doubt --html game.html").err
    assert ".html" in command("replay tower-of-doubt --html game.txt").err


def chronicle_of(game, rules=None, seed=1):
    plan = plan_of(game, "4xrandom" if game == "citadels" else None, rules, seed, None, seating="fixed")
    return Chronicle(Playthrough(plan, plan.variants[0], 0), [0])


@pytest.mark.parametrize("game", GAMES, ids=lambda game: game.name)
def test_the_deal_gives_nothing_away(game):
    """What seat 0 is first told differs between deals only in what its view holds."""
    for seed in range(3):
        chronicle = chronicle_of(game.name, seed=seed)
        known = json.dumps(chronicle.game.view(0) | {"unseen": None}, ensure_ascii=False).casefold()
        told = " ".join(line.text for line in chronicle.frames[0].lines[0]).casefold()
        named = [
            name
            for name in chronicle.stage.faces
            if re.search(rf"\b{re.escape(name.casefold())}\b(?! deck)", told)
        ]
        assert [name for name in named if name.casefold() not in known and len(name) > 1] == []
        assert "◆" not in told


@pytest.mark.parametrize(
    "rules", ["standard", "devious-dignitaries", "tenacious-delegates", "illustrious-emissaries"]
)
def test_a_seat_is_told_no_card_or_character_that_it_could_not_see(rules):
    """Whatever a sentence names is in the seat's view just before or after it, or has been shown to all."""
    in_the_open = (
        "destroy",
        "armory",
        "sacrifice",
        "rescue",
        "unanswered",
        "reveal",
        "kill",
        "rob",
        "turn_lost",
    )
    for seed in range(3):
        chronicle = chronicle_of("citadels", rules, seed)
        game, hidden = chronicle.game, 0
        while not game.is_over:
            before, length = game.view(0), len(chronicle.frames)
            chronicle.apply(game.decide())
            for frame in chronicle.frames[length:]:
                mine = [
                    each
                    for each in frame.events
                    if 0 in (each.get("seat"), each.get("other")) or each["event"] in in_the_open
                ]
                known = json.dumps([before, game.view(0), mine], ensure_ascii=False).casefold()
                told = " ".join(line.text for line in frame.lines[0]).casefold()
                for event in frame.events:
                    for name in [
                        *event.get("cards", ()),
                        *filter(None, map(event.get, ("district", "character", "got"))),
                    ]:
                        if name.casefold() not in known:
                            hidden += 1
                            assert not re.search(rf"\b{name.casefold()}\b", told), (event, told)
        assert hidden > 20


def test_a_victim_who_stays_silent_is_not_named():
    for rules, is_told in (("standard", True), ("edition-2016", False)):
        chronicle = chronicle_of("citadels", rules)
        while not chronicle.game.is_over:
            chronicle.apply(chronicle.game.decide())
        assert any(
            each["event"] == "turn_lost" and each["seat"]
            for frame in chronicle.frames
            for each in frame.events
        )
        told = (line.text for frame in chronicle.frames for line in frame.lines[0])
        assert any(re.match(r"P[1-3].* was killed", text) for text in told) == is_told


def ask(address, method="GET", order=None, path=None, **headers):
    parts = urlsplit(address)
    connection = HTTPConnection(parts.hostname, parts.port)
    connection.request(
        method,
        path or parts.path,
        order if isinstance(order, bytes) else order and json.dumps(order),
        headers,
    )
    answer = connection.getresponse()
    return answer.status, answer.read().decode()


def test_the_server_answers_only_on_loopback_and_at_its_own_address():
    with served("citadels") as address:
        assert urlsplit(address).hostname == "127.0.0.1"
        assert ask(address)[0] == 200
        quit_ = {"do": "quit", "version": 0}
        refused = [
            ask(address, path="/"),
            ask(address, path=urlsplit(address).path[:-2] + "/"),
            ask(address, Host="example.com"),
            ask(address, "POST", quit_, path="/"),
            ask(address, "POST", quit_, Origin="http://example.com"),
        ]
        assert [status for status, _ in refused] == [403] * 5
        assert not any("Citadels" in text for _, text in refused)
        assert ask(address, "POST", b"{")[0] == 400


def test_the_server_sends_one_seats_view_and_passes_over_an_order_that_does_not_fit():
    with served("citadels", "3xbalanced,you", seed=123456789) as address:
        page = ask(address)[1]
        content = content_in(page)
        assert content["viewers"] == [3]
        assert "123456789" not in page
        rivals = [content["panels"][each] for frame in content["frames"] for each in frame["scenes"][0][1:4]]
        assert not any(zone["cards"] for panel in rivals for zone in panel["zones"])
        action = content["play"]["options"][0][0]
        for order in (
            {"do": "choose", "action": 62},
            {"do": "choose", "action": action, "version": 7},
            {"do": "undo"},
        ):
            assert json.loads(ask(address, "POST", {"version": 0} | order)[1]) == content
        later = json.loads(ask(address, "POST", {"do": "choose", "action": action, "version": 0})[1])
        assert later["play"]["version"] == 1
        assert content_in(ask(address)[1]) == later
