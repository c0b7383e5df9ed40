"""Where the cards lie, what the player knows of them, and how the game is measured."""

from collections import Counter
from dataclasses import dataclass, field
from types import SimpleNamespace


@dataclass
class Position:
    """Cards are names. A deck is listed from its top, and a column from its bottom."""

    columns: list
    mana_deck: list = field(default_factory=list)
    sanctum: list = field(default_factory=list)
    treasure_deck: list = field(default_factory=list)
    tasks: list = field(default_factory=list)
    altar: list = field(default_factory=list)  # of (treasure, the cards paid)


def every_copy(rows):
    return [row["name"] for row in rows for _ in range(row["copies"])]


def symbols_of(row):
    return Counter({key: count for key, count in row.items() if key not in ("name", "copies")})


class Table:
    def __init__(self, replay):
        self.replay = replay
        self.rules = rules = SimpleNamespace(**replay.run["rules"])
        self.symbols = {row["name"]: symbols_of(row) for row in rules.spirits + rules.treasures}
        self.position = Position(columns=[[] for _ in range(rules.columns)])
        self.actions = []
        self.rules_used = Counter()

    @property
    def turn(self):
        return len(self.actions) + 1

    @property
    def just_revealed(self):
        return self.actions[-1:] == ["reveal"]

    @property
    def is_won(self):
        return len(self.position.altar) >= self.rules.treasures_to_win

    @property
    def is_perfect(self):
        return self.is_won and len(self.position.mana_deck) >= self.rules.perfect_cards_left

    def filled_columns(self):
        return [index for index, column in enumerate(self.position.columns) if column]

    def symbols_on_top(self, indices):
        return sum((self.symbols[self.position.columns[index][-1]] for index in indices), Counter())

    def ask(self, decision, legal, chosen=None):
        def check_view(seat, view):
            self.replay.agree("view", self.view(chosen), _in_order(view))

        return self.replay.decide(0, decision, legal, check_view)

    def view(self, chosen):
        position = self.position
        return {
            "turn": self.turn,
            "mana_deck_size": len(position.mana_deck),
            "treasure_deck_size": len(position.treasure_deck),
            "sanctum": sorted(position.sanctum),
            "tasks": sorted(position.tasks),
            "columns": position.columns,
            "altar": [{"treasure": treasure, "cards": cards} for treasure, cards in position.altar],
            "just_revealed": self.just_revealed,
            "chosen": chosen,
        }

    def outcome(self):
        treasures = len(self.position.altar)
        return {
            "unfinished": False,
            "scores": [treasures],
            "win_shares": [float(self.is_won)],
            "seat_metrics": {},
            "metrics": {
                "treasures": treasures,
                "perfect_win": self.is_perfect,
                "turns": len(self.actions),
                "cards_left": len(self.position.mana_deck),
                "unfinished": False,
            },
        }


def _in_order(view):
    """Sorts the lists whose order a view does not promise."""
    return {key: sorted(value) if key in ("sanctum", "tasks") else value for key, value in view.items()}
