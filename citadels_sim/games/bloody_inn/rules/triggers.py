"""Whose effects each trigger sets off. Annexes act from the lowest rank up, and each copy acts."""

from citadels_sim.engine.machine import Seat
from citadels_sim.engine.optional.triggers import fire
from citadels_sim.games.bloody_inn.options import Rules
from citadels_sim.games.bloody_inn.state import State
from citadels_sim.games.bloody_inn.words import Kind, Trigger
from citadels_sim.jit.bits import bit, members
from citadels_sim.jit.kernels import kernel
from citadels_sim.jit.memory import rarely


@kernel
def set_off(state: State, rules: Rules, trigger: int, seat: Seat, subject: Kind) -> None:
    if rarely(rules.holders[trigger] != 0):
        annexes = state.table.players[seat].annexes
        for card in members(annexes.kinds & rules.holders[trigger]):
            is_just_built = (trigger == Trigger.BUILD) & (card == subject)
            for _ in range(annexes.copies[card] - is_just_built):
                fire(state, rules, trigger, seat, bit(card), subject)


@kernel
def after_building(state: State, rules: Rules, seat: Seat, card: Kind) -> None:
    fire(state, rules, Trigger.BUILT, seat, bit(card), card)
    set_off(state, rules, Trigger.BUILD, seat, card)
