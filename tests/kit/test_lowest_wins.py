"""In Tribute under `thrift` rules the lowest score wins, which the game does not say."""

from dataclasses import replace

import pytest

import citadels_sim as cs
from citadels_sim import kit
from citadels_sim.engine.rules import read_rules
from citadels_sim.engine.score_direction import score_sign
from tests.kit.tribute import GAME


@pytest.mark.parametrize(("rules", "sign"), [("standard", 1), ("thrift", -1)])
def test_who_wins_shows_which_way_scores_count_unless_the_game_says(rules, sign):
    assert {score_sign(read_rules(GAME, rules).at_table(seats)) for seats in GAME.player_counts} == {sign}
    for says in (True, False):
        assert score_sign(read_rules(replace(GAME, lowest_score_wins=says), rules)) == (-1 if says else 1)


def test_search_plays_for_a_low_score():
    def win_rate(game):
        kit.register(game)
        result = cs.simulate("tribute", "ismcts:iterations=12,3xrandom", rules="thrift", games=4000, seed=1)
        return result.tables["strategies"].query("metric == 'win_rate'").iloc[0]

    assert win_rate(GAME).low > max(0.25, win_rate(replace(GAME, lowest_score_wins=False)).high)


def test_tuning_for_the_score_lowers_it():
    kit.register(replace(GAME, features=kit.Features(GAME.features | MINE)))
    generous = {"extends": "random", "params": {"keep": {"value": 0.5, "min": 0, "max": 1}}}
    generous["pay"] = [{"when": "me", "chance": "keep"}, {"when": "not me"}]
    options = {"rules": "thrift", "against": "random", "metric": "score", "games": 2000, "seed": 1}
    tuned = cs.tune("tribute", generous, budget=30_000, **options)
    assert tuned.tables["gain"].query("script == 'gain' and metric == 'score'").high.item() < -0.3
    assert "The lowest score wins here." in " ".join(repr(tuned).split())


MINE = kit.Features()


@MINE.of("seat")
def me(table: GAME.table, secret: GAME.secret, rules: GAME.rules, seat: int) -> bool:
    """It is your own seat."""
    return seat == table.seat


@pytest.mark.parametrize(
    ("scripts", "players", "is_said"), [({}, 2, True), ({}, "2xrandom", False), (GAME.scripts, 2, False)]
)
def test_a_result_says_when_balanced_is_only_random(scripts, players, is_said):
    kit.register(replace(GAME, scripts=scripts))
    assert ("balanced plays at random" in repr(cs.simulate("tribute", players, games=10))) == is_said
