"""The files that `new` writes work as they are, and with every setting switched on."""

import re
from pathlib import Path

import pytest

import citadels_sim as cs
from citadels_sim.engine.rules import read_rules
from citadels_sim.games import GAMES
from citadels_sim.strategies.lookup import read_script
from citadels_sim.strategies.strategy import Strategy
from tests.support.command import command

pytestmark = pytest.mark.usefixtures("here")
each_game = pytest.mark.parametrize("game", GAMES, ids=lambda game: game.name)
with_cards = pytest.mark.parametrize("game", [g for g in GAMES if g.card_files], ids=lambda game: game.name)


def switch_on(path):
    text, settings = re.subn(r"(?m)^#(?=\S)", "", path.read_text("utf-8"))
    path.write_text(text, "utf-8")
    return settings


def try_it(path):
    line = re.search("Try it: citadels-sim (.*)", path.read_text("utf-8"))[1]
    finished = command(f"{line} --games 4")
    assert (finished.status, finished.err) == (0, "")


@each_game
def test_new_rules_hold_every_option_at_its_usual_value(game):
    [path] = cs.new("rules", game.name, "my rules.toml")
    try_it(path)
    assert switch_on(path) == len(game.options) + len(game.card_files)
    assert read_rules(game, path).described() == read_rules(game, None).described()


@each_game
def test_a_new_strategy_has_a_valid_rule_for_every_decision(game):
    [path] = cs.new("strategy", game.name, "my way.toml")
    try_it(path)
    switch_on(path)
    script = read_script(game, path)
    Strategy(script, read_rules(game, None))
    assert script.rules.keys() == game.decisions.keys()
    assert script.parameters == script.parent.parameters


@with_cards
@pytest.mark.parametrize(
    ("ending", "start"), [("csv", b"\xef\xbb\xbf"), ("tsv", b"\xff\xfe"), ("XLSX", b"PK")]
)
def test_new_cards_are_the_games_own_in_a_form_that_excel_knows(game, ending, start):
    paths = cs.new("cards", game.name, f"mine.{ending}")
    assert (
        read_rules(game, dict(zip(game.card_files, paths, strict=True))).cards == read_rules(game, None).cards
    )
    assert all(path.read_bytes().startswith(start) for path in paths)
    if ending == "csv":
        try_it(paths[0])


def test_nothing_is_overwritten_and_no_half_set_is_left():
    Path("mine-treasures.csv").write_text("mine")
    finished = command("new cards gold-fortress mine.csv")
    assert (finished.status, "nothing is ever overwritten" in finished.err) == (2, True)
    assert {path.name: path.read_text() for path in Path().iterdir()} == {"mine-treasures.csv": "mine"}


@pytest.mark.parametrize(
    ("line", "why"),
    [
        ("rule citadels a.toml", 'Did you mean "rules"?'),
        ("rules citadels house", 'ends in .toml, not "house".'),
        ("cards tower-of-doubt a.csv", "has no cards."),
        ("rules citadels nowhere/a.toml", "cannot write"),
    ],
)
def test_a_wrong_request(line, why):
    finished = command(f"new {line}")
    assert (finished.status, why in finished.err) == (2, True)
