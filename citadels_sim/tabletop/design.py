"""`Design`: all that a game's classes declare, read and checked. `Setting` adds one set of rules and a table size."""

import inspect
import re
from collections import namedtuple
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from keyword import iskeyword
from types import CodeType, FunctionType
from typing import Any

from citadels_sim.engine.cards import CardFile
from citadels_sim.engine.game import Cards as CardLists
from citadels_sim.engine.machine import MAX_SEATS
from citadels_sim.engine.options import Option, WholeNumber
from citadels_sim.inputs.errors import InputError, error_context
from citadels_sim.inputs.names import normal, spelling
from citadels_sim.jit.checks import is_users, place_in
from citadels_sim.jit.digests import globals_read
from citadels_sim.tabletop.decks import Card, Cards, Face, Word
from citadels_sim.tabletop.pieces import OTHERS, OWNER, Game, Player, Players, Secret, WordChoice, Zone

LIMIT = 1 << 30  # every number is smaller than this, in size
_SETTINGS = ("players", "lowest_wins", "cooperative", "scripts", "designer")
_SUBJECTS = ("card", "player", "number", "word")
_RESERVED = {"seat", "game", "left", "right", "choose", "wants_to"}, {"rounds", "roll", "pick", "debug"}


@dataclass(frozen=True)
class Member:
    """A field, a secret or a zone of the game, or of each player."""

    name: str
    is_players: bool
    value: Any  # as it was declared


