"""Effects, cards with several powers and bonuses by seat, drawn at random to put before the referee."""

import csv
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

from tests.citadels.house_rules import PRESETS_2016
from tests.citadels.referee.box import BY_RANK, CASTS, COLOURS, IN_ALL_EDITIONS, NEW_IN_2016, RANK, cast_of
from tests.support.inventing import Trigger, draw_effects, with_copies

AT_ANY_TIME = ["gain", "pay", "lose", "draw", "steal", "score"]
WITH_A_RIVAL = [*AT_ANY_TIME, "they pay", "they discard", "look", "take"]
WITH_QUESTIONS = [*WITH_A_RIVAL, "choose rival", "nothing", "discard", "search", "pick", "guess"]
IN_A_TURN = [*WITH_QUESTIONS, "builds"]
DISTRICT = rf"is_({'|'.join(COLOURS)}|castle)|cost|value|same_colour"
CHARACTER = r"is_(king|rank_\d)|rank"

TRIGGERS = {
    **dict.fromkeys(["turn", "action", "gather_gold", "gather_cards"], Trigger(IN_A_TURN)),
    "price": Trigger(["discount"], DISTRICT),
    **dict.fromkeys(["built", "build"], Trigger(IN_A_TURN, DISTRICT)),
    "turn_end": Trigger(WITH_QUESTIONS),
    "crown": Trigger(AT_ANY_TIME),
    "killed": Trigger([*WITH_A_RIVAL, "gather"], has_rival=True),
    "robbed": Trigger([*WITH_A_RIVAL, "keep"], has_rival=True),
    "destroyed": Trigger(WITH_A_RIVAL, DISTRICT, has_rival=True),
    "end": Trigger(["score"]),
    "rival_turn": Trigger(WITH_QUESTIONS, CHARACTER, has_rival=True),
    **dict.fromkeys(["rival_gather_gold", "rival_gather_cards"], Trigger(WITH_QUESTIONS, has_rival=True)),
    "rival_build": Trigger(WITH_QUESTIONS, DISTRICT, has_rival=True),
    "immune": Trigger(["killed", "robbed", "destroyed"]),
    "always": Trigger(["complete"]),
}
OF_CHARACTERS = {name: kind for name, kind in TRIGGERS.items() if name not in ("built", "always")}

FEW_SHAPES = [
    ": gain {0-2} then builds {1-2}",
    ": pay {0-4} then draw {0-2}",
    " if gold < rival_gold or has_crown: steal {1-3} then lose {0-2}",
    ": score hand_size // {1-3} - {0-4}",
    " if is_red or cost >= {2-5}: gain same_colour",
    ": discount hand_size % {2-4} - is_purple",
    ": killed",
    ": complete {4-9}",
]
SHAPES = [
    *FEW_SHAPES,
    ": gain {1-3}",
    ": builds {0-10}",
    ": score -{1-12}",
    ": steal rival_gold / {0-3} then pay gold - {0-3} then score {1-3}",
    ": pay districts - {0-4} then gain to_go % {2-4} then draw {0-1}",
    " if {0-2} <= hand_size < {3-6}: draw {1-2} then lose hand_size - {2-5}",
    " if not last_round and round_number % {2-3}: gain min(colours, rival_to_go, {1-3})",
    ": score {1-3} * blue_districts - red_districts + max(yellow_districts, green_districts, purple_districts)",
    ": score lead * {1-40} if has_library or has_observatory else abs(score - {0-20}) / -{2-5}",
    ": score built_this_turn * {1-3} + (deck_size + tax_pot + draft_place + players + rival_hand) % {2-5}",
    " if not is_green: lose value - cost + is_castle then score cost - {0-4}",
    ": discount {0-3}",
    ": discount {0-2}; if cost > {1-4}: discount -{1-3}",
    ": pay {1-5} then score {1-2}; if gold < {1-4}: gain {1-2}",
    " if is_blue or is_yellow or gold > {2-6}: discount built_this_turn + same_colour - {0-2}",
    # Rivals
    ": they pay {1-3}",
    ": they lose {0-2}, they draw {0-1} and they score -{0-2}",
    " if their_gold > gold: they gain {0-1} then they steal {1-2} then take {1-2}",
    ": look then they discard their_hand_size - {0-3} then gain {0-1}",
    ": take {0-3} then look",
    " if rank > {1-6} or is_king: they pay rank % {2-3} + is_rank_8",
    " if most_gold or fewest_districts: score total_rival_hand_size % {2-4} - lowest_rival_districts",
    ": score rival_red_districts + most_score + lowest_rival_to_go - rival_to_go + rival_built_this_turn * {1-2}",
    ": score playing_king + {2-3} * playing_warlord - playing_bishop + playing_merchant",
    # Questions
    ": pay {1-3} then draw 1 or nothing",
    ": discard {0-3} then gain 2 or pay {1-4} then draw 1",
    ": pay {2-6} or discard {2-5} or choose rival then guess then gain 2 or search {0-2} then lose 1",
    ": gain 1; if gold > {1-5}: discard {1-2} then builds 1",
    ": search {1-5}",
    ": choose rival then look",
    ": choose rival then they discard {1-2}",
    ": choose rival then take {1-2} then they gain 1",
    ": choose rival then pick {1-3}",
    ": choose rival then guess then they pay {1-3}",
    ": choose rival then pay their_districts then they score -{1-2} then choose rival then they draw 1",
    ": choose rival then they pay 1; if their_gold > {0-3}: they lose 1",
    ": guess then pick {1-2} or they pay {0-1}",
    # Changes to a rule
    ": keep gold - gold // {2-3}",
    " if their_districts >= districts: keep {0-3}; : keep {0-1}; : they pay {0-2}",
    ": gather",
    " if gold < their_gold + {0-2}: gather; : take 1",
    ": robbed",
    ": destroyed",
    " if gold > {0-4} or playing_king: killed then robbed then destroyed",
    " if gold > {0-4}: complete districts + {0-3}",
    " if most_districts or hand_size > {1-4}: complete {2-6} then complete {1-6}",
]

