"""The end of the game."""

from citadels_sim.engine.bits import Mask, below, bit, count, lowest, members, only_if
from citadels_sim.engine.kernels import kernel
from citadels_sim.engine.machine import NOBODY, Status, end_game
from citadels_sim.games.citadels.options import Rules, TieBreak
from citadels_sim.games.citadels.rules.city import update_score
from citadels_sim.games.citadels.state import Player, State, Table

_TIE_BREAKS = len(TieBreak)


@kernel
def top_scorers(table: Table, seats: Mask) -> Mask:
    top, scorers = 0, 0
    for seat in members(seats):
        top = max(top, table.scores[seat])
    for seat in members(seats):
        scorers |= only_if(table.scores[seat] == top, bit(seat))
    return scorers


@kernel
def _standing(player: Player, rules: Rules, tie_break: int) -> int:
    if tie_break == TieBreak.DISTRICT_VALUE:
        return player.value
    if tie_break == TieBreak.GOLD:
        return player.gold
    cost = 0
    for district in members(player.city.kinds):
        cost += rules.cost[district] * player.city.copies[district]
    return cost


@kernel
def _break_tie(table: Table, rules: Rules, tied: Mask, tie_break: int) -> Mask:
    top, ahead = -1, 0
    for seat in members(tied):
        standing = _standing(table.players[seat], rules, tie_break)
        if standing > top:
            top, ahead = standing, 0
        ahead |= only_if(standing == top, bit(seat))
    return ahead


@kernel
def score_game(state: State, rules: Rules) -> None:
    table = state.table
    for seat in range(rules.seats):
        may_haunt = rules.haunted_last_round or table.players[seat].haunted_since < table.round_number
        update_score(table, rules, seat, may_haunt)
    if table.first_finisher == NOBODY:
        end_game(state, Status.UNFINISHED, 0)
        return
    winners = top_scorers(table, below(rules.seats))
    for place in range(_TIE_BREAKS):
        if rules.tie_break[place] >= 0:
            winners = _break_tie(table, rules, winners, rules.tie_break[place])
    end_game(state, Status.FINISHED, winners)


@kernel
def note_halfway_leader(state: State, rules: Rules, builder: Player) -> None:
    """Remember who leads when a city first has half its districts, for the metric `leader_wins`."""
    if not state.tally.is_past_halfway and 2 * builder.city.cards >= rules.districts_to_finish:
        leaders = top_scorers(state.table, below(rules.seats))
        state.tally.is_past_halfway = True
        state.tally.halfway_leader = lowest(leaders) if count(leaders) == 1 else NOBODY
