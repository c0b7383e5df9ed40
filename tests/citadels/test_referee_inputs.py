"""The referee takes a replay's options and cards on trust, so here they are held to the published ones."""

from types import SimpleNamespace

import pytest

from tests.citadels.house_rules import OPTIONS, PRESETS, PRESETS_2016, UNIQUES
from tests.citadels.referee.box import RENAMED, cards_of, slug
from tests.support.replays import replays

STANDARD = {
    **{f"seat_{seat}_{what}": 0 for seat in range(8) for what in ("gold", "cards")},
    "tie_break": "none",
    "early_income": "none",
    "destroy_price": "cost",
    "killed_reveal": "when-called",
    "duplicates": "forbidden",
    "king_face_up": True,
    "haunted_last_round": True,
    "ability_timing": "any-time",
    "killed_gathers": False,
    "vaults_stack": True,
    "thief_takes": "all",
    "districts_to_finish": 8,
    "starting_gold": 2,
    "starting_cards": 4,
    "gather_gold": 2,
    "first_bonus": 4,
    "finish_bonus": 2,
    "colour_bonus": 3,
    "smithy_price": 2,
    "smithy_cards": 3,
    "laboratory_gold": 1,
    "merchant_gold": 1,
    "architect_cards": 2,
    "architect_builds": 3,
    "destroy_discount": 1,
    "max_rounds": 100,
    "small_table_extra": 0,
    "face_up_first": False,
    "three_need_nine": False,
    "library_keeps": 2,
}
CHOICE_OF_CARDS = {"cast": "classic", "characters": "none", "uniques": "none"} | {
    f"rank_{rank}": "as-cast" for rank in range(1, 10)
}
FIRST_EDITION = {"tie_break": "district-value", "destroy_price": "value", "killed_reveal": "round-end"}
CHANGES = {
    "standard": {},
    "first-edition": FIRST_EDITION,
    "arclight-2006": {"early_income": "king+merchant+warlord"},
    "english-2010": {
        "tie_break": "district-cost+gold",
        "killed_reveal": "round-end",
        "king_face_up": False,
        "haunted_last_round": False,
        "ability_timing": "fixed",
    },
    "german-2000": FIRST_EDITION | {"smithy_price": 3, "smithy_cards": 2},
}

# name: (colour, cost, copies, value, power)
DISTRICTS = {
    "Manor": ("yellow", 3, 5, 3, "none"),
    "Castle": ("yellow", 4, 4, 4, "none"),
    "Palace": ("yellow", 5, 3, 5, "none"),
    "Temple": ("blue", 1, 3, 1, "none"),
    "Church": ("blue", 2, 3, 2, "none"),
    "Monastery": ("blue", 3, 3, 3, "none"),
    "Cathedral": ("blue", 5, 2, 5, "none"),
    "Tavern": ("green", 1, 5, 1, "none"),
    "Market": ("green", 2, 4, 2, "none"),
    "Trading Post": ("green", 2, 3, 2, "none"),
    "Docks": ("green", 3, 3, 3, "none"),
    "Harbor": ("green", 4, 3, 4, "none"),
    "Town Hall": ("green", 5, 2, 5, "none"),
    "Watchtower": ("red", 1, 3, 1, "none"),
    "Prison": ("red", 2, 3, 2, "none"),
    "Battlefield": ("red", 3, 3, 3, "none"),
    "Fortress": ("red", 5, 2, 5, "none"),
    "Haunted City": ("purple", 2, 1, 2, "haunted-city"),
    "Keep": ("purple", 3, 2, 3, "keep"),
    "Laboratory": ("purple", 5, 1, 5, "laboratory"),
    "Smithy": ("purple", 5, 1, 5, "smithy"),
    "Observatory": ("purple", 5, 1, 5, "observatory"),
    "Graveyard": ("purple", 5, 1, 5, "graveyard"),
    "Library": ("purple", 6, 1, 6, "library"),
    "School of Magic": ("purple", 6, 1, 6, "school-of-magic"),
    "Dragon Gate": ("purple", 6, 1, 8, "none"),
    "University": ("purple", 6, 1, 8, "none"),
    "Great Wall": ("purple", 6, 1, 6, "great-wall"),
}