class Design:
    def __init__(self, game: type[Game]) -> None:
        self.game, self.place = game, _place_of(game)
        with error_context(self.place):
            self._read_players()
            self.options: dict[str, Option] = {}
            self.fields: list[Member] = []
            self.secrets: list[Member] = []
            self.zones: list[Member] = []  # the game's, and then those that each player has
            self.metrics: list[Member] = []
            self.features: list[Member] = []
            self._read_class(game, False)
            self.shared_zones = len(self.zones)
            self._read_class(self.player, True)
            if "score" not in declared_in(self.player):
                self.fields.append(Member("score", True, 0))
            self._read_decks()

    def _read_players(self) -> None:
        players = getattr(self.game, "players", None)
        if not (
            isinstance(players, Players)
            and isinstance(players.kind, type)
            and issubclass(players.kind, Player)
        ):
            raise InputError(
                f"{self.game.__name__} needs `players = Players(YOUR_PLAYER_CLASS, FEWEST, MOST)`."
            )
        fewest, most = players.fewest, players.most or players.fewest
        if not (type(fewest) is type(most) is int and 1 <= fewest <= most <= MAX_SEATS):
            raise InputError(f"`Players` takes the fewest and the most that may play, from 1 to {MAX_SEATS}.")
        self.player, self.counts = players.kind, range(fewest, most + 1)
        self.usual = players.usual or min(max(fewest, 4), most)
        if self.usual not in self.counts:
            raise InputError(f"`usual` must be from {fewest} to {most}.")
        if self.game.play is Game.play:
            raise InputError(f"{self.game.__name__} needs a method `play`, with the rules.")

    def _read_class(self, owner: type, is_players: bool) -> None:
        for name, value in declared_in(owner).items():
            if name == "__init__":
                raise InputError(
                    f"{owner.__name__} cannot have `__init__`. Write its fields in the class, as in `gold = 2`, "
                    "and set up the game at the start of `play`.",
                    _place_of_code(value.__code__),
                )
            if name in _RESERVED[not is_players]:
                raise InputError(f"{owner.__name__} already has a `{name}`. Give yours another name.")
            if hasattr(value, "is_feature"):
                self._add_feature(Member(name, is_players, value))
            if isinstance(value, Option):
                self._add_option(name, value)
            if isinstance(value, FunctionType | property | staticmethod | classmethod | type | Cards):
                self.metrics += [Member(name, is_players, value)] if hasattr(value, "is_metric") else []
            elif isinstance(value, Secret):
                self.secrets.append(Member(name, is_players, value.initial))
            elif not name.startswith("__") and (is_players or name not in _SETTINGS):
                zones = [Member(path, is_players, zone) for path, zone in _zones_in(name, value)]
                self.zones += zones
                is_constant = name.isupper() and not zones and not isinstance(value, Option)
                self.fields += (
                    [] if isinstance(value, Zone) or is_constant else [Member(name, is_players, value)]
                )

    def _add_feature(self, feature: Member) -> None:
        code = feature.value.__code__
        if not feature.is_players or code.co_argcount > 2 or subject_of(feature) not in (None, *_SUBJECTS):
            raise InputError(
                f"a feature is a method of the players' class. Any parameter is called {' or '.join(_SUBJECTS)}.",
                _place_of_code(code),
            )
        self.features.append(feature)

    def _add_option(self, name: str, option: Option) -> None:
        if name in self.options:
            raise InputError(f"there are two options called `{name}`. Rename one.")
        option.parse(option.default, f"the default of {name}")
        if isinstance(option, WholeNumber) and max(-option.low, option.high) >= LIMIT:
            raise InputError(
                f"the option {name} may be {option.allowed}, and a number must be under {LIMIT:,}."
            )
        self.options[name] = option

    def _read_decks(self) -> None:
        if len({id(each.value) for each in self.zones}) < len(self.zones):
            raise InputError(
                "one Zone is listed twice. Make each afresh, as in `[Zone() for _ in range(4)]`."
            )
        homes: dict[Cards, str] = {}
        for each in self.zones:
            if not each.is_players and each.value._seen_by in (OWNER, OTHERS):
                raise InputError(
                    f"`{each.name}` is the game's, so it has no owner. It is seen by EVERYONE or NOBODY."
                )
            if each.value._deck:
                homes.setdefault(each.value._deck, re.sub(r"\W+", "_", each.name).strip("_"))
        self.decks: list[Cards] = list(homes)
        names = ["cards"] if len(homes) == 1 else list(homes.values())
        self.files: dict[str, CardFile] = {name: deck.read() for name, deck in zip(names, homes, strict=True)}
        if len(self.files) < len(homes) or self.files.keys() & self.options.keys():
            raise InputError(
                "a list of cards goes by the name of its first zone, or `cards`. That name is taken."
            )
        self.columns: dict[str, Option] = {"name": Word("", "The card's name.")}
        for name, column in (item for file in self.files.values() for item in file.columns.items()):
            if type(self.columns.setdefault(name, column)) is not type(column):
                raise InputError(
                    f'the column "{name}" holds numbers in one list of cards, and not in another.'
                )

    @property
    def attributes(self) -> list[str]:
        """The columns whose names Python can spell."""
        return [
            each for each in self.columns if each.isidentifier() and not (iskeyword(each) or each[0] == "_")
        ]

    def zone_number(self, place: int, seat: int) -> int:
        """Number the zone that is declared at `place`, as a seat has it."""
        return place + seat * (len(self.zones) - self.shared_zones) if place >= self.shared_zones else place

    def seated_zones(self, seats: int) -> Iterator[tuple[Member, int]]:
        """Yield every zone at a table, in the order of their numbers, with its owner's seat."""
        yield from ((each, -1) for each in self.zones[: self.shared_zones])
        yield from ((each, seat) for seat in range(seats) for each in self.zones[self.shared_zones :])

    @cached_property
    def spellings(self) -> list[str]:
        """The words that the rules may compare a card's with, and the names of their methods."""
        members = [declared_in(each) for each in (self.game, self.player)]
        methods = [
            name for each in members for name, value in each.items() if isinstance(value, FunctionType)
        ]
        return list(dict.fromkeys([*_words_in([list(each.values()) for each in members], set()), *methods]))

    @cached_property
    def usual_cards(self) -> CardLists:
        return {name: file.held for name, file in self.files.items()}

    def setting(
        self, seats: int, options: Mapping[str, Any] | None = None, cards: CardLists | None = None
    ) -> "Setting":
        """`options` are as the rules record has them."""
        usual = {name: each.encode(each.default) for name, each in self.options.items()}
        values = {
            name: option.words[value] if isinstance(option := self.options[name], WordChoice) else value
            for name, value in (options or usual).items()
        }
        return Setting(self, seats, values, self.faces(cards or self.usual_cards))

    def faces(self, cards: CardLists) -> list[tuple[int, Face]]:
        """Return each kind of card, after the number of its deck. Its words are spelt as the rules spell them."""
        known = {normal(each): each for each in reversed(self.spellings)}
        known.setdefault("none", "")

        def spelt(value: object) -> object:
            if not isinstance(value, str) or value in self.spellings:
                return value
            return known.setdefault(normal(value), value) if value else ""

        return [
            (deck, {name: spelt(card.get(name, column.default)) for name, column in self.columns.items()})
            for deck, file in enumerate(self.files)
            for card in cards[file]
        ]


