"""The effects that one set of rules has, checked and ready to compile."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from citadels_sim.engine.effects.compiling import Translation
from citadels_sim.engine.effects.reading import Effect, read_effects
from citadels_sim.engine.effects.wording import in_words, with_amount
from citadels_sim.engine.game import Cards, Game, Vocabularies
from citadels_sim.engine.optional.effects import Holders
from citadels_sim.engine.optional.triggers import MAX_TRIGGERS, Programs
from citadels_sim.engine.settings.cards import EFFECT, Card
from citadels_sim.engine.vocabulary import Vocabulary
from citadels_sim.inputs.errors import InputError
from citadels_sim.jit.bits import Mask, lowest
from citadels_sim.jit.memory import address_of

WITH_EFFECT = "card with an effect"  # the name of a vocabulary

Blame = Callable[
    [str | Card], AbstractContextManager[None]
]  # names the place of an option or a card in any error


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
