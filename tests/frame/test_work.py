"""Each kind of work keeps the totals of the very games that a plain run plays."""

from dataclasses import replace

import numpy as np
import pytest

import citadels_sim as cs
from citadels_sim.engine.play import BLOCKS
from citadels_sim.runner.deals import BlockSums, PooledSums
from citadels_sim.runner.plan import Variant
from citadels_sim.runner.race import Race
from citadels_sim.strategies.players import challenge
from citadels_sim.strategies.search_space import SearchSpace
from tests.support.replays import plan_of

TOWER = "tower-of-doubt"
LISTED = "balanced:pick=king+thief+merchant+warlord+bishop"  # it has parameters, and a list to reorder


def scores(plan, deals):
    """The first player's total in each deal, from a call for each."""
    work = PooledSums(plan, deals)
    play, figure = work.new_worker(), work.layouts[0].of_strategies[1]
    return np.array([work.totals(play(range(deal, deal + 1)), figure)[0][0] for deal in deals])


@pytest.mark.parametrize("deals", [range(5), range(60, 70), range(BLOCKS, 2 * BLOCKS), range(31, 300)])
def test_a_batch_puts_each_deal_in_its_block_wherever_it_starts(deals):
    plan = plan_of(TOWER, "greedy,balanced")
    records = cs.simulate(TOWER, "greedy,balanced", games=2 * deals.stop, seed=plan.seed).records()
    mine = records[(records.strategy == "greedy") & (records.deal >= deals.start)]
    work = BlockSums(plan, deals, only="score")
    total, count = work.totals(work.new_worker()(deals), 0, work.figures(0)[0])
    by_block = mine.groupby(mine.deal % BLOCKS).score
    assert (total.tolist(), count.tolist()) == (by_block.sum().tolist(), by_block.size().tolist())


def test_variants_in_one_batch_play_as_each_does_alone():
    plans = [
        plan_of("citadels", players, rules=rules)
        for players, rules in [("rush,3xbalanced", "edition-2016"), ("crown,rush,2xrandom", "first-edition")]
    ]
    together = PooledSums(replace(plans[0], variants=[each.variants[0] for each in plans]), range(20))
    alone = [PooledSums(each.measured_like(together.plan), range(20)) for each in plans]
    first, second, both = (each.new_worker()(each.units)["totals"].tolist() for each in (*alone, together))
    assert both == first[:-1] + second  # each ends with a row of ones


@pytest.mark.parametrize(
    ("game", "players", "is_self_play"),
    [(TOWER, "balanced,greedy", False), (TOWER, "2xbalanced", True), ("citadels", f"{LISTED},random", False)],
)
def test_an_entrant_of_a_race_plays_as_the_script_with_its_setting(game, players, is_self_play):
    plan = plan_of(game, players)
    ruleset, (script, rival) = plan.variants[0].ruleset, plan.variants[0].scripts

    def seating(script, rival):
        return replace(plan, variants=[Variant("", ruleset, challenge(script, [rival]))])

    raced = seating(script, rival)
    space, firsts, deals = SearchSpace.of(raced.variants[0].scripts[0]), np.array([0, 1000, 7]), 260
    settings = np.random.default_rng(1).uniform(*space.bounds, (len(firsts), len(space.start)))
    copies = (rival.label, settings[0]) if is_self_play else None
    race = Race(raced, space, "score", settings, firsts, deals, copies)
    play = race.new_worker()
    part = race.merge(play(race.units[:3]), play(race.units[3:]))
    if is_self_play:
        rival = replace(space.script_at(settings[0]), label=rival.label)
    for entrant, (setting, first) in enumerate(zip(settings, firsts, strict=True)):
        wanted = scores(seating(space.script_at(setting), rival), range(first, first + deals))
        moments = race.moments(part, entrant)
        assert (moments.sums[0], moments.products[0][0]) == (wanted.sum(), wanted @ wanted)
