"""What is measured in each game."""

from citadels_sim.engine.metrics import Metrics
from citadels_sim.games.gold_fortress.options import Rules
from citadels_sim.games.gold_fortress.rules.known import is_perfect
from citadels_sim.games.gold_fortress.state import State

METRICS = Metrics(score_unit="treasures", score_margin=0.1)


@METRICS.mean("treasures", margin=0.1)
def treasures(state: State, rules: Rules) -> int:
    """The number of treasures gained: those on the altar at the end."""
    return state.table.gained


@METRICS.rate()
def perfect_win(state: State, rules: Rules) -> bool:
    """The share of perfect wins: of all games, those won with at least `perfect_cards_left` cards in the
    mana deck."""
    return is_perfect(state.table, rules)


@METRICS.mean("turns", margin=0.5)
def turns(state: State, rules: Rules) -> int:
    """The number of turns: welcomes, reveals and gains. In a loaded game, those since it was loaded."""
    return state.table.turns


@METRICS.mean("cards", margin=0.25)
def cards_left(state: State, rules: Rules) -> int:
    """The number of cards left in the mana deck: at the end of the game, won or lost."""
    return state.table.mana_left
