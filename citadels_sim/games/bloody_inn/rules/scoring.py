"""The end of the game."""

from citadels_sim.engine.machine import Status, end_game
from citadels_sim.games.bloody_inn.options import Rules
from citadels_sim.games.bloody_inn.rules.annexes import end_bonus_of
from citadels_sim.games.bloody_inn.rules.money import earn, wealth
from citadels_sim.games.bloody_inn.rules.triggers import set_off
from citadels_sim.games.bloody_inn.state import State
from citadels_sim.games.bloody_inn.words import NO_CARD, Source, Trigger
from citadels_sim.jit.bits import bit, only_if
from citadels_sim.jit.kernels import kernel


@kernel
def score_game(state: State, rules: Rules) -> None:
    table, best, winners = state.table, (0, 0), 0
    for seat in range(rules.seats):
        earn(state, rules, seat, end_bonus_of(table, rules, seat), Source.BONUS)
        set_off(state, rules, Trigger.END, seat, NO_CARD)
        table.scores[seat] = wealth(table.players[seat])
        standing = (table.scores[seat], table.players[seat].buried)
        if standing > best:
            best, winners = standing, 0
        winners |= only_if(standing == best, bit(seat))
    end_game(state, Status.FINISHED, winners)
