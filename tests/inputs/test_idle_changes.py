"""A change to the rules does what it says, or is refused because it cannot act."""

from pathlib import Path

import pytest

import citadels_sim as cs
from citadels_sim.catalogue import find_game
from citadels_sim.engine.effects import always
from citadels_sim.engine.expressions import parse
from citadels_sim.engine.rules import read_rules, rules_text
from citadels_sim.games import GAMES
from citadels_sim.verbs import VERBS
from citadels_sim.verbs.arguments import Setup
from citadels_sim.verbs.execution import spec_for

pytestmark = pytest.mark.usefixtures("here")

CITADELS = find_game("citadels")


def variant(rules, name="citadels", seats=None):
    game = find_game(name)
    return Setup(game, rules, seed=1).plan(["random"] * (seats or game.usual_players)).variants[0]


def job(verb, **given):
    return spec_for(VERBS[verb], {"game": "citadels", "players": "4xrandom", **given}).job()


@pytest.mark.parametrize(
    ("game", "rules", "why"),
    [
        ("citadels", "standard:map_room.cost=2", r'not in play .* Add "Map Room\.optional=false"'),
        ("citadels", "standard:map_room.copies=3", "not in play"),
        ("citadels", "standard:museum.effect=turn: gain 5", "not in play"),
        ("citadels", "german-2000:great_wall.cost=2", r'Add "Great Wall\.copies=1"'),
        ("citadels", "edition-2016:graveyard.colour=red", "not in play"),
        (
            "citadels",
            {"add": {"name": "Hut", "colour": "red", "cost": 1, "copies": 0}},
            "no card that is added",
        ),
        ("citadels", "standard:queen.effect=turn: gain 1", "not in this game of 4"),
        ("citadels", "standard:bishop.effect=built: gain 5", "never built"),
        ("citadels", "standard:assassin.effect=killed: gain 1", "cannot be killed"),
        ("citadels", "standard:thief.effect=turn: gain 1; robbed: gain 1", "cannot be robbed"),
        ("citadels", "cunning-agents:castle.effect=killed: gain 1", "assassin is not in"),
        ("citadels", "cunning-agents:witch.effect=turn: gain 1", "only gathers"),
        ("citadels", "cunning-agents:secret_vault.effect=end: score 1", "never built"),
        ("citadels", "illustrious-emissaries:keep.effect=destroyed: gain 1", "neither the warlord"),
        ("citadels", "standard:bishop.effect=turn: gain 1/2", "always 0"),
        ("citadels", "standard:bishop.effect=turn: gain 1 - 3 then draw 1", "always 0"),
        ("citadels", "standard:bishop.effect=turn: gain 0", "always 0"),
        ("citadels", "standard:bishop.effect=build if is_museum and gold: gain 1", "never true"),
        ("citadels", "standard:keep.effect=built if is_red: gain 1", "never true"),
        ("citadels", "cunning-agents:thief_takes=half", "thief is not in"),
        ("citadels", "devious-dignitaries:library_keeps=2", "power library"),
        ("citadels", "standard:seat_4_gold=1", "4 players"),
        ("bloody-inn", "standard:abbot.effect=bury: gain 0 * cash", "always 0"),
        ("bloody-inn", "standard:white_keys_two_players=4", "changes nothing"),
        ("tower-of-doubt", "standard:peek_vanished=true", "no tower vanishes"),
    ],
)
def test_a_change_that_cannot_act_is_refused(game, rules, why):
    with pytest.raises(cs.InputError, match=f"^--rules: .*{why}"):
        variant(rules, game)


@pytest.mark.parametrize(
    "rules",
    [
        "standard:map_room.optional=false:map_room.cost=2",
        "standard:university.cost=5:university.copies=0",
        "standard:bishop.effect=action: pay 0 then draw 1",
        "standard:bishop.effect=end: score -1/2",
        "standard:keep.effect=built if is_purple: gain gold // 2",
    ],
)
def test_a_change_that_can_act_is_not(rules):
    assert variant(rules).ruleset != read_rules(CITADELS, None)


@pytest.mark.parametrize("game", GAMES, ids=lambda game: game.name)
def test_a_preset_that_is_spelt_out_in_a_file_is_not_refused(game):
    for preset in game.presets:
        Path("house.toml").write_text(f'extends = "{preset}"')
        Path("saved.toml").write_text(rules_text(read_rules(game, "house.toml"), []), "utf-8")
        assert (
            variant("saved.toml", game.name).ruleset.described()
            == variant(preset, game.name).ruleset.described()
        )


@pytest.mark.parametrize("text", ["", "\n# to do\n"])
def test_an_empty_rules_file_is_refused(text):
    Path("house.toml").write_text(text)
    with pytest.raises(cs.InputError, match=r"^house\.toml: this file sets nothing"):
        variant("house.toml")


@pytest.mark.parametrize("verb", ["sweep", "balance"])
def test_a_search_is_refused_only_if_a_change_is_idle_in_every_variant(verb):
    goal = {"goal": "rounds=8..10"} if verb == "balance" else {}
    with pytest.raises(cs.InputError, match=r"^--vary: Map Room\.cost changes nothing"):
        job(verb, vary=["map_room.cost=1..3", "starting_gold=1,2"], **goal)
    assert job(verb, vary=["map_room.cost=1..3", "map_room.optional=true,false"], **goal)
    assert job(verb, rules="standard:map_room.cost=2", vary="map_room.optional=true,false", **goal)
    assert job(verb, rules="standard:bishop.effect=turn: gain 1", vary="bishop.effect.1=0..2", **goal)


def test_a_mixture_of_an_attribution_may_make_a_change_idle():
    changed = "standard:rank_9=artist:artist.effect=turn: gain 1:map_room.optional=false:map_room.cost=2"
    assert len(job("compare", rules=["standard", changed], attribute=True).rulesets) == 2


@pytest.mark.parametrize(
    ("text", "value"),
    [
        *[("1 / 0", 0), ("gold % 0", 0), ("gold - 0", None), ("max(1, 2) < 3 < 4", 1), ("not true", 0)],
        *[("gold or 2", 1), ("gold and 2", None), ("3 if gold else 3", 3), ("gold if 1 else 3", None)],
    ],
)
def test_the_value_that_an_expression_always_has(text, value):
    assert always(parse(text), {}) == value


def test_a_recoloured_district_stays_in_the_deck():
    usual, purple = (variant(rules).rules for rules in ("edition-2016", "edition-2016:tavern.colour=purple"))
    assert purple.deck_size == usual.deck_size
    assert purple.copies_of_colour[4] == usual.copies_of_colour[4] + 5
