"""Every turn gathers once: gold, or cards."""

from citadels_sim.engine.events import note
from citadels_sim.games.citadels.characters.rank_6 import take_merchants_gold
from citadels_sim.games.citadels.characters.rank_7 import take_architects_cards
from citadels_sim.games.citadels.decisions import Decision
from citadels_sim.games.citadels.narration import Event
from citadels_sim.games.citadels.options import AbilityTiming, Rules
from citadels_sim.games.citadels.rules.building import may_build_more
from citadels_sim.games.citadels.rules.city import has_power
from citadels_sim.games.citadels.rules.deck import (
    add_to_hand,
    drawn_kinds,
    keep_drawn,
    look_at_top,
    put_under,
)
from citadels_sim.games.citadels.rules.player import ask_player, gain_gold
from citadels_sim.games.citadels.rules.triggers import in_turn
from citadels_sim.games.citadels.state import State
from citadels_sim.games.citadels.words import Character, District, Move, Next, Power, Trigger
from citadels_sim.jit.bits import bit, mask_of, only_if
from citadels_sim.jit.kernels import kernel
from citadels_sim.jit.memory import rarely

GATHERING = mask_of([Move.GOLD, Move.CARDS])


@kernel
def gather_gold(state: State, rules: Rules) -> int:
    seat = state.table.turn.seat
    gold = rules.gather_gold + has_power(state.table.cities[seat], Power.GOLD_MINE)
    gain_gold(state, Event.GOLD, seat, gold)
    in_turn(state, rules, Trigger.GATHER_GOLD)
    return finish_gathering(state, rules)


@kernel
def gather_cards(state: State, rules: Rules) -> int:
    turn = state.table.turn
    city = state.table.cities[turn.seat]
    turn.keeps_left = rules.library_keeps if has_power(city, Power.LIBRARY) else 1
    look_at_top(state, turn.seat, 3 if has_power(city, Power.OBSERVATORY) else 2)
    return _settle_drawn(state, rules)


@kernel
def keep_card(state: State, rules: Rules, district: District) -> int:
    turn = state.table.turn
    keep_drawn(state, turn.seat, district)
    turn.keeps_left -= 1
    return _settle_drawn(state, rules)


@kernel
def _settle_drawn(state: State, rules: Rules) -> int:
    """Ask which card to keep, unless all that are left are kept, or none is."""
    turn = state.table.turn
    secret = state.secrets[turn.seat]
    if 0 < turn.keeps_left < secret.drawn_count:
        return ask_player(state, Decision.KEEP, drawn_kinds(secret))
    for place in range(secret.drawn_count):
        if turn.keeps_left > 0:
            add_to_hand(state, turn.seat, secret.drawn[place])
            note(state, Event.KEEP, (turn.seat, secret.drawn[place]))
        else:
            put_under(state, secret.drawn[place])
    secret.drawn_count = turn.keeps_left = 0
    in_turn(state, rules, Trigger.GATHER_CARDS)
    return finish_gathering(state, rules)


@kernel
def finish_gathering(state: State, rules: Rules) -> int:
    turn = state.table.turn
    turn.has_gathered = True
    if rarely(turn.is_held_up):
        return Next.HOLD_UP
    opened = bit(Move.END) | only_if(may_build_more(turn, rules), bit(Move.BUILD))
    turn.unused = turn.unused & ~GATHERING | opened
    if rarely(rules.ability_timing == AbilityTiming.FIXED):
        if turn.character == Character.MERCHANT or turn.character == Character.ARCHITECT:
            take_bonus(state, rules)
        elif turn.character == Character.WARLORD:  # destroying ends the turn, so gathering had to come first
            turn.unused |= bit(Move.DESTROY)
    return Next.MOVE


@kernel
def take_bonus(state: State, rules: Rules) -> int:
    if state.table.turn.character == Character.MERCHANT:
        return take_merchants_gold(state, rules)
    return take_architects_cards(state, rules)
