"""Unordered piles of cards, stored as a count of each kind."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from citadels_sim.engine.rng import Stream, draw_below
from citadels_sim.jit.bits import MAX_MEMBERS, Mask, bit, members, only_if
from citadels_sim.jit.kernels import guarded_kernel, kernel
from citadels_sim.jit.records import Int8, Int16, Record, Row, row

MAX_KINDS = MAX_MEMBERS - 1  # so that a pile fills whole words
_MOST_COPIES = 127


class Pile(Record):
    kinds: Mask
    cards: Int16
    copies: Row[Int8] = row(MAX_KINDS)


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


@kernel
def _fault_in_adding(pile: Pile, card: int, copies: int) -> int:
    if not 0 <= card < MAX_KINDS:
        return 1
    return 0 if 0 <= copies <= _MOST_COPIES - pile.copies[card] else 2


@guarded_kernel(
    _fault_in_adding,
    f"`add_cards` needs a card from 0 to {MAX_KINDS - 1}.",
    f"`add_cards` cannot take cards away, or leave a pile with more than {_MOST_COPIES} of a kind.",
)
def add_cards(pile: Pile, card: int, copies: int) -> None:
    for _ in range(copies):
        add(pile, card)


@kernel
def _lacks(pile: Pile, card: int) -> bool:
    return not (0 <= card < MAX_KINDS and pile.copies[card] > 0)


@guarded_kernel(_lacks, "`remove_card` is given a card that is not in the pile.")
def remove_card(pile: Pile, card: int) -> None:
    remove(pile, card)


@kernel
def _is_empty(stream: Stream, pile: Pile) -> bool:
    return pile.cards <= 0


@guarded_kernel(_is_empty, "`draw_card` needs a pile that is not empty.")
def draw_card(stream: Stream, pile: Pile) -> int:
    """Take a random card out of a pile."""
    card = nth_card(pile, draw_below(stream, pile.cards))
    remove(pile, card)
    return card


def holds_a_pile(dtype: np.dtype[Any]) -> bool:
    return dtype.base == Pile.dtype or any(holds_a_pile(dtype.base[name]) for name in dtype.base.names or ())


def card_names(pile: Pile, names: Mapping[int, str]) -> list[str]:
    """List the names of a pile's cards. Kernels cannot call this."""
    return [names[card] for card in members(pile.kinds) for _ in range(pile.copies[card])]


def fill_pile(pile: Pile, cards: Iterable[int]) -> None:
    """Add some cards to a pile. Kernels cannot call this."""
    for card in cards:
        pile.cards += 1
        pile.kinds |= bit(card)
        pile.copies[card] += 1
