"""The measure of a game's length, and the intervention that finds what a spirit card is worth."""

from citadels_sim.engine.components.piles import add, nth_card, remove
from citadels_sim.engine.machine import Seat, Status
from citadels_sim.engine.optional.observers import Intervention, Progress, score_so_far
from citadels_sim.engine.rng import Key, draw_below, restart
from citadels_sim.games.gold_fortress.cards import symbols_on
from citadels_sim.games.gold_fortress.options import Rules
from citadels_sim.games.gold_fortress.rules.machine import begin_turn
from citadels_sim.games.gold_fortress.state import State, Table
from citadels_sim.games.gold_fortress.words import Spirit
from citadels_sim.jit.bits import Mask, bit
from citadels_sim.jit.kernels import entry, kernel


@entry
def _give(state: State, rules: Rules, seat: Seat, card: Spirit, key: Key) -> None:
    """Swap a random card of the sanctum with a random copy of this one, wherever that lies."""
    table, sanctum = state.table, state.table.sanctum
    copies = sanctum.copies[card]
    for place in range(table.mana_left):
        copies += state.mana_deck[place] == card
    if copies == 0 or table.status != Status.PLAYING:
        return
    restart(state.stream, key)
    own, copy = draw_below(state.stream, sanctum.cards), draw_below(state.stream, copies)
    other = nth_card(sanctum, own)
    for place in range(table.mana_left):
        copy -= state.mana_deck[place] == card
        if copy < 0:
            state.mana_deck[place] = other
            remove(sanctum, other)
            add(sanctum, card)
            break
    begin_turn(state, rules)


@kernel
def _turns(table: Table) -> int:
    return table.turns


@kernel
def _offered(table: Table, seat: Seat) -> Mask:
    cards = 0
    for number in range(table.gained):
        for place in range(table.altar[number].paid):
            cards |= bit(table.altar[number].cards[place])
    return cards


PROGRESS = Progress("turns", _turns, score_so_far)
INTERVENTION = Intervention(
    help="A copy of the spirit card takes the place of a random card in the opening sanctum.",
    kind="spirit",
    file="spirits",
    cost_name="symbols",
    cost=lambda card: sum(symbols_on(card).values()),
    give=_give,
    played=_offered,
    played_help="it has paid for a treasure",
)
