"""What an answer leads with, and how wide its intervals are."""

from pathlib import Path

import numpy as np
import pytest

import citadels_sim as cs
from citadels_sim.reporting.subjects import Kind, Subject
from citadels_sim.stats.blocks import Measured
from citadels_sim.stats.ratios import Moments, difference, ratio
from citadels_sim.verbs.compare import report

RUN = {
    "confidence": 0.95,
    "varied": "rules",
    "players": ["a"] * 4,
    "variants": [{"name": "old"}],
    "metrics": {"win_rate": {"help": "The win rate.", "unit": None, "margin": 0.01}},
}


def seat_rows(estimates, reach):
    return [
        {
            "variant": "new",
            "subject": Subject(Kind.SEAT, f"seat {seat}"),
            "metric": "win_rate",
            "baseline": 0.25,
            "estimate": each,
        }
        | {
            "low": each - reach,
            "high": each + reach,
            "verdict": "changes" if abs(each) > reach else "undecided",
        }
        for seat, each in enumerate(estimates)
    ]


def test_a_change_below_its_margin_does_not_lead():
    headline = report.headline(RUN, "new", seat_rows([0.007, 0.002, -0.008, -0.001], 0.0035))
    assert "no clear change beyond a margin" in headline


def test_the_interval_of_the_largest_of_equal_changes_covers_the_truth():
    generator, truths, reach = np.random.default_rng(1), np.array([0.03, -0.03, 0.03, -0.03]), 0.0098
    plain = widened = 0
    for _ in range(400):
        rows = seat_rows(truths + generator.normal(0, 0.005, 4), reach)
        leading = report.leading_changes(RUN, rows)[0].row
        truth = truths[int(leading["subject"].label[-1])]
        plain += abs(leading["estimate"] - truth) <= reach
        widened += leading["low"] <= truth <= leading["high"]
    assert plain / 400 < 0.93 < 0.95 <= widened / 400


def test_learners_who_agree_by_chance_do_not_narrow_the_luck_of_the_deals():
    wins, deals = 12_000, 40_000
    alone = Moments(
        [wins, deals, 0, deals],
        [[wins, wins, 0, wins], [wins, deals, 0, deals], [0] * 4, [wins, deals, 0, deals]],
    )
    agreeing = Moments(alone.sums, alone.products, clusters=[[wins // 8, deals // 8, 0, deals // 8]] * 8)
    for find in (lambda each: ratio(each, 0, 0.95, True), lambda each: difference(each, 1, 0, 0.95, True)):
        found, by_deal = find(agreeing), find(alone)
        assert (found.low, found.high) == (by_deal.low, by_deal.high)
        assert found.high - found.low == pytest.approx(2 * 0.0045, rel=0.01)


def test_figures_from_blocks_cover_both_the_learners_and_the_deals():
    def width(totals, learners):
        found = Measured.ratio(np.array(totals), np.full(64, 625), 40_000, learners).rate(0.95)
        return found.high - found.low

    agreeing, differing = [175] * 32 + [200] * 32, [175, 200] * 32
    assert width(agreeing, 8) == width(agreeing, 0)
    assert width(differing, 8) > 3 * width(differing, 0)


def test_games_that_never_end_meet_no_goal():
    vary = "districts_to_finish=8,28"
    result = cs.balance(
        "citadels", "4xbalanced", goal="seat_gap=0..0.01", vary=vary, budget=1000, games=1000, seed=1
    )
    best, endless = result.tables["candidates"].itertuples()
    assert (best.changes, endless.unfinished, endless.meets, endless.sure) == ("", 1, False, False)
    assert "no: 100% unfinished" in repr(result)


def test_saved_rules_say_only_what_was_shown(here):
    def heading(games):
        arguments = {"goal": "seat_gap=0..0.3", "vary": "starting_gold=3", "budget": 200, "seed": 1}
        result = cs.balance("citadels", "4xbalanced", games=games, save=f"{games}.toml", **arguments)
        return repr(result), Path(f"{games}.toml").read_text("utf-8")

    answer, saved = heading(20)
    assert "may meet the goals, but these games do not show it" in answer
    assert saved.startswith("# These rules were NOT shown to meet seat_gap=0..0.3.\n# In 20 games")
    assert heading(2000)[1].startswith("# These rules meet seat_gap=0..0.3.")


def test_play_from_a_position_infers_as_advise_does():
    position = {
        "seats": 2,
        "me": 1,
        "decision": "place",
        "round": 1,
        "starter": 0,
        "chips": [0, 0],
        "moves": ["tower 2", "tower 6", "tower 4", "tower 1", "tower 4"],
        "diamonds": [2, 0, 1, 1, 0, 2],
        "value_seen": 3,
    }
    advice = cs.advise("tower-of-doubt", position, "master", games=10_000, seed=1).tables["actions"]
    best = advice.iloc[0]
    played = cs.simulate("tower-of-doubt", "2xmaster", from_=position, games=10_000, seed=1)
    mine = played.tables["seats"].query("seat == 1 and metric == 'win_rate'").iloc[0]
    assert best.low - 0.05 < mine.estimate < best.high + 0.01
    mixed = {"players": "master,greedy", "from_": position, "games": 200, "seed": 1}
    assert (
        cs.simulate("tower-of-doubt", **mixed, workers=1)
        .records()
        .equals(cs.simulate("tower-of-doubt", **mixed, workers=3).records())
    )
