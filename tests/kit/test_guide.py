"""The guide's examples run, and its game gives the answers that are known for it."""

import re

import pytest

import citadels_sim as cs
from citadels_sim import kit
from tests.kit import tribute
from tests.kit.kuhn_poker import GUIDE, in_a_file
from tests.support.command import command
from tests.support.examples import run_examples

FOUR_STANDARD_ERRORS = 0.99994


def test_the_guides_examples_run(here):
    run_examples("adding-a-game.md")


def test_the_guide_describes_every_public_name():
    reference = GUIDE.split("## The kit")[1]
    assert [name for name in kit.__all__ if not re.search(rf"`{name}\b", reference)] == []


def test_the_guide_quotes_a_real_error():
    finished = command(f"rules {in_a_file(('table.staked[me]', 'table.stakes[me]'))}")
    assert (finished.status, finished.err) == (2, re.search(r"```text\n(.*\n)", GUIDE)[1])


@pytest.mark.parametrize(
    ("players", "value"),
    [
        ("balanced,balanced", -1 / 18),
        ("honest,balanced", -1 / 18),  # against an equilibrium, a bluff neither gains nor loses
        (
            "random,random",
            1 / 8,
        ),  # the cards cancel; the second folds a quarter of hands, the first an eighth
    ],
)
def test_the_first_seat_wins_what_theory_says(players, value):
    settings = {"games": 1e6, "seed": 2, "seating": "fixed", "confidence": FOUR_STANDARD_ERRORS}
    seats = cs.simulate(in_a_file(), players, **settings).tables["seats"]
    first = seats.query("seat == 0 and metric == 'score'").iloc[0]
    assert value - 0.015 < first.low < value < first.high < value + 0.015


def test_a_game_that_uses_the_rest_of_the_kit_conforms():
    def invariants(state, rules):
        assert sorted(state.purses[: rules.seats]) == list(range(1, rules.seats + 1))

    kit.check_game(tribute.GAME, invariants, games=3)
    first = cs.replay("tribute", 3, seed=1, views=True).events[0]
    assert first["view"] == {"scores": [0, 0, 0], "debts": {"owing": 0b111}}
