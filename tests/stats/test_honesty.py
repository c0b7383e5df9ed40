"""Whole runs against known truths, and tables against their records."""

import math

import pandas as pd
import pytest

import citadels_sim as cs
from citadels_sim.games.citadels.cards import DISTRICTS
from tests.support.coverage import tolerance

SHORT = "standard:districts_to_finish=2"
RUNS = 200
# It plays as `random` does but uses its luck differently, so a deal's games are related yet not the same.
TWIN = {"name": "twin", "extends": "random", "build": {"when": "true", "chance": 0.5}}


def assert_95_percent_cover(rows):
    """The rows of one run are related, so each run counts as one trial. That can only overstate the error."""
    by_run = ((rows.low <= rows.truth) & (rows.truth <= rows.high)).groupby("run").mean()
    assert len(by_run) == RUNS
    assert by_run.mean() == pytest.approx(0.95, abs=tolerance(RUNS))


@pytest.fixture(scope="module")
def many_runs():
    results = [
        cs.simulate("citadels", [TWIN, "3xrandom"], rules=SHORT, games=1000, seed=seed)
        for seed in range(RUNS)
    ]
    return {
        name: pd.concat([result.tables[name] for result in results], keys=range(RUNS), names=["run"])
        for name in ("strategies", "seats", "metrics")
    }


def test_intervals_cover_the_pick_rate_of_random_players(many_runs):
    """Four of eight characters are picked in each round, however long the game lasts."""
    rows = many_runs["metrics"]
    assert_95_percent_cover(rows[rows.metric.str.startswith("pick_rate")].assign(truth=0.5))


def test_intervals_cover_the_fair_share_of_an_equal_player(many_runs):
    rows = many_runs["strategies"].query("strategy == 'twin' and metric == 'win_rate'")
    assert rows.estimate.std() > 0
    assert_95_percent_cover(rows.assign(truth=0.25))


def test_intervals_that_are_a_third_too_narrow_would_be_noticed(many_runs):
    rows = many_runs["strategies"].query("strategy == 'twin' and metric == 'win_rate'")
    ends = {end: rows.estimate + (rows[end] - rows.estimate) * 2 / 3 for end in ("low", "high")}
    with pytest.raises(AssertionError):
        assert_95_percent_cover(rows.assign(truth=0.25, **ends))


def test_intervals_cover_each_seats_figures(many_runs):
    """The mean of all the runs stands for the truth: its error is a fourteenth of one run's."""
    rows = many_runs["seats"]
    assert_95_percent_cover(rows.assign(truth=rows.groupby(["seat", "metric"]).estimate.transform("mean")))


def test_a_deck_shuffled_from_another_order_raises_few_false_alarms(tmp_path):
    heading, *cards = DISTRICTS.built_in.read_text("utf-8").splitlines()
    (tmp_path / "reversed.csv").write_text("\n".join([heading, *reversed(cards)]), "utf-8")
    rules = [SHORT, {"extends": SHORT, "cards": tmp_path / "reversed.csv"}]
    runs = [cs.compare("citadels", "4xrandom", rules=rules, games=500, seed=seed) for seed in range(RUNS)]
    effects = pd.concat([run.tables["effects"] for run in runs], keys=range(RUNS), names=["run"])
    effects = effects[effects.metric != "unfinished"]
    assert (effects.estimate != 0).mean() > 0.9
    false_alarms = (effects.p_adjusted < 0.05).groupby("run").any()
    assert false_alarms.mean() < 0.05 + tolerance(RUNS)
    assert_95_percent_cover(effects.assign(truth=0))


@pytest.fixture(scope="module")
def comparison():
    rules = ["standard", "standard:duplicates=allowed:max_rounds=12"]
    return cs.compare("citadels", "rush,random,2xbalanced", rules=rules, games=8000, seed=1)


@pytest.fixture(scope="module")
def records(comparison):
    return dict(list(comparison.records().groupby("variant", observed=True)))


def recomputed(records, subject, metric):
    """A figure, and each deal's share of its error."""
    if subject.startswith("seat") or not subject:
        rows = records[records.seat == int(subject.removeprefix("seat") or 0)]
    else:
        rows = records[records.strategy == subject]
    counts = rows.get(f"{metric}_n", pd.Series(1, rows.index))
    totals = (rows["win_share" if metric == "win_rate" else metric] * counts).fillna(0)
    figure = totals.sum() / counts.sum()
    return figure, (totals - figure * counts).groupby(rows.deal).sum() / counts.sum()


def assert_agrees(row, figure, errors):
    """The imaginary deals add under 4 / deals to the plain interval of a rate."""
    half_width = 1.96 * math.hypot(*errors)
    assert row["estimate"] == pytest.approx(figure, abs=1e-12), row
    assert (row["high"] - row["low"]) / 2 == pytest.approx(half_width, rel=0.01, abs=4 / len(errors)), row


@pytest.mark.parametrize("table", ["strategies", "seats", "metrics"])
def test_a_table_can_be_recomputed_from_the_records(comparison, records, table):
    rows = comparison.tables[table].to_dict("records")
    assert len(rows) >= 12
    for row in rows:
        subject = f"seat {row['seat']}" if "seat" in row else row.get("strategy", "")
        assert_agrees(row, *recomputed(records[row["variant"]], subject, row["metric"]))


def test_effects_are_paired_differences_of_the_records(comparison, records):
    effects = comparison.tables["effects"]
    assert set(effects.verdict) == {"changes", "negligible", "undecided"}
    for row in effects.to_dict("records"):
        before, errors_before = recomputed(records["standard"], row["subject"], row["metric"])
        after, errors_after = recomputed(records[row["variant"]], row["subject"], row["metric"])
        assert row["baseline"] == pytest.approx(before)
        assert_agrees(row, after - before, errors_after - errors_before)


def test_a_variant_has_the_figures_that_simulate_gives_it(comparison):
    alone = cs.simulate("citadels", "rush,random,2xbalanced", games=8000, seed=1)
    for name in ("strategies", "seats", "metrics"):
        table = comparison.tables[name].query("variant == 'standard'").drop(columns="variant")
        assert table.equals(alone.tables[name])


def test_a_margin_decides_what_is_negligible():
    def verdict(**margin):
        rules = ["standard", "standard:districts_to_finish=7"]
        effects = cs.compare("citadels", rules=rules, games=500, seed=1, margin=margin).tables["effects"]
        return effects.set_index("metric").verdict["rounds"]

    assert (verdict(), verdict(rounds=5)) == ("changes", "negligible")
