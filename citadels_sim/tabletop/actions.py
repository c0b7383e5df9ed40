"""The actions that stand for each decision's options, and the names of all values under one set of cards.

If every option that a decision can have fits among the engine's 63 actions, each has one of its own, and scripts can
name it. Otherwise the decision is *slotted*: an action is a place among the options that are on offer.
"""

from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property
from typing import Any

from citadels_sim.engine.vocabulary import Vocabulary
from citadels_sim.inputs.names import normal
from citadels_sim.jit.bits import MAX_MEMBERS, bit
from citadels_sim.jit.records import fill
from citadels_sim.tabletop.compiler.values import BOXES, NUMBER, TRUTH, Atom, Column, Kind, tags_of
from citadels_sim.tabletop.design import Setting
from citadels_sim.tabletop.machine import Machine
from citadels_sim.tabletop.runtime.records import EMPTY_WORD, NONE, PAYLOAD, Tag, tag_of, tagged

SLOTS = Vocabulary({place: f"option {place + 1}" for place in range(MAX_MEMBERS)}, is_slotted=True)


def kind_of_action(decision: str) -> str:
    return f"{decision} option"


class ValueNames(dict[int, Any]):
    """The name of each value, with a card as its kind. A number is its own name."""

    def __missing__(self, number: int) -> int:
        return number


class Lexicon:
    def __init__(self, machine: Machine, setting: Setting, card_names: list[str], findings: Any) -> None:
        """With no `findings` from trial games, every decision is slotted."""
        self._machine, self._setting, self._findings = machine, setting, findings
        self.words, self.card_names = machine.words(setting), card_names

    @cached_property
    def zone_names(self) -> list[str]:
        zones = self._machine.design.seated_zones(self._machine.size.seats)
        return [owned(zone.name, seat) for zone, seat in zones]

    @cached_property
    def names(self) -> ValueNames:
        players = [f"P{seat}" for seat in range(self._machine.size.seats)]
        listed = {
            Tag.WORD: self.words,
            Tag.PLAYER: players,
            Tag.ZONE: self.zone_names,
            Tag.CARD: self.card_names,
        }
        named = {
            tagged(tag, place): name for tag, names in listed.items() for place, name in enumerate(names)
        }
        return ValueNames(named | {NONE: "none", EMPTY_WORD: "nothing"})

    def words_in(self, kind: Kind) -> list[int]:
        """Return the numbers of the words that a value of this kind may be, in alphabetical order."""
        details = [each.detail for each in kind if each.tag is Tag.WORD]
        cells = {
            face[each.name] for each in details if isinstance(each, Column) for _, face in self._setting.faces
        }
        found = cells.union(details)
        return sorted(
            (number for number, word in enumerate(self.words) if word in found), key=self.words.__getitem__
        )

    def cards_in(self, kind: Kind) -> list[int]:
        return [
            number for number, (deck, _) in enumerate(self._setting.faces) if Atom(Tag.CARD, deck) in kind
        ]

    def options(self, decision: str) -> list[int] | None:
        """Return the value for which each action stands, or None if the decision is slotted."""
        machine, findings = self._machine, self._findings
        kind, number = machine.decisions[decision], machine.facts.decisions[decision]
        tags = tags_of(kind)
        if findings is None or tags & BOXES or findings.mixes_zones[number] or findings.lowest[number] < 0:
            return None
        others = [
            *([NONE] if Tag.NONE in tags else []),
            *(tagged(Tag.WORD, each) for each in self.words_in(kind)),
            *(tagged(Tag.PLAYER, each) for each in range(machine.size.seats if Tag.PLAYER in tags else 0)),
            *(tagged(Tag.ZONE, each) for each in range(machine.size.zones if Tag.ZONE in tags else 0)),
            *(tagged(Tag.CARD, each) for each in self.cards_in(kind)),
        ]
        room = MAX_MEMBERS - len(others)
        if kind >= NUMBER:  # other rules may offer larger numbers than the trial games met
            return [*range(room), *others] if room > 2 * findings.highest[number] + 1 else None
        truths = [0, 1] if kind >= TRUTH else []
        return [*truths, *others] if room >= len(truths) else None

    def vocabulary(self, decision: str) -> Vocabulary:
        if (options := self.options(decision)) is None:
            return SLOTS
        kind, aliases = self._machine.decisions[decision], defaultdict[str, int](int)
        for action, value in enumerate(options):
            for column, word in self._machine.traits.categories if tag_of(value) == Tag.CARD else ():
                aliases[word] |= bit(action) if self._setting.faces[value & PAYLOAD][1][column] == word else 0
        return Vocabulary(
            distinct({action: option_name(self.names, each, kind) for action, each in enumerate(options)}),
            dict(aliases),
        )

    def fill(self, setup: Any) -> None:
        kinds = [kind for kind, _ in self._setting.cards]
        for codes, decision in zip(setup.codes, self._machine.decisions, strict=False):
            options = self.options(decision)
            actions = defaultdict(lambda: -1, {value: action for action, value in enumerate(options or ())})
            codes.is_slotted, codes.numbers = (
                options is None,
                sum(tag_of(each) == Tag.NUMBER for each in actions),
            )
            codes.none, codes.first_player, codes.first_zone = (
                actions[tagged(tag, 0)] for tag in (Tag.NONE, Tag.PLAYER, Tag.ZONE)
            )
            fill(codes.of_word, [actions[tagged(Tag.WORD, each)] for each in range(len(self.words))])
            codes.of_card = -1
            fill(codes.of_card, [actions[tagged(Tag.CARD, each)] for each in kinds])


def owned(name: str, seat: int) -> str:
    return ("the " if seat < 0 else f"P{seat}'s ") + name.replace("_", " ")


def option_name(names: Mapping[int, Any], value: int, kind: Kind) -> str:
    return ("no", "yes")[value] if value in (0, 1) and not kind >= NUMBER else str(names[value])


def distinct(names: Mapping[int, str]) -> dict[int, str]:
    """Number any name that is taken, such as that of a card which is also a word."""
    times, found = defaultdict[str, int](int), {}
    for action, name in names.items():
        times[normal(name)] += 1
        found[action] = name if times[normal(name)] == 1 else f"{name} ({times[normal(name)]})"
    return found
