"""A person takes a seat."""

import itertools
import re
from unittest.mock import patch

import pytest

import citadels_sim as cs
from citadels_sim.games import GAMES
from tests.support.command import command


def sit(line, typed):
    with patch("builtins.input", side_effect=typed):
        return command(f"play {line}")


@pytest.mark.parametrize("game", GAMES, ids=lambda game: game.name)
def test_a_game_can_be_played_to_its_end(game):
    finished = sit(f"{game.name} --seed 1", itertools.cycle("12"))
    assert finished.status == 0
    assert re.search(r"P0 \(you\) scores \d+", finished.out)


def test_a_typo_asks_again_and_a_hint_weighs_every_option():
    finished = sit("tower-of-doubt --players greedy,you --seed 1", ["9", "towr", "hint", "quit"])
    assert finished.out.count("Type a number from 1 to 5") == 2
    assert len(re.findall(r"tower \d: wins \d+% of [\d,]+ imagined games", finished.out)) == 5
    assert finished.out.count("← suggested") == 1
    assert "scores" not in finished.out.replace("Scores", "")


def test_only_the_seats_own_cards_are_shown():
    """Up to your first pick, the game is the one that anyone else would have had in your seat."""
    shown = sit("citadels --players 3xbalanced,you --seed 5", [EOFError]).out
    events = cs.replay("citadels", 4, seed=5, seating="fixed").events
    draws = [event for event in events if event["event"] == "draw"][:4]
    mine, theirs = (
        {card for each in draws if (each["seat"] == 3) == is_mine for card in each["cards"]}
        for is_mine in (True, False)
    )
    picked = [event["character"] for event in events if event["event"] == "pick"][:3]
    assert all(card in shown for card in mine)
    assert theirs - mine
    assert not [secret for secret in [*theirs - mine, *picked] if secret in shown]


@pytest.mark.parametrize("players", ["rush,crown", "2xyou"])
def test_you_must_be_listed_once(players):
    assert command(f"play citadels --players {players}").err.startswith('--players: list "you" once')
