"""Every turn gathers once: gold, or cards."""

from citadels_sim.engine.bits import bit, mask_of, only_if
from citadels_sim.engine.events import note
from citadels_sim.engine.kernels import kernel
from citadels_sim.engine.machine import ask
from citadels_sim.engine.memory import rarely
from citadels_sim.games.citadels.narration import Event
from citadels_sim.games.citadels.options import AbilityTiming, Rules
from citadels_sim.games.citadels.rules.characters import take_bonus
from citadels_sim.games.citadels.rules.city import has_power
from citadels_sim.games.citadels.rules.deck import add_to_hand, put_under, take_top
from citadels_sim.games.citadels.state import Secret, State
from citadels_sim.games.citadels.words import Character, Decision, District, Move, Next, Power

GATHERING = mask_of([Move.GOLD, Move.CARDS])


@kernel
def gather_gold(state: State, rules: Rules) -> int:
    seat = state.table.turn.seat
    state.table.gold[seat] += rules.gather_gold
    note(state, Event.GOLD, (seat, rules.gather_gold))
    return _finish_gathering(state, rules)


@kernel
def gather_cards(state: State, rules: Rules) -> int:
    table, turn = state.table, state.table.turn
    city, secret = table.cities[turn.seat], state.secrets[turn.seat]
    secret.drawn_count = min(table.deck_size, 3 if has_power(city, Power.OBSERVATORY) else 2)
    turn.keeps_left = 2 if has_power(city, Power.LIBRARY) else 1
    for place in range(secret.drawn_count):
        secret.drawn[place] = take_top(state)
        note(state, Event.LOOK, (turn.seat, secret.drawn[place]))
    return _settle_drawn(state, rules)


@kernel
def keep_card(state: State, rules: Rules, district: District) -> int:
    turn = state.table.turn
    _remove_drawn(state.secrets[turn.seat], district)
    add_to_hand(state, turn.seat, district)
    turn.keeps_left -= 1
    note(state, Event.KEEP, (turn.seat, district))
    return _settle_drawn(state, rules)


@kernel
def _remove_drawn(secret: Secret, district: District) -> None:
    first = 0
    while secret.drawn[first] != district:
        first += 1
    secret.drawn_count -= 1
    for place in range(first, secret.drawn_count):
        secret.drawn[place] = secret.drawn[place + 1]


@kernel
def _settle_drawn(state: State, rules: Rules) -> int:
    """Ask which card to keep, unless all that are left are kept, or none is."""
    turn = state.table.turn
    secret = state.secrets[turn.seat]
    if 0 < turn.keeps_left < secret.drawn_count:
        drawn = 0
        for place in range(secret.drawn_count):
            drawn |= bit(secret.drawn[place])
        ask(state, turn.seat, Decision.KEEP, drawn)
        return Next.WAIT
    for place in range(secret.drawn_count):
        if turn.keeps_left > 0:
            add_to_hand(state, turn.seat, secret.drawn[place])
            note(state, Event.KEEP, (turn.seat, secret.drawn[place]))
        else:
            put_under(state, secret.drawn[place])
    secret.drawn_count = turn.keeps_left = 0
    return _finish_gathering(state, rules)


@kernel
def _finish_gathering(state: State, rules: Rules) -> int:
    turn = state.table.turn
    is_alive = state.table.called != state.table.killed
    turn.has_gathered = True
    turn.unused = turn.unused & ~GATHERING | bit(Move.END) | only_if(turn.builds_left > 0, bit(Move.BUILD))
    if rarely(rules.ability_timing == AbilityTiming.FIXED) and is_alive:
        character = state.table.called
        if character == Character.MERCHANT or character == Character.ARCHITECT:
            take_bonus(state, rules)
        elif character == Character.WARLORD:  # destroying ends the turn, so gathering had to come first
            turn.unused |= bit(Move.DESTROY)
    return Next.MOVE
