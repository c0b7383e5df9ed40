"""The draft's deductions, against what really happens when everyone picks at random."""

from collections import Counter, defaultdict

import pytest
from scipy.stats import binomtest

from citadels_sim.engine.luck import Stream
from citadels_sim.games.citadels.state import DRAFTING
from citadels_sim.games.citadels.words import Character
from tests.support.scenario import Scenario

FOUR_STANDARD_ERRORS = 6.3e-5  # as a p-value, since some cells are too small for the normal curve


def test_the_first_of_four_knows_that_three_of_the_four_cards_passed_on_are_held():
    game = Scenario("citadels", 4, seed=2)
    offer, face_down = game.options, game.happened("face_down")[0]["character"]
    assert [game.feature("held_chance", each) for each in offer] == [0.75] * 5
    assert game.feature("held_chance", face_down) == 0
    assert game.feature("held_chance", game.happened("face_up")[0]["character"]) == 0


def test_the_second_of_four_knows_that_one_of_two_missing_cards_is_held():
    game = Scenario("citadels", 4, seed=2)
    first = game.options[0]
    game.play(first)
    assert game.feature("held_chance", first) == 0.5
    assert game.feature("holder_gold", first) == 0.5 * 2
    assert game.feature("leader_chance", first) == pytest.approx(0.5 / 3)  # all three rivals tie


@pytest.mark.parametrize("rules", ["standard", "first-edition"])
@pytest.mark.parametrize("players", range(2, 8))
def test_the_chances_match_real_drafts_and_resampled_ones(players, rules):
    """Of the characters that are given a chance p at some point of a turn, a share p are held by a rival."""
    game = Scenario(
        "citadels", f"{players}xrandom", f"{rules}:max_rounds=500:districts_to_finish=30", seed=players
    )
    imagined, stream = game.game.state.new(), Stream.new()
    held = {"real": defaultdict(Counter), "resampled": defaultdict(Counter)}
    last_round = 0
    while not game.is_over:
        number = int(game.table.round_number)
        if number > last_round and game.table.called != DRAFTING and game.table.called >= number % 8:
            last_round = number
            game.game.resample(imagined, game.table, game.secrets[game.seat], game.rules, stream)
            for character in Character:
                chance = game.feature("held_chance", character.name.lower())
                for kind, state in [("real", game.state), ("resampled", imagined)]:
                    is_held = state.holder[character] not in (-1, game.seat)
                    held[kind][character, round(chance, 6)][is_held] += 1
        game.apply(game.decide())
        game.new_events()
    for cells in held.values():
        assert any(0 < chance < 1 for _, chance in cells)
        for (_, chance), seen in cells.items():
            assert binomtest(seen[True], seen.total(), chance).pvalue > FOUR_STANDARD_ERRORS / len(cells)
