"""After the draft, the Theater's owner may swap a character with another player, unseen."""

from citadels_sim.engine.events import note
from citadels_sim.engine.machine import Seat
from citadels_sim.engine.rng import draw_member
from citadels_sim.games.citadels.decisions import Decision
from citadels_sim.games.citadels.narration import Event
from citadels_sim.games.citadels.options import Rules
from citadels_sim.games.citadels.rules.city import has_power
from citadels_sim.games.citadels.rules.player import ask_player
from citadels_sim.games.citadels.state import State
from citadels_sim.games.citadels.words import Next, Power
from citadels_sim.jit.bits import below, bit, lowest, several
from citadels_sim.jit.kernels import kernel


@kernel
def offer_theater(state: State, rules: Rules) -> int:
    for seat in range(rules.seats):
        if has_power(state.table.cities[seat], Power.THEATER):
            state.table.turn.seat = seat
            return ask_player(state, Decision.THEATER, below(rules.seats))
    return Next.CALL


@kernel
def choose_partner(state: State, other: Seat) -> int:
    turn = state.table.turn
    if other == turn.seat:
        return Next.CALL
    turn.victim, held = other, state.secrets[turn.seat].characters
    return ask_player(state, Decision.TRADE, held) if several(held) else trade(state, lowest(held))


@kernel
def trade(state: State, gave: int) -> int:
    seat, other = state.table.turn.seat, state.table.turn.victim
    got = draw_member(state.stream, state.secrets[other].characters)
    state.table.swapped = bit(seat) | bit(other)
    change_character(state, seat, gave, got)
    change_character(state, other, got, gave)
    note(state, Event.THEATER, (seat, other, gave, got))
    return Next.CALL


@kernel
def change_character(state: State, seat: Seat, gave: int, got: int) -> None:
    secret = state.secrets[seat]
    secret.gave, secret.got = bit(gave), bit(got)
    secret.characters = secret.characters & ~bit(gave) | bit(got)
    state.holder[got] = seat
