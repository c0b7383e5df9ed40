"""Records have the cards that each player ends with."""

from pathlib import Path

import pytest

import citadels_sim as cs

NIGHT_MARKET = Path(cs.__file__).with_name("examples") / "night_market.py"


def sizes(column):
    return [len(each.split("|")) if each else 0 for each in column]


@pytest.mark.parametrize(
    ("game", "column", "metric"),
    [
        ("bloody-inn", "inn", "annexes"),
        ("gold-fortress", "altar", "treasures"),
        (NIGHT_MARKET, "stalls", "stalls_built"),
    ],
)
def test_a_holding_has_as_many_cards_as_the_game_counts(game, column, metric):
    records = cs.simulate(game, games=200, seed=1).records()
    assert sizes(records[column]) == records[metric].tolist()


def test_a_city_has_each_variants_own_districts_and_is_saved(here):
    rules = [
        "standard",
        {"name": "more", "districts_to_finish": 5, "add": [{"name": "Aviary", "colour": "red", "cost": 1}]},
    ]
    saved = cs.compare("citadels", rules=rules, games=200, seed=1, out="run", records=True).records()
    assert saved.equals(cs.compare("citadels", rules=rules, games=200, seed=1).records())
    by_variant = saved.assign(size=sizes(saved.city), has_it=saved.city.str.contains("Aviary")).groupby(
        "variant", observed=True
    )
    assert by_variant.has_it.any().tolist() == [False, True]
    assert [each.groupby("index")["size"].max().min() for _, each in by_variant] == [8, 5]
