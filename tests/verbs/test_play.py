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
    assert finished.out.count("Type an option's number or name") == 3
    assert len(re.findall(r"tower \d: wins [\d.]+% \([\d.]+ to [\d.]+\)", finished.out)) == 5
    assert finished.out.count("← suggested") == 1
    assert "scores" not in finished.out.replace("Scores", "")


@pytest.mark.parametrize("game", ["citadels", "tower-of-doubt"])
def test_undo_takes_choices_back_and_the_game_goes_on_as_if_they_had_not_been_made(game):
    straight = sit(f"{game} --seed 1", [*"1" * 8, "quit"]).out
    undone = sit(f"{game} --seed 1", ["undo", "1", "2", "2", "undo", "undo", *"1" * 7, "quit"]).out
    assert "You have made no choice yet." in undone
    assert undone.count("You take back") == 2
    assert "Choice 9." in straight
    assert undone.rpartition("Choice 2.")[2] == straight.rpartition("Choice 2.")[2]


def test_it_ends_with_the_costliest_choices():
    """Always taking the first option is a poor way to play."""
    finished = sit("tower-of-doubt --seed 1", itertools.repeat("1")).out
    told = re.findall(
        r'Choice \d+ \(\w+\): you chose "([^"]+)", but "([^"]+)" was better by \+([\d.]+) pp', finished
    )
    assert len(told) == 3
    assert all(better != chosen for chosen, better, _ in told)
    assert (costs := [float(each[2]) for each in told]) == sorted(costs, reverse=True)


def test_in_a_position_you_take_its_seat(here):
    command("new position citadels mine.toml")
    shown = sit("citadels --from mine.toml", ["quit"]).out
    assert "P0 is balanced, P1 is you" in shown
    assert re.findall(r"\d\) (\w+)", shown) == ["assassin", "thief", "king", "merchant"]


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
    assert not [secret for secret in [*theirs - mine, *picked] if secret.casefold() in shown.casefold()]


@pytest.mark.parametrize("players", ["rush,crown", "2xyou"])
def test_you_must_be_listed_once(players):
    assert command(f"play citadels --players {players}").err.startswith('--players: list "you" once')


def test_it_tells_what_happens_in_sentences_and_shows_the_table_in_a_line_for_each_player():
    shown = sit("citadels --players you,3xaggressive --seed 1", itertools.cycle("1")).out
    assert re.search(r"· P\d pays \d gold to destroy the [\w ]+ of P\d\.", shown)
    assert "· P1 picks a character." in shown
    assert re.search(r"^P2 +score \d+, gold \d+.* \| hand: \d face down \| city: \w+", shown, re.M)
    assert "→" not in shown
