"""Building a district from the hand."""

from citadels_sim.engine.bits import Mask, bit, has, only_if
from citadels_sim.engine.events import note
from citadels_sim.engine.kernels import kernel
from citadels_sim.games.citadels.narration import Event
from citadels_sim.games.citadels.options import Rules
from citadels_sim.games.citadels.rules.city import add_to_city, allowed_in, payable_with
from citadels_sim.games.citadels.rules.deck import remove_from_hand
from citadels_sim.games.citadels.rules.scoring import note_halfway_leader
from citadels_sim.games.citadels.state import Secret, State, Table
from citadels_sim.games.citadels.words import District, Move, Next


@kernel
def buildable(table: Table, secret: Secret, rules: Rules) -> Mask:
    seat = table.turn.seat
    return allowed_in(table.cities[seat], secret.hand) & payable_with(rules, table.gold[seat])


@kernel
def build(state: State, rules: Rules, district: District) -> int:
    table, turn, seat = state.table, state.table.turn, state.table.turn.seat
    table.gold[seat] -= rules.cost[district]
    remove_from_hand(state, seat, district)
    add_to_city(table, rules, seat, district)
    turn.builds_left -= 1
    turn.unused |= only_if(turn.builds_left > 0, bit(Move.BUILD))
    turn.built |= bit(district)
    if not has(rules.early_income, table.called):
        turn.income = table.income[seat][table.called]
    note(state, Event.BUILD, (seat, district, rules.cost[district]))
    if table.districts[seat] == rules.districts_to_finish:
        note(state, Event.COMPLETE, (seat,))
    note_halfway_leader(state, rules, seat)
    return Next.MOVE
