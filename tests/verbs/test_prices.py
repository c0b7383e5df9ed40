"""`cards --costs` in Citadels, where a card is priced against its plain twin."""

from pathlib import Path

import pytest

import citadels_sim as cs
from citadels_sim.reporting.document import findings_in
from tests.lasting.support import stopped, tables_of
from tests.learning.test_learned import own_cache
from tests.support.command import command

BONUSES = {"Blank": 0, "Trinket": 1, "Gem": 3, "Jewel": 12}
CARDS = [
    {"name": name, "colour": "purple", "cost": 4, "effect": f"end: score {points}" if points else ""}
    for name, points in BONUSES.items()
]
BRIEFLY = {"rules": {"add": CARDS}, "only": "gem", "costs": "3..4", "games": 40, "seed": 1}


@pytest.fixture(scope="module")
def sheet():
    return cs.cards("citadels", "4xbalanced", rules={"add": CARDS}, costs="2..6", games=2000, seed=1)


def test_every_added_card_is_priced_and_a_stronger_one_is_dearer(sheet):
    answers = sheet.tables["fair_costs"].set_index("card")
    assert list(answers.index) == list(BONUSES)
    assert (answers.flag["Blank"], answers.flag["Jewel"]) == ("plain", "strong")
    powers = sheet.tables["prices"].query("metric == 'power' and points == 'as-cost' and cost == 4")
    assert list(powers.estimate) == sorted(set(powers.estimate))
    assert findings_in(sheet._page)[0].endswith("Gem and Jewel.")


def test_a_blank_card_is_fair_at_every_cost(sheet):
    blank = sheet.tables["prices"].query("card == 'Blank' and metric == 'power' and points == 'as-cost'")
    assert list(zip(blank.cost, blank.estimate, blank.flag, strict=True)) == [
        (cost, 0, "fair") for cost in range(2, 7)
    ]


def test_a_cards_verdicts_only_ever_go_from_strong_to_weak(sheet):
    order = ["strong", "fair", "weak"]
    rows = sheet.tables["prices"].query("metric == 'power' and flag != 'undecided'")
    for _, own in rows.groupby(["card", "points"]):
        assert list(own.flag) == sorted(own.flag, key=order.index)


def test_the_yardsticks_are_the_games_own_special_cards(sheet):
    own = set(sheet.tables["yardsticks"].card)
    assert {"Smithy", "Library", "University"} <= own
    assert not own & {"Castle", *BONUSES}
    assert set(sheet.tables["fair_costs"].like.dropna()) <= own
    assert len([each for each in sheet.plot().axes if each.lines]) >= len(BONUSES)


def test_a_stopped_price_list_goes_on_to_the_same_figures(here):
    whole = cs.cards("citadels", **BRIEFLY)
    stopped(1000, cs.cards, "citadels", **BRIEFLY, out="run")
    assert tables_of(cs.resume("run")) == tables_of(whole)


def test_all_costs_share_their_learners(default_players):
    with own_cache() as few:
        cs.cards("citadels", **BRIEFLY)
    with own_cache() as many:
        cs.cards("citadels", **BRIEFLY | {"costs": "1..7"})
    assert 0 < many.call_count == few.call_count


def test_a_comparison_does_not_pass_a_new_card_but_sends_it_to_be_priced(here):
    Path("new.csv").write_text("name,colour,cost,effect\nJewel,purple,4,end: score 12\n", "utf-8")
    told = command("compare citadels --rules standard --rules standard:add=new.csv --games 2000").out
    assert "--costs" in told


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("citadels --only castel", 'Did you mean "Castle"'),
        ("citadels --only statue", "not in the deck"),
        ("citadels --only castle --costs 29..31", "from 0 to 30"),
    ],
)
def test_cards_refuses_what_it_cannot_price(line, message):
    finished = command(f"cards {line}")
    assert finished.status == 2
    assert message in finished.err
