"""Effects, joined powers and bonuses by seat are played as the referees read them, or a referee objects."""

import copy
import csv
import json
import random
from collections import Counter
from dataclasses import asdict, replace
from functools import cache
from pathlib import Path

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
FAN_DISTRICTS = Path(__file__).parent / "effects" / "fan-districts.csv"

# game: (its referee, how a table is drawn, its inventions, the seeds of the tables)
GAMES = {
    "citadels": (citadels.check, citadels.draw_either, citadels_inventions, [1, 7, 12, 16]),
    "bloody-inn": (inn.check, inn.draw_sitting, inn_inventions, range(8)),
}

# A few drawn tables would miss much of the language, so one table of each game has it all. Where they can,
# these effects and the next have shapes that the drawn tables or the fan districts compile too.
GAIN = "gain 1 then builds 1"
SCORE = "score hand_size // 1 - 2"
EVERY_WORD = {
    "citadels": {
        "killed_reveal": "round-end",
        "add": [
            card | {"cost": 1, "copies": 2}
            for card in csv.DictReader(FAN_DISTRICTS.read_text(encoding="utf-8").splitlines())
        ],
        "character": [
            {"name": "Smuggler", "rank": 6, "income": "green", "effect": f"gather_gold: {GAIN}"},
            {"name": "Town Crier", "rank": 9, "effect": f"gather_cards: {GAIN}"},
        ],
        "tavern.effect": f"robbed: take 1 then they lose 1; killed: {SCORE}",
        "market.effect": "destroyed if is_red or cost >= 0: gain same_colour",
        "temple.effect": f"rival_turn: {SCORE}; crown: {SCORE}",
        "thief.effect": "turn: choose rival then guess then pick 1 or nothing",
        "bishop.effect": "robbed: keep gold - gold // 2; turn_end: pay 4 then draw 1",
        "magician.effect": "killed: gather",
        "architect.effect": "killed: gather",
        "warlord.effect": "immune: robbed then destroyed",
        "watchtower.effect": f"rival_gather_gold: {SCORE}; rival_gather_cards: take 1 then they lose 1",
        "church.effect": "immune: robbed then destroyed",
        "manor.effect": "build if gold < rival_gold or has_crown: steal 1 then lose 1",
    },
    "bloody-inn": {
        "length": "long",
        "starting_cash": 12,
        "fine_francs": 14,
        "actions": 3,
        "newsboy.copies": 8,
        "baron.colour": "none",
        "baron.effect": "; ".join(
            f"{trigger}: gain annexes + 1" for trigger in ["arrive", "lodge", "police", "morning", "end"]
        ),
        "novice.effect": "; ".join(f"rival_{action}: they pay 2" for action in inn_inventions.ACTIONS),
        "newsboy.effect": "; ".join(f"{action}: discount 1" for action in inn_inventions.ACTIONS),
        "cultivator.effect": "rival_kill: pay 9 or choose rival then they lose rooms + occupied_rooms or nothing",
        "cultivator.copies": 8,
        "viscount.rank": 0,
        "viscount.copies": 12,
        "viscount.effect": "; ".join(f"{trigger}: pay 2 then bank 1" for trigger in inn_inventions.ACTIONS),
        "mechanic.effect": "built: pay 0 then bank 1",
        "mechanic.rank": 0,
    },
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


@cache
def with_every_word(game):
    return list(replays(game, "4xrandom", EVERY_WORD[game], 1, range(8), views=True))


def has_built(document, names):
    builds = [event for event in document["events"] if event["event"] == "build"]
    return any((event.get("card") or event["district"]).lower() in names for event in builds)


# The kernels agree with the referees


@pytest.mark.parametrize("game", GAMES)
def test_every_trigger_and_step_is_played_by_the_rules(game):
    check, _, inventions, _ = GAMES[game]
    seen = sum(map(check, with_every_word(game)), Counter())
    wanted = citadels.EFFECTS if game == "citadels" else everything_in(inventions.TRIGGERS)
    assert [name for name in wanted if not seen[name]] == []


@pytest.mark.parametrize("game", GAMES)
def test_drawn_inventions_are_played_by_the_rules(game):
    check, _, _, seeds = GAMES[game]
    seen = Counter()
    for seed in seeds:
        for document in games_at(game, seed):
            seen.update(check(document))
            rules = document["run"]["rules"]
            seen["joined powers"] += any("+" in card["power"] for card in rules["cards"])
            seen["bonuses by seat"] += any(rules[name] for name in rules if name.startswith("seat_"))
    assert [name for name in ["step gain", "joined powers", "bonuses by seat"] if not seen[name]] == []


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


def first_with(game, fields):
    """A copy of the first game that has an event with these fields, and that event."""
    for honest in with_every_word(game):
        for place, event in enumerate(honest["events"]):
            if fields.items() <= event.items():
                events = list(honest["events"])
                events[place] = copy.deepcopy(event)
                return honest | {"events": events}, events[place]
    raise LookupError(fields)


# game, which event, its wrong fields, the objection
WRONG_EVENTS = [
    ("citadels", {"step": "they pay"}, {"rival": 7}, r"effect\.rival"),
    ("citadels", {"event": "accuse", "right": "no"}, {"right": "yes"}, r"accuse\.right"),
    ("citadels", {"event": "spared", "character": "thief"}, {"character": "assassin"}, r"spared\.character"),
    ("citadels", {"decision": "either"}, {"legal": ["first", "second", "third"]}, "options of `either`"),
    ("citadels", {"decision": "fetch"}, {"legal": ["Keep"]}, "options of `fetch`"),
    ("bloody-inn", {"step": "they lose"}, {"rival": 7}, r"effect\.rival"),
    ("bloody-inn", {"decision": "target"}, {"legal": ["seat 0"]}, "options of `target`"),
    ("bloody-inn", {"event": "fine", "francs": 4}, {"francs": 10}, r"fine\.francs"),
]


@pytest.mark.parametrize(("game", "which", "wrong", "objection"), WRONG_EVENTS)
def test_a_wrong_answer_or_result_is_rejected(game, which, wrong, objection):
    document, event = first_with(game, which)
    event |= wrong
    with pytest.raises(AssertionError, match=objection):
        check(document)


@pytest.mark.parametrize(
    ("game", "decision", "key", "wrong"),
    [
        ("citadels", "fetch", "deck", None),
        ("citadels", "pick", "deck", ["Keep"]),
        ("citadels", "plunder", "seen", None),
        ("citadels", "plunder", "guesses", []),
        ("citadels", "pick", "city_size", 7),
        ("citadels", "discard", "asking", None),
        ("bloody-inn", "either", "asking", None),
    ],
)
def test_a_wrong_view_of_an_effect_is_rejected(game, decision, key, wrong):
    document, event = first_with(game, {"decision": decision})
    event["view"][key] = wrong
    with pytest.raises(AssertionError, match=rf"view\.{key}"):
        check(document)


@pytest.mark.parametrize(
    ("game", "honest_text", "wrong_text"),
    [
        ("citadels", "keep gold - gold // 2", "keep 0"),
        ("citadels", "fewest_districts", "most_districts"),
        ("citadels", "playing_king", "playing_thief"),
        ("citadels", "robbed then destroyed", "robbed"),
        ("citadels", "killed: gather", "none"),
        ("bloody-inn", "discount 1", "discount 2"),
    ],
)
def test_a_game_that_other_effects_would_change_is_rejected(game, honest_text, wrong_text):
    def check_all():
        for document in with_every_word(game):
            run = json.loads(json.dumps(document["run"]).replace(honest_text, wrong_text))
            check(document | {"run": run})

    with pytest.raises(AssertionError):
        check_all()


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
