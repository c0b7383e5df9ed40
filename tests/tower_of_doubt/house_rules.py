"""The players and rules that games are drawn from, to put before the referee."""

PRESETS = ["standard", "vanished"]
STRATEGIES = ["random", "balanced", "thief", "bluffer", "twos"]

OPTIONS = {
    "vanished_tower": [False, True],
    "peek_vanished": [False, True],
    "rounds_to_win": range(1, 10),
    "twos_win": [True, False],
    "equal_sums": ["holder-of-two", "draw", "starter", "second"],
    "starter": ["leader", "trailer", "alternate"],
    "level_starter": ["swap", "keep"],
}
