"""Effects, joined powers and bonuses by seat are played as the referees read them, or a referee objects."""

import copy
import random
from collections import Counter
from dataclasses import asdict, replace

import pytest

from tests.bloody_inn import inventions as inn_inventions
from tests.bloody_inn import long_referee as inn
from tests.citadels import inventions as citadels_inventions
from tests.citadels import long_referee as citadels
from tests.citadels.referee.box import CASTS
from tests.support.arithmetic import evaluate
from tests.support.doctoring import first
from tests.support.inventing import everything_in
from tests.support.replays import replays

CLASSIC = CASTS["classic"].split()

# game: (its referee, how a table is drawn, its inventions, the seeds of the tables)
GAMES = {
    "citadels": (citadels.check, citadels.draw_either, citadels_inventions, [1, 7, 12, 16]),
    "bloody-inn": (inn.check, inn.draw_sitting, inn_inventions, range(8)),
}

# Drawn tables seldom set these triggers off. These effects, and the next, have shapes that those compile too.
RARE_TRIGGERS = {
    "tavern.effect": "robbed: pay 0 then draw 1; killed: score hand_size // 1 - 9",
    "market.effect": "destroyed if is_red or cost >= 1: gain same_colour",
    "king.effect": "robbed: score hand_size // 2 - 9",
}
PLAIN_EFFECTS = {
    "citadels": {"max_rounds": 3} | {f"{name}.effect": "turn: pay 1 then draw 1" for name in CLASSIC},
    "bloody-inn": {
        f"{guest}.effect": "morning: gain annexes + 1" for guest in ["baron", "novice", "newsboy"]
    },
}


def games_at(game, seed):
    """One script to a table, since reading a script takes longer than checking a game."""
    _, draw_sitting, inventions, _ = GAMES[game]
    rng = random.Random(seed)
    sitting = inventions.with_inventions(rng, draw_sitting(rng), inventions.FEW_SHAPES)
    players = ",".join(["balanced", "random"][seat % 2] for seat in range(sitting.players.count(",") + 1))
    sitting = replace(sitting, players=players)
    return replays(game, seed=seed, indices=range(2), views=seed % 4 == 0, **asdict(sitting))


def one_game(game, rules, players="2xrandom"):
    [document] = replays(game, players, rules, 1, [0])
    return document


def has_built(document, names):
    builds = [event for event in document["events"] if event["event"] == "build"]
    return any((event.get("card") or event["district"]).lower() in names for event in builds)


# The kernels agree with the referees


@pytest.mark.parametrize("game", GAMES)
def test_every_trigger_and_step_is_played_by_the_rules(game):
    check, _, inventions, seeds = GAMES[game]
    seen = Counter()
    if game == "citadels":
        for document in replays(game, "3xrandom", RARE_TRIGGERS, 1, range(2)):
            seen.update(check(document))
    for seed in seeds:
        for document in games_at(game, seed):
            seen.update(check(document))
            rules = document["run"]["rules"]
            seen["joined powers"] += any("+" in card["power"] for card in rules["cards"])
            seen["bonuses by seat"] += any(rules[name] for name in rules if name.startswith("seat_"))
    wanted = [*everything_in(inventions.TRIGGERS), "joined powers", "bonuses by seat"]
    assert [name for name in wanted if not seen[name]] == []


CORNERS = {
    "renamed district": (
        {"extends": "edition-2016", "battlefield.effect": "action: gain 1 then builds 1"},
        "4xrandom",
    ),
    "after the turn": (
        {"tavern.effect": "end: score built_this_turn"},
        "4xrandom",
    ),
    "last seat's cards": (
        {"seat_3_cards": 1, "max_rounds": 1},
        "4xrandom",
    ),
    "destroyed museum": (
        {
            "extends": "edition-2016",
            "uniques": "museum",
            "museum.cost": 0,
            "starting_cards": 27,
            **{f"{name}.effect": "destroyed: pay 0 then draw 1" for name in CLASSIC},
        },
        "2xrandom",
    ),
    "bonus after a draw": (
        {"ability_timing": "fixed", "architect.effect": "gather_gold: pay 0 then draw 1"},
        "4xrandom",
    ),
    "navigator's stables": (
        {"rank_7": "navigator", "navigator.effect": "turn: gain 2 then builds 1", "tavern.power": "stables"},
        "4xrandom",
    ),
}


@pytest.mark.parametrize(("rules", "players"), CORNERS.values(), ids=CORNERS)
def test_a_corner_of_citadels_is_played_by_the_rules(rules, players):
    for document in replays("citadels", players, rules, 1, range(10)):
        citadels.check(document)


# The referees reject doctored replays


@pytest.fixture(scope="module", params=GAMES)
def honest(request):
    document = one_game(request.param, PLAIN_EFFECTS[request.param])
    check(document)
    assert first(document, "effect")
    return document


@pytest.fixture
def document(honest):
    return copy.deepcopy(honest)


def check(document):
    return GAMES[document["run"]["game"]][0](document)


@pytest.mark.parametrize(
    ("field", "wrong"),
    [("seat", 7), ("source", "Keep"), ("step", "lose"), ("amount", 99), ("words", "gain 99")],
)
def test_a_wrong_effect_is_rejected(document, field, wrong):
    first(document, "effect")[field] = wrong
    with pytest.raises(AssertionError, match=rf"effect\.{field}"):
        check(document)


def test_no_effect_can_be_dropped_or_repeated(honest):
    events = honest["events"]
    for place in [place for place, event in enumerate(events) if event["event"] == "effect"]:
        for doctored in (events[:place] + events[place + 1 :], events[: place + 1] + events[place:]):
            with pytest.raises(AssertionError):
                check(honest | {"events": doctored})


@pytest.mark.parametrize(
    ("game", "option"),
    [("citadels", "seat_0_gold"), ("citadels", "seat_0_cards"), ("bloody-inn", "seat_1_francs")],
)
def test_a_bonus_that_the_rules_do_not_give_is_rejected(game, option):
    document = one_game(game, {option: 3})
    check(document)
    document["run"]["rules"] = document["run"]["rules"] | {option: 0}
    with pytest.raises(AssertionError):
        check(document)


@pytest.mark.parametrize(
    ("game", "powers"), [("citadels", "keep+smithy"), ("bloody-inn", "room+room-service")]
)
def test_a_second_power_that_the_rules_do_not_give_is_rejected(game, powers):
    names = {"citadels": ["tavern", "market"], "bloody-inn": ["baron", "viscount", "monk", "mechanic"]}[game]
    documents = replays(game, "4xrandom", {f"{name}.power": powers for name in names}, 1, range(30))
    document = next(each for each in documents if has_built(each, names))
    check(document)
    rules = document["run"]["rules"]
    cards = [card | {"power": card["power"].split("+")[0]} for card in rules["cards"]]
    document["run"]["rules"] = rules | {"cards": cards}
    with pytest.raises(AssertionError):
        check(document)


# The referees' arithmetic is that of docs/scripts.md


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("-7 // 2", -4),
        ("7 % -2", -1),
        ("1 / 0 + 1 // 0 + 1 % 0", 0),
        ("(2 and gold) + (false or gold)", 2),
        ("2 <= gold < 3", 0),
        ("abs(-gold) if not 0 else 9", 3),
        ("max(1, min(gold, 2), true)", 2),
    ],
)
def test_an_expression_has_its_documented_value(text, value):
    assert evaluate(text, {"gold": 3}.get) == value
