"""Effects, cards with several powers and bonuses by seat, drawn at random to put before the referee."""

import csv
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

from tests.citadels.house_rules import PRESETS_2016
from tests.citadels.referee.box import BY_RANK, CASTS, COLOURS, IN_ALL_EDITIONS, NEW_IN_2016, cast_of
from tests.support.inventing import draw_effects

AT_ANY_TIME = ["gain", "pay", "lose", "draw", "steal", "score"]
IN_A_TURN = [*AT_ANY_TIME, "builds"]

# name: (its steps, whether a district sets it off)
TRIGGERS = {
    **dict.fromkeys(["turn", "action", "gather_gold", "gather_cards"], (IN_A_TURN, False)),
    "price": (["discount"], True),
    **dict.fromkeys(["built", "build"], (IN_A_TURN, True)),
    **dict.fromkeys(["turn_end", "crown", "killed", "robbed"], (AT_ANY_TIME, False)),
    "destroyed": (AT_ANY_TIME, True),
    "end": (["score"], False),
}
OF_CHARACTERS = {name: kind for name, kind in TRIGGERS.items() if name != "built"}

FEW_SHAPES = [
    ": gain {0-2} then builds {1-2}",
    ": pay {0-4} then draw {0-2}",
    " if gold < rival_gold or has_crown: steal {1-3} then lose {0-2}",
    ": score hand_size // {1-3} - {0-4}",
    " if is_red or cost >= {2-5}: gain same_colour",
    ": discount hand_size % {2-4} - is_purple",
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
ONLY_PURPLE = ["haunted-city", "school-of-magic"]


def with_inventions(rng, sitting, shapes=SHAPES):
    """The same table, with effects, and perhaps with new cards, joined powers and bonuses by seat."""
    rules = {"extends": sitting.rules} if isinstance(sitting.rules, str) else dict(sitting.rules)
    names = names_in(sitting.cards) if sitting.cards else DISTRICTS
    for name in rng.sample(names, rng.randint(1, 10)):
        rules[f"{name}.effect"] = draw_effects(rng, TRIGGERS, shapes)
    for name in rng.sample(cast_at(sitting), rng.choice([0, 4, 8])):
        rules[f"{name}.effect"] = draw_effects(rng, OF_CHARACTERS, shapes)
    if rng.random() < 0.5:
        rules["add"] = [draw_card(rng, name, shapes) for name in ["War College", "Mint"]]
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


def draw_card(rng, name, shapes):
    colour = rng.choice([*COLOURS, "purple", "purple"])
    powers = POWERS + ONLY_PURPLE if colour == "purple" else POWERS
    return {
        "name": name,
        "colour": colour,
        "cost": rng.randrange(4),
        "copies": rng.randint(2, 5),
        "power": rng.choice(["none", draw_powers(rng, powers)]),
        "effect": draw_effects(rng, TRIGGERS, shapes),
    }