@dataclass(frozen=True)
class Setting:
    design: Design
    seats: int
    options: Mapping[str, Any]
    faces: Sequence[tuple[int, Face]]

    @cached_property
    def cards(self) -> list[tuple[int, int]]:
        """The kind of each card in the game, and the number of the zone in which it starts."""
        return [
            (kind, number)
            for number, (zone, _) in enumerate(self.design.seated_zones(self.seats))
            for kind, (deck, face) in enumerate(self.faces)
            if self.design.decks[deck] is zone.value._deck
            for _ in range(self._copies(zone, face))
        ]

    @cached_property
    def kinds(self) -> dict[Cards, list[Any]]:
        kind = namedtuple("Kind", self.design.attributes)  # type: ignore[misc]
        rows = [(deck, kind(*map(face.get, kind._fields))) for deck, face in self.faces]
        return {
            cards: [row for deck, row in rows if deck == number]
            for number, cards in enumerate(self.design.decks)
        }

    def _copies(self, zone: Member, face: Face) -> int:
        copies, where = zone.value._copies, zone.value._where
        with error_context(f"{self.design.place}, `{zone.name}`"):
            try:
                if where and not where(Card(face)):
                    return 0
            except Exception as error:
                raise InputError(f"its `where` fails: {error}") from error
            found = face[spelling(copies, face, "column")] if isinstance(copies, str) else copies
            if not isinstance(found, int):
                raise InputError("`copies` is a number, or the name of a column of numbers.")
        return found


def subject_of(feature: Member) -> str | None:
    """Return the kind of option that a feature describes, or None if it describes the position."""
    code: CodeType = feature.value.__code__
    return code.co_varnames[1] if code.co_argcount > 1 else None


def declared_in(owner: type) -> dict[str, Any]:
    """Return the attributes that a user's class and its bases have, less ours."""
    bases = (each for each in reversed(owner.__mro__) if each not in (Game, Player, object))
    return {name: value for each in bases for name, value in vars(each).items() if name != "__doc__"}


def _zones_in(name: str, value: object) -> Iterator[tuple[str, Zone]]:
    if isinstance(value, Zone):
        yield name, value
    elif isinstance(value, list | tuple | dict):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _zones_in(f"{name}[{key}]", item)


def _words_in(value: object, seen: set[int]) -> Iterator[str]:
    if isinstance(value, str):
        yield str(value)
    elif id(value) not in seen:
        seen.add(id(value))
        for each in _parts_of(value):
            yield from _words_in(each, seen)


def _parts_of(value: Any) -> Sequence[object]:
    match value:
        case list() | tuple():
            return value
        case set() | frozenset():
            return sorted(value, key=repr)
        case dict():
            return [*value, *value.values()]
        case FunctionType() if is_users(value):
            constants = [each for each in value.__code__.co_consts if each != value.__doc__]
            return [*constants, *globals_read(value).values(), *(value.__defaults__ or ())]
        case CodeType():
            return value.co_consts
        case property():
            return [value.fget]
        case staticmethod():
            return [value.__func__]
        case WordChoice():
            return value.words
        case Zone():
            return [value._where]
    return ()


def _place_of_code(code: CodeType) -> str:
    return place_in(code.co_filename, code.co_firstlineno)


def _place_of(game: type) -> str:
    """A class has no line of its own, so this is the place of its first method."""
    methods = [each for each in vars(game).values() if inspect.isfunction(each)]
    return (
        _place_of_code(methods[0].__code__).rpartition(":")[0] or game.__name__ if methods else game.__name__
    )
