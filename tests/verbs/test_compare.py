"""Attribution, how often a change matters, game health and `--precision`."""

from itertools import permutations

import numpy as np
import pytest

import citadels_sim as cs
from citadels_sim.stats.shapley import full_design, sampled_design
from tests.support.plots import drawn, intervals, marks, panels
from tests.support.replays import replays
from tests.verbs.test_tuning import TOWER, row

TABLE = "rush,3xbalanced"


def test_the_designs_give_shapley_values_and_interactions():
    def value(chosen):
        has = [chosen >> each & 1 for each in range(4)]
        return 3 * has[0] + 6 * has[0] * has[1] * has[2] + 4 * has[1] * has[3]

    def applied(design):
        return {
            members: sum(weight * value(each) for each, weight in contrast.items())
            for members, contrast in design.items()
        }

    exact, generator = applied(full_design(4)), np.random.default_rng(1)
    for factor in range(4):
        befores = [
            sum(1 << each for each in order[: order.index(factor)]) for order in permutations(range(4))
        ]
        assert exact[factor,] == pytest.approx(
            np.mean([value(each | 1 << factor) - value(each) for each in befores])
        )
    assert (exact[1, 3], exact[0, 1], exact[0, 3]) == pytest.approx((4, 3, 0))
    samples = [applied(sampled_design(4, generator)) for _ in range(2000)]
    for members, wanted in exact.items():
        assert np.mean([each[members] for each in samples]) == pytest.approx(wanted, abs=4 * 3 / 2000**0.5)


IDLE = ":tie_break=gold"  # it changes no game's length
MANY = ":first_bonus=5:colour_bonus=4:castle.cost=5:merchant_gold=2:finish_bonus=3"


@pytest.mark.parametrize(("more", "method"), [("", "full"), (MANY, "sampled")])
def test_shares_add_up_and_an_option_with_no_effect_gets_none(more, method):
    variant = f"standard:districts_to_finish=5:gather_gold=3{IDLE}{more}"
    result = cs.compare("citadels", TABLE, rules=["standard", variant], attribute=True, games=2000, seed=1)
    shares, effects = result.tables["attribution"], result.tables["effects"].set_index(["subject", "metric"])
    assert result.run["attribution"] == {variant: method}
    totals = shares.groupby(["subject", "metric"]).estimate.sum()
    assert totals.to_dict() == pytest.approx(effects.estimate.dropna().to_dict(), abs=1e-9)
    idle = row(shares, metric="rounds", option="tie_break")
    assert idle.low < idle.estimate == pytest.approx(0, abs=1e-9)
    assert row(shares, metric="rounds", option="districts_to_finish").high < -3
    pairs = result.tables["interactions"].query("metric == 'rounds'")
    assert row(pairs, option="districts_to_finish", other_option="gather_gold").low > 0
    assert row(pairs, option="tie_break", other_option="gather_gold").estimate == pytest.approx(0, abs=1e-9)
    assert "the largest shares are districts_to_finish" in " ".join(repr(result).split())
    plot, rounds = drawn(result), shares.query("metric == 'rounds'")
    assert marks(*panels(plot, "game length\n")) == intervals(rounds, rounds.option)
    assert marks(*panels(plot, "Change (rounds)")) == intervals(
        effects.loc[[("", "rounds")]], ["game length"]
    )


def test_how_often_a_change_matters_agrees_with_the_games_themselves():
    rules = ["standard", f"standard{IDLE}", "standard:university.cost=5"]
    result = cs.compare("citadels", TABLE, rules=rules, games=400, seed=1)
    differences, variants = result.tables["differences"], result.run["variants"]
    wins = result.records().pivot_table(
        values="win_share", index=["deal", "index", "seat"], columns="variant", observed=True
    )
    for name in rules[1:]:
        by_deal = (wins[name] != wins["standard"]).groupby("deal").any()
        assert row(differences, variant=name, metric="winner_differs").estimate == pytest.approx(
            by_deal.mean()
        )
    assert row(differences, variant=rules[1], metric="play_differs").estimate == 0
    assert 0 < row(differences, variant=rules[2], metric="play_differs").estimate < 1
    assert variants[1]["pairing_gain"] > 10 > variants[2]["pairing_gain"] > 1
    assert len(variants[2]["examples"]["winner_differs"]) == 5
    for index in variants[2]["examples"]["winner_differs"]:
        before, after = (
            cs.replay("citadels", TABLE, rules=each, seed=1, index=index).outcome for each in rules[::2]
        )
        assert before["win_shares"] != after["win_shares"]


