"""Unordered piles of cards, stored as a count of each kind."""

from collections.abc import Iterable, Mapping
from typing import Any

from citadels_sim.jit.bits import MAX_MEMBERS, Mask, bit, members, only_if
from citadels_sim.jit.kernels import kernel
from citadels_sim.jit.records import Int8, Int16, Record, Row, row


class Pile(Record):
    kinds: Mask
    cards: Int16
    copies: Row[Int8] = row(MAX_MEMBERS - 1)  # so that the record fills whole words


@kernel
def add(pile: Pile, card: int) -> None:
    pile.cards += 1
    pile.kinds |= bit(card)
    pile.copies[card] += 1


@kernel
def remove(pile: Pile, card: int) -> None:
    pile.cards -= 1
    pile.kinds &= ~only_if(pile.copies[card] == 1, bit(card))
    pile.copies[card] -= 1


@kernel
def nth_card(pile: Pile, place: int) -> int:
    """Return the card at a place, counting from 0 in order of kind."""
    for card in members(pile.kinds):
        place -= pile.copies[card]
        if place < 0:
            break
    return card


@kernel
def lay_out(pile: Pile, stack: Any) -> None:
    """Put a pile's cards in a row, to be shuffled."""
    place = 0
    for card in members(pile.kinds):
        for _ in range(pile.copies[card]):
            stack[place] = card
            place += 1


def card_names(pile: Pile, names: Mapping[int, str]) -> list[str]:
    """List the names of a pile's cards. Kernels cannot call this."""
    return [names[card] for card in members(pile.kinds) for _ in range(pile.copies[card])]


def fill_pile(pile: Pile, cards: Iterable[int]) -> None:
    """Add some cards to a pile. Kernels cannot call this."""
    for card in cards:
        pile.cards += 1
        pile.kinds |= bit(card)
        pile.copies[card] += 1
