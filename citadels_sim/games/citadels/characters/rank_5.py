"""The Bishop, the Abbot and the Cardinal."""

from citadels_sim.engine.machine import Seat
from citadels_sim.games.citadels.decisions import Decision
from citadels_sim.games.citadels.narration import Event
from citadels_sim.games.citadels.options import Rules
from citadels_sim.games.citadels.rules.deck import draw, give_card
from citadels_sim.games.citadels.rules.player import ask_for_a_card, ask_player, gain_gold, others, pay_player
from citadels_sim.games.citadels.state import State, Table
from citadels_sim.games.citadels.words import GOLD_OR_CARDS, Character, District, Next, Resource
from citadels_sim.jit.bits import Mask, bit, only_if
from citadels_sim.jit.kernels import kernel
from citadels_sim.jit.memory import largest, places_below, places_of

# Bishop


@kernel
def protect_if_bishop(table: Table) -> None:
    """From the start of his turn to the end of the round."""
    table.protected |= only_if(table.turn.character == Character.BISHOP, bit(table.turn.seat))


# Abbot, who declares his whole income before he draws any of it


@kernel
def ask_abbot(state: State) -> int:
    turn = state.table.turn
    turn.to_choose = turn.income
    return ask_player(state, Decision.RESOURCE, GOLD_OR_CARDS)


@kernel
def declare_income(state: State, resource: int) -> int:
    turn = state.table.turn
    turn.cards_due += resource == Resource.CARDS
    turn.to_choose -= 1
    if turn.to_choose > 0:
        return ask_player(state, Decision.RESOURCE, GOLD_OR_CARDS)
    if turn.cards_due < turn.income:
        gain_gold(state, Event.INCOME, turn.seat, turn.income - turn.cards_due)
    draw(state, turn.seat, turn.cards_due)
    turn.cards_due = 0
    return Next.MOVE


@kernel
def almsgivers(table: Table, rules: Rules) -> Mask:
    """The richest players, unless the Abbot is one of them."""
    most = largest(table.gold, others(table, rules))
    return only_if(most > table.gold[table.turn.seat], places_of(table.gold, most))


@kernel
def take_alms(state: State, giver: Seat) -> int:
    pay_player(state, giver, state.table.turn.seat, 1)
    return Next.MOVE


# Cardinal


@kernel
def credit(table: Table, rules: Rules, cards: int) -> int:
    """The most gold that the player could take for some cards."""
    if table.turn.character != Character.CARDINAL:
        return 0
    return min(cards, largest(table.gold, others(table, rules)))


@kernel
def ask_cardinal(state: State, rules: Rules) -> int:
    table, turn = state.table, state.table.turn
    turn.to_give = turn.owed - table.gold[turn.seat]
    return ask_player(state, Decision.BORROW, others(table, rules) & ~places_below(table.gold, turn.to_give))


@kernel
def borrow(state: State, lender: Seat) -> int:
    turn = state.table.turn
    turn.victim = lender
    pay_player(state, lender, turn.seat, turn.to_give)
    return ask_for_a_card(state, Decision.GIVE)


@kernel
def repay(state: State, district: District) -> int:
    turn = state.table.turn
    give_card(state, turn.seat, turn.victim, district)
    turn.to_give -= 1
    return ask_for_a_card(state, Decision.GIVE) if turn.to_give > 0 else Next.PAY_GOLD
