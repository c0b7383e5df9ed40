"""`balance`, fair costs and characters, each with a truth planted for it to find."""

from pathlib import Path

import pytest

import citadels_sim as cs
from citadels_sim.catalogue import find_game
from citadels_sim.engine.rules import read_rules, rules_text
from citadels_sim.reporting.document import findings_in
from tests.lasting.support import stopped, tables_of, write
from tests.support.command import command

TOWER = "tower-of-doubt"
SHORTER = {
    "goal": "rounds=2..3",
    "vary": ["rounds_to_win=1..5", "twos_win=false"],
    "games": 2000,
    "budget": 50_000,
}
# The goals describe the standard game, which has been spoilt in two ways.
PLANTED = {
    "rules": "standard:districts_to_finish=5:seat_0_gold=12",
    "goal": ["seat_gap=0..0.035", "rounds=10.7..11.3"],
    "vary": ["seat_0_gold=0,3,6,9,12,15,18,21,24,27", "districts_to_finish=3..12", "colour_bonus=0..9"],
}
ANSWER = "seat_0_gold=0:districts_to_finish=8"


@pytest.fixture(autouse=True)
def _an_empty_folder(here):
    pass


def test_it_finds_a_planted_answer_among_a_thousand_with_a_fraction_of_a_sweeps_games():
    result = cs.balance("citadels", **PLANTED, budget=400_000, games=20_000, seed=1)
    best = result.tables["candidates"].iloc[0]
    assert (best["rank"], best.changes, best.meets) == (1, ANSWER, True)
    assert result.run["search"]["candidates"] == 1000
    assert result.run["searched"] + 6 * 20_000 < 1000 * 20_000 / 10


def test_the_best_rules_are_saved_and_their_figures_are_those_of_fresh_deals():
    result = cs.balance(TOWER, **SHORTER, seed=1, save="best.toml")
    best = result.tables["candidates"].iloc[0]
    assert (best.changes, best.meets, best.sure) == ("rounds_to_win=2", True, True)
    for rules in ("best.toml", f"standard:{best.changes}"):
        assert (
            cs.simulate(TOWER, rules=rules, games=2000, seed=1).tables["metrics"].estimate[0] == best.estimate
        )
    assert "It also changes" in repr(result)
    assert "rounds_to_win=2" in result.plot().get_suptitle()


@pytest.mark.parametrize(
    ("goal", "changes", "meets", "told"),
    [
        ("rounds=..0.5", "rounds_to_win=1", False, "Nothing that was found meets the goals. The nearest is"),
        ({"rounds": (4, 5)}, "", True, "The rules meet the goals as they are"),
        (["rounds=2..", "twos_round_win=0..1%"], "twos_win=false", True, "The smallest change"),
    ],
)
def test_it_says_when_nothing_helps_or_nothing_is_needed(goal, changes, meets, told):
    result = cs.balance(
        TOWER, **SHORTER | {"goal": goal, "vary": ["rounds_to_win=1..5", "twos_win=false"]}, seed=1
    )
    best = result.tables["candidates"].iloc[0]
    assert (best.changes.partition(":")[0], best.meets) == (changes, meets)
    assert repr(result).startswith(told)


def test_it_resumes_to_the_same_answer():
    whole = cs.balance(TOWER, **SHORTER, seed=1)
    stopped(3000, cs.balance, TOWER, **SHORTER, seed=1, out="run")
    assert tables_of(cs.resume("run")) == tables_of(whole)
    assert "rounds_to_win = 2" in Path("run/best.toml").read_text()


def test_with_learned_players_only_the_finalists_are_learned():
    result = cs.balance(TOWER, "learned:budget=300:runs=2", **SHORTER, seed=1, save="best.toml")
    assert result.tables["candidates"].changes[0] == "rounds_to_win=2"
    assert result.tables["learning"].variant.nunique() == 4 < result.run["search"]["tried"]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--goal round=1..2 --vary rounds_to_win=1,2", 'Did you mean "rounds"'),
        ("--goal rounds=3 --vary rounds_to_win=1,2", "LOW..HIGH"),
        ("--goal rounds=3..2 --vary rounds_to_win=1,2", "low end below"),
        ("--goal seat_gap=0..2 --vary rounds_to_win=1,2", "which is a share"),
        ("--goal win_rate=0.4..1 --vary rounds_to_win=1,2", "Use seat_gap"),
        ("--goal rounds=1..2 --vary rounds_to_win=3", "does not have already"),
        ("--goal rounds=1..2 --vary rounds_to_win=0,1", "rounds_to_win must be"),
        ("--goal rounds=1..2 --vary rounds_to_win=1,2 --save best.txt", ".toml"),
    ],
)
def test_a_slip_is_refused(flags, message):
    finished = command(f"balance {TOWER} {flags}")
    assert (finished.status, finished.out) == (2, "")
    assert message in finished.err


@pytest.mark.parametrize(
    ("game", "rules"),
    [
        ("citadels", "first-edition:castle.cost=3:bishop.effect=turn: gain 1:add=new.csv"),
        ("citadels", "standard:cards=new.csv"),
        ("gold-fortress", "reconstruction"),
        ("bloody-inn", "rulebook:brigadier chief.money=20"),
    ],
)
def test_a_rules_file_reads_back_as_the_same_rules_with_no_other_file(game, rules):
    write({"new.csv": 'name,colour,cost,copies,effect\n"大学 ""2""",red,1,30,end: score 1'})
    ruleset = read_rules(find_game(game), rules)
    write({"new.csv": "", "best.toml": rules_text(ruleset, ["A remark"])})
    assert read_rules(find_game(game), "best.toml").described() == ruleset.described()


def test_the_gap_between_seats_is_in_compare_and_sweep():
    rules = ["standard", "standard:seat_0_francs=10"]
    compared = cs.compare("bloody-inn", rules=rules, games=4000, seed=1)
    swept = cs.sweep("bloody-inn", vary="seat_0_francs=0,10", metric="seat_gap", games=4000, seed=1)
    alone = cs.simulate("bloody-inn", rules=rules[1], games=4000, seed=1).tables["health"].estimate.tolist()
    assert (
        compared.tables["health"].estimate[2:].tolist()
        == swept.tables["health"].estimate[2:].tolist()
        == alone
    )
    assert "It raises the gap between seats" in " ".join(findings_in(compared._page))
    assert repr(swept).startswith("The gap between seats runs from")


def test_a_character_that_is_made_better_rates_higher():
    def worth(rules):
        result = cs.cards("citadels", rules=rules, only="bishop", games=2000, seed=1)
        assert "for the Bishop" in " ".join(result.plot().get_suptitle().split())
        return result.tables["characters"].iloc[0]

    assert worth("standard:bishop.effect=turn: gain 3").low > worth("standard").high
