"""The effects that one set of rules has, and their translation into kernel source and run-time data.

As with scripts, the source is built from our own templates, so nothing that a user writes reaches the compiler.
"""

import ast
import copy
import dis
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

from citadels_sim.engine import expressions
from citadels_sim.engine.card_columns import EFFECT
from citadels_sim.engine.cards import Card
from citadels_sim.engine.effects import Effect, in_words, read_effects, with_amount
from citadels_sim.engine.expressions import Translated
from citadels_sim.engine.features import Feature
from citadels_sim.engine.game import Cards, Game, Vocabularies
from citadels_sim.engine.triggers import (
    MAX_NUMBERS,
    MAX_TRIGGERS,
    Holders,
    Program,
    Programs,
    note_step,
    whole,
)
from citadels_sim.engine.vocabulary import Vocabulary
from citadels_sim.inputs.errors import InputError
from citadels_sim.inputs.names import find, normal, unknown
from citadels_sim.jit.bits import Mask, has, lowest
from citadels_sim.jit.kernels import generated_entry
from citadels_sim.jit.memory import address_of, at

# With no state, the code only says what it would do. Features read the deciding seat, so the owner stands in for it.
_TEMPLATE = """
def run(whole_state: int, open_table: int, rules: Rules, program: Program, seat: int, subject: int) -> int:
    state, table, secret, found = at(State, whole_state), at(Table, open_table), at(Secret, 0), 0
    decider, table.seat = table.seat, seat
{}
    table.seat = decider
    return found
"""
_NUMBER = "number "  # no name that a user writes has a space in it
WITH_EFFECT = "card with an effect"  # the name of a vocabulary
Blame = Callable[[str | Card], AbstractContextManager[None]]  # gives any error the place of a setting


@cache
def readable_features(game: Game) -> dict[str, Feature]:
    """An effect is carried out in the open, so it may not read what only its owner sees."""
    assert game.effects
    return {name: each for name, each in game.features.items() if _is_open(each)} | game.effects.features


def _is_open(feature: Feature) -> bool:
    kernel: Any = feature.as_set or feature.as_vector or feature.compute
    secret = kernel.function.__code__.co_varnames[1]
    reads = (each.argval for each in dis.get_instructions(kernel.function) if "FAST" in each.opname)
    return not any(secret in (names if isinstance(names, tuple) else [names]) for names in reads)


class Translation:
    """Making one checks every name. Nothing is compiled until `compile`."""

    def __init__(
        self, game: Game, vocabularies: Mapping[str, Vocabulary], effects: Sequence[Effect], source: int
    ) -> None:
        assert game.effects
        self._game, self._language, self._trigger = game, game.effects, effects[0].trigger
        self._subject = game.effects.triggers[self._trigger].subject
        self._words = vocabularies[self._subject].words if self._subject else {}
        self._names: dict[str, object] = {}
        self._program, self._numbers, self._sets = Program.new(), 0, 0
        self._program.source = source
        self._source = _TEMPLATE.format("\n".join(line for each in effects for line in self._lines(each)))

    def compile(self) -> Program:
        game = self._game
        records = {"State": game.state, "Table": game.table, "Secret": game.secret, "Rules": game.rules}
        tools = {each.__name__: each for each in (at, has, whole, note_step, Program)}
        names = records | tools | expressions.HELPERS | self._names
        self._program.code = generated_entry(self._source, "run", names).address
        return self._program

    def _lines(self, effect: Effect) -> list[str]:
        lines, depth = [f"    if {self._code(effect.condition).truth if effect.condition else True}:"], 2
        for place, (name, amount) in enumerate(effect.steps):
            step = self._language.steps[name]
            own = [f"amount = whole({self._code(amount).number}, {step.low}, {step.high})"]
            if step.is_possible:
                self._names[f"can_{name}"] = step.is_possible
                lines += [
                    "    " * depth + line for line in (*own, f"if can_{name}(table, rules, seat, amount):")
                ]
                own, depth = [], depth + 1
            if step.act:
                self._names[f"do_{name}"] = step.act
                if place == 0:
                    own.append("found += 1")
                own += [
                    "if whole_state and amount:",
                    f"    note_step(state, program, seat, {step.number}, amount)",
                ]
                own += [f"    do_{name}(state, rules, seat, amount)"]
            else:
                own += ["found += amount"]
            lines += ["    " * depth + line for line in own]
        return lines

    def _code(self, tree: ast.expr) -> Translated:
        expressions.translate(
            tree, lambda name: Translated("0.0")
        )  # so that a message shows what the user wrote
        return expressions.translate(_Numbers(self).visit(copy.deepcopy(tree)), self._meaning)

    def store_number(self, value: float) -> ast.Name:
        if self._numbers == MAX_NUMBERS:
            raise InputError(f"there may be {MAX_NUMBERS} numbers at most.")
        self._program.numbers[self._numbers] = value
        self._numbers += 1
        return ast.Name(f"{_NUMBER}{self._numbers - 1}")

    def _meaning(self, name: str) -> Translated:
        features = readable_features(self._game)
        if name.startswith(_NUMBER):
            return Translated(f"program.numbers[{name.removeprefix(_NUMBER)}]")
        if (feature := features.get(name)) and feature.kind in (None, self._subject):
            self._names[f"feature_{name}"] = feature.compute
            value = f"feature_{name}(table, secret, rules{', subject' if feature.kind else ''})"
            return Translated(value, is_truth=True) if feature.is_truth else Translated(f"float({value})")
        if name.startswith("is_") and (word := find(name.removeprefix("is_"), self._words)):
            if self._sets == MAX_NUMBERS:
                raise InputError(f"there may be {MAX_NUMBERS} names at most that begin with is_.")
            self._program.words[self._sets] = self._words[word]
            self._sets += 1
            return Translated(f"has(program.words[{self._sets - 1}], subject)", is_truth=True)
        if feature or (name.startswith("is_") and not self._subject):
            raise InputError(
                f'"{name}" describes something, but `{self._trigger}` is set off by no such thing.'
            )
        if name in self._game.features:
            raise InputError(
                f'"{name}" may depend on what only one player sees, so an effect cannot read it.'
            )
        usable = [each.name for each in features.values() if each.kind in (None, self._subject)]
        known = [*usable, *(f"is_{normal(each)}" for each in self._words)]
        raise unknown(f'feature "{name}"', name, known, f"See `citadels-sim rules {self._game.argument}`.")


