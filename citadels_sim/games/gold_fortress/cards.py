"""The spirit and treasure cards, and the words that depend on them."""

from collections import Counter
from pathlib import Path

from citadels_sim.engine.bits import bit, members
from citadels_sim.engine.cards import Card, CardFile
from citadels_sim.engine.game import Cards, Vocabularies
from citadels_sim.engine.options import Number
from citadels_sim.engine.vocabulary import Vocabulary
from citadels_sim.games.gold_fortress.options import MAX_COLUMNS
from citadels_sim.games.gold_fortress.symbols import MAX_SYMBOL_KINDS, MOST_OF_A_KIND
from citadels_sim.games.gold_fortress.words import MAX_CARDS, MAX_KINDS, Move, Payment
from citadels_sim.inputs.errors import InputError
from citadels_sim.inputs.names import find, narrow, normal

UNSEEN, COMMENT = "?", "#"  # signs of a save file, which no card's name may be confused with

_COLUMNS = {"copies": Number(1, "How many are in the deck.", 0, 100)}
_SYMBOL = Number(0, "How many symbols of this kind it has.", 0, MOST_OF_A_KIND)

CARD_FILES = {
    f"{sort}s": CardFile(
        Path(__file__).with_name(f"{sort}s.csv"),
        f"A CSV file of {sort} cards, in place of the stand-ins.",
        _COLUMNS,
        other_columns=_SYMBOL,
    )
    for sort in ("spirit", "treasure")
}


def copies(listed: tuple[Card, ...]) -> Counter[str]:
    return Counter({card["name"]: card["copies"] for card in listed})


def mix(card: Card) -> tuple[int, ...]:
    """How many it has of each kind of symbol, in an order that is the same for both files."""
    return tuple(card[symbol] for symbol in sorted(_symbols(card), key=normal))


def _symbols(card: Card) -> list[str]:
    return [column for column in card if column not in ("name", *_COLUMNS)]


def vocabularies(cards: Cards) -> Vocabularies:
    return {
        "move": Vocabulary.of(Move),
        "spirit": Vocabulary({kind: card["name"] for kind, card in enumerate(cards["spirits"])}),
        "treasure": Vocabulary({kind: card["name"] for kind, card in enumerate(cards["treasures"])}),
        "column": Vocabulary({column: _columns_name(bit(column)) for column in range(MAX_COLUMNS)}),
        "payment": Vocabulary({payment: _columns_name(payment) for payment in range(1, bit(MAX_COLUMNS))}),
    }


def _columns_name(columns: Payment) -> str:
    numbers = [str(column + 1) for column in members(columns)]
    return f"column{'s' * (len(numbers) > 1)} {'&'.join(numbers)}"


def check_cards(cards: Cards) -> None:
    """Refuse two lists that do not make a game."""
    for file, other in [("spirits", "treasures"), ("treasures", "spirits")]:
        _check_size(file, cards[file])
        for symbol in _symbols(cards[file][0]):
            if not find(symbol, _symbols(cards[other][0])):
                raise InputError(
                    f'the {file} have a column "{symbol}", but the {other} do not. Every column but '
                    '"name" and "copies" is a kind of symbol, and both files need the same ones.'
                )
        for card in cards[file]:
            _check_card(card, [each["name"] for each in cards[other]])
    names: dict[tuple[int, ...], str] = {}
    for card in cards["spirits"]:
        if (twin := names.setdefault(mix(card), card["name"])) != card["name"]:
            raise InputError(
                f'the spirit cards "{twin}" and "{card["name"]}" have the same symbols, and so one name. '
                "List them in one row, with more copies."
            )


def _check_size(file: str, listed: tuple[Card, ...]) -> None:
    for what, size, most in [
        ("kinds of card", len(listed), MAX_KINDS),
        ("cards", copies(listed).total(), MAX_CARDS),
        ("kinds of symbol", len(_symbols(listed[0])), MAX_SYMBOL_KINDS),
    ]:
        if size > most:
            raise InputError(f"the {file} may have {most} {what} at most, not {size}.")


def _check_card(card: Card, names_in_other_file: list[str]) -> None:
    name = card["name"]
    if not any(mix(card)):
        raise InputError(f'the card "{name}" has no symbols.')
    if find(name, names_in_other_file):
        raise InputError(f'"{name}" names both a spirit card and a treasure. Rename one.')
    if narrow(name) == UNSEEN or COMMENT in narrow(name):
        raise InputError(f'a card cannot be called "{name}": a save file uses that sign for something else.')
