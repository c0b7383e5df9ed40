"""A change that never acted leads the answer, and one that did act is not called idle."""

from pathlib import Path

import pytest

import citadels_sim as cs
from tests.kit.kuhn_poker import in_a_file

pytestmark = pytest.mark.usefixtures("here")
FEW = {"games": 200, "seed": 1}
LEARNED = "learned:budget=200:runs=2"


def idle(result):
    return [(each["kind"], each["name"]) for each in result.run.get("idle", ())]


def with_card(condition):
    Path("card.csv").write_text(
        f"name,colour,cost,copies,effect\nWell,purple,1,9,turn if {condition}: gain 1", "utf-8"
    )
    return "standard:add=card.csv"


@pytest.mark.parametrize(
    "ask",
    [
        lambda rules: cs.simulate("citadels", "4xbalanced", rules=rules, **FEW),
        lambda rules: cs.compare("citadels", "4xbalanced", rules=["standard", rules], **FEW),
        lambda rules: cs.sweep("citadels", "4xbalanced", rules=rules, vary="starting_gold=1,2", **FEW),
        lambda rules: cs.cards("citadels", "4xbalanced", rules=rules, only="well", games=8, seed=1),
        lambda rules: cs.tournament("citadels", "balanced,rush", rules=rules, **FEW),
        lambda rules: cs.balance(
            "citadels",
            "4xbalanced",
            rules=rules,
            goal="rounds=1..2",
            vary="starting_gold=3",
            budget=100,
            **FEW,
        ),
        lambda rules: cs.tune("citadels", rules=rules, budget=10, **FEW),
    ],
)
def test_an_effect_that_never_fires(ask):
    result = ask(with_card("round_number > 90"))
    assert idle(result) == [("effect", "Well")]
    for told in (repr(result), repr(result.full()), result.plot().get_suptitle()):
        assert told.startswith("The effect of Well never acted")
    assert not idle(ask(with_card("round_number > 5")))


@pytest.mark.parametrize("players", ["balanced,honest", LEARNED])
def test_an_option_that_the_game_never_reads(players):
    game = in_a_file(
        ("class Rules(BaseRules):", 'class Rules(BaseRules):\n    spare: int = number(0, 0, 9, "Unread.")')
    )
    compared = cs.compare(game, players, rules=["standard", "standard:spare=3"], **FEW)
    assert repr(compared).startswith("The change to standard:spare=3 never acted")
    assert "every game was the same" in " ".join(repr(compared).split())
    assert "moves no figure" not in repr(compared)
    assert idle(cs.sweep(game, players, vary="spare=0..2", **FEW)) == [("change", "spare")]


def test_only_the_setting_that_never_acts_is_named():
    vary = {"max_rounds": [90, 99], "starting_gold": [2, 3]}
    assert idle(cs.sweep("citadels", "4xbalanced", vary=vary, **FEW)) == [("change", "max_rounds")]


def test_a_change_that_learners_meet_has_acted():
    assert not idle(
        cs.compare("tower-of-doubt", LEARNED, rules=["standard", "standard:twos_win=false"], **FEW)
    )
