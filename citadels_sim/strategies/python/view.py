"""The view that an uncompiled Python strategy gets. `view_types` gives a compiled one the same."""

from typing import Any

from citadels_sim.engine.features import Feature
from citadels_sim.engine.game import Game
from citadels_sim.inputs.errors import InputError
from citadels_sim.inputs.names import unknown
from citadels_sim.jit.bits import count, lowest, members
from citadels_sim.strategies.python.asking import draw, reader
from citadels_sim.strategies.python.lexicon import KIND_SPAN, Lexicon
from citadels_sim.strategies.scratch import Asking

READ_ONLY = "a strategy cannot write to its view."
NOT_A_CHOICE = "a strategy returns an option, the name of one, or None."


def no_such_feature(game: Game, name: str) -> InputError:
    known = ["decision", "options", "chance", *game.features]
    return unknown(f'feature "{name}"', name, known, f"See `citadels-sim features {game.argument}`.")


class Word(str):
    """An action or a decision. It equals any of its names, however they are spelt."""

    lexicon: Lexicon
    number: int

    def __new__(cls, lexicon: Lexicon, number: int) -> "Word":
        word = super().__new__(cls, lexicon.texts[number])
        word.lexicon, word.number = lexicon, number
        return word

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, str):
            return NotImplemented
        number, masks = _number(self.lexicon, other), self.lexicon.masks
        return self.number == number or bool((masks[self.number] & masks[number]).any())

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = str.__hash__


def _number(lexicon: Lexicon, word: object) -> int:
    if not isinstance(word, str):
        raise InputError(f"{word!r} is not an option, or the name of one.")
    return word.number if isinstance(word, Word) else lexicon.word(word)


class View:
    _lexicon: Lexicon
    _asking: Asking

    def __init__(self, lexicon: Lexicon, asking: Asking) -> None:
        vars(self).update(_lexicon=lexicon, _asking=asking)

    @property
    def _kind(self) -> int:
        return int(self._lexicon.kind_of_decision[self._asking.decision])

    @property
    def decision(self) -> Word:
        return Word(self._lexicon, int(self._lexicon.word_of_decision[self._asking.decision]))

    @property
    def options(self) -> tuple[Word, ...]:
        return tuple(
            Word(self._lexicon, self._kind * KIND_SPAN + each) for each in members(self._asking.allowed)
        )

    def chance(self, probability: float) -> bool:
        return draw(self._asking) < probability

    def __getattr__(self, name: str) -> Any:
        game = self._lexicon.game
        if name.startswith("_"):  # debuggers look for such names
            raise AttributeError(name)
        if name not in game.features:
            raise no_such_feature(game, name)
        feature = game.features[name]
        if feature.kind is None:
            return reader(game, feature)(self._asking, 0)
        return lambda option: reader(game, feature)(self._asking, self._subject(feature, option))

    def __setattr__(self, name: str, value: object) -> None:
        raise InputError(READ_ONLY)

    def __dir__(self) -> list[str]:
        return ["decision", "options", "chance", *self._lexicon.game.features]

    def __repr__(self) -> str:
        return f"<view at {self.decision}: {', '.join(self.options)}>"

    def _subject(self, feature: Feature, option: object) -> int:
        if feature.kind != (kind := self._lexicon.kinds[self._kind]):
            raise InputError(
                f'"{feature.name}" describes a {feature.kind}, but `{self.decision}` chooses a {kind}.'
            )
        if count(named := self._legal(option)) > 1:
            raise InputError(f'"{option}" names several options, and "{feature.name}" describes one.')
        return lowest(named)

    def _legal(self, option: object) -> int:
        named = int(self._lexicon.masks[_number(self._lexicon, option), self._kind] & self._asking.allowed)
        if not named:
            raise InputError(f'"{option}" is not legal now. The options are {", ".join(self.options)}.')
        return named


def advice_from(view: View, choice: object) -> int:
    if choice is not None and not isinstance(choice, str):
        raise InputError(f"it returned {choice!r}, but {NOT_A_CHOICE}")
    return 0 if choice is None else view._legal(choice)
