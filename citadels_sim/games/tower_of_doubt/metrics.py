"""What is measured at the end of a game, and while it is played."""

from citadels_sim.games.tower_of_doubt.options import Rules
from citadels_sim.games.tower_of_doubt.state import State
from citadels_sim.kit import Metrics, Progress, kernel
from citadels_sim.kit.advanced import Endings, round_number, score_so_far

METRICS = Metrics(score_unit="chips", score_margin=0.05)


@METRICS.mean("rounds", margin=0.05)
def rounds(state: State, rules: Rules) -> int:
    """The number of rounds."""
    return state.table.round_number


@kernel
def _rounds_played(state: State) -> int:
    return state.table.round_number - state.table.tally.rounds_before


@METRICS.mean("markers", margin=0.05)
def placements(state: State, rules: Rules) -> tuple[int, int]:
    """The number of markers placed in a round."""
    return state.table.tally.placements, _rounds_played(state)


@METRICS.rate(scale=2)
def starter_round_win(state: State, rules: Rules) -> tuple[int, int]:
    """The share of rounds won by their starter: a draw counts half."""
    tally = state.table.tally
    return 2 * tally.starter_wins + tally.draws, _rounds_played(state)


@METRICS.rate()
def round_draw(state: State, rules: Rules) -> tuple[int, int]:
    """The share of rounds drawn."""
    return state.table.tally.draws, _rounds_played(state)


@METRICS.rate()
def twos_round_win(state: State, rules: Rules) -> tuple[int, int]:
    """The share of rounds won by the rule of both 2s."""
    return state.table.tally.twos_wins, _rounds_played(state)


# The measures of a game's length and leader.


PROGRESS = Progress("rounds", round_number, score_so_far, lengths=range(128), scores=range(512))
ENDINGS = Endings(["a player has won enough rounds"])
