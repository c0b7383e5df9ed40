"""Each planted flaw is found, with a command that runs, and a sound game is not blamed."""

import re
import shlex
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pytest

import citadels_sim as cs
from citadels_sim.stats.blocks import Measured
from citadels_sim.stats.ratios import Estimate
from citadels_sim.strategies import defaults
from citadels_sim.verbs import arguments
from citadels_sim.verbs.checkup.checks import Limits, judged
from tests.checkup.support import FAIR, checked, problems, rows
from tests.support.command import command

NIGHT_MARKET = Path(cs.__file__).with_name("examples") / "night_market.py"
FLAWS = [
    ("head_start=4", "seats", "", "balance"),
    ("has_storms=true", "length", "", "simulate"),
    ("luck=200", "skill", "", "balance"),
    ("interest=1", "comeback", "", "balance"),
    ("coarseness=20:has_tie_break=false", "ties", "", "balance"),
    ("duck.points=12", "card", "Duck", "balance"),
    ("duck.cost=12", "card", "Duck", "balance"),
    ("has_banners=true", "decision", "banner", "guide"),
    ("pension=12", "exploit", "always act: rest", "balance"),
    ("apple.amount=3", "effect", "Apple", "replay"),
    ("is_endless=true", "unfinished", "", "replay"),
]


def test_a_sound_game_has_no_problem():
    result = checked(seats="2,3")
    assert problems(result) == set()
    assert {"seats", "length", "skill", "comeback", "ties", "card", "action"} <= set(
        result.tables["checks"].check
    )
    assert rows(result, "seats").seats.tolist() == [2, 3]


@pytest.mark.parametrize(("changes", "check", "subject", "verb"), FLAWS)
def test_a_planted_flaw_is_a_problem(changes, check, subject, verb):
    result = checked(changes)
    assert (check, subject) in problems(result)
    row = rows(result, check).query("subject == @subject").iloc[0]
    assert shlex.split(row.command)[1] == verb
    assert row.low <= row.estimate <= row.high


def test_every_next_command_runs_as_printed(here, default_players):
    tables = [checked(changes).tables["checks"] for changes, *_ in FLAWS[:-1]]
    lines = {line for table in tables for line in table.query("verdict == 'problem'").command}
    amount = arguments.read_amount
    with (
        patch.object(arguments, "read_amount", lambda *given: replace(amount(*given), games=40)),
        patch.object(arguments, "read_budget", lambda given: 400),
    ):
        for line in sorted({*lines, *checked().tables["checks"].command}):
            finished = command(
                line.removeprefix("citadels-sim ") + (" --budget 400" if " guide " in line else "")
            )
            assert finished.status == 0, f"{line}: {finished.err}"


def test_the_command_for_a_card_finds_a_number_that_mends_it(here):
    line = rows(checked("duck.points=8"), "card").query("subject == 'Duck'").command.item()
    assert (
        command(f"{line.removeprefix('citadels-sim ')} --games 2e4 --seed 1 --save mended.toml").status == 0
    )
    assert "Duck.points=2,3,4" in line
    assert problems(cs.checkup(FAIR, rules="mended.toml", seats=2, games=4000, seed=1)) == set()


def test_players_who_learn_night_market_show_its_three_flaws(default_players, monkeypatch):
    monkeypatch.setattr(defaults.USUAL, "long_share", 0.04)
    monkeypatch.setattr(defaults.USUAL, "learners", 6)
    monkeypatch.setattr(defaults.USUAL, "checks_strength", False)
    result = cs.checkup(NIGHT_MARKET, seats=4, games=4000, seed=1)
    assert {("card", "Golden Dragon"), ("seats", "")} <= problems(result)
    cart = rows(result, "card").query("subject == 'Broken Cart'").finding.item()
    assert re.search(r"weak.* At `play`, strong players choose it 0\.\d% of the time", cart)


def test_a_goal_about_a_card_stands_alone():
    with pytest.raises(cs.InputError, match="must be the only goal"):
        cs.balance(FAIR, goal=["win_rate with Duck=0..1", "rounds=1..9"], vary="pension=3")


@pytest.mark.parametrize(
    ("changes", "check", "metric"),
    [("interest=1", "comeback", "leader_wins"), ("coarseness=20:has_tie_break=false", "ties", "shared_win")],
)
def test_a_goal_measures_what_its_check_did(changes, check, metric):
    goal = {"goal": f"{metric}=0..1", "vary": "pension=3", "budget": 100}
    found = cs.balance(FAIR, 2, rules=f"standard:{changes}", **goal, games=4000, seed=1).tables["candidates"]
    figure = rows(checked(changes), check).estimate.item()
    expected = 1 - figure if check == "comeback" else figure
    assert found.query("changes == ''").estimate.item() == pytest.approx(expected)


def test_it_watches_the_same_games_as_simulate():
    result, same = (
        checked("head_start=4"),
        cs.simulate(FAIR, 2, rules="standard:head_start=4", games=4000, seed=1),
    )
    wins = same.tables["seats"].query("metric == 'win_rate'").estimate.tolist()
    assert result.tables["fairness"].query("level == 'strong'").estimate.tolist() == pytest.approx(wins)
    assert rows(result, "seats").estimate.item() == pytest.approx(wins[0] - wins[1])
    assert result.tables["leaders"].estimate.tolist() == pytest.approx(
        same.tables["leaders"].estimate.tolist()
    )