EDITION_2016 = {
    "districts_to_finish": 7,
    "small_table_extra": 1,
    "tie_break": "last-rank",
    "killed_reveal": "never",
    "king_face_up": False,
    "face_up_first": True,
    "three_need_nine": True,
    "laboratory_gold": 2,
    "library_keeps": 3,
}
UNIQUES_BY_COST = {
    0: "secret-vault",
    2: "haunted-quarter stables",
    3: "armory framework keep statue",
    4: "basilica monument museum observatory poor-house",
    5: "capitol factory imperial-treasury ivory-tower laboratory map-room necropolis quarry smithy "
    "wishing-well",
    6: "dragon-gate gold-mine great-wall library park school-of-magic theater thieves-den",
}
SETS = {
    "edition-2016": "dragon-gate factory haunted-quarter imperial-treasury keep laboratory library map-room "
    "quarry school-of-magic smithy statue thieves-den wishing-well",
    "ambitious-aristocrats": "capitol factory framework great-wall haunted-quarter keep necropolis park "
    "poor-house quarry school-of-magic stables statue thieves-den",
    "cunning-agents": "armory basilica dragon-gate gold-mine keep monument museum necropolis park poor-house "
    "quarry secret-vault smithy theater",
    "illustrious-emissaries": "factory framework great-wall haunted-quarter ivory-tower keep library museum "
    "observatory park poor-house quarry school-of-magic smithy",
    "devious-dignitaries": "dragon-gate factory framework haunted-quarter laboratory necropolis park "
    "poor-house secret-vault smithy stables theater thieves-den wishing-well",
    "tenacious-delegates": "basilica capitol haunted-quarter imperial-treasury laboratory library map-room "
    "observatory school-of-magic secret-vault smithy stables statue wishing-well",
    "vicious-nobles": "armory basilica dragon-gate gold-mine imperial-treasury ivory-tower laboratory "
    "map-room monument museum school-of-magic statue thieves-den wishing-well",
}


def options_and_districts(rules):
    [document] = replays("citadels", "4xrush", rules, 1, [0])
    options = dict(document["run"]["rules"])
    cards = cards_of(SimpleNamespace(**options)).values()
    del options["cards"]
    return options, {
        card.name: (card.colour, card.cost, card.copies, card.value, card.power) for card in cards
    }


@pytest.mark.parametrize("preset", PRESETS)
def test_a_preset_has_the_options_and_cards_of_its_edition(preset):
    options, districts = options_and_districts(preset)
    left_out = ["Great Wall"] if preset == "german-2000" else []
    assert options == STANDARD | CHOICE_OF_CARDS | CHANGES[preset]
    assert districts == {name: row for name, row in DISTRICTS.items() if name not in left_out}


@pytest.mark.parametrize("preset", PRESETS_2016)
def test_a_2016_set_has_its_options_cast_and_uniques(preset):
    options, _ = options_and_districts(preset)
    chosen = {"cast": "classic" if preset == "edition-2016" else preset, "uniques": options["uniques"]}
    assert options == STANDARD | CHOICE_OF_CARDS | EDITION_2016 | chosen
    assert sorted(options["uniques"].split("+")) == SETS[preset].split()


def test_the_2016_box_has_its_published_cards():
    _, districts = options_and_districts({"extends": "edition-2016", "uniques": "+".join(UNIQUES)})
    basic = {RENAMED.get(name, name): row for name, row in DISTRICTS.items() if row[0] != "purple"}
    values = {"dragon-gate": 8, "secret-vault": 3}
    powers = {"dragon-gate": "none", "haunted-quarter": "haunted-city"}
    uniques = {
        name: ("purple", cost, 1, values.get(name, cost), powers.get(name, name))
        for cost, names in UNIQUES_BY_COST.items()
        for name in names.split()
    }
    assert len(uniques) == 30
    assert {name if name in basic else slug(name): row for name, row in districts.items()} == basic | uniques


@pytest.mark.parametrize(
    ("colour", "cards", "gold"),
    [("yellow", 12, 46), ("blue", 11, 28), ("green", 20, 50), ("red", 11, 28), ("purple", 12, 58)],
)
def test_each_colour_has_its_published_totals(colour, cards, gold):
    costs = [cost for each, cost, copies, *_ in DISTRICTS.values() if each == colour for _ in range(copies)]
    assert (len(costs), sum(costs)) == (cards, gold)


def test_every_option_is_drawn():
    assert OPTIONS.keys() == STANDARD.keys()
