"""The classes that a game is written with, as they behave in the interpreter.

The compiled form of each method is in `compiler.prelude`. The interpreter hides nothing from anyone.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, IntEnum
from importlib import import_module
from itertools import count
from typing import Any, ClassVar, Protocol, TypeVar

from citadels_sim.engine.options import Choice
from citadels_sim.inputs.errors import InputError
from citadels_sim.tabletop.decks import Card, Cards

T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., Any])


class Audience(Enum):
    EVERYONE, OWNER, OTHERS, NOBODY = range(4)


EVERYONE, OWNER, OTHERS, NOBODY = Audience


class Host(Protocol):
    """It supplies a game in the interpreter with its chance and its choices."""

    rounds: int

    def draw_below(self, limit: int) -> int: ...
    def ask(self, player: "Player", decision: str, options: list[Any]) -> Any: ...


class Zone:
    """A place that holds cards, in order. The last is the top one.

    Args:
        cards: The list whose cards start here, unshuffled.
        seen_by: EVERYONE, NOBODY, or in a player's zone OWNER or OTHERS.
        copies: How many of each kind start here: the name of a column, or a number.
        where: `function(card)`, which says whether a kind starts here.
    """

    def __init__(
        self,
        cards: Cards | None = None,
        *,
        seen_by: Audience = EVERYONE,
        copies: str | int = "copies",
        where: Callable[[Card], object] | None = None,
    ) -> None:
        if not (cards is None or isinstance(cards, Cards)):
            raise InputError("a Zone starts empty, or with a `Cards(…)`. To hide it, write `seen_by=…`.")
        if not isinstance(seen_by, Audience):
            raise InputError("`seen_by` is EVERYONE, OWNER, OTHERS or NOBODY.")
        self._deck, self._seen_by, self._copies, self._where = cards, seen_by, copies, where
        self._cards: list[Card] = []
        self._number = 0
        self._host: Host

    def __len__(self) -> int:
        return len(self._cards)

    def __iter__(self) -> Iterator[Card]:
        """A loop goes over the cards that were here when it began, so it may move them."""
        return iter(self._cards[:])

    def __getitem__(self, place: Any) -> Any:
        return self._cards[place]

    def __add__(self, other: Iterable[Any]) -> list[Any]:
        return [*self, *other]

    def __radd__(self, other: Iterable[Any]) -> list[Any]:
        return [*other, *self]

    def __repr__(self) -> str:
        return f"Zone({self._cards})"

    @property
    def top(self) -> Any:
        """The top card, or None."""
        return self._cards[-1] if self._cards else None

    def index(self, card: Card) -> int:
        return self._cards.index(card)

    def shuffle(self) -> None:
        cards = self._cards
        for place in range(1, len(cards)):
            other = self._host.draw_below(place + 1)
            cards[place], cards[other] = cards[other], cards[place]

    def deal(self, number: int, to: "Zone") -> None:
        """Move so many cards from the top, one at a time, or as many as there are."""
        for _ in range(min(number, len(self))):
            self.top.move_to(to)

    def move_all(self, to: "Zone") -> None:
        """Move every card, and keep their order."""
        for card in self:
            card.move_to(to)

    def show_to(self, player: "Player") -> None:
        """Let one player see the cards that are here now."""


class Player:
    """The base of a game's class of players. Its class attributes are each player's zones and numbers."""

    seat: int
    game: Any
    score: Any = 0

    def __repr__(self) -> str:
        return f"P{self.seat}"

    @property
    def left(self) -> Any:
        """The next player in turn order."""
        return self.game.players[(self.seat + 1) % len(self.game.players)]

    @property
    def right(self) -> Any:
        return self.game.players[self.seat - 1]

    def choose(self, decision: str, options: Iterable[Any], optional: bool = False) -> Any:
        """Ask this player to pick one of the options. With `optional`, they may pick None."""
        return self.game._host.ask(self, decision, [*options, *([None] if optional else [])])

    def wants_to(self, decision: str) -> bool:
        return bool(self.choose(decision, (False, True)))


class Seats(list[Any]):
    """The players, in seat order."""

    def starting_with(self, first: Player) -> list[Any]:
        return [*self[first.seat :], *self[: first.seat]]

    def choose_together(
        self, decision: str, options: Callable[[Any], Iterable[Any]], optional: bool = False
    ) -> dict[Any, Any]:
        """Have everyone choose from `options(player)` at once, and return each player's choice."""
        return {each: each.choose(decision, options(each), optional) for each in self}


