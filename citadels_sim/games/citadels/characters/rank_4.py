"""The King, the Emperor and the Patrician. Their income is in `income`."""

from citadels_sim.engine.events import note
from citadels_sim.engine.machine import Seat
from citadels_sim.games.citadels.decisions import Decision
from citadels_sim.games.citadels.narration import Event
from citadels_sim.games.citadels.options import Rules
from citadels_sim.games.citadels.rules.deck import random_card, take_card
from citadels_sim.games.citadels.rules.player import ask_player, others, pay_player
from citadels_sim.games.citadels.rules.triggers import for_everyone
from citadels_sim.games.citadels.state import State
from citadels_sim.games.citadels.words import Next, Rank, Resource, Trigger
from citadels_sim.jit.bits import bit, only_if
from citadels_sim.jit.kernels import kernel

# King and Patrician, when they are called or at the end of the round in which they were killed


@kernel
def take_crown(state: State, rules: Rules, seat: Seat) -> None:
    before, state.table.crown = state.table.crown, seat
    note(state, Event.CROWN, (seat,))
    if rules.triggers and seat != before:
        for_everyone(state, rules, Trigger.CROWN, seat)


# Emperor


@kernel
def ask_emperor(state: State, rules: Rules) -> int:
    return ask_player(state, Decision.CROWN, others(state.table, rules) & ~bit(state.table.crown))


@kernel
def give_crown(state: State, rules: Rules, heir: Seat) -> int:
    table = state.table
    take_crown(state, rules, heir)
    if table.killed == Rank.FOUR:
        return Next.CLOSE_ROUND
    owned = only_if(table.gold[heir] > 0, bit(Resource.GOLD))
    owned |= only_if(table.hand_size[heir] > 0, bit(Resource.CARDS))
    return ask_player(state, Decision.RESOURCE, owned) if owned else Next.MOVE


@kernel
def levy(state: State, resource: int) -> int:
    seat, heir = state.table.turn.seat, state.table.crown
    if resource == Resource.GOLD:
        pay_player(state, heir, seat, 1)
    else:
        take_card(state, seat, heir, random_card(state, heir))
    return Next.MOVE
