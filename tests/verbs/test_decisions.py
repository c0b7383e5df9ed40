from pathlib import Path

import pandas as pd
import pytest

import citadels_sim as cs
from citadels_sim.games import GAMES
from tests.support.own_games import LEDUC


@pytest.fixture(scope="module")
def citadels():
    return cs.simulate("citadels", "rush,3xbalanced", games=2000, seed=1)


@pytest.mark.parametrize("game", [*(game.name for game in GAMES), LEDUC], ids=lambda name: Path(name).stem)
def test_the_rows_are_the_decisions_of_each_replay(game):
    rows = cs.simulate(game, games=700, seed=2).decisions()
    for index in (0, 699):
        told, mine = cs.replay(game, seed=2, index=index), rows[rows["index"] == index]
        events = [each for each in told.events if each["event"] == "decision"]
        assert list(zip(mine.seat, mine.decision, mine.action, mine.legal, mine.choices, strict=True)) == [
            (each["seat"], each["decision"], each["choice"], "|".join(each["legal"]), len(each["legal"]))
            for each in events
        ]
        assert list(mine.number) == list(range(1, len(events) + 1))
        assert list(mine.win_share) == [told.outcome["win_shares"][seat] for seat in mine.seat]
        assert list(mine.final_score) == [told.outcome["scores"][seat] for seat in mine.seat]


def test_the_first_picks_have_the_runs_win_rates(citadels):
    picks = citadels.decisions("Pick").query("round == 1")
    assert list(picks.decision.cat.categories) == ["pick"]
    for table, column in (("seats", "seat"), ("strategies", "strategy")):
        rates = citadels.tables[table].query("metric == 'win_rate'").set_index(column).estimate
        assert picks.groupby(column, observed=True).win_share.mean().to_dict() == pytest.approx(
            rates.to_dict()
        )


def test_features_describe_the_position_and_the_chosen_action(citadels):
    rows = citadels.decisions(["pick", "build"], features=["gold", "cost"], games=5)
    first = rows[rows.number == 1]
    assert (list(first["index"]), set(first.gold)) == ([0, 1, 2, 3, 4], {2})
    assert first.cost.isna().all()
    built = rows[rows.decision == "build"]
    costs = cs.list_rules("citadels").tables["cards"].set_index("name").cost
    assert list(built.cost) == list(costs[built.action.astype(str)])


def test_every_feature_can_be_asked_for():
    rows = cs.simulate(LEDUC, games=200, seed=1).decisions(features=True)
    assert set(rows.strength) == {0, 1, 2, 3}
    assert ((rows.to_call > 0) == rows.legal.str.contains("fold")).all()


def test_each_variant_of_a_comparison_has_its_own_names():
    casts = ["standard", "standard:rank_1=witch"]
    picks = cs.compare("citadels", rules=casts, games=200, seed=1).decisions("pick")
    first, second = (set(picks.action[picks.variant == each]) for each in picks.variant.cat.categories)
    assert (first - second, second - first) == ({"assassin"}, {"witch"})


def test_a_saved_run_streams_the_same_rows_to_parquet(citadels, here):
    citadels.save("run")
    file = cs.load("run").decisions(save="all.parquet")
    text = dict.fromkeys(["decision", "action", "legal"], str)
    assert pd.read_parquet(file).astype(text).equals(citadels.decisions().astype(text))
    with pytest.raises(cs.InputError, match="nothing is ever overwritten"):
        citadels.decisions(save="all.parquet")


@pytest.mark.parametrize(
    ("arguments", "problem"),
    [
        ({"only": "pik"}, "pick"),
        ({"only": []}, "at least one"),
        ({"features": "glod"}, "gold"),
        ({"save": "a.csv"}, "parquet"),
    ],
)
def test_bad_arguments_are_refused(citadels, here, arguments, problem):
    with pytest.raises(cs.InputError, match=problem):
        citadels.decisions(**arguments)
