"""The players, rules and cards that games are drawn from, to put before the referee."""

from pathlib import Path

STRATEGIES = ["random", "balanced", "greedy"]

# Each deck is the files that replace the stand-in cards, and how many treasure cards it has.
# The odd one has treasures that can be tasks twice over, and its two files order their symbols differently.
# The wide one is at the limits: 120 cards in each file, 8 kinds of symbol, and 9 of a kind on a card.
DECKS = {
    "stand-in": ({}, 10),
    **{
        name: (
            {key: str(Path(__file__).with_name(f"{name}_{key}.csv")) for key in ["spirits", "treasures"]},
            size,
        )
        for name, size in [("odd", 10), ("wide", 120)]
    },
}

# Values that let a game get somewhere are listed more than once.
OPTIONS = {
    "opening_tasks": [1, 2, *range(11)],
    "max_tasks": [1, 2, 2, 3, *range(1, 11)],
    "power_symbols": [*range(1, 5)] * 6 + [*range(5, 31, 5)],
    "treasures_to_win": [*range(1, 11)] * 2 + [20, 30],
    "perfect_cards_left": [*range(25), 100, 120],
    "columns": [3, 4, *range(1, 6)],
    "sanctum": [3, *range(1, 11)],
}


def playable(options, deck):
    """Rules with these cards, and with these options lowered where they would be refused."""
    files, treasures = DECKS[deck]
    lowered = {
        "opening_tasks": min(options["opening_tasks"], options["max_tasks"]),
        "treasures_to_win": min(options["treasures_to_win"], treasures),
    }
    return options | lowered | files