def test_the_ladder_rises_from_the_fair_share():
    wins = checked().tables["ladder"].query("rivals == 'random'")
    assert wins.level.tolist() == ["random", "beginner", "practised", "strong"]
    assert wins.estimate.is_monotonic_increasing
    assert wins.low.iloc[0] < 0.5 < wins.high.iloc[0]


def test_a_finding_says_whether_it_holds_for_beginners():
    assert rows(checked("head_start=4"), "seats").beginners.item() == "problem"
    assert "It holds for beginners too." in " ".join(repr(checked("head_start=4")).split())


def test_what_ends_a_game_is_named_by_its_test():
    assert checked("has_storms=true").tables["endings"].ending.tolist() == ["`self.roll(8) == 1` holds"]
    assert rows(checked(), "ending").subject.tolist() == ["`self.roll(8) == 1` holds"]


def test_an_action_that_strong_players_never_take_is_a_problem(here):
    Path("idle.py").write_text(Path(FAIR).read_text("utf-8").replace("takings >= 5", "takings >= 9"), "utf-8")
    result = cs.checkup("idle.py", rules="standard:pension=12", seats=2, games=2000, seed=1)
    assert {("action", "act: sell"), ("action", "act: rest"), ("exploit", "one fixed order")} <= problems(
        result
    )


def test_an_action_by_which_one_player_can_stall_is_a_problem(here):
    delay = '        while player.wants_to("dawdle"):\n            pass\n        player.takings = '
    Path("slow.py").write_text(
        Path(FAIR).read_text("utf-8").replace("        player.takings = ", delay), "utf-8"
    )
    assert ("unfinished", "always dawdle: yes") in problems(cs.checkup("slow.py", seats=2, games=200, seed=1))


def test_an_option_that_no_value_makes_act_is_a_problem():
    assert ("option", "is_endless") in problems(checked("has_storms=true"))
    assert rows(checked(), "option").verdict.eq("fine").all()


def test_compare_says_that_such_an_option_never_acted():
    rules = ["standard:has_storms=true", "standard:has_storms=true:is_endless=true"]
    assert [each["name"] for each in cs.compare(FAIR, rules=rules, games=200, seed=1).run["idle"]] == rules[
        1:
    ]


def test_an_effect_that_never_acts_is_found_in_a_built_in_game():
    card = {"name": "Vault", "colour": "purple", "cost": 3, "effect": "turn if gold > 90: gain 1"}
    result = cs.checkup("citadels", rules={"add": [card]}, seats=4, games=100, seed=1)
    assert ("effect", "Vault") in problems(result)


def test_a_decision_that_only_tells_a_player_something_is_no_problem(default_players):
    looks = rows(cs.checkup("tower-of-doubt", games=20_000, seed=1), "decision").query("subject == 'look'")
    assert (looks.estimate.item() < 0.02, looks.verdict.item() == "problem") == (True, False)


def test_a_solo_game_has_a_difficulty_and_no_seats():
    result = cs.checkup("gold-fortress", rules="reconstruction:treasures_to_win=1", games=1000, seed=1)
    assert ("difficulty", "") in problems(result)
    assert {"seats", "ties", "comeback"}.isdisjoint(result.tables["checks"].check)


def test_workers_change_nothing():
    again = cs.checkup(FAIR, rules="standard", seats=2, games=4000, seed=1, workers=1)
    assert again._rows == checked()._rows


@pytest.mark.parametrize("seats", ["2..3", "2-3", "2, 3", [3, 2], ["2", "3"], None])
def test_seats_may_be_written_in_several_ways(seats):
    assert cs.checkup(FAIR, seats=seats, games=20, seed=1).run["checkup"]["seats"] == [2, 3]


@pytest.mark.parametrize(
    ("given", "problem"),
    [
        ({"seats": 4}, "is for 2 to 3 players, not 4"),
        ({"seats": "x"}, "--seats"),
        ({"games": 2e6}, "--games"),
    ],
)
def test_bad_arguments_are_refused(given, problem):
    with pytest.raises(cs.InputError, match=problem):
        cs.checkup(FAIR, **given)


@pytest.mark.parametrize(
    ("estimate", "reach", "verdict"),
    [
        (0, 1, "fine"),
        (0, 5, "undecided"),
        (2, 0.5, "watch"),
        (4, 1, "problem"),
        (4, 2.5, "watch"),
        (4, 4, "undecided"),
    ],
)
@pytest.mark.parametrize("sign", [1, -1])
def test_the_verdicts(estimate, reach, verdict, sign):
    def figure(confidence):
        half = reach * (2 if confidence > 0.95 else 1)
        return Estimate(sign * estimate, sign * estimate - half, sign * estimate + half)

    assert judged(figure, Limits(1, 3).times(sign), 0.95).verdict == verdict


def test_many_noisy_checks_seldom_make_a_problem():
    """Each of 40 figures lies at its slight limit, and is so noisy that a third of them seem serious."""
    rng, limits = np.random.default_rng(1), Limits(0.5, 0.51)

    def blames(among):
        figures = (Measured.ratio(rng.binomial(8, 0.5, 64), np.full(64, 8), 512) for _ in range(40))
        return any(judged(each.rate, limits, 0.95, among).verdict == "problem" for each in figures)

    assert sum(blames(40) for _ in range(100)) <= 1 < sum(blames(1) for _ in range(100))
