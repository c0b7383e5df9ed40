"""The districts that are used as a move of their own, or at a turn's end. Other powers act where their rule does."""

from citadels_sim.games.citadels.narration import Event
from citadels_sim.games.citadels.options import Rules
from citadels_sim.games.citadels.rules.city import has_power, tear_down, update_score
from citadels_sim.games.citadels.rules.player import ask_player, draw, gain_gold, put_under, remove_from_hand
from citadels_sim.games.citadels.rules.triggers import set_off
from citadels_sim.games.citadels.state import Decision, State, Table
from citadels_sim.games.citadels.words import District, Next, Power, Trigger
from citadels_sim.kit import below, bit, has, kernel, lowest, note
from citadels_sim.kit.advanced import Mask, Seat, add, only_if, places_of


@kernel
def use_laboratory(state: State, rules: Rules, district: District) -> int:
    seat = state.table.turn.seat
    gain_gold(state, Event.LABORATORY, seat, rules.laboratory_gold)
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


@kernel
def use_museum(state: State, rules: Rules, district: District) -> int:
    table, seat = state.table, state.table.turn.seat
    remove_from_hand(state, seat, district)
    add(state.secrets[seat].tucked, district)
    table.tucked[seat] += 1
    table.exhibits += 1
    update_score(table, rules, seat, True)
    note(state, Event.MUSEUM, (seat, district))
    return Next.MOVE


# Armory


@kernel
def _own_armory(table: Table, rules: Rules) -> District:
    return lowest(table.cities[table.turn.seat].cards.kinds & rules.with_power[Power.ARMORY])


@kernel
def cities_in_range(table: Table, rules: Rules) -> Mask:
    seat = table.turn.seat
    if has(table.completed, seat):
        return 0
    standing = below(rules.seats) & ~places_of(table.districts, 0)
    return standing & ~table.completed & ~only_if(table.districts[seat] == 1, bit(seat))


@kernel
def aim_armory(state: State, rules: Rules, owner: Seat) -> int:
    table, cards = state.table, state.table.cities[owner].cards
    table.turn.victim, armory = owner, _own_armory(table, rules)
    is_spent = owner == table.turn.seat and cards.copies[armory] == 1
    return ask_player(state, Decision.DEMOLISH, cards.kinds & ~only_if(is_spent, bit(armory)))


@kernel
def demolish(state: State, rules: Rules, district: District) -> int:
    turn = state.table.turn
    note(state, Event.ARMORY, (turn.seat, turn.victim, district))
    for owner, fallen in ((turn.seat, _own_armory(state.table, rules)), (turn.victim, district)):
        tear_down(state, rules, owner, fallen)
        put_under(state, fallen)
    state.tally.destroyed += 1
    set_off(state, rules, Trigger.DESTROYED, turn.victim, state.table.shown[turn.victim], district, turn.seat)
    return Next.MOVE


# At the end of a turn

_PARK_CARDS = 2


@kernel
def use_poor_house(state: State) -> None:
    table, seat = state.table, state.table.turn.seat
    if has_power(table.cities[seat], Power.POOR_HOUSE) and table.gold[seat] == 0:
        gain_gold(state, Event.POOR_HOUSE, seat, 1)


@kernel
def use_park(state: State) -> None:
    table, seat = state.table, state.table.turn.seat
    if has_power(table.cities[seat], Power.PARK) and table.hand_size[seat] == 0:
        draw(state, seat, _PARK_CARDS)
