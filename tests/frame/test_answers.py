"""The short answer that each verb prints by default."""

import re

import pytest

import citadels_sim as cs
from citadels_sim.reporting.document import findings_in
from citadels_sim.reporting.subjects import Kind, Subject
from citadels_sim.reporting.wording import Reading
from citadels_sim.verbs import VERBS
from citadels_sim.verbs.compare.report import in_words
from tests.support.command import ROOT, command

TOWER = "tower-of-doubt"
LINES = {
    "checkup": TOWER,
    "simulate": "citadels --players rush,builder,expert,crown,merchant,3xbalanced",
    "compare": "citadels --rules first-edition --rules arclight-2006 --players rush,3xbalanced",
    "sweep": f"{TOWER} --vary rounds_to_win=1..9 --vary twos_win=true,false",
    "tournament": f"{TOWER} --strategies balanced,expert,greedy,thief,twos,bluffer,random",
    "cards": "citadels",
    "balance": f"{TOWER} --goal rounds=1..2 --vary rounds_to_win=1..5 --budget 2000",
    "priorities": f"{TOWER} --decision look --budget 2000",
    "tune": f"{TOWER} --budget 2000",
    "solve": f"{TOWER} --gap 0.05",
    "learn": f"{TOWER} --budget 500",
    "advise": f"{TOWER} {ROOT / 'tests/positions/format-1/tower-of-doubt.toml'}",
    "guide": f"{TOWER} --budget 2000",
}


def test_every_verb_with_tables_is_listed():
    assert LINES.keys() == {name for name, verb in VERBS.items() if verb.tables}


@pytest.mark.parametrize("verb", LINES)
def test_an_answer_is_short_and_has_a_players_words(verb, here):
    short = command(f"{verb} {LINES[verb]} --out run" + " --games 400 --seed 1" * (verb != "solve")).out
    full = command("resume run --full").out
    assert len(short.splitlines()) <= 24
    assert not re.search(r"win_rate|\bseat \d|pick_rate", short)
    result = cs.load("run")
    assert short.replace("Add --full to print", "result.full() prints") == f"{result}\n"
    assert full == f"{result.full()}\n" != short


def test_a_comparison_leads_with_length_before_lesser_figures_and_accounts_for_the_rest():
    result = cs.compare("citadels", rules=["standard", "standard:duplicates=allowed"], games=60_000, seed=1)
    first, *_ = told = repr(result).splitlines()
    assert re.match(r"Compared with standard, \S+ shortens the game by 0\.\d+ rounds", first)
    shown = sum(bool(re.search(r"[-+−]\S+ \w+ \(", line)) for line in told)
    rest = re.search(r"Of the other figures, (.*?)\.", " ".join(told))[1]
    assert shown + sum(map(int, re.findall(r"\d+", rest))) == len(result.tables["effects"])


def test_who_wins_comes_before_length():
    rules = ["standard", "standard:districts_to_finish=5"]
    result = cs.compare("citadels", "rush,3xbuilder", rules=rules, games=4000, seed=1)
    first, second, *rest = findings_in(result._answer)
    assert "the win rate of" in first
    assert any("shortens the game" in each for each in (second, *rest))


def test_uneven_seats_are_called_so_though_no_one_seat_leads():
    result = cs.simulate("citadels", 6, games=60_000, seed=1)
    wins = result.tables["seats"].query("metric == 'win_rate'").set_index("seat").estimate
    names = ["first", "second", "third", "fourth", "fifth", "sixth"]
    told = f"The seats are uneven. The {names[wins.idxmax()]} player wins most, {wins.max():.1%}, "
    assert repr(result).startswith(f"{told}and the {names[wins.idxmin()]} player least, {wins.min():.1%}")


def test_a_warning_is_never_cut():
    result = cs.simulate("gold-fortress", precision=0.001, games=100, seed=1)
    told = " ".join(repr(result).split())
    assert result.run["caveat"] in told
    assert "did NOT reach" in told


def test_jupyter_shows_the_answer_and_folds_the_rest_away():
    shown, folded = cs.simulate(TOWER, games=100, seed=1)._repr_html_().split("<details>")
    assert ("first player" in shown, "win_rate" in shown, "win_rate" in folded) == (True, False, True)


def test_a_comparison_names_the_main_concerns_that_it_cannot_settle():
    result = cs.compare("citadels", rules=["standard", "standard:thief_takes=half"], games=200, seed=1)
    assert "uncertain whether anything changes in the fairness between seats" in " ".join(
        repr(result).split()
    )


def test_a_lone_players_win_rate_is_not_told_again_as_a_seats():
    goal = {"goal": "win_rate=0.8..1", "vary": "treasures_to_win=5..7"}
    told = repr(cs.balance("gold-fortress", **goal, budget=2000, games=2000, seed=1))
    assert ("It also changes" in told, "first player" in told) == (True, False)


@pytest.mark.parametrize(("only", "is_dealt"), [("thief", False), ("keep", True)])
def test_cards_says_how_a_card_is_dealt_only_if_one_is(only, is_dealt):
    assert ("A copy of the district" in repr(cs.cards("citadels", only=only, games=40, seed=1))) == is_dealt


def test_a_challengers_figure_is_its_own_however_the_metric_is_worded():
    run = {
        "varied": "strategy",
        "metrics": {"spent": {"help": "Coins spent in the market.", "unit": "coins"}},
    }
    row = {
        "metric": "spent",
        "subject": Subject(Kind.STRATEGY, "challenger"),
        "estimate": 2,
        "low": 1,
        "high": 3,
    }
    assert in_words(Reading(run, row)).startswith("raises its own coins spent in the market by 2.0 coins")
