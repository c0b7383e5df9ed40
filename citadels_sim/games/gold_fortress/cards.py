"""The cards, and the tables that follow from them."""

from collections import Counter
from collections.abc import Sequence
from itertools import product
from pathlib import Path

from citadels_sim.games.gold_fortress.options import MAX_COLUMNS, CardList, Rules
from citadels_sim.games.gold_fortress.symbols import MAX_SYMBOL_KINDS, MOST_OF_A_KIND, packed
from citadels_sim.games.gold_fortress.words import MAX_CARDS, MAX_KINDS, Move, Payment
from citadels_sim.kit import bit, members
from citadels_sim.kit.advanced import (
    Card,
    CardFile,
    Cards,
    ConflictError,
    InputError,
    Vocabularies,
    Vocabulary,
    WholeNumber,
    narrow,
    normal,
    within_limit,
)

UNSEEN, COMMENT = "?", "#"  # signs of a save file, which no card's name may be confused with

_COLUMNS = {"copies": WholeNumber(1, "How many are in the deck.", 0, 100)}
_SYMBOL = WholeNumber(0, "How many symbols of this kind it has.", 0, MOST_OF_A_KIND)


def copies(listed: Sequence[Card]) -> Counter[str]:
    return Counter({card["name"]: card["copies"] for card in listed})


def numbered(listed: Sequence[Card]) -> Sequence[Card]:
    return within_limit(listed, MAX_KINDS)


def mixes(cards: Cards) -> dict[str, tuple[int, ...]]:
    """By a card's name: how many it has of each kind of symbol, in one order for both files."""
    kinds = _kinds_of_symbol(cards)
    carried = {card["name"]: symbols_on(card) for listed in cards.values() for card in listed}
    return {name: tuple(symbols[kind] for kind in kinds) for name, symbols in carried.items()}


def _kinds_of_symbol(cards: Cards) -> list[str]:
    return sorted(symbols_on(cards["spirits"][0]).keys() & symbols_on(cards["treasures"][0]).keys())


def symbols_on(card: Card) -> dict[str, int]:
    return {normal(column): number for column, number in card.items() if column not in ("name", *_COLUMNS)}


def _check_card(card: Card) -> None:
    name = card["name"]
    if not any(symbols_on(card).values()):
        raise InputError(f'the card "{name}" has no symbols.')
    if narrow(name) == UNSEEN or COMMENT in narrow(name):
        raise InputError(f'a card cannot be called "{name}": a save file uses that sign for something else.')


def _check_size(listed: Sequence[Card]) -> None:
    for what, size, most in [
        ("kinds of card", len(numbered(listed)), MAX_KINDS),
        ("cards", copies(listed).total(), MAX_CARDS),
    ]:
        if size > most:
            raise InputError(f"a deck may have {most} {what} at most, not {size}.")


def _check_spirits(listed: Sequence[Card]) -> None:
    _check_size(listed)
    owners: dict[frozenset[tuple[str, int]], Card] = {}
    for card in listed:
        if (twin := owners.setdefault(frozenset(symbols_on(card).items()), card)) is not card:
            raise ConflictError(
                f'the spirit cards "{twin["name"]}" and "{card["name"]}" have the same symbols, and so one '
                "name. List them in one row, with more copies.",
                twin,
                card,
            )


CARD_FILES = {
    f"{sort}s": CardFile(
        Path(__file__).with_name(f"{sort}s.csv"),
        f"A file of {sort} cards, in place of the stand-ins.",
        _COLUMNS,
        other_columns=_SYMBOL,
        check_card=_check_card,
        check_list=check_list,
    )
    for sort, check_list in [("spirit", _check_spirits), ("treasure", _check_size)]
}


def vocabularies(cards: Cards) -> Vocabularies:
    return {
        "move": Vocabulary.of(Move),
        "spirit": Vocabulary({kind: card["name"] for kind, card in enumerate(numbered(cards["spirits"]))}),
        "treasure": Vocabulary(
            {kind: card["name"] for kind, card in enumerate(numbered(cards["treasures"]))}
        ),
        "column": Vocabulary({column: _columns_name(bit(column)) for column in range(MAX_COLUMNS)}),
        "payment": Vocabulary({payment: _columns_name(payment) for payment in range(1, bit(MAX_COLUMNS))}),
    }


def _columns_name(columns: Payment) -> str:
    numbers = [str(column + 1) for column in members(columns)]
    return f"columns {'&'.join(numbers)}" if len(numbers) > 1 else f"column {numbers[0]}"


def check_together(cards: Cards) -> None:
    """Refuse two lists that do not make a game."""
    kinds = _kinds_of_symbol(cards)
    for file, other in [("spirits", "treasures"), ("treasures", "spirits")]:
        for card in cards[file]:
            for column, number in card.items():
                if number and normal(column) in symbols_on(card).keys() - kinds:
                    raise ConflictError(
                        f'the {file} have a column "{column}", but the {other} do not. A column of numbers '
                        f"is a kind of symbol, which both files need. Begin a note's heading with {COMMENT}.",
                        file,
                        other,
                    )
    if len(kinds) > MAX_SYMBOL_KINDS:
        raise ConflictError(
            f"the cards may have {MAX_SYMBOL_KINDS} kinds of symbol at most, not {len(kinds)}.", *cards
        )
    for spirit, treasure in product(cards["spirits"], cards["treasures"]):
        if normal(spirit["name"]) == normal(treasure["name"]):
            raise ConflictError(
                f'"{spirit["name"]}" names both a spirit card and a treasure. Rename one.', spirit, treasure
            )


# Fill in the tables that follow from the cards, and refuse options that cannot be played.


def prepare(rules: Rules, cards: Cards) -> None:
    check_together(cards)
    mix = mixes(cards)
    _prepare_list(rules.spirits, cards["spirits"], mix)
    _prepare_list(rules.treasures, cards["treasures"], mix)
    for option, most, limit, set_by in [
        ("opening_tasks", rules.max_tasks, "max_tasks", "max_tasks"),
        ("opening_tasks", rules.treasures.cards, "the number of treasure cards", "treasures"),
        ("treasures_to_win", rules.treasures.cards, "the number of treasure cards", "treasures"),
        ("sanctum", rules.spirits.cards, "the number of spirit cards", "spirits"),
    ]:
        if (value := getattr(rules, option)) > most:
            raise ConflictError(f"{option} is {value}, which is more than {limit}, {most}.", option, set_by)


def _prepare_list(card_list: CardList, cards: tuple[Card, ...], mix: dict[str, tuple[int, ...]]) -> None:
    for kind, card in enumerate(numbered(cards)):
        card_list.symbols[kind] = packed(mix[card["name"]])
        for _ in range(card["copies"]):
            card_list.deck[card_list.cards] = kind
            card_list.cards += 1
