"""The step machine: set-up, and the way from each choice to the next decision."""

from citadels_sim.engine.events import note
from citadels_sim.engine.machine import Status, ask, end_game
from citadels_sim.engine.rng import Key, draw_below, restart
from citadels_sim.games.tower_of_doubt.narration import Event
from citadels_sim.games.tower_of_doubt.options import Rules
from citadels_sim.games.tower_of_doubt.rules.markers import open_towers, owns_two, place, rival_of
from citadels_sim.games.tower_of_doubt.rules.scoring import next_starter, score_round
from citadels_sim.games.tower_of_doubt.rules.towers import (
    look,
    show_towers,
    shuffle_towers,
    towers_to_look_at,
)
from citadels_sim.games.tower_of_doubt.state import State
from citadels_sim.games.tower_of_doubt.words import NO_TOWER, TOWERS, Decision
from citadels_sim.jit.bits import bit
from citadels_sim.jit.kernels import entry, kernel
from citadels_sim.jit.memory import rarely


@entry
def start(state: State, rules: Rules, key: Key) -> None:
    restart(state.rng, key)
    _deal_round(state, rules)


@kernel
def apply(state: State, rules: Rules, tower: int) -> None:
    if move(state, rules, tower):
        _end_round(state, rules)


@kernel
def _deal_round(state: State, rules: Rules) -> None:
    shuffle_towers(state, state.rng)
    in_the_bag = draw_below(state.rng, TOWERS)  # under any rules, so that variants get the same draws
    begin_round(state, rules, in_the_bag if rules.vanished_tower else NO_TOWER)


@kernel
def begin_round(state: State, rules: Rules, vanished: int) -> None:
    table = state.table
    table.round_number += 1
    show_towers(state, vanished)
    if state.log:
        note(state, Event.ROUND, (table.round_number, table.starter))
        for tower in range(TOWERS):
            note(state, Event.TOWERS, (state.faces[tower],))
        if vanished != NO_TOWER:
            note(state, Event.VANISH, (vanished,))
    ask(state, table.starter, Decision.LOOK, towers_to_look_at(state, rules))


@kernel
def move(state: State, rules: Rules, tower: int) -> bool:
    """Carry out a choice, and ask the next. Returns whether the round is over instead."""
    table, now = state.table, state.table.now
    seat, rival = table.seat, rival_of(table.seat)
    now.moves[now.move_count] = tower
    now.move_count += 1
    if table.decision == Decision.LOOK:
        look(state, seat, tower)
        if seat == table.starter:
            ask(state, rival, Decision.LOOK, towers_to_look_at(state, rules) & ~bit(tower))
        else:
            ask(state, rival, Decision.PLACE, open_towers(now))
        return False
    place(state, seat, tower)
    if not rarely(owns_two(now, rival)):
        ask(state, rival, Decision.PLACE, open_towers(now))
    elif owns_two(now, seat):
        return True
    else:
        note(state, Event.PASS, (rival,))
        ask(state, seat, Decision.PLACE, open_towers(now))
    return False


@kernel
def _end_round(state: State, rules: Rules) -> None:
    table, chips = state.table, state.table.scores
    score_round(state, rules)
    if max(chips[0], chips[1]) == rules.rounds_to_win:
        end_game(state, Status.FINISHED, bit(chips[1] > chips[0]))
    else:
        table.starter = next_starter(rules, table.starter, chips[0], chips[1])
        _deal_round(state, rules)