def test_two_strategies_can_meet_the_same_field():
    result = cs.compare(TOWER, strategies="balanced,bluffer,balanced", against="thief", games=2000, seed=1)
    effects = (
        result.tables["effects"]
        .query("subject == 'challenger' and metric == 'win_rate'")
        .set_index("variant")
    )
    assert effects.high["bluffer"] < -0.1
    assert effects.low["balanced (2)"] == effects.high["balanced (2)"] == 0
    assert repr(result).startswith("Compared with balanced, bluffer lowers its own win rate")


def test_health_agrees_with_the_records_and_the_replays():
    games, result = 300, cs.simulate(TOWER, "thief,bluffer", games=300, seed=1)
    records, spread, leaders = result.records(), result.tables["spread"], result.tables["leaders"]
    for metric, column in (("length", "rounds"), ("score", "score")):
        shares = spread[spread.metric == metric].set_index("value").estimate
        assert shares.to_dict() == pytest.approx(records[column].value_counts(normalize=True).to_dict())
    first_chips = []
    for replay in replays(TOWER, "thief,bluffer", None, 1, range(games)):
        first = next(event for event in replay["events"] if event["event"] in ("chip", "draw"))
        first_chips += [replay["outcome"]["win_shares"][first["seat"]]] if "seat" in first else []
    assert (leaders.games[0], leaders.estimate[0]) == pytest.approx((len(first_chips), np.mean(first_chips)))
    seats = result.tables["seats"].query("metric == 'win_rate'").estimate
    assert list(result.tables["health"].estimate) == pytest.approx([seats.iloc[0] - 0.5, np.ptp(seats)])


def test_health_finds_no_seat_advantage_where_there_is_none():
    """Random players gain nothing by starting."""
    health = cs.simulate(TOWER, "2xrandom", games=20_000, seed=1).tables["health"]
    assert row(health, metric="seat_gap").low == 0 < row(health, metric="seat_gap").high < 0.04


def test_precision_keeps_its_coverage_where_the_truth_is_known():
    truth = cs.solve(TOWER).tables["solution"].set_index("metric").estimate["starter_match_win"]
    runs, covered = 120, 0
    for seed in range(runs):
        result = cs.simulate(TOWER, "2xoptimal", precision=0.02, seed=seed, confidence=0.8, workers=1)
        seat = result.tables["seats"].iloc[0]
        assert 0.015 < seat.high - seat.estimate <= 0.02
        covered += seat.low <= truth <= seat.high
    assert abs(covered / runs - 0.8) < 4 * (0.8 * 0.2 / runs) ** 0.5


def test_precision_gives_the_tables_of_a_plain_run_as_long_and_says_when_it_hits_its_cap():
    result = cs.simulate(TOWER, "thief,balanced", precision=0.005, seed=1)
    plain = cs.simulate(TOWER, "thief,balanced", games=result.run["games"], seed=1)
    assert all(plain.tables[name].equals(table) for name, table in result.tables.items())
    capped = cs.simulate(TOWER, "thief,balanced", precision=0.005, games=2000, seed=1)
    assert capped.run["games"] == 2000
    assert "did NOT reach ±0.005" in repr(capped)


@pytest.mark.parametrize(
    ("verb", "arguments"),
    [
        (cs.compare, {"game": TOWER, "rules": ["standard", "vanished"]}),
        (cs.sweep, {"game": TOWER, "vary": "rounds_to_win=1,2"}),
        (cs.tournament, {"game": TOWER, "strategies": "balanced,thief,twos"}),
        (cs.cards, {"game": "gold-fortress"}),
        (cs.tune, {"game": TOWER, "budget": 1000}),
        (cs.priorities, {"game": TOWER, "decision": "look", "options": "tower 1+tower 2", "budget": 1000}),
    ],
)
def test_every_verb_that_samples_takes_a_precision(verb, arguments):
    assert 0.01 < verb(**arguments, precision=0.015, seed=1).run["precision"]["reached"] <= 0.015
