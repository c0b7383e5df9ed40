"""The districts, and what their powers do in words."""

from collections.abc import Sequence
from enum import IntEnum
from functools import cache
from pathlib import Path

from citadels_sim.games.citadels.options import MAX_CARDS, MAX_COST, Rules
from citadels_sim.games.citadels.words import (
    JAPANESE_COLOURS,
    MAX_KINDS,
    NO_CARD,
    NO_COLOUR,
    RANKS,
    Colour,
    Power,
    Trigger,
    Unique,
)
from citadels_sim.kit import bit, members
from citadels_sim.kit.advanced import (
    EFFECT,
    REQUIRED,
    Card,
    CardFile,
    Cards,
    Choice,
    ConflictError,
    InputError,
    Mask,
    Several,
    Switch,
    Text,
    Vocabulary,
    WholeNumber,
    is_meant_as_effect,
    japanese_colours,
    mask_of,
    normal,
    within_limit,
    word,
)

# What each built-in power does, in our own words. A name in braces is an option, or a column of the card.


POWER_HELP = {
    Power.HAUNTED_CITY: "At the end, it counts as whichever colour scores best.",
    Power.KEEP: "Rank 8 can neither destroy it nor take it.",
    Power.LABORATORY: "Once a turn, you may give up a card for {laboratory_gold} gold.",
    Power.SMITHY: "Once a turn, you may pay {smithy_price} gold for {smithy_cards} cards.",
    Power.OBSERVATORY: "You look at three cards when you gather cards.",
    Power.GRAVEYARD: "When a rival Warlord destroys a district, you may pay 1 gold to take it into your hand.",
    Power.LIBRARY: "You keep up to {library_keeps} of the cards that you gather.",
    Power.SCHOOL_OF_MAGIC: "For income, it counts as your character's colour.",
    Power.GREAT_WALL: "Rank 8 pays 1 gold more for each of your other districts.",
    Power.ARMORY: "In your turn, you may give it up to destroy a district in a city that is not complete.",
    Power.BASILICA: "It scores 1 more for each of your districts with an odd cost.",
    Power.CAPITOL: "It scores 3 more if three of your districts share a colour.",
    Power.FACTORY: "Your other purple districts cost 1 gold less.",
    Power.FRAMEWORK: "You may give it up in place of paying for a district.",
    Power.GOLD_MINE: "You get 1 more when you gather gold.",
    Power.IMPERIAL_TREASURY: "At the end, it scores 1 more for each gold that you have.",
    Power.IVORY_TOWER: "It scores 5 more if you have exactly one purple district.",
    Power.MAP_ROOM: "At the end, it scores 1 more for each card in your hand.",
    Power.MONUMENT: "It counts as two towards a complete city. You cannot build it once you have five districts.",
    Power.MUSEUM: "Once a turn, you may put a card under it. Each one scores 1.",
    Power.NECROPOLIS: "You may give up a district in place of paying for it.",
    Power.PARK: "If you end your turn with no cards, you draw two.",
    Power.POOR_HOUSE: "If you end your turn with no gold, you get 1.",
    Power.QUARRY: "You may build duplicates.",
    Power.SECRET_VAULT: "It cannot be built, and scores its value from your hand at the end.",
    Power.STABLES: "Building it uses none of the turn's builds.",
    Power.STATUE: "At the end, it scores 5 more if you have the crown.",
    Power.THEATER: "After the draft, you may swap a character with a rival, unseen.",
    Power.THIEVES_DEN: "You may pay for it with cards, each worth 1 gold.",
    Power.WISHING_WELL: "It scores 1 more for each of your purple districts.",
}


# The district cards, and the words that depend on them.


_DISTRICT_TYPES = {  # the rulebook's words for the colours
    "noble": Colour.YELLOW,
    "religious": Colour.BLUE,
    "trade": Colour.GREEN,
    "military": Colour.RED,
    "unique": Colour.PURPLE,
    "special": Colour.PURPLE,
}

COLOUR = Choice(REQUIRED, "Its colour.", tuple(Colour), japanese_colours(Colour) | _DISTRICT_TYPES)
_NO_INCOME = IntEnum("_NO_INCOME", {"NONE": NO_COLOUR})
INCOME = Choice(
    "none", "The colour that pays it a gold for each district.", (*Colour, *_NO_INCOME), COLOUR.aliases
)
CHARACTER_COLUMNS = {
    "rank": WholeNumber(REQUIRED, "Its place in the order of calls.", 1, RANKS),
    "income": INCOME,
}
POWER = Several("none", "Its power, named after the card that has it.", tuple(Power), {})

_RESERVED = frozenset(map(normal, ["none", *map(word, Colour), *JAPANESE_COLOURS]))
_COLOUR_POWERS = (Power.HAUNTED_CITY, Power.SCHOOL_OF_MAGIC)
_ONLY_ONE = (Power.MUSEUM, Power.THEATER)
_NAMES_OF_2016 = {"Battlefield": "Barracks", "Haunted City": "Haunted Quarter"}


