"""The Queen, the Artist and the Tax Collector."""

from citadels_sim.engine.components.seats import places_after
from citadels_sim.engine.events import note
from citadels_sim.engine.machine import NOBODY, Seat
from citadels_sim.games.citadels.narration import Event
from citadels_sim.games.citadels.options import Rules
from citadels_sim.games.citadels.rules.city import add_artists_gold
from citadels_sim.games.citadels.rules.player import gain_gold
from citadels_sim.games.citadels.state import City, State, Table
from citadels_sim.games.citadels.words import Character, District, Move, Next, Rank
from citadels_sim.jit.bits import Mask, bit, has, only_if
from citadels_sim.jit.kernels import kernel

QUEENS_GOLD = 3
ARTISTS_LIMIT = 2

# Queen


@kernel
def _is_beside_rank_4(table: Table, rules: Rules, seat: Seat) -> bool:
    if not has(table.revealed, Rank.FOUR):
        return False
    places = places_after(rules, table.shown_by[Rank.FOUR], seat)
    return places == 1 or places == rules.seats - 1


@kernel
def is_favoured(table: Table, rules: Rules) -> bool:
    return table.killed != Rank.FOUR and _is_beside_rank_4(table, rules, table.turn.seat)


@kernel
def take_favour(state: State, seat: Seat) -> int:
    return gain_gold(state, Event.FAVOUR, seat, QUEENS_GOLD)


@kernel
def take_late_favour(state: State, rules: Rules) -> None:
    """When a killed rank 4 is revealed, at the end of the round."""
    queen = state.table.shown_by[Rank.NINE]
    has_played = has(rules.in_cast, Character.QUEEN) and queen != NOBODY
    if has_played and _is_beside_rank_4(state.table, rules, queen):
        take_favour(state, queen)


# Artist


@kernel
def plain_districts(city: City) -> Mask:
    return city.cards.kinds & ~city.dearer


@kernel
def beautify(state: State, rules: Rules, district: District) -> int:
    table, turn = state.table, state.table.turn
    table.gold[turn.seat] -= 1
    add_artists_gold(table, rules, turn.seat, district)
    turn.beautified += 1
    turn.unused |= only_if(turn.beautified < ARTISTS_LIMIT, bit(Move.BEAUTIFY))
    note(state, Event.BEAUTIFY, (turn.seat, district))
    return Next.MOVE


# Tax Collector


@kernel
def pay_tax(state: State, rules: Rules, owner: Seat) -> None:
    """After any build, whether or not anyone holds him."""
    table, turn = state.table, state.table.turn
    is_exempt = turn.character == Character.TAX_COLLECTOR and owner == turn.seat
    if has(rules.in_cast, Character.TAX_COLLECTOR) and table.gold[owner] > 0 and not is_exempt:
        table.gold[owner] -= 1
        table.tax += 1
        note(state, Event.TAX, (owner, 1))


@kernel
def collect_tax(state: State) -> int:
    table, gold = state.table, state.table.tax
    table.tax = 0
    return gain_gold(state, Event.COLLECT, table.turn.seat, gold)
