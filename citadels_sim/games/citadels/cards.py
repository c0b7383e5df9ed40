"""The district cards, and the words that depend on them."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

from citadels_sim.engine.bits import bit, mask_of
from citadels_sim.engine.cards import REQUIRED, Card, CardFile
from citadels_sim.engine.game import Cards, Vocabularies
from citadels_sim.engine.options import Choice, Number, Text
from citadels_sim.engine.vocabulary import Vocabulary, japanese_colours, word
from citadels_sim.games.citadels.options import MAX_CARDS, MAX_COST
from citadels_sim.games.citadels.words import (
    JAPANESE_CHARACTERS,
    JAPANESE_COLOURS,
    MAX_KINDS,
    NO_CARD,
    Character,
    Colour,
    Move,
    Power,
)
from citadels_sim.inputs.errors import InputError
from citadels_sim.inputs.names import find, normal

COLOUR = Choice(REQUIRED, "Its colour.", tuple(Colour), japanese_colours(Colour))
POWER = Choice("none", "Its power, named after the card that has it.", tuple(Power), {})

_COLOUR_POWERS = (Power.HAUNTED_CITY, Power.SCHOOL_OF_MAGIC)


def _check_card(card: Card) -> None:
    for name in _names(card):
        if find(name, ["none", *map(word, Colour), *JAPANESE_COLOURS]):
            raise InputError(f'a card cannot be called "{name}": scripts use that word for something else.')
    if POWER.member(card["power"]) in _COLOUR_POWERS and card["colour"] != word(Colour.PURPLE):
        raise InputError(f"{card['name']} has the power {card['power']}, so it must be purple.")


def _check_deck(cards: Sequence[Card]) -> None:
    if len(cards) > MAX_KINDS:
        raise InputError(f"the deck may have {MAX_KINDS} kinds of district at most, not {len(cards)}.")
    if (size := sum(card["copies"] for card in cards)) > MAX_CARDS:
        raise InputError(f"the deck may have {MAX_CARDS} cards at most, not {size}.")
    owners: dict[str, Card] = {}
    for card in cards:
        for name in _names(card):
            if (owner := owners.setdefault(normal(name), card)) is not card:
                raise InputError(f'"{name}" names both {owner["name"]} and {card["name"]}.')


DISTRICTS = CardFile(
    Path(__file__).with_name("districts.csv"),
    "A file of districts, in place of the game's own.",
    {
        "colour": COLOUR,
        "cost": Number(REQUIRED, "Gold to build it.", 0, MAX_COST),
        "copies": Number(1, "How many are in the deck.", 0, 100),
        "value": Number(None, "Its points, if they differ from its cost.", 0, MAX_COST),
        "power": POWER,
        "aliases": Text(None, "Other names for it, joined by +."),
    },
    check_card=_check_card,
    check_list=_check_deck,
)


def kinds(cards: Cards) -> list[Card]:
    """The cards by number. The cheapest come first, so the dearest of a set is its highest member."""
    return sorted(cards["cards"], key=lambda card: card["cost"])


def vocabularies(cards: Cards) -> Vocabularies:
    districts = dict(enumerate(kinds(cards)))
    colours = {word(colour): colour for colour in Colour} | JAPANESE_COLOURS
    aliases = {
        name: mask_of(number for number, card in districts.items() if card["colour"] == word(colour))
        for name, colour in colours.items()
    }
    aliases |= {name: bit(number) for number, card in districts.items() for name in _names(card)}
    aliases |= {name: 0 for name in _usual_names() if not find(name, aliases)}
    return {
        "character": Vocabulary.of(Character, JAPANESE_CHARACTERS),
        "move": Vocabulary.of(Move),
        "district": Vocabulary(
            {number: card["name"] for number, card in districts.items()} | {NO_CARD: "none"}, aliases
        ),
    }


def _names(card: Card) -> list[str]:
    return [card["name"], *filter(None, (card["aliases"] or "").split("+"))]


@cache
def _usual_names() -> list[str]:
    """A script may name these with any deck, and passes over those that are not in it."""
    return [name for card in DISTRICTS.read(DISTRICTS.built_in) for name in _names(card)]