def powers_of(card: Card) -> list[Power]:
    """It is never empty, since no power is `Power.NONE`."""
    return [Power[normal(each).upper()] for each in card["power"].split("+")]


def _check_card(card: Card) -> None:
    for name in _names(card):
        if normal(name) in _RESERVED:
            raise InputError(f'a card cannot be called "{name}": scripts use that word for something else.')
    if set(powers_of(card)) & set(_COLOUR_POWERS) and card["colour"] != word(Colour.PURPLE):
        raise InputError(f"{card['name']} has the power {card['power']}, so it must be purple.")


def _check_deck(cards: Sequence[Card]) -> None:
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
        "cost": WholeNumber(REQUIRED, "Gold to build it.", 0, MAX_COST),
        "copies": WholeNumber(1, "How many are in the deck.", 0, 100),
        "value": WholeNumber(None, "Its points, if they differ from its cost.", 0, MAX_COST),
        "power": POWER,
        "aliases": Text(None, "Other names for it, joined by +."),
        "optional": Switch(False, "It is in the deck only if the option `uniques` names it."),
        EFFECT: Text(None, "What it does, as in `build if is_red: gain 1`."),
    },
    check_card=_check_card,
    check_list=_check_deck,
    power_columns=("power", "value"),
    needs_power=lambda card: card["colour"] == word(Colour.PURPLE),
    powers={word(power): text for power, text in POWER_HELP.items()},
    is_effect=lambda cell: is_meant_as_effect(cell, [each.name.lower() for each in Trigger]),
)


def in_deck(rules: Rules, cards: Cards) -> list[Card]:
    """The kinds of card that play, in the order of their file."""
    listed = cards["cards"]
    if rules.uniques:
        named = _named_in(int(rules.uniques), listed)
        playing = [card for card in listed if card["name"] in named or not _needs_naming(card)]
    else:
        playing = [card for card in listed if not card["optional"]]
    playing = list(within_limit(playing, MAX_KINDS))
    if len(playing) > MAX_KINDS:
        raise ConflictError(
            f"the deck may have {MAX_KINDS} kinds of district at most, not {len(playing)}.", "cards"
        )
    if (size := sum(card["copies"] for card in playing)) > MAX_CARDS:
        raise ConflictError(f"the deck may have {MAX_CARDS} cards at most, not {size}.", "cards")
    for power in _ONLY_ONE:
        having = [card for card in playing if power in powers_of(card)]
        if sum(card["copies"] for card in having) > 1:
            raise ConflictError(f"the deck may have only one card with the power {word(power)}.", *having)
    return playing


def _named_in(uniques: Mask, listed: Sequence[Card]) -> set[str]:
    known = {
        normal(name).replace("'", ""): card["name"]
        for card in listed
        for name in (*_names(card), _NAMES_OF_2016.get(card["name"], ""))
    }
    chosen = [Unique(each) for each in members(uniques)]
    for unique in chosen:
        if normal(unique.name) not in known:
            raise ConflictError(
                f"uniques names the {word(unique)}, which the card file lacks.", "uniques", "cards"
            )
    return {known[normal(unique.name)] for unique in chosen}


def _needs_naming(card: Card) -> bool:
    """With `uniques` set. A purple that the user has made up, or has made of a basic district, needs none."""
    usual = _usual_cards().get(normal(card["name"]))
    is_unique = usual is not None and usual["colour"] == card["colour"] == word(Colour.PURPLE)
    return bool(card["optional"]) or is_unique


def by_number(cards: Sequence[Card]) -> list[Card]:
    """The cheapest come first, so the dearest of a set is its highest member."""
    return sorted(cards, key=lambda card: card["cost"])


def district_words(rules: Rules, cards: Cards) -> Vocabulary:
    districts = dict(enumerate(by_number(in_deck(rules, cards))))
    colours = {word(colour): colour for colour in Colour} | JAPANESE_COLOURS
    of_colour = {
        colour: mask_of(number for number, card in districts.items() if card["colour"] == word(colour))
        for colour in Colour
    }
    aliases = {name: of_colour[colour] for name, colour in colours.items()}
    aliases |= {name: bit(number) for number, card in districts.items() for name in _names(card)}
    taken = set(map(normal, aliases))
    absent = [name for card in (*_usual_cards().values(), *cards["cards"]) for name in _names(card)]
    aliases |= {name: 0 for name in absent if normal(name) not in taken}
    renamed = {
        old: new
        for old, new in _NAMES_OF_2016.items()
        if rules.uniques and aliases.get(old) == aliases.get(new)
    }
    names = {number: renamed.get(card["name"]) or card["name"] for number, card in districts.items()}
    return Vocabulary(names | {NO_CARD: "none"}, aliases)


def _names(card: Card) -> list[str]:
    return [card["name"], *filter(None, (card["aliases"] or "").split("+"))]


@cache
def _usual_cards() -> dict[str, Card]:
    """By their names' normal forms. A script may name these with any deck, and passes over those that are not in it."""
    return {normal(name): card for card in DISTRICTS.read(DISTRICTS.built_in) for name in _names(card)}
