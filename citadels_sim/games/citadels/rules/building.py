"""Building a district from the hand."""

from citadels_sim.engine.bits import Mask, bit, only_if
from citadels_sim.engine.events import note
from citadels_sim.engine.kernels import kernel
from citadels_sim.games.citadels.narration import Event
from citadels_sim.games.citadels.options import Rules
from citadels_sim.games.citadels.rules.city import add_to_city, allowed_in, income_of, payable_with
from citadels_sim.games.citadels.rules.deck import remove_from_hand
from citadels_sim.games.citadels.rules.scoring import note_halfway_leader
from citadels_sim.games.citadels.state import Secret, State, Table
from citadels_sim.games.citadels.words import District, Move, Next


@kernel
def buildable(table: Table, secret: Secret, rules: Rules) -> Mask:
    player = table.players[table.turn.seat]
    return allowed_in(player, rules, secret.hand) & payable_with(rules, player.gold)


@kernel
def build(state: State, rules: Rules, district: District) -> int:
    table, turn = state.table, state.table.turn
    player = table.players[turn.seat]
    income_before = income_of(player, rules, table.called)
    player.gold -= rules.cost[district]
    remove_from_hand(state, turn.seat, district)
    add_to_city(table, rules, turn.seat, district)
    turn.builds_left -= 1
    turn.unused |= only_if(turn.builds_left > 0, bit(Move.BUILD))
    turn.built |= bit(district)
    turn.fresh_income += income_of(player, rules, table.called) - income_before
    note(state, Event.BUILD, (turn.seat, district, rules.cost[district]))
    if player.city.cards == rules.districts_to_finish:
        note(state, Event.COMPLETE, (turn.seat,))
    note_halfway_leader(state, rules, player)
    return Next.MOVE
