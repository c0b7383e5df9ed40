"""The draft's deductions, against what really happens when everyone picks at random."""

from collections import Counter, defaultdict
from functools import partial
from itertools import product

import numpy as np
import pytest
from scipy.stats import binom

from citadels_sim.engine.machine import Status
from citadels_sim.engine.play import WorkerContext, next_action
from citadels_sim.engine.rng import Stream
from citadels_sim.games.citadels.options import Rules
from citadels_sim.games.citadels.state import DRAFTING, State
from citadels_sim.jit.kernels import entry
from citadels_sim.jit.memory import call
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


@entry
def _play_into_round(context: WorkerContext, state: State, rules: Rules, step: int, number: int) -> None:
    """Stop at a turn of that round or a later one, after a call that differs from round to round."""
    table, state.log = state.table, 0
    while table.status == Status.PLAYING:
        if (
            table.round_number >= number
            and table.called != DRAFTING
            and table.called >= table.round_number % 8
        ):
            return
        call(step, state, rules, next_action(context, state, rules))


@pytest.mark.parametrize(
    ("rules", "players"),
    [
        *product(["standard", "first-edition"], range(2, 8)),
        *product(["edition-2016:rank_9=artist"], [3, 4, 7, 8]),
    ],
)
def test_the_chances_match_real_drafts_and_resampled_ones(players, rules):
    """Of the characters that are given a chance p at some point of a turn, a share p are held by a rival."""
    game = Scenario(
        "citadels", f"{players}xrandom", f"{rules}:max_rounds=500:districts_to_finish=30", seed=players
    )
    imagined, stream = game.game.state.new(), Stream.new()
    held = {"real": defaultdict(Counter), "resampled": defaultdict(Counter)}
    play_into_round = partial(_play_into_round, game.context, game.state, game.rules, game.game.step.address)
    play_into_round(1)
    cast = game.variant.ruleset.vocabularies["character"].names
    while not game.is_over:
        seat, chances = game.seat, [game.feature("held_chance", name) for name in cast.values()]
        game.game.resample(imagined, game.table, game.secrets[seat], game.rules, stream)
        for kind, state in [("real", game.state), ("resampled", imagined)]:
            for character, holder in zip(cast, state.holder.tolist(), strict=False):
                held[kind][character, round(chances[character], 6)][holder not in (-1, seat)] += 1
        play_into_round(game.table.round_number + 1)
    for cells in held.values():
        chance, hits, tries = np.array([(key[1], seen[True], seen.total()) for key, seen in cells.items()]).T
        assert ((chance > 0) & (chance < 1)).any()
        tail = np.minimum(binom.cdf(hits, tries, chance), binom.sf(hits - 1, tries, chance))
        assert 2 * tail.min() > FOUR_STANDARD_ERRORS / len(cells)
