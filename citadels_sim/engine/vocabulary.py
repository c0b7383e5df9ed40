"""The kinds of decision, and the vocabularies that name their actions."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from functools import lru_cache

from citadels_sim.inputs.names import look_up
from citadels_sim.jit.bits import Mask, bit, members

_JAPANESE_COLOURS = {
    "yellow": ("黄", "黄色", "きいろ", "イエロー"),
    "blue": ("青", "青色", "あお", "ブルー"),
    "green": ("緑", "緑色", "みどり", "グリーン"),
    "red": ("赤", "赤色", "あか", "レッド"),
    "purple": ("紫", "紫色", "むらさき", "パープル"),
}


@lru_cache(maxsize=None, typed=True)  # typed, since members of different enums may be equal
def word(member: IntEnum) -> str:
    """Spell a member as people write it, such as `round-end` for `Reveal.ROUND_END`."""
    return member.name.lower().replace("_", "-")


def japanese_colours(colours: type[IntEnum]) -> dict[str, IntEnum]:
    return {name: colour for colour in colours for name in _JAPANESE_COLOURS.get(word(colour), ())}


@dataclass(frozen=True)
class Vocabulary:
    """`names` has one name for each action. `aliases` are further names, each for any set of actions.

    An alias of the empty set is a name that is valid but not in play, such as a card left out.
    """

    names: Mapping[int, str]
    aliases: Mapping[str, Mask] = field(default_factory=dict)
    is_usual: bool = True  # if not, it is one of many, and scripts are compiled to suit them all
    like: Mapping[str, str] = field(
        default_factory=dict
    )  # a network that has not met a name takes it for this
    is_slotted: bool = False  # an action is only a place among those on offer, so it has no lasting meaning

    @classmethod
    def of(cls, actions: type[IntEnum], aliases: Mapping[str, int] | None = None) -> "Vocabulary":
        masks = {alias: bit(action) for alias, action in (aliases or {}).items()}
        return cls({int(action): word(action) for action in actions}, masks)

    @classmethod
    def of_seats(cls, seats: int) -> "Vocabulary":
        return cls({seat: f"seat {seat}" for seat in range(seats)})

    @property
    def words(self) -> dict[str, Mask]:
        named = {name: bit(action) for action, name in self.names.items()}
        return named | {alias: mask for alias, mask in self.aliases.items() if alias not in named}

    def mask(self, name: str, kind: str) -> Mask:
        return look_up(name, self.words, kind)

    def listed(self, mask: Mask) -> list[str]:
        return [self.names[action] for action in members(mask)]


@dataclass(frozen=True)
class Question:
    """A kind of decision."""

    kind: str  # the vocabulary of its actions
    help: str
    options: type[IntEnum] | None = None
    like: IntEnum | None = None  # a network that has never met this decision takes it for that one

    @classmethod
    def among(cls, options: type[IntEnum], help: str) -> "Question":
        """Make a question whose actions are the members of an enum, which names them and their kind."""
        return cls(options.__name__.lower(), help, options)
