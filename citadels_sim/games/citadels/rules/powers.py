"""The districts that are used as a move of their own. Other powers act where their rule does."""

from citadels_sim.engine.events import note
from citadels_sim.engine.kernels import kernel
from citadels_sim.games.citadels.narration import Event
from citadels_sim.games.citadels.options import Rules
from citadels_sim.games.citadels.rules.deck import draw, put_under, remove_from_hand
from citadels_sim.games.citadels.state import State
from citadels_sim.games.citadels.words import District, Next


@kernel
def use_laboratory(state: State, rules: Rules, district: District) -> int:
    seat = state.table.turn.seat
    state.table.gold[seat] += rules.laboratory_gold
    note(state, Event.LABORATORY, (seat, rules.laboratory_gold))
    remove_from_hand(state, seat, district)
    put_under(state, district)
    return Next.MOVE


@kernel
def use_smithy(state: State, rules: Rules) -> int:
    seat = state.table.turn.seat
    state.table.gold[seat] -= rules.smithy_price
    note(state, Event.SMITHY, (seat, rules.smithy_price))
    draw(state, seat, rules.smithy_cards)
    return Next.MOVE
