"""The guest cards, and the words that depend on them."""

from collections.abc import Sequence
from enum import IntEnum
from functools import cache
from pathlib import Path

from citadels_sim.games.bloody_inn.state import (
    MAX_GUESTS,
    MAX_KINDS,
    MAX_RANK,
    NO_CARD,
    NO_COLOUR,
    PEASANT,
    ROOMS,
    Colour,
    Exchange,
    Kind,
    Move,
    Payment,
    Power,
    Source,
    Trigger,
)
from citadels_sim.kit import bit
from citadels_sim.kit.advanced import (
    EFFECT,
    REQUIRED,
    Card,
    CardFile,
    Cards,
    Choice,
    InputError,
    Several,
    Text,
    Vocabularies,
    Vocabulary,
    WholeNumber,
    find,
    is_meant_as_effect,
    japanese_colours,
    mask_of,
    normal,
    within_limit,
    word,
)

_JAPANESE_COLOURS = japanese_colours(Colour) | dict.fromkeys(("警察", "警官"), Colour.POLICE)

_COLOURLESS = IntEnum("_COLOURLESS", {"NONE": NO_COLOUR})
_SPELLINGS = _JAPANESE_COLOURS | dict.fromkeys(
    ("colourless", "colorless", "neutral", "無色"), _COLOURLESS(NO_COLOUR)
)

COLOUR = Choice(REQUIRED, "Its colour, which gives its aptitude.", (*Colour, *_COLOURLESS), _SPELLINGS)
POWER = Several("none", "What its annex does, besides paying `at_once`.", tuple(Power), {})

_PAYING_POWERS = (Power.PER_ANNEX, Power.GARDENS, Power.PER_EXIT, Power.GREENHOUSE)
_PEASANT_NAMES = ("Peasant", "小作人")
_POWER_HELP = {
    Power.PER_ANNEX: "When built, it pays {amount}F for each of your annexes of its colour, itself included.",
    Power.PARLOR: "Your bribes need one accomplice fewer.",
    Power.WORKSHOP: "Your builds need one accomplice fewer.",
    Power.CELLAR: "Your burials need one accomplice fewer.",
    Power.STORE: "One action bribes any number of guests, for the sum of their ranks.",
    Power.BUTCHERS_SHOP: "One action kills any number of guests, for the sum of their ranks.",
    Power.CRYPT: "One action buries any number of corpses, for the sum of their ranks.",
    Power.BREWERY: "One action takes up to four peasants.",
    Power.CHAPEL: "Every accomplice that you play for a burial stays in your hand.",
    Power.DISTILLERY: "One accomplice needs no wage.",
    Power.GARDENS: "It pays {amount}F every morning.",
    Power.ROOM: "When built, a white room becomes yours.",
    Power.ROOM_SERVICE: "When built, it marks an unmarked open room. Each guest who arrives there pays you their rank.",
    Power.PER_EXIT: "At the end, it pays {amount}F for each card of its colour in the exit stack.",
    Power.GREENHOUSE: "At the end, it pays {amount}F for each of your checks.",
}


def _check_card(card: Card) -> None:
    name, powers = card["name"], POWER.listed(card["power"])
    for each in (name, *_aliases(card)):
        if find(each, ["none", *_PEASANT_NAMES, *map(word, Colour)]):
            raise InputError(f'a guest cannot be called "{each}": scripts use that word for something else.')
    if not card["annex"] and (card["at_once"] or powers != [Power.NONE]):
        raise InputError(f"{name} has a `power` or `at_once`, so it needs a name in the column `annex`.")
    if not card["annex"] and normal(card.get(EFFECT) or "none") != "none":
        raise InputError(
            f"{name} has an `effect`, which acts once it is built, so it needs a name in the column `annex`."
        )
    if card["amount"] and not set(powers) & set(_PAYING_POWERS):
        raise InputError(
            f"{name} has an `amount`, but its power is {card['power']}. "
            f"Only these use one: {', '.join(map(word, _PAYING_POWERS))}."
        )