DISTRICTS = [
    *["Temple", "Tavern", "Watchtower", "Church", "Market", "Trading Post", "Prison", "Manor", "Docks"],
    *["Battlefield", "Castle", "Harbor", "Haunted City", "Keep", "Smithy", "Graveyard", "Factory", "Stables"],
]
# A deck has one Museum and one Theater. The docs do not say which of two kinds of Armory or Framework is
# given up, and a Secret Vault is never built. So these powers stay with their own cards, which
# may get more.
OF_ONE_CARD = ["museum", "theater", "armory", "framework", "secret-vault"]
POWERS = [
    *(name for name in IN_ALL_EDITIONS if name not in ("dragon-gate", "haunted-quarter", "school-of-magic")),
    *(name for name in NEW_IN_2016 if name not in OF_ONE_CARD),
    "graveyard",
]
NEW_CHARACTERS = ["Smuggler", "Town Crier", "Jester"]
ONLY_PURPLE = ["haunted-city", "school-of-magic"]


def with_inventions(rng, sitting, shapes=SHAPES):
    """The same table, with effects, and perhaps with new cards and characters, joined powers and bonuses by seat."""
    rules = {"extends": sitting.rules} if isinstance(sitting.rules, str) else dict(sitting.rules)
    if rng.random() < 0.4:
        rules["character"] = draw_characters(rng, sitting, shapes)
    replaced = [character["rank"] for character in rules.get("character", [])]
    names = names_in(sitting.cards) if sitting.cards else with_copies(DISTRICTS, rules)
    for name in rng.sample(names, rng.randint(1, 10)):
        rules[f"{name}.effect"] = draw_effects(rng, TRIGGERS, shapes)
    for name in rng.sample(cast_at(sitting), rng.choice([0, 4, 8])):
        if RANK[name] not in replaced:
            rules[f"{name}.effect"] = draw_effects(rng, OF_CHARACTERS, shapes)
    if rng.random() < 0.5:
        rules["add"] = [draw_card(rng, name, TRIGGERS, shapes) for name in ["War College", "Mint"]]
    if rng.random() < 0.5:
        rules |= {f"{name}.power": draw_powers(rng, POWERS) for name in rng.sample(names, 4)}
        if not sitting.cards:
            rules |= {f"{name}.power": f"{name}+{rng.choice(POWERS)}" for name in OF_ONE_CARD}
    if rng.random() < 0.5:
        rules |= {f"seat_{seat}_gold": rng.randrange(6) for seat in rng.sample(range(8), 4)}
        rules |= {f"seat_{seat}_cards": rng.randrange(3) for seat in rng.sample(range(8), 2)}
    return replace(sitting, rules=rules)


def cast_at(sitting):
    """Only a character who plays may have an effect. The players must be listed one by one."""
    rules = {"extends": sitting.rules} if isinstance(sitting.rules, str) else sitting.rules
    preset = rules.get("extends")
    defaults = {f"rank_{rank}": "as-cast" for rank in BY_RANK} | {
        "cast": preset if preset in CASTS else "classic",
        "characters": "none",
        "three_need_nine": preset in PRESETS_2016,
    }
    return cast_of(SimpleNamespace(**defaults | rules), sitting.players.count(",") + 1)


def names_in(deck):
    return [row["name"] for row in csv.DictReader(Path(deck).read_text(encoding="utf-8").splitlines())]


def draw_powers(rng, powers):
    return "+".join(rng.sample(powers, rng.randint(2, 3)))


def draw_characters(rng, sitting, shapes):
    ranks = range(1, 9 if sitting.players.count(",") == 1 else 10)
    return [
        {
            "name": name,
            "rank": rank,
            **rng.choice([{}, *({"income": colour} for colour in COLOURS)]),
            "effect": draw_effects(rng, OF_CHARACTERS, shapes),
        }
        for name, rank in zip(NEW_CHARACTERS, rng.sample(ranks, rng.randint(1, 3)), strict=False)
    ]


def draw_card(rng, name, triggers, shapes):
    colour = rng.choice([*COLOURS, "purple", "purple"])
    powers = POWERS + ONLY_PURPLE if colour == "purple" else POWERS
    return {
        "name": name,
        "colour": colour,
        "cost": rng.randrange(4),
        "copies": rng.randint(2, 5),
        "power": rng.choice(["none", draw_powers(rng, powers)]),
        "effect": draw_effects(rng, triggers, shapes),
    }
