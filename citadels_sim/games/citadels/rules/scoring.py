"""Who leads, and who wins."""

from citadels_sim.engine.machine import NOBODY, Seat, Status, end_game
from citadels_sim.games.citadels.districts.bonuses import final_bonuses
from citadels_sim.games.citadels.options import Rules, TieBreak
from citadels_sim.games.citadels.rules.city import update_score
from citadels_sim.games.citadels.rules.triggers import for_everyone
from citadels_sim.games.citadels.state import State, Table
from citadels_sim.games.citadels.words import Trigger
from citadels_sim.jit.bits import Mask, below, bit, count, highest, lowest, members, only_if
from citadels_sim.jit.kernels import kernel
from citadels_sim.jit.memory import largest, places_of, rarely

_TIE_BREAKS = len(TieBreak)


@kernel
def top_scorers(table: Table, seats: Mask) -> Mask:
    return seats & places_of(table.scores, largest(table.scores, seats))


@kernel
def _standing(table: Table, rules: Rules, seat: Seat, tie_break: int) -> int:
    city = table.cities[seat]
    if tie_break == TieBreak.DISTRICT_VALUE:
        return city.value
    if tie_break == TieBreak.GOLD:
        return table.gold[seat]
    if tie_break == TieBreak.LAST_RANK:
        return highest(table.shown[seat]) + 1 if table.shown[seat] else 0
    cost = 0
    for district in members(city.cards.kinds):
        cost += rules.cost[district] * city.cards.copies[district] + city.beautified.copies[district]
    return cost


@kernel
def _break_tie(table: Table, rules: Rules, tied: Mask, tie_break: int) -> Mask:
    top, ahead = -1, 0
    for seat in members(tied):
        standing = _standing(table, rules, seat, tie_break)
        if standing > top:
            top, ahead = standing, 0
        ahead |= only_if(standing == top, bit(seat))
    return ahead


@kernel
def score_game(state: State, rules: Rules) -> None:
    table = state.table
    for_everyone(state, rules, Trigger.END, 0)
    for seat in range(rules.seats):
        if rarely(rules.is_extended):
            table.cities[seat].points += final_bonuses(state, rules, seat)
        may_haunt = rules.haunted_last_round or table.cities[seat].haunted_since < table.round_number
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
def note_halfway_leader(state: State, rules: Rules, builder: Seat) -> None:
    """Remember who leads when a city first has half its districts, for the metric `leader_wins`."""
    districts = only_if(not state.tally.is_past_halfway, state.table.districts[builder])
    if rarely(2 * districts >= rules.city_size):
        leaders = top_scorers(state.table, below(rules.seats))
        state.tally.is_past_halfway = True
        state.tally.halfway_leader = lowest(leaders) if count(leaders) == 1 else NOBODY
