"""The view that a Python strategy gets, and the number of every word that it can use."""

from typing import Any

import numpy as np

from citadels_sim.engine.features import Feature
from citadels_sim.engine.game import Game
from citadels_sim.engine.rules import Ruleset
from citadels_sim.inputs.errors import InputError
from citadels_sim.inputs.names import normal, unknown
from citadels_sim.jit.bits import MAX_MEMBERS, bit, count, lowest, members
from citadels_sim.jit.digests import digest
from citadels_sim.strategies.python.bridge import draw, reader
from citadels_sim.strategies.scratch import Asking

KIND_SPAN = MAX_MEMBERS + 1


class Lexicon:
    """Action `n` of the kind `k` is the word `k * KIND_SPAN + n`. The names come after all the actions."""

    def __init__(self, ruleset: Ruleset) -> None:
        self.game = game = ruleset.game
        self.kinds = list(dict.fromkeys(question.kind for question in game.questions.values()))
        vocabularies = [ruleset.vocabularies[kind] for kind in self.kinds]
        names = [*game.decisions, *(name for each in vocabularies for name in each.words)]
        spellings = {normal(name): name for name in names}
        self._words = {name: word for word, name in enumerate(spellings, len(self.kinds) * KIND_SPAN)}
        self.texts = {self._words[name]: spelt for name, spelt in spellings.items()}
        # This holds the actions of each kind that each word stands for.
        self.masks = np.zeros((max(self.texts) + 1, len(self.kinds)), np.int64)
        for kind, vocabulary in enumerate(vocabularies):
            for option, name in vocabulary.names.items():
                word = kind * KIND_SPAN + option
                self.texts[word], self.masks[word, kind] = name, bit(option)
            for name, mask in vocabulary.words.items():
                self.masks[self.word(name), kind] = mask
        self.kind_of_decision, self.word_of_decision = np.zeros((2, max(game.questions) + 1), np.int64)
        for name, decision in game.decisions.items():
            self.kind_of_decision[decision] = self.kinds.index(game.questions[decision].kind)
            self.word_of_decision[decision] = self.word(name)
        self.key = digest(game.name, self.texts, self.masks.tobytes())

    def knows(self, name: str) -> bool:
        return normal(name) in self._words

    def word(self, name: str) -> int:
        if not self.knows(name):
            hint = f"See `citadels-sim features {self.game.argument}`."
            raise unknown(f'name "{name}"', name, self.texts.values(), hint)
        return self._words[normal(name)]


# The view that an uncompiled Python strategy gets. `view_types` gives a compiled one the same.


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
        if not feature.describes(kind := self._lexicon.kinds[self._kind]):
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