@dataclass(frozen=True)
class Players:
    """Declares a game's class of players, and how many may play. `usual` is the number that verbs assume."""

    kind: type[Player]
    fewest: int
    most: int | None = None
    usual: int | None = None

    def __get__(self, game: "Game | None", owner: type) -> Any:
        return self if game is None else Seats(game._players)


class Game:
    """The base of a game. Its class attributes are its players, options, zones and numbers, and `play` is its rules."""

    players: ClassVar[Any]
    lowest_wins: ClassVar[bool] = False
    cooperative: ClassVar[bool] = False
    scripts: ClassVar[Mapping[str, str]] = {}

    _host: Host
    _players: Sequence[Player]

    def play(self) -> Any:
        """Play one whole game. Return the winners, or None for those with the best score."""

    def rounds(self, number: int | None = None) -> Iterator[int]:
        """Count from 1, up to `number` or without end. Each turn of the loop adds to the metric `rounds`."""
        for each in count(1) if number is None else range(1, number + 1):
            self._host.rounds += 1
            yield each

    def roll(self, sides: int) -> int:
        """Return a number from 1 to `sides`."""
        if sides < 1:
            raise ValueError("a die needs one side or more")
        return 1 + self._host.draw_below(sides)

    def pick(self, options: Iterable[T]) -> T:
        """Return one of the options, at random."""
        listed = list(options)
        return listed[self.roll(len(listed)) - 1]

    @classmethod
    def debug(cls, seed: int = 0, index: int = 0, players: Any = None, rules: Any = None) -> Any:
        """Play one game in the interpreter, where `print` and `pdb` work, and return it as it ended.

        It is game `index` of `simulate` with the same arguments. If `players` is left out or is a number, they all play
        at random.
        """
        return import_module("citadels_sim.verbs.debugging").debug(cls, seed, index, players, rules)

    @classmethod
    def _name(cls) -> str:
        return re.sub(r"(?<=[a-z0-9])(?=[A-Z])|_", "-", cls.__name__).strip("-").lower()

    @classmethod
    def _as_kit_game(cls, file: Any = None) -> Any:
        """The catalogue finds a game by this method."""
        return import_module("citadels_sim.tabletop.assembly").kit_game(cls, file)


def announce(value: T) -> T:
    """Make a value that came from hidden information public, and return it. Any cards in it are shown to everyone."""
    return value


@dataclass(frozen=True)
class Secret:
    initial: Any


def secret(initial: Any = None) -> Any:
    """Declare a number or a word, or a list of them, that only its player knows. In the Game, nobody knows it."""
    return Secret(initial)


@dataclass(frozen=True)
class WordChoice(Choice):
    words: tuple[str, ...]  # as the rules spell them


def choice(default: str, words: Sequence[str], help: str) -> Any:
    """Declare an option of the rules whose value is one of some words."""
    if isinstance(words, str) or not all(isinstance(each, str) for each in words) or default not in words:
        raise InputError(
            'write `choice("left", ["left", "right"], "What it sets.")`, with the default listed.'
        )
    members: Any = IntEnum("Word", list(words), start=0)  # type: ignore[misc]
    option = WordChoice(default, help, tuple(members), {}, tuple(words))
    return WordChoice(option.parse(default, "the default"), help, option.choices, {}, option.words)


def metric(function: F) -> F:
    """Mark a method of the Game or the Player that measures a finished game. It returns a whole number or a truth."""
    vars(function)["is_metric"] = True
    return function


def feature(function: F) -> F:
    """Mark a method of the Player that scripts can read, and that learners see. It returns a whole number or a truth.

    With a second parameter, which is called `card`, `player`, `number` or `word`, it describes each such option.
    """
    vars(function)["is_feature"] = True
    return function
