"""The players, rules and cards that games are drawn from, to put before the referee."""

from pathlib import Path

PRESETS = ["standard", "rulebook"]
LENGTHS = ["short", "long"]
PLAYER_COUNTS = range(1, 5)
STRATEGIES = ["random", "balanced", "killer", "builder", "briber", "cautious"]

# Each power is on cheap cards of an unusual colour, so that they meet often. Some sums are odd, and some
# pass the cap twice over. The deck is so small that a short game can find the exit stack empty.
ODD_DECK = str(Path(__file__).with_name("odd_guests.csv"))

OPTIONS = {
    "length": LENGTHS,
    "night_order": ["back-to-back", "alternating"],
    "white_keys_two_players": range(7),
    "morning_order": ["departures-first", "police-first"],
    "fine": ["flat", "per-corpse"],
    "wages": ["optional", "forced"],
    "kill_peasants": [False, True],
    "final_fine": [False, True],
    "cash_cap": [40, 10, 15, 19, 20, 37, 60, 1000],
    "overflow": ["lost", "checks"],
    "fill_rooms_in_order": [False, True],
    "discounts_stack": [True, False],
    "starting_cash": range(6),
    "fine_francs": [10, 0, 1, 4, 7, 15, 20, 33],
    "actions": range(1, 5),
    **{f"seat_{seat}_francs": range(6) for seat in range(4)},  # the lowest cap allows no more
}

# The rarest annexes, made cheaper and commoner.
RARE = ["gardener", "butcher", "shopkeeper", "brewer", "priest", "archbishop", "bishop", "prince"]
CARD_EDITS = {
    **{f"{guest}.rank": range(3) for guest in [*RARE, "distiller", "concierge", "abbot"]},
    **{f"{guest}.copies": range(7) for guest in RARE},
    "peacekeeper.copies": range(9),
    "monk.colour": ["purple", "none"],
    "newsboy.colour": ["blue", "none"],
    "grocer.colour": ["blue", "none"],
    "baron.money": range(30),
    "newsboy.amount": range(5),
    "viscount.at_once": range(50),
}
