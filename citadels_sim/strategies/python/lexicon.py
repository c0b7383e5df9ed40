"""A number for every word that a Python strategy can use: each action, name, alias and decision."""

import numpy as np

from citadels_sim.engine.rulesets import Ruleset
from citadels_sim.inputs.names import normal, unknown
from citadels_sim.jit.bits import MAX_MEMBERS, bit
from citadels_sim.jit.digests import digest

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
