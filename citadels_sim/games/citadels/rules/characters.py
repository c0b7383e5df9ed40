"""The characters' abilities. The Warlord has a file of his own."""

from citadels_sim.engine.bits import bit, members
from citadels_sim.engine.events import note
from citadels_sim.engine.kernels import kernel
from citadels_sim.engine.machine import Seat, ask
from citadels_sim.games.citadels.narration import Event
from citadels_sim.games.citadels.options import Rules, ThiefTakes
from citadels_sim.games.citadels.rules.deck import draw, put_under, remove_from_hand
from citadels_sim.games.citadels.state import State
from citadels_sim.games.citadels.words import (
    ALL_CHARACTERS,
    NO_CARD,
    NOT_NAMED,
    Character,
    Decision,
    District,
    Move,
    Next,
)

# Assassin


@kernel
def ask_assassin(state: State) -> None:
    ask(state, state.table.turn.seat, Decision.KILL, ALL_CHARACTERS & ~bit(Character.ASSASSIN))


@kernel
def kill(state: State, character: int) -> int:
    state.table.killed = character
    note(state, Event.KILL, (state.table.turn.seat, character))
    return Next.MOVE


# Thief


@kernel
def ask_thief(state: State) -> None:
    targets = ALL_CHARACTERS & ~bit(Character.ASSASSIN) & ~bit(Character.THIEF)
    if state.table.killed != NOT_NAMED:
        targets &= ~bit(state.table.killed)
    ask(state, state.table.turn.seat, Decision.ROB, targets)


@kernel
def rob(state: State, character: int) -> int:
    state.table.robbed = character
    note(state, Event.ROB, (state.table.turn.seat, character))
    return Next.MOVE


@kernel
def steal(state: State, rules: Rules, victim: Seat) -> None:
    """When the robbed character is called."""
    purses, thief = state.table.gold, state.table.shown_by[Character.THIEF]
    if thief == victim:
        return
    gold = purses[victim] // 2 if rules.thief_takes == ThiefTakes.HALF else purses[victim]
    purses[victim] -= gold
    purses[thief] += gold
    state.tally.gold_stolen += gold
    note(state, Event.STEAL, (thief, victim, gold))


# Magician, who either swaps or redraws


@kernel
def ask_swap(state: State, rules: Rules) -> None:
    seat = state.table.turn.seat
    state.table.turn.unused &= ~bit(Move.REDRAW)
    ask(state, seat, Decision.SWAP, rules.rivals_of[seat])


@kernel
def swap_hands(state: State, other: Seat) -> int:
    seat = state.table.turn.seat
    mine, theirs = state.secrets[seat].hand, state.secrets[other].hand
    for district in members(mine.kinds | theirs.kinds):
        mine.copies[district], theirs.copies[district] = theirs.copies[district], mine.copies[district]
    mine.kinds, theirs.kinds = theirs.kinds, mine.kinds
    sizes = state.table.hand_size
    sizes[seat], sizes[other] = sizes[other], sizes[seat]
    note(state, Event.SWAP, (seat, other))
    return Next.MOVE


@kernel
def ask_redraw(state: State) -> None:
    seat = state.table.turn.seat
    state.table.turn.unused &= ~bit(Move.SWAP)
    ask(state, seat, Decision.REDRAW, state.secrets[seat].hand.kinds | bit(NO_CARD))


@kernel
def redraw(state: State, district: District) -> int:
    """Put one more card under the deck, or stop and draw as many."""
    turn = state.table.turn
    if district == NO_CARD:
        draw(state, turn.seat, turn.redrawn)
        return Next.MOVE
    remove_from_hand(state, turn.seat, district)
    put_under(state, district)
    turn.redrawn += 1
    ask_redraw(state)
    return Next.WAIT


# King


@kernel
def take_crown(state: State, seat: Seat) -> None:
    state.table.crown = seat
    note(state, Event.CROWN, (seat,))


# King, Bishop, Merchant and Warlord


@kernel
def take_income(state: State) -> int:
    seat, gold = state.table.turn.seat, state.table.turn.income
    state.table.gold[seat] += gold
    note(state, Event.INCOME, (seat, gold))
    return Next.MOVE


# Merchant and Architect


@kernel
def take_bonus(state: State, rules: Rules) -> int:
    seat = state.table.turn.seat
    if state.table.called == Character.MERCHANT:
        state.table.gold[seat] += rules.merchant_gold
        note(state, Event.BONUS, (seat, rules.merchant_gold))
    else:
        draw(state, seat, rules.architect_cards)
    return Next.MOVE