def _check_deck(listed: Sequence[Card]) -> None:
    if (kinds := len(within_limit(listed, MAX_KINDS))) > MAX_KINDS:
        raise InputError(f"the deck may have {MAX_KINDS} kinds of guest at most, not {kinds}.")
    if (size := sum(card["copies"] for card in listed)) > MAX_GUESTS:
        raise InputError(f"the deck may have {MAX_GUESTS} guests at most, not {size}.")


GUESTS = CardFile(
    Path(__file__).with_name("guests.csv"),
    "A file of guests, in place of the game's own.",
    {
        "colour": COLOUR,
        "rank": WholeNumber(
            REQUIRED, "Accomplices that an action on it needs, and its annex's space.", 0, MAX_RANK
        ),
        "copies": WholeNumber(1, "How many are in the deck.", 0, 100),
        "money": WholeNumber(REQUIRED, "Its pocket money.", 0, 100),
        "annex": Text(None, "The name of its annex. With none, it builds nothing."),
        "at_once": WholeNumber(0, "Francs that its annex pays when built.", 0, 100),
        "power": POWER,
        "amount": WholeNumber(0, "The francs of a power that pays.", 0, 100),
        "aliases": Text(None, "Other names for it, joined by +."),
        EFFECT: Text(None, "What its annex does, as in `bury: gain 2`."),
    },
    check_card=_check_card,
    check_list=_check_deck,
    power_columns=("power", "amount", "annex", "at_once"),
    needs_power=lambda card: card["colour"] not in (word(Colour.POLICE), "none"),
    powers={word(power): text for power, text in _POWER_HELP.items()},
    is_effect=lambda cell: is_meant_as_effect(cell, [each.name.lower() for each in Trigger]),
)


def guest_kinds(cards: Cards) -> dict[Kind, Card]:
    """The guests by number. The peasant and the lowest ranks come first, so a set's best is its highest."""
    ordered = sorted(within_limit(cards["cards"], MAX_KINDS), key=lambda card: (card["rank"], card["money"]))
    return dict(enumerate(ordered, PEASANT + 1))


def vocabularies(cards: Cards) -> Vocabularies:
    guests = guest_kinds(cards)
    names = {PEASANT: _PEASANT_NAMES[0]} | {kind: card["name"] for kind, card in guests.items()}
    aliases = {name: bit(kind) for kind, name in names.items()} | dict.fromkeys(_PEASANT_NAMES, bit(PEASANT))
    for colour in map(word, Colour):
        aliases[colour] = mask_of(kind for kind, card in guests.items() if card["colour"] == colour)
    aliases.setdefault(
        "colourless", mask_of(kind for kind, card in guests.items() if card["colour"] == "none")
    )
    for kind, card in guests.items():
        for name in _other_names(card):
            if find(name, names.values()) is None:
                known = find(name, aliases) or name  # several guests may build one annex
                aliases[known] = aliases.get(known, 0) | bit(kind)
    absent = [*_usual_names(), *(card["name"] for card in cards["cards"])]
    aliases |= {name: 0 for name in absent if not find(name, aliases)}
    return {
        "card": Vocabulary(names | {NO_CARD: "none"}, aliases),
        "room": Vocabulary({room: f"room {room}" for room in range(ROOMS)}),
        "move": Vocabulary.of(Move),
        "exchange": Vocabulary.of(Exchange),
        "payment": Vocabulary.of(Payment),
        "source": Vocabulary.of(Source),
    }


def _aliases(card: Card) -> list[str]:
    return [name for name in map(str.strip, (card["aliases"] or "").split("+")) if name]


def _other_names(card: Card) -> list[str]:
    """A script may call a guest by the name of its annex."""
    annex = card["annex"]
    return [*([annex] if annex and not find(annex, ["none", *map(word, Colour)]) else []), *_aliases(card)]


@cache
def _usual_names() -> list[str]:
    """A script may name these with any deck, and passes over those that are not in it."""
    return [name for card in GUESTS.read(GUESTS.built_in) for name in (card["name"], *_other_names(card))]
