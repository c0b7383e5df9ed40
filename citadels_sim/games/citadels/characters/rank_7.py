"""The Architect, the Navigator and the Scholar."""

from citadels_sim.games.citadels.decisions import Decision
from citadels_sim.games.citadels.narration import Event
from citadels_sim.games.citadels.options import Rules
from citadels_sim.games.citadels.rules.deck import (
    draw,
    drawn_kinds,
    keep_drawn,
    look_at_top,
    shuffle_drawn_back,
)
from citadels_sim.games.citadels.rules.player import ask_player, gain_gold
from citadels_sim.games.citadels.state import MOST_DRAWN, State
from citadels_sim.games.citadels.words import District, Next, Resource
from citadels_sim.jit.kernels import kernel

NAVIGATORS_GAIN = 4

# Architect


@kernel
def take_architects_cards(state: State, rules: Rules) -> int:
    draw(state, state.table.turn.seat, rules.architect_cards)
    return Next.MOVE


# Navigator, who cannot build


@kernel
def navigate(state: State, resource: int) -> int:
    seat = state.table.turn.seat
    if resource == Resource.GOLD:
        return gain_gold(state, Event.NAVIGATE, seat, NAVIGATORS_GAIN)
    draw(state, seat, NAVIGATORS_GAIN)
    return Next.MOVE


# Scholar


@kernel
def study(state: State) -> int:
    turn = state.table.turn
    secret = state.secrets[turn.seat]
    look_at_top(state, turn.seat, MOST_DRAWN)
    if secret.drawn_count == 1:
        return keep_studied(state, secret.drawn[0])
    turn.is_studying = True
    return ask_player(state, Decision.KEEP, drawn_kinds(secret))


@kernel
def keep_studied(state: State, district: District) -> int:
    turn = state.table.turn
    keep_drawn(state, turn.seat, district)
    shuffle_drawn_back(state, turn.seat)
    turn.is_studying = False
    return Next.MOVE
