"""What is measured at the end of a game, and while it is played."""

from citadels_sim.games.gold_fortress.cards import symbols_on
from citadels_sim.games.gold_fortress.options import Rules
from citadels_sim.games.gold_fortress.rules import begin_turn, is_perfect
from citadels_sim.games.gold_fortress.state import State, Table
from citadels_sim.games.gold_fortress.words import Spirit
from citadels_sim.kit import Intervention, Metrics, Progress, Status, bit, draw_below, entry, kernel, restart
from citadels_sim.kit.advanced import Endings, Holding, Key, Mask, Seat, add, nth_card, remove, score_so_far

METRICS = Metrics(score_unit="treasures", score_margin=0.1)


@METRICS.mean("treasures", margin=0.1)
def treasures(state: State, rules: Rules) -> int:
    """The number of treasures gained: those on the altar at the end."""
    return state.table.gained


@METRICS.rate()
def perfect_win(state: State, rules: Rules) -> bool:
    """The share of perfect wins: of all games, those won with at least `perfect_cards_left` cards in the
    mana deck."""
    return is_perfect(state.table, rules)


@METRICS.mean("turns", margin=0.5)
def turns(state: State, rules: Rules) -> int:
    """The number of turns: welcomes, reveals and gains. In a loaded game, those since it was loaded."""
    return state.table.turns


@METRICS.mean("cards", margin=0.25)
def cards_left(state: State, rules: Rules) -> int:
    """The number of cards left in the mana deck: at the end of the game, won or lost."""
    return state.table.mana_left


# The measure of a game's length, and the intervention that finds what a spirit card is worth.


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


@kernel
def _copies_on_altar(state: State, rules: Rules, seat: Seat, treasure: int) -> int:
    copies = 0
    for number in range(state.table.gained):
        copies += state.table.altar[number].treasure == treasure
    return copies


@kernel
def _was_stuck(state: State) -> int:
    return int(state.table.winners == 0)


HOLDINGS = {"altar": Holding("treasure", _copies_on_altar)}
ENDINGS = Endings(["the altar has enough treasures", "no move is left"], _was_stuck)
PROGRESS = Progress("turns", _turns, score_so_far, lengths=range(128), scores=range(512))
INTERVENTION = Intervention(
    help="A copy of the spirit card takes the place of a random card in the opening sanctum.",
    kind="spirit",
    file="spirits",
    cost_name="symbols",
    cost_of=lambda card: sum(symbols_on(card).values()),
    give=_give,
    played=_offered,
    played_help="it has paid for a treasure",
)
