"""What a network sees of a game: all that the deciding seat knows, with the seats counted from its own.

Each thing is a `Sight`, which has a block of inputs for each tag that its kind allows. `runtime.encoder` lists them.
"""

from collections import Counter
from typing import Any

import numpy as np

from citadels_sim.engine.observation import MAX_INPUTS, Axis, Encoder, InputBlocks, Named
from citadels_sim.engine.vocabulary import Vocabulary
from citadels_sim.inputs.errors import InputError
from citadels_sim.jit.kernels import Entry
from citadels_sim.jit.records import fill
from citadels_sim.tabletop.actions import Lexicon, kind_of_action
from citadels_sim.tabletop.compiler.values import BOXES, NUMBER, Atom, Column, Kind, tags_of
from citadels_sim.tabletop.design import subject_of
from citadels_sim.tabletop.machine import Machine
from citadels_sim.tabletop.pieces import NOBODY
from citadels_sim.tabletop.runtime.encoder import NUMBER_INPUTS
from citadels_sim.tabletop.runtime.records import Sight, Source, Tag

_WIDEST = 128


class Sights:
    def __init__(self, machine: Machine, findings: Any) -> None:
        self._machine, self._findings, self._inputs = machine, findings, InputBlocks()
        self._kinds: dict[str, Kind] = {}  # by the name of the vocabulary that lists its words or cards
        self._sights: list[dict[str, int]] = []
        times, names = Counter[str](), ["the end"]
        for site in machine.sites:
            times[site.decision] += 1
            names.append(f"{site.decision} {times[site.decision]}")
        self._site_inputs = self._inputs.add("asked", tuple(names))
        self._seat_inputs = self._inputs.add("seats and mine", machine.size.seats, machine.size.seats)
        self._add(Source.ROUND, -1, 0, self._blocks("round", NUMBER))
        for seat in range(-1, machine.size.seats):
            self._add_owner(seat)
        for number, each in enumerate(machine.design.features):
            if not subject_of(each):
                self._add(Source.FEATURE, -1, number, self._blocks(f"my {each.name}", NUMBER))
        self._first_sights = [0, len(self._sights)]
        self._add_locals()
        first = self._inputs.size
        self._of_actions, self._of_parts = self._blocks_of_actions()
        self._feature_inputs = [
            self._inputs.add(f"its {each.name}", NUMBER_INPUTS) if subject_of(each) else 0
            for each in machine.design.features
        ]
        self._action_blocks = [each for each in self._inputs.blocks if each >= first]
        if self._inputs.size > MAX_INPUTS:
            raise InputError(
                "this game's fields hold too much for a network to see. Keep fewer or shorter lists."
            )

    def _add(self, source: Source, seat: int, index: int, blocks: dict[str, int]) -> None:
        self._sights.append({"source": source, "seat": seat, "index": index, "width": 1, **blocks})

    def _axis(self, tag: Tag, kind: Kind) -> Named:
        machine, atoms = self._machine, Kind(each for each in kind if each.tag is tag)
        name = f"{tag.name.lower()}s {sorted(repr(each.detail) for each in atoms)}"
        self._kinds[name] = atoms
        if tag is Tag.CARD:
            return Named(name, machine.size.kinds)
        numbers = [machine.facts.words.get(each.detail, machine.size.words - 1) for each in atoms]
        return Named(
            name,
            machine.size.words
            if any(isinstance(each.detail, Column) for each in atoms)
            else max(numbers) + 1,
        )

    def _blocks(self, name: str, kind: Kind, width: int = 1) -> dict[str, int]:
        machine, leaves, width = (
            self._machine,
            self._machine.facts.leaves(kind),
            max(1, min(int(width), _WIDEST)),
        )
        axes: dict[Tag, tuple[Axis, ...]] = {
            **{
                Tag.NUMBER: (NUMBER_INPUTS,),
                Tag.NONE: (),
                Tag.PLAYER: (machine.size.seats,),
                Tag.ZONE: (machine.size.zones,),
            },
            **{tag: (self._axis(tag, leaves),) for tag in (Tag.WORD, Tag.CARD) if tag in tags_of(leaves)},
        }
        found = {"width": width}
        for tag in sorted(tags_of(leaves)):
            found[tag.name.lower()] = self._inputs.add(f"{name} {tag.name.lower()}", width, *axes[tag])
        if "word" in found:
            found["words"] = self._axis(Tag.WORD, leaves).span
        if "card" in found:
            found["traits"] = self._traits(f"{name} trait", width)
        return found | (
            {"length": self._inputs.add(f"{name} length", NUMBER_INPUTS)} if tags_of(kind) & BOXES else {}
        )

    def _traits(self, name: str, *axes: Axis) -> int:
        return (
            self._inputs.add(name, *axes, tuple(self._machine.traits.names))
            if self._machine.traits.names
            else 0
        )

    def _add_owner(self, seat: int) -> None:
        machine, design, is_players = self._machine, self._machine.design, seat >= 0
        owner = f"me+{seat} " if is_players else ""
        for place, (name, kind) in enumerate(machine.fields(is_players).items()):
            if machine.varies(is_players, name):
                width = self._findings.field_widths[int(is_players)][place]
                self._add(Source.FIELD, seat, place, self._blocks(owner + name, kind, width))
        for place, each in enumerate(design.secrets):
            if each.is_players == is_players:
                blocks = {} if seat else self._blocks(owner + each.name, machine.facts.kinds["secret", place])
                length = self._inputs.add(f"{owner}{each.name} length", NUMBER_INPUTS)
                self._add(Source.SECRET, seat, place, blocks | {"length": length})
        for place, zone in enumerate(design.zones):
            if zone.is_players == is_players and (cards := machine.facts.kinds[Atom(Tag.ZONE, place)]):
                name = owner + zone.name
                blocks = {
                    "length": self._inputs.add(f"{name} size", NUMBER_INPUTS),
                    "card": self._inputs.add(f"{name} has", self._axis(Tag.CARD, cards)),
                }
                self._add(Source.ZONE, seat, place, blocks)
                if (
                    is_players
                    and zone.value._seen_by is NOBODY
                    and ("shuffled", place) in machine.facts.marks
                ):
                    pool = self._inputs.add(f"{name} was made of", self._axis(Tag.CARD, cards))
                    self._add(Source.POOL, seat, place, {"card": pool})
                if ("top", place) in machine.facts.marks:
                    self._add(Source.TOP, seat, place, self._blocks(f"{name} top", cards))
        if is_players:
            if "score" not in machine.facts.fields[True]:
                self._add(Source.SCORE, seat, 0, self._blocks(f"{owner}score", NUMBER))
            for number, (name, kind) in enumerate(machine.decisions.items()):
                if heard := Kind(
                    each for each in machine.facts.leaves(kind) if each.tag not in (Tag.CARD, Tag.NONE)
                ) or (kind if Tag.NONE in tags_of(kind) else Kind()) & Kind({Atom(Tag.NONE)}):
                    blocks = self._blocks(f"{owner}chose {name}", heard, 2 if tags_of(kind) & BOXES else 1)
                    self._add(
                        Source.SAID,
                        seat,
                        number,
                        blocks | {"length": self._inputs.add(f"{owner}chose {name}")},
                    )

    def _add_locals(self) -> None:
        """A variable has the same inputs at every pause."""
        kinds, widths = dict[str, Kind](), Counter[str]()
        for number, site in enumerate(self._machine.sites, 1):
            for slot, (name, kind) in enumerate(site.locals):
                kinds[name] = kinds.get(name, Kind()) | kind
                widths[name] = max(widths[name], self._findings.local_widths[number][slot])
        blocks = {name: self._blocks(name, kind, widths[name]) for name, kind in kinds.items() if name}
        for site in self._machine.sites:
            for name, slot in {each.name: slot for slot, each in enumerate(site.locals) if each.name}.items():
                self._add(Source.LOCAL, -1, slot, blocks[name])
            self._first_sights.append(len(self._sights))

    def _blocks_of_actions(self) -> tuple[dict[str, int], dict[str, int]]:
        machine, identity = self._machine, self._inputs.identity
        kind = Kind().union(*machine.decisions.values())
        axes: dict[Tag, Axis] = {
            **{Tag.NUMBER: 64 + NUMBER_INPUTS, Tag.PLAYER: machine.size.seats, Tag.ZONE: machine.size.zones},
            **{tag: self._axis(tag, kind) for tag in (Tag.WORD, Tag.CARD) if tag in tags_of(kind)},
        }
        own = {
            tag.name.lower(): identity(f"the {tag.name.lower()}", axis)
            for tag, axis in axes.items()
            if tag in tags_of(kind)
        }
        own |= {
            "none": identity("the option", ("none", "a tuple")),
            "length": self._inputs.add("its size"),
            "traits": self._traits("its"),
        }
        boxes = Kind(each for each in kind if each.tag in BOXES)
        return own, self._blocks("its part", boxes, self._findings.option_width) if boxes else {}

    def encoder(self, observe: Entry[..., None], lexicon: Lexicon) -> Encoder:
        """An outside agent is told what each action stands for only where that varies."""
        slotted = [kind_of_action(each) for each in self._machine.decisions if lexicon.options(each) is None]
        return Encoder(
            self._inputs,
            observe,
            dict.fromkeys(slotted, self._action_blocks),
            self._action_blocks,
            is_derived=True,
        )

    def vocabularies(self, lexicon: Lexicon) -> dict[str, Vocabulary]:
        return {
            name: Vocabulary(
                {each: lexicon.words[each] for each in lexicon.words_in(kind)}
                | {each: lexicon.card_names[each] for each in lexicon.cards_in(kind)}
            )
            for name, kind in self._kinds.items()
        }

    def fill(self, setup: Any) -> None:
        """Sights of seats that are not at this table are left out."""
        common = self._sights[: self._first_sights[1]]
        absent = sum(each["seat"] >= setup.seats for each in common)
        fill(setup.sights, _rows([each for each in self._sights if each["seat"] < setup.seats]))
        fill(setup.first_sight, [0, *(each - absent for each in self._first_sights[1:])])
        fill(setup.feature_inputs, self._feature_inputs)
        setup.of_actions, setup.of_parts = _rows([self._of_actions, self._of_parts])
        setup.site_inputs, setup.seat_inputs = self._site_inputs, self._seat_inputs


def _rows(sights: list[dict[str, int]]) -> Any:
    return np.array(
        [tuple(each.get(name, 0) for name in Sight.dtype.names or ()) for each in sights], Sight.dtype
    )
