"""Which characters play, from the options and the number of players."""

from citadels_sim.engine.machine import MAX_SEATS
from citadels_sim.engine.settings.cards import ConflictError
from citadels_sim.engine.vocabulary import Vocabulary, word
from citadels_sim.games.citadels.options import Rules, Unnamed
from citadels_sim.games.citadels.sets import ROLES, SETS, Cast
from citadels_sim.games.citadels.words import JAPANESE_CHARACTERS, Character, Rank
from citadels_sim.inputs.names import normal
from citadels_sim.jit.bits import bit, members

_FEWEST_PLAYERS = {Character.EMPEROR: 3, Character.QUEEN: 5, Character.ARTIST: 3, Character.TAX_COLLECTOR: 3}
_STAND_INS = {Character.EMPEROR: Character.KING, Character.QUEEN: Character.ARTIST}


def _of_set(cast: Cast) -> list[Character]:
    return [Character[normal(name).upper()] for name in SETS[cast].characters.split()]


CLASSIC_CAST = _of_set(Cast.CLASSIC)


def cast_of(rules: Rules) -> list[Character]:
    """By rank. While the number of players is unknown, and so 0, nobody gives way and nobody is refused."""
    named, seats = _named(rules), int(rules.seats)
    needs_ninth = seats == MAX_SEATS or (seats == 3 and rules.three_need_nine)
    cast: dict[Rank, Character | None] = {Rank.NINE: Character.ARTIST if needs_ninth else None}
    cast |= {ROLES[each].rank: _suited(each, seats) for each in _of_set(Cast(rules.cast))}
    cast |= named
    for rank, character in named.items():
        if character is not None and _lacks_players(character, seats):
            fewest = _FEWEST_PLAYERS[character]
            problem = f"the {word(character)} needs {fewest} players or more, not {seats}."
            raise ConflictError(problem, "characters", _option(rank))
    if needs_ninth and cast[Rank.NINE] is None:
        problem = f"{seats} players need a character of rank 9, such as the artist."
        raise ConflictError(problem, "characters", _option(Rank.NINE))
    return [character for rank in Rank if (character := cast[rank]) is not None]


def _lacks_players(character: Character, seats: int) -> bool:
    return 0 < seats < _FEWEST_PLAYERS.get(character, 0)


def _suited(character: Character | None, seats: int) -> Character | None:
    while character is not None and _lacks_players(character, seats):
        character = _STAND_INS.get(character)
    return character


def _option(rank: Rank) -> str:
    return f"rank_{rank + 1}"


def _named(rules: Rules) -> dict[Rank, Character | None]:
    """The ranks that the user has filled, or emptied."""
    named: dict[Rank, Character | None] = {}
    for character in map(Character, members(int(rules.characters))):
        rank = ROLES[character].rank
        if (rival := named.get(rank)) is not None:
            problem = f"the {word(rival)} and the {word(character)} both have rank {rank + 1}."
            raise ConflictError(f"{problem} Name one of them.", "characters")
        named[rank] = character
    if len(named.keys() - {Rank.NINE}) == Rank.NINE:  # a whole cast
        named.setdefault(Rank.NINE, None)
    for rank in Rank:
        if (chosen := int(getattr(rules, _option(rank)))) != Unnamed.AS_CAST:
            named[rank] = None if chosen == Unnamed.NONE else Character(chosen)
    return named


def character_words(cast: list[Character]) -> Vocabulary:
    """Every character and rank is a valid name. One that is not in the cast names nothing."""
    masks = {character: bit(cast.index(character)) if character in cast else 0 for character in Character}
    aliases = {f"rank {rank + 1}": bit(rank) if rank < len(cast) else 0 for rank in Rank}
    aliases |= {word(character): mask for character, mask in masks.items()}
    aliases |= {name: masks[character] for name, character in JAPANESE_CHARACTERS.items()}
    return Vocabulary(dict(enumerate(map(word, cast))), aliases, is_usual=cast == CLASSIC_CAST)
