"""Who wins a round, and who starts the next."""

from citadels_sim.engine.events import note
from citadels_sim.engine.machine import Seat
from citadels_sim.games.tower_of_doubt.narration import Event
from citadels_sim.games.tower_of_doubt.options import EqualSums, LevelStarter, Rules, Starter
from citadels_sim.games.tower_of_doubt.rules.markers import rival_of
from citadels_sim.games.tower_of_doubt.rules.towers import value_of
from citadels_sim.games.tower_of_doubt.state import State
from citadels_sim.jit.bits import highest, lowest
from citadels_sim.jit.kernels import kernel
from citadels_sim.jit.memory import select

Pair = tuple[int, int]  # the values of a player's towers


@kernel
def wins_with_twos(rules: Rules, pair: Pair) -> bool:
    return rules.twos_win & (pair[0] == 2) & (pair[1] == 2)


@kernel
def _strength(rules: Rules, pair: Pair, is_starter: bool) -> int:
    """Both 2s come before any sum, and a sum before the edge that decides equal sums."""
    edge = False
    if rules.equal_sums == EqualSums.HOLDER_OF_TWO:
        edge = (pair[0] == 2) | (pair[1] == 2)
    elif rules.equal_sums != EqualSums.DRAW:
        edge = is_starter == (rules.equal_sums == EqualSums.STARTER)
    return 100 * wins_with_twos(rules, pair) + 10 * (pair[0] + pair[1]) + edge


@kernel
def starter_result(rules: Rules, starters: Pair, seconds: Pair) -> int:
    """1 for a win, 0 for a draw and -1 for a loss."""
    lead = _strength(rules, starters, True) - _strength(rules, seconds, False)
    return (lead > 0) - (lead < 0)


@kernel
def _show(state: State, seat: Seat) -> Pair:
    owned = state.table.now.owned[seat]
    one, other = value_of(state, lowest(owned)), value_of(state, highest(owned))
    note(state, Event.SHOW, (seat, min(one, other), max(one, other)))
    return one, other


@kernel
def score_round(state: State, rules: Rules) -> None:
    table = state.table
    starters, seconds = _show(state, table.starter), _show(state, rival_of(table.starter))
    result = starter_result(rules, starters, seconds)
    if result == 0:
        table.tally.draws += 1
        note(state, Event.DRAW, (starters[0] + starters[1],))
        return
    winner = select(result > 0, table.starter, rival_of(table.starter))
    by_twos = wins_with_twos(rules, starters) | wins_with_twos(rules, seconds)
    table.scores[winner] += 1
    table.tally.starter_wins += result > 0
    table.tally.twos_wins += by_twos
    if state.log and by_twos:
        note(state, Event.BOTH_TWOS, (winner,))
    note(state, Event.CHIP, (winner, table.scores[winner]))


@kernel
def next_starter(rules: Rules, starter: Seat, chips_0: int, chips_1: int) -> Seat:
    if rules.starter == Starter.ALTERNATE:
        return rival_of(starter)
    on_level = starter if rules.level_starter == LevelStarter.KEEP else rival_of(starter)
    leader = select(chips_0 > chips_1, 0, 1)
    on_lead = leader if rules.starter == Starter.LEADER else rival_of(leader)
    return select(chips_0 == chips_1, on_level, on_lead)