class _Numbers(ast.NodeTransformer):
    def __init__(self, translation: Translation) -> None:
        self._translation = translation

    def visit_Constant(self, node: ast.Constant) -> ast.expr:
        assert isinstance(node.value, int | float)
        return self._translation.store_number(node.value)


@dataclass(frozen=True)
class Held:
    name: str
    label: str  # its name under these rules
    kind: str
    numbers: Mask  # its one number in its vocabulary, or none if it is not in play
    text: str
    effects: list[Effect]
    words: str


class EffectsInPlay:
    def __init__(
        self,
        game: Game,
        options: Mapping[str, Any],
        cards: Cards,
        vocabularies: Vocabularies,
        blame: Blame,
    ) -> None:
        self.held: list[Held] = []
        self._language, self._translations = game.effects, dict[tuple[int, int], Translation]()
        if not game.effects:
            return
        for block, holders in enumerate(game.effects.kinds):
            vocabulary = holders.words or vocabularies[holders.kind]
            for name, text, setting in _written(holders, options, cards):
                with blame(setting):
                    try:
                        effects, numbers = read_effects(game.effects, text), vocabulary.words[name]
                        translations = {
                            trigger.number: Translation(game, vocabularies, own, len(self.held))
                            for key, trigger in game.effects.triggers.items()
                            if (own := [each for each in effects if each.trigger == key])
                        }
                    except InputError as error:
                        raise InputError(f'in the effect of "{name}", {error.problem}') from None
                label = vocabulary.names[lowest(numbers)] if numbers else name
                if effects:
                    self.held.append(
                        Held(
                            name, label, holders.kind, numbers, text, effects, in_words(game.effects, effects)
                        )
                    )
                for trigger, translation in translations.items() if numbers else ():
                    self._translations[block * MAX_TRIGGERS + trigger, lowest(numbers)] = translation

    def vocabularies(self) -> Vocabularies:
        """Name the cards that have an effect, for a network to tell apart."""
        kinds = [each.kind for each in self._language.kinds if each.file] if self._language else []
        cards = {lowest(each.numbers): each.name for each in self.held if each.kind in kinds and each.numbers}
        return {WITH_EFFECT: Vocabulary(cards)} if kinds else {}

    def mark(self, rules: Any) -> None:
        """Say in the rules who has which trigger."""
        for slot, holder in self._translations:
            rules.holders[slot] |= 1 << holder
            rules.triggers |= 1 << slot % MAX_TRIGGERS

    def mute(self, rules: Any, held: Held) -> None:
        """Stop one holder's effects from acting under these rules."""
        assert self._language
        first = [each.kind for each in self._language.kinds].index(held.kind) * MAX_TRIGGERS
        for slot in range(first, first + MAX_TRIGGERS):
            rules.holders[slot] &= ~held.numbers

    def link(self, rules: Any) -> None:
        """Compile the effects. The rules can be played for as long as this object is kept."""
        if self._translations:
            rules.programs = address_of(self._programs)

    @cached_property
    def _programs(self) -> Programs:
        programs = Programs.new()
        for (slot, holder), translation in self._translations.items():
            programs.of[slot][holder] = address_of(translation.compile())
        return programs

    def event(self, seat: int, source: int, step: int, amount: int) -> dict[str, Any]:
        assert self._language
        name, declared = list(self._language.steps.items())[step]
        told = {"seat": seat, "source": self.held[source].label, "step": name, "amount": amount}
        return {"event": EFFECT, **told, "words": with_amount(declared, amount)}


def _written(
    holders: Holders, options: Mapping[str, Any], cards: Cards
) -> Iterator[tuple[str, str, str | Card]]:
    """Yield each holder that has an effect, with its text and the setting that it comes from."""
    if holders.file:
        yield from ((card["name"], card[EFFECT], card) for card in cards[holders.file] if card.get(EFFECT))
    for name in dict.fromkeys(holders.names.values()):
        if text := options.get(key := f"{name}.{EFFECT}"):
            yield name, text, key
