"""Effects, cards with several powers and bonuses by seat, drawn at random to put before the referee."""

import csv
from dataclasses import replace
from pathlib import Path

from tests.support.inventing import Trigger, draw_effects, with_copies

USUAL_CAP = 40
MOST_HOUSE_BONUS = 5  # which a seat may have already
STEPS = ["gain", "pay", "lose", "bank"]
WITH_QUESTIONS = [*STEPS, "they pay", "choose rival", "nothing"]
ACTIONS = ["build", "bribe", "kill", "bury"]
CARD = r"\w+"

TRIGGERS = {
    "built": Trigger(WITH_QUESTIONS, CARD),
    **dict.fromkeys(ACTIONS, Trigger([*WITH_QUESTIONS, "discount"], CARD)),
    **dict.fromkeys(["morning", "end", "police"], Trigger(STEPS)),
    **dict.fromkeys(["arrive", "lodge"], Trigger(STEPS, CARD)),
    **{f"rival_{action}": Trigger(WITH_QUESTIONS, CARD, has_rival=True) for action in ACTIONS},
}

FEW_SHAPES = [
    ": gain annexes + {0-20}",
    ": pay {0-12} then bank {0-2}",
    " if cash > {0-15} or not checks: lose hand_size * {1-4}",
    " if is_red or rank >= {0-2}: gain money // {0-4}",
]
SHAPES = [
    *FEW_SHAPES,
    ": gain {1-4}",
    ": pay {5-25} then bank {1-2}; if cash < {5-15}: gain {1-9}",
    ": lose {0-30} then gain {0-45}",
    ": bank checks - {0-4} if checks < {5-14} else {0-1}",
    ": pay cash / {1-3} then gain cash % {0-7} then pay {1-9} then bank {0-1}",
    ": gain min(headroom, {1-9}) then lose abs(lead) / {4-12}",
    ": gain blue_annexes * {1-3} + red_annexes - purple_annexes + green_annexes * {2-4}",
    ": gain max(blue_exits, red_exits) - purple_exits + green_exits % {2-4}",
    " if {0-1} <= corpses < {2-3}: gain buried + space * {1-2} + any_space",
    " if round_number % {2-3} and players != {1-4}: gain peasants + bistro * {2-3}",
    ": gain blue_crew + red_crew * {2-3} + purple_crew * {3-4} - police_crew",
    ": gain police * {2-4} + empty_rooms - next_rank",
    " if is_police or is_peasant or is_baron: gain money * {1-9} then lose {0-9}",
    " if has_annex and not is_green: pay rank then gain is_blue + is_purple * {2-5}",
    ": gain rooms * {1-3} + occupied_rooms * {2-4} - served_rooms",
    " if is_colourless: gain {1-9}",
    # Rivals
    ": they pay {1-30}",
    " if their_cash > cash: they lose their_annexes + {0-3}, they bank {0-1} and they gain {0-40}",
    " if most_cash or fewest_annexes: gain total_rival_hand_size + lowest_rival_checks - rival_rooms % {2-3}",
    # Questions
    ": pay {1-12} then bank 1 or nothing",
    ": pay {5-30} or pay {5-30} then bank 2",
    ": gain {0-3} or lose 1 or bank {0-1} or choose rival then they pay {1-9}",
    ": choose rival then they pay {1-20}",
    ": choose rival then pay their_cash // {1-3} then they lose {1-5}",
    ": gain {1-3}; if cash > {5-20}: choose rival then they gain {1-30}",
    ": choose rival then they pay 1; if their_cash > {0-9}: they lose 1",
    # Discounts
    ": discount {1-3}",
    ": discount -{1-2}",
    " if is_red or rank > {0-2}: discount hand_size - corpses - occupied_rooms - {0-3}",
    ": discount cash % {2-3}; : gain {1-3} or nothing",
]

GUESTS = [
    *["Cultivator", "Newsboy", "Novice", "Baron", "Mechanic", "Representative", "Monk", "Viscount"],
    *["Distiller", "Concierge", "Abbot", "Count", "Gardener", "Prince"],
]
COLOURS = ["blue", "red", "police", "purple", "green", "none", "none"]
POWERS = [
    *["per-annex", "parlor", "workshop", "cellar", "store", "butchers-shop", "crypt", "brewery", "chapel"],
    *["distillery", "gardens", "room", "room-service", "per-exit", "greenhouse"],
]
PAYING = {"per-annex", "gardens", "per-exit", "greenhouse"}
PAIRS = ["room+room-service", "room-service+room", "gardens+per-exit", "per-exit+greenhouse"]


def with_inventions(rng, sitting, shapes=SHAPES):
    """The same table, with effects, and perhaps with a new guest, joined powers and bonuses by seat."""
    rules = dict(sitting.rules)
    names = builders_in(sitting.cards) if sitting.cards else with_copies(GUESTS, rules)
    for name in rng.sample(names, rng.randint(2, 12)):
        rules[f"{name}.effect"] = draw_effects(rng, TRIGGERS, shapes)
    if rng.random() < 0.5:
        rules["add"] = [draw_guest(rng, shapes)]
    if rng.random() < 0.5:
        for name in rng.sample(names, 5):
            rules |= {f"{name.lower()}.{column}": value for column, value in draw_powers(rng).items()}
    if rng.random() < 0.3:
        rules |= {f"{name.lower()}.colour": "none" for name in rng.sample(names, 3)}
    if rng.random() < 0.5:
        room = rules.get("cash_cap", USUAL_CAP) - MOST_HOUSE_BONUS
        rules["starting_cash"] = rng.randint(0, min(60, room))
        most = min(30, room + MOST_HOUSE_BONUS - rules["starting_cash"])
        rules |= {f"seat_{seat}_francs": rng.randint(0, most) for seat in rng.sample(range(4), 2)}
    return replace(sitting, rules=rules)


def builders_in(deck):
    rows = csv.DictReader(Path(deck).read_text(encoding="utf-8").splitlines())
    return [row["name"] for row in rows if row["annex"]]


def draw_powers(rng):
    """The columns `power` and `amount`."""
    power = rng.choice([rng.choice(PAIRS), "+".join(rng.sample(POWERS, rng.randint(2, 4)))])
    return {"power": power, "amount": rng.randint(1, 3) if PAYING.intersection(power.split("+")) else 0}


def draw_guest(rng, shapes):
    return {
        "name": "Notary",
        "colour": rng.choice(COLOURS),
        "rank": rng.randrange(2),
        "copies": rng.randint(2, 8),
        "money": rng.choice([5, 8, 12, 15]),
        "annex": "Study",
        "at_once": rng.randrange(4),
        **rng.choice([{}, draw_powers(rng)]),
        "effect": draw_effects(rng, TRIGGERS, shapes),
    }
