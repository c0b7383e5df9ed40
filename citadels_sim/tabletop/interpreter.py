"""Plays a game as ordinary Python, with the same chance as its compiled form has."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from citadels_sim.engine.options import Option
from citadels_sim.engine.play import Purpose
from citadels_sim.inputs.names import normal
from citadels_sim.tabletop import chance
from citadels_sim.tabletop.decks import Card, in_play
from citadels_sim.tabletop.design import Setting
from citadels_sim.tabletop.outcome import trait, winners_of
from citadels_sim.tabletop.pieces import Player, Zone

# Given the seat, the decision and its options in order, it returns the place of the one that is chosen.
Chooser = Callable[[int, str, Sequence[Any]], int]


@dataclass
class _Stream:
    counter: int


def deal_key(seed: int, deal: int) -> int:
    return chance.branch(chance.branch(seed, deal), Purpose.GAME)


class RandomChooser:
    """It chooses as the player `random` does in that deal."""

    def __init__(self, seed: int, deal: int, seats: int) -> None:
        key = chance.branch(seed, deal)
        self._streams = [_Stream(chance.branch(key, Purpose.STRATEGY + seat)) for seat in range(seats)]

    def __call__(self, seat: int, decision: str, options: Sequence[Any]) -> int:
        return chance.draw_below(self._streams[seat], len(options)) if len(options) > 1 else 0


def order_of(option: object) -> tuple[Any, ...]:
    """Options are offered in this order, whatever order the rules list them in. Equal ones are one option."""
    match option:
        case int():
            return 0, option
        case None:
            return (1,)
        case str():
            return 2, option
        case Player():
            return 3, option.seat
        case Zone():
            return 4, option._number
        case Card():
            return 5, option._kind, option._zone._number
        case list() | tuple():
            return 6 + isinstance(option, tuple), *map(order_of, option)
    raise TypeError(f"{option!r} cannot be an option")


class Interpreter:
    """One game. Making it sets the table, and `play` plays it."""

    def __init__(self, setting: Setting, key: int, chooser: Chooser) -> None:
        self._setting, self._stream, self._chooser = setting, _Stream(key), chooser
        self._zones: dict[int, Zone] = {}
        design = setting.design
        self.rounds, self.game = 0, design.game()
        self.game._host, self.game._players = self, [design.player() for _ in range(setting.seats)]
        self._furnish(self.game, -1)
        for seat, player in enumerate(self.game._players):
            player.seat, player.game = seat, self.game
            self._furnish(player, seat)
        for kind, home in setting.cards:
            card = Card(setting.faces[kind][1], kind)
            card._zone = self._zones[home]
            card._zone._cards.append(card)

    def play(self) -> list[int]:
        """Return the winners' seats."""
        token = in_play.set(self._setting.kinds)
        try:
            winners = winners_of(self.game, self.game.play())
        finally:
            in_play.reset(token)
        vars(self.game).setdefault("winners", winners)
        return [each.seat for each in winners]

    @property
    def scores(self) -> list[int]:
        return [trait(each, "score") for each in self.game.players]

    @property
    def measures(self) -> dict[tuple[int, int], Any]:
        """The value of each metric, by its owner's row and its number. The game's row is 0."""
        return {
            (row, number): each.value(owner)
            for row, owner in [*enumerate(self.game.players, 1), (0, self.game)]
            for number, each in enumerate(self._setting.design.metrics)
            if each.is_players == (row > 0)
        }

    def draw_below(self, limit: int) -> int:
        return chance.draw_below(self._stream, limit)

    def ask(self, player: Player, decision: str, options: list[Any]) -> Any:
        by_order = {order_of(each): each for each in reversed(options)}
        if not by_order:
            raise ValueError(f'{player} has nothing to choose from, at "{decision}"')
        offered = [by_order[key] for key in sorted(by_order)]
        return offered[self._chooser(player.seat, normal(decision), offered)]

    def _furnish(self, owner: object, seat: int) -> None:
        design, made = self._setting.design, {}
        for place, each in enumerate(design.zones):
            if each.is_players == (seat >= 0):
                zone = made[id(each.value)] = Zone()
                zone._host, zone._number = self, design.zone_number(place, seat)
                self._zones[zone._number] = zone
                if each.name.isidentifier():
                    setattr(owner, each.name, zone)

        def fresh(value: Any) -> Any:
            if type(value) in (list, tuple):
                return type(value)(map(fresh, value))
            if isinstance(value, dict | set):
                copy = value.copy()
                copy.update({key: fresh(item) for key, item in value.items()} if type(value) is dict else {})
                return copy
            return made.get(id(value), value)

        for each in (*design.fields, *design.secrets):
            if each.is_players == (seat >= 0):
                is_option = isinstance(each.value, Option)
                setattr(
                    owner, each.name, self._setting.options[each.name] if is_option else fresh(each.value)
                )
