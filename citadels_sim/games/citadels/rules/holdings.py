"""Districts that come and go in play, with all that follows from it."""

from citadels_sim.engine.components.piles import remove
from citadels_sim.engine.events import note
from citadels_sim.engine.machine import Seat
from citadels_sim.games.citadels.narration import Event
from citadels_sim.games.citadels.options import Rules
from citadels_sim.games.citadels.rules.city import add_artists_gold, add_to_city, remove_from_city
from citadels_sim.games.citadels.rules.deck import put_under
from citadels_sim.games.citadels.state import State, Table
from citadels_sim.games.citadels.words import District, Power
from citadels_sim.jit.bits import has, lowest
from citadels_sim.jit.kernels import kernel
from citadels_sim.jit.memory import rarely


@kernel
def gain_district(
    state: State, rules: Rules, owner: Seat, district: District, has_artists_gold: bool
) -> None:
    table, turn, completed = state.table, state.table.turn, state.table.completed
    add_to_city(table, rules, owner, district)
    if has_artists_gold:
        add_artists_gold(table, rules, owner, district)
    if not has(rules.early_income, turn.character):
        turn.income = table.income[turn.seat][table.called]
    if table.completed != completed:
        note(state, Event.COMPLETE, (owner,))


@kernel
def lose_district(table: Table, rules: Rules, owner: Seat, district: District) -> bool:
    """Returns whether it had the Artist's gold."""
    turn, has_artists_gold = table.turn, has(table.cities[owner].dearer, district)
    income_before = table.income[turn.seat][table.called]
    remove_from_city(table, rules, owner, district)
    # Early income never counted a district built this turn, and of two copies the newer one falls.
    if not (has(rules.early_income, turn.character) and has(turn.built, district)):
        turn.income -= income_before - table.income[turn.seat][table.called]
    return has_artists_gold


@kernel
def tear_down(state: State, rules: Rules, owner: Seat, district: District) -> None:
    """Where the card itself goes is up to the caller."""
    lose_district(state.table, rules, owner, district)
    if rarely(has(rules.powers[district], Power.MUSEUM)):
        _empty_museum(state, rules)


@kernel
def _empty_museum(state: State, rules: Rules) -> None:
    for seat in range(rules.seats):
        tucked = state.secrets[seat].tucked
        while tucked.kinds:
            put_under(state, lowest(tucked.kinds))
            remove(tucked, lowest(tucked.kinds))
        state.table.tucked[seat] = 0
    state.table.exhibits = 0
