"""The effects that one set of rules has: who holds each, the names that follow from them, and their compiled code."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from citadels_sim.engine.agenda import Agenda
from citadels_sim.engine.card_columns import EFFECT
from citadels_sim.engine.cards import Card
from citadels_sim.engine.effect_language import Branch, Holders
from citadels_sim.engine.effect_programs import Translation
from citadels_sim.engine.effect_wording import in_words, with_amount, with_rival
from citadels_sim.engine.effects import Effect, read_effects
from citadels_sim.engine.game import Cards, Game, Vocabularies
from citadels_sim.engine.machine import MAX_SEATS, NOBODY
from citadels_sim.engine.triggers import MAX_TRIGGERS, Programs
from citadels_sim.engine.vocabulary import Vocabulary, word
from citadels_sim.inputs.errors import InputError
from citadels_sim.jit.bits import MAX_MEMBERS, Mask, lowest
from citadels_sim.jit.memory import address_of

# The names of vocabularies. A network has an input for each of their names, and so none for what is not in play.
WITH_EFFECT = "card with an effect"
ASKERS = "holder that asks"
STEPS = "step in play"
BRANCHES = "branch"
DECISIONS = "decision in play"

Blame = Callable[[str | Card], AbstractContextManager[None]]  # gives any error the place of a setting


@dataclass(frozen=True)
class Held:
    name: str
    label: str  # its name under these rules
    kind: str
    numbers: Mask  # its one number in its vocabulary, or none if it is not in play
    text: str
    effects: list[Effect]
    words: str
    setting: str | Card  # that it comes from


class EffectsInPlay:
    def __init__(
        self, game: Game, options: Mapping[str, Any], cards: Cards, vocabularies: Vocabularies, blame: Blame
    ) -> None:
        self.held: list[Held] = []
        self._game, self._language, self._askers = game, game.effects, list[str]()
        self._translations: dict[tuple[int, int], Translation] = {}  # by slot and holder
        for block, holders in enumerate(game.effects.kinds if game.effects else ()):
            for name, text, setting in _written(holders, options, cards):
                with blame(setting):
                    try:
                        self._add(block, name, text, setting, vocabularies)
                    except InputError as error:
                        raise InputError(f'in the effect of "{name}", {error.problem}') from None

    def _add(self, block: int, name: str, text: str, setting: str | Card, vocabularies: Vocabularies) -> None:
        assert self._language
        holders = self._language.kinds[block]
        vocabulary = holders.words or vocabularies[holders.kind]
        effects, numbers = read_effects(self._language, text), vocabulary.words[name]
        label = vocabulary.names[lowest(numbers)] if numbers else name
        for key, trigger in self._language.triggers.items():
            if own := [each for each in effects if each.trigger == key]:
                translation = Translation(self._game, vocabularies, own)
                if numbers:
                    self._enrol(translation, block * MAX_TRIGGERS + trigger.number, lowest(numbers), label)
        if effects:
            words = in_words(self._game, vocabularies, effects)
            self.held.append(Held(name, label, holders.kind, numbers, text, effects, words, setting))

    def _enrol(self, translation: Translation, slot: int, holder: int, label: str) -> None:
        program, self._translations[slot, holder] = translation.program, translation
        program.source, program.slot, program.holder = len(self.held), slot, holder
        if translation.decisions:
            self._askers += [] if label in self._askers else [label]
            program.asker = self._askers.index(label)
        if len(self._askers) > MAX_MEMBERS:
            raise InputError(f"there may be {MAX_MEMBERS} cards and characters at most whose effects ask.")

    @cached_property
    def unasked(self) -> frozenset[int]:
        """The decisions that only effects ask, and that none of these does."""
        asked = {each for translation in self._translations.values() for each in translation.decisions}
        return self._language.decisions - asked if self._language else frozenset()

    def vocabularies(self) -> Vocabularies:
        if not self._language:
            return {}
        kinds, in_play = (
            [each.kind for each in self._language.kinds if each.file],
            [each for each in self.held if each.numbers],
        )
        used = {name for each in in_play for effect in each.effects for name, _ in effect.steps}
        return {
            WITH_EFFECT: Vocabulary(
                {lowest(each.numbers): each.name for each in in_play if each.kind in kinds}
            ),
            **({} if self._language.branch_decision is None else {BRANCHES: Vocabulary.of(Branch)}),
            ASKERS: Vocabulary(dict(enumerate(self._askers))),
            STEPS: Vocabulary(
                {number: name for number, name in enumerate(self._language.steps) if name in used}
            ),
            DECISIONS: Vocabulary(
                {int(each): word(each) for each in self._game.questions if each not in self.unasked}
            ),
        }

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

    def event(self, seats: int, source: int, step: int, amount: int) -> dict[str, Any]:
        assert self._language
        (name, declared), rival = list(self._language.every_step.items())[step], seats // MAX_SEATS - 1
        told = {
            "event": EFFECT,
            "seat": seats % MAX_SEATS,
            "source": self.held[source].label,
            "step": name,
            "amount": amount,
        }
        words = with_amount(declared, amount)
        return told | (
            {"words": words} if rival == NOBODY else {"rival": rival, "words": with_rival(words, rival)}
        )


def asking(agenda: Agenda, vocabularies: Vocabularies) -> dict[str, Any]:
    """Return the entry of a view that says whose effect asks, under rules in which any can."""
    if not (askers := vocabularies[ASKERS].names):
        return {}
    rival = int(agenda.rival)
    told = {"source": askers[agenda.asker], "rival": None if rival == NOBODY else rival}
    return {"asking": told if agenda.is_asking else None}


def new_holders(game: Game, options: Mapping[str, Any]) -> Cards:
    """Return the holders that the rules add, by their kind."""
    kinds = game.effects.kinds if game.effects else ()
    return {each.kind: tuple(options.get(each.kind) or ()) for each in kinds if each.columns}


def _written(
    holders: Holders, options: Mapping[str, Any], cards: Cards
) -> Iterator[tuple[str, str, str | Card]]:
    """Yield each holder that has an effect, with its text and the setting that it comes from."""
    listed = cards[holders.file] if holders.file else cards[holders.kind] if holders.columns else ()
    yield from ((card["name"], card[EFFECT], card) for card in listed if card.get(EFFECT))
    for name in dict.fromkeys(holders.names.values()):
        if text := options.get(key := f"{name}.{EFFECT}"):
            yield name, text, key
