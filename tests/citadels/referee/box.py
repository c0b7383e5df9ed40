"""The characters and districts in the box, and which of them a game's options choose."""

from dataclasses import dataclass
from functools import cached_property

COLOURS = ("yellow", "blue", "green", "red", "purple")

BY_RANK = {
    1: ["assassin", "witch", "magistrate"],
    2: ["thief", "spy", "blackmailer"],
    3: ["magician", "wizard", "seer"],
    4: ["king", "emperor", "patrician"],
    5: ["bishop", "abbot", "cardinal"],
    6: ["merchant", "alchemist", "trader"],
    7: ["architect", "navigator", "scholar"],
    8: ["warlord", "diplomat", "marshal"],
    9: ["queen", "artist", "tax-collector"],
}
RANK = {character: rank for rank, characters in BY_RANK.items() for character in characters}

CASTS = {
    "classic": "assassin thief magician king bishop merchant architect warlord",
    "ambitious-aristocrats": "magistrate thief wizard patrician bishop trader architect marshal queen",
    "cunning-agents": "witch blackmailer magician emperor abbot alchemist architect warlord tax-collector",
    "illustrious-emissaries": "witch spy seer emperor bishop merchant scholar diplomat artist",
    "devious-dignitaries": "magistrate blackmailer wizard king abbot alchemist navigator marshal queen",
    "tenacious-delegates": "assassin spy seer king cardinal trader scholar diplomat artist",
    "vicious-nobles": "assassin thief magician patrician cardinal merchant navigator warlord tax-collector",
}

OLDER_ONLY = ["graveyard", "university"]
IN_ALL_EDITIONS = [
    "dragon-gate",
    "great-wall",
    "haunted-quarter",
    "keep",
    "laboratory",
    "library",
    "observatory",
    "school-of-magic",
    "smithy",
]
NEW_IN_2016 = [
    "armory",
    "basilica",
    "capitol",
    "factory",
    "framework",
    "gold-mine",
    "imperial-treasury",
    "ivory-tower",
    "map-room",
    "monument",
    "museum",
    "necropolis",
    "park",
    "poor-house",
    "quarry",
    "secret-vault",
    "stables",
    "statue",
    "theater",
    "thieves-den",
    "wishing-well",
]
RENAMED = {"Battlefield": "Barracks", "Haunted City": "Haunted Quarter"}


@dataclass(frozen=True)
class Card:
    name: str
    colour: str
    cost: int
    value: int
    power: str
    copies: int
    effect: str | None

    @cached_property
    def powers(self):
        return listed(self.power)


@dataclass(frozen=True)
class Character:
    name: str
    rank: int
    income: str = "none"
    effect: str | None = None


def slug(name):
    return name.lower().replace("'", "").replace(" ", "-")


def listed(option):
    return [] if option == "none" else option.split("+")


def needs_rank_9(rules, players):
    return players == 8 or (players == 3 and rules.three_need_nine)


def new_characters(rules):
    """Those that the rules add, by name."""
    return {row["name"]: Character(**row) for row in getattr(rules, "character", [])}


def cast_of(rules, players):
    """The characters in play, by rank. Only those of a named set give way to the table."""
    cast = {RANK[character]: character for character in CASTS[rules.cast].split()}
    if players == 2:
        cast.pop(9, None)
        cast[4] = "king" if cast[4] == "emperor" else cast[4]
    if (cast.get(9) == "queen" and players < 5) or (9 not in cast and needs_rank_9(rules, players)):
        cast[9] = "artist"

    named = {RANK[character]: character for character in listed(rules.characters)}
    cast = named if named.keys() >= set(range(1, 9)) else cast | named
    for rank in BY_RANK:
        if (character := getattr(rules, f"rank_{rank}")) != "as-cast":
            cast[rank] = character
    cast |= {character.rank: name for name, character in new_characters(rules).items()}
    return [cast[rank] for rank in sorted(cast) if cast[rank] != "none"]


def cards_of(rules):
    """The kinds of card in the deck, by name."""
    uniques = listed(rules.uniques)
    left_out = {*OLDER_ONLY, *IN_ALL_EDITIONS, *NEW_IN_2016} - set(uniques)
    cards = {}
    for row in rules.cards:
        name = RENAMED.get(row["name"], row["name"]) if uniques else row["name"]
        is_out = row["colour"] == "purple" and slug(name) in left_out if uniques else row["optional"]
        if row["copies"] > 0 and not is_out:
            value = row["cost"] if row["value"] is None else row["value"]
            cards[name] = Card(
                name, row["colour"], row["cost"], value, row["power"], row["copies"], row["effect"]
            )
    return cards


def effects_of(rules, cards, cast):
    """The text of each holder's effects, by name: districts from the cheapest up, and then characters."""
    texts = {card.name: card.effect for card in sorted(cards.values(), key=lambda card: card.cost)}
    new = new_characters(rules)
    texts |= {
        name: new[name].effect if name in new else getattr(rules, f"{name}.effect", None) for name in cast
    }
    return {name: text for name, text in texts.items() if text}
