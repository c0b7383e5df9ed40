"""`Machine`: a game's compiled code and records, and the filling in of its rules."""

import ctypes
import re
from collections.abc import Callable, Iterable, Mapping
from difflib import SequenceMatcher
from functools import cached_property
from itertools import product
from typing import Any

import numpy as np

from citadels_sim.engine.cards import ConflictError
from citadels_sim.engine.game import Cards
from citadels_sim.engine.policy import MAX_DECISIONS
from citadels_sim.engine.rng import Stream
from citadels_sim.inputs.errors import InputError
from citadels_sim.inputs.names import NEARLY, normal
from citadels_sim.jit.assembler import Program
from citadels_sim.jit.bits import below, bit
from citadels_sim.jit.compile_watch import compiling
from citadels_sim.jit.flows import Flow
from citadels_sim.jit.memory import address_of
from citadels_sim.jit.records import fill
from citadels_sim.jit.routines import Library, name_of
from citadels_sim.strategies.scratch import STATE_WORDS
from citadels_sim.tabletop import faults
from citadels_sim.tabletop.compiler import translate
from citadels_sim.tabletop.compiler.values import BOXES, Kind, tags_of
from citadels_sim.tabletop.decks import MAYBE_COPIES, Face
from citadels_sim.tabletop.design import Design, Member, Setting
from citadels_sim.tabletop.pieces import EVERYONE, NOBODY, OWNER, WordChoice
from citadels_sim.tabletop.runtime import encoder, steps, survey
from citadels_sim.tabletop.runtime.records import MOST_SECRETS, Linked, Sizes, Tag, records_of, tagged
from citadels_sim.tabletop.traits import Traits

_OF_RULES = steps.start, steps.step, steps.give
_OF_RECORDS = (
    steps.resample,
    encoder.observe,
    survey.survey,
)  # most edits of the rules leave these as they were
Routine = Callable[..., Any]

_MOST_CARDS = 2000
_A_SLIP = 0.85


def _room(needed: int, unit: int) -> int:
    """Sizes are rounded up, so that most edits of a game leave its records as they were."""
    return -(-needed // unit) * unit


class Machine:
    def __init__(self, design: Design) -> None:
        translation = translate(design)
        self.design, self.facts, self.sites = design, translation.emitter.facts, translation.sites
        self.faults, self.traits = translation.emitter.faults, Traits(design)
        self.endings = translation.endings
        self.decisions = {name: self.facts.kinds["decision", name] for name in self.facts.decisions}
        if not 1 <= len(self.decisions) <= MAX_DECISIONS:
            problem = f"a game has from 1 to {MAX_DECISIONS} kinds of decision. Ask with `player.choose(…)`."
            raise InputError(problem, translation.emitter.root.place)
        options = (
            word for each in design.options.values() if isinstance(each, WordChoice) for word in each.words
        )
        self._usual_words = list(dict.fromkeys([*self.facts.words, *options]))
        self._usual_words = self.words(design.setting(design.usual))
        self.size = self._sizes()
        self.records = records_of(self.size)
        self.rules = self._rules_record()
        self.findings = survey.findings_of(self.size)
        self.program = self._program(_OF_RULES, translation.emitter.routines, translation.flow)
        self._support = self._program(_OF_RECORDS)

    def _program(self, exported: Iterable[Routine], called: Iterable[Routine] = (), *flows: Flow) -> Program:
        names = {**self.records._asdict(), "Rules": self.rules, "Findings": self.findings, "Stream": Stream}
        ambient = {"state": "State", "table": "Table", "rules": "Setup", "work": "Work"}
        library = Library({name: names[each] for name, each in ambient.items()}, {**names, "size": self.size})
        library.flows |= {each.name: each for each in flows}
        for routine in called:
            library.add(routine)
        for routine in exported:
            library.add(routine, is_exported=True)
        return Program(library.flows.values())

    def _address(self, routine: Routine) -> int:
        return (self.program if routine in _OF_RULES else self._support).address(name_of(routine))

    def __getstate__(self) -> dict[str, Any]:
        return {name: each for name, each in vars(self).items() if name not in ("_report", "_functions")}

    def fields(self, is_players: bool) -> dict[str, Kind]:
        return {name: self.facts.kinds["field", is_players, name] for name in self.facts.fields[is_players]}

    def varies(self, is_players: bool, name: str) -> bool:
        """Return whether a field can change in play."""
        return ("set", is_players, name) in self.facts.marks or bool(
            tags_of(self.fields(is_players)[name]) & BOXES
        )

    def words(self, setting: Setting) -> list[str]:
        """List every word by its number. Those of the rules and the usual cards have the same one under any rules."""
        cells = (each for _, face in setting.faces for each in face.values() if isinstance(each, str))
        return list(dict.fromkeys([*self._usual_words, *cells]))

    def _sizes(self) -> Sizes:
        design, seats = self.design, self.design.counts[-1]
        cards, kinds = len(design.setting(seats).cards), len(design.setting(seats).faces)
        if cards > _MOST_CARDS:
            raise InputError(
                f"a game has {_MOST_CARDS:,} cards at most, and this has {cards:,}.", design.place
            )
        has_fields, has_locals = (
            bool(tags_of(self.facts.in_fields) & BOXES),
            any(each.has_boxes for each in self.sites),
        )
        own_zones = len(design.zones) - design.shared_zones
        things = (
            3 * len(design.zones)
            + sum(map(len, self.facts.fields))
            + len(design.secrets)
            + len(self.decisions)
        )
        for spare in (cards, cards // 8):  # room for the cards that a variant adds
            size = Sizes(
                seats=seats,
                zones=design.shared_zones + seats * own_zones,
                zones_of_player=own_zones,
                cards=_room(cards + max(spare, 64), 32) if kinds else 1,
                kinds=_room(kinds + max(kinds, 64), 32) if kinds else 1,
                words=_room(2 * len(self._usual_words) + 128, 128),
                columns=len(design.columns),
                traits=len(self.traits.names),
                options=len(design.options),
                fields=max(map(len, self.facts.fields)),
                secrets=len(design.secrets),
                secret_width=MOST_SECRETS
                if any(isinstance(it.value, list | tuple) for it in design.secrets)
                else 1,
                decisions=_room(len(self.decisions), 8),
                sites=_room(len(self.sites), 16),
                frame=_room(max((len(each.locals) for each in self.sites), default=0), 16),
                metrics=_room(len(design.metrics) + 1, 8),
                features=len(design.features),
                sights=_room(
                    seats * (things + 2)
                    + len(design.features)
                    + sum(len(each.locals) for each in self.sites),
                    256,
                ),
                table_boxes=256 * has_fields,
                table_items=1024 * has_fields,
                secret_boxes=128 * has_locals,
                secret_items=_room(384 + cards, 256) * has_locals,
                do_fields_hold_cards=self.facts.do_fields_hold_cards,
            )
            if records_of(size).State.dtype.itemsize <= 8 * STATE_WORDS:
                return size
        raise InputError("this game has too many zones for so many cards. Use fewer of either.", design.place)

    def _rules_record(self) -> Any:
        for name in self.design.options:
            if name == "seats" or hasattr(np.record, name):
                raise InputError(
                    f"an option cannot be called `{name}`. Give it a longer name.", self.design.place
                )
        annotations = {"_setup": self.records.Setup, **dict.fromkeys(self.design.options, int)}
        return type("Rules", (Linked,), {"__annotations__": annotations, **self.design.options})

    # The rules record.

    def setting(self, rules: Any, cards: Cards) -> Setting:
        return self.design.setting(
            int(rules.seats), {name: int(rules[name]) for name in self.design.options}, cards
        )

    def fill(self, rules: Any, setting: Setting) -> None:
        """Fill in all but the codes of actions and the sights of networks."""
        setup, size, words = rules._setup, self.size, self.words(setting)
        for what, number, room in (
            ("cards", len(setting.cards), size.cards),
            ("kinds of card", len(setting.faces), size.kinds),
            ("different words on its cards", len(words), size.words),
        ):
            if number > room:
                problem = f"the game has room for {room:,} {what}, and these rules have {number:,}."
                raise ConflictError(
                    f"{problem} For more, change the file that the game itself names.", *self.design.files
                )
        numbers = {word: tagged(Tag.WORD, number) for number, word in enumerate(words)}
        rules.seats = setup.seats = setting.seats
        fill(setup.options, [numbers.get(each, each) for each in setting.options.values()])
        fill(setup.alphabetical, np.argsort(sorted(range(len(words)), key=words.__getitem__)))
        fill(setup.frame_sizes, [0, *(len(each.locals) for each in self.sites)])
        for number, (zone, owner) in enumerate(self.design.seated_zones(setting.seats)):
            setup.owner[number], setup.unseen[number] = owner, _unseen(zone, owner, setting.seats)
        self._fill_cards(setup, setting, numbers)

    def _fill_cards(self, setup: Any, setting: Setting, numbers: Mapping[str, int]) -> None:
        kinds = np.array([kind for kind, _ in setting.cards], int)
        setup.cards = len(kinds)
        fill(setup.kind_of, kinds)
        fill(setup.home, [home for _, home in setting.cards])
        fill(setup.has_twins, np.bincount(kinds)[kinds] > 1)
        fill(setup.deck_of, [deck for deck, _ in setting.faces])
        faces: list[Face] = [face for _, face in setting.faces]
        setup.kinds = len(faces)
        for column, name in enumerate(self.design.columns):
            cells = np.array([numbers.get(face[name], face[name]) for face in faces], int)
            fill(setup.cells_of_kind[column], cells)
            fill(setup.cells[column], cells[kinds])
        for kind, face in enumerate(faces):
            fill(setup.traits[kind], traits := self.traits.of(face))
            setup.trait_count[kind] = len(traits)

    def check_copies(self) -> None:
        """Refuse a list with one of each card, if a column that the rules never read may be meant to count them."""
        used = {str(each.value._copies) for each in self.design.zones}
        for deck, file in zip(self.design.decks, self.design.files.values(), strict=True):
            unread = (
                each for each in MAYBE_COPIES if each not in used and ("column", each) not in self.facts.marks
            )
            for name in (each for each in unread if each in file.columns and each in self.traits.scales):
                if all(card["copies"] == 1 for card in file.held) and len(
                    {card[name] for card in file.held}
                ) < len(file.held):
                    problem = (
                        f'the rules never read the column "{name}". If it counts the cards, call it "copies".'
                    )
                    raise InputError(f'{problem} If not, begin its heading with "#".', deck.place)

    def check_words(self, cards: Cards) -> None:
        """Refuse a word on a card that is nearly one which the rules look for in that column."""
        listed = [card for file in self.design.files for card in cards[file]]
        faces = [face for _, face in self.design.faces(cards)]
        for column in self.design.columns:
            sought = sorted(each.detail for each in self.facts.kinds["sought", column] if each.detail)
            used = {face[column]: card for face, card in zip(faces, listed, strict=True)}
            for word, near in product((each for each in used if each and each not in sought), sought):
                if _is_a_slip(normal(word), normal(near), is_unmatched=near not in used):
                    problem = (
                        f'{used[word]["name"]} has the {column} "{word}", and the rules look for "{near}".'
                    )
                    raise ConflictError(
                        f"{problem} Spell them alike or, if they differ, less alike.", used[word]
                    )

    def link(self, rules: Any) -> None:
        """Give the rules the addresses of the code. The first call compiles it."""
        with compiling(f"the rules of {self.design.game.__name__}"):
            for each in (*_OF_RULES, *_OF_RECORDS[:-1]):
                rules[f"_{each.__name__}"] = self._address(each)
        rules._report = ctypes.cast(self._report, ctypes.c_void_p).value

    @cached_property
    def _report(self) -> Any:
        def report(fault: int, detail: int) -> int:
            faults.reported.error = self.faults[fault].error(detail)
            return 0

        return ctypes.CFUNCTYPE(*[ctypes.c_int64] * 3)(report)

    @cached_property
    def _functions(self) -> dict[object, Any]:
        return {
            each: ctypes.CFUNCTYPE(*[ctypes.c_int64] * (1 + each.__code__.co_argcount))(self._address(each))
            for each in (*_OF_RULES, *_OF_RECORDS)
        }

    def run(self, routine: Callable[..., int], *arguments: Any) -> None:
        """Call an exported routine from Python, with no kernel between."""
        if self._functions[routine](
            *(each if isinstance(each, int) else address_of(each) for each in arguments)
        ):
            raise faults.reported.error


def _unseen(zone: Member, owner: int, seats: int) -> int:
    audience = zone.value._seen_by
    if audience in (EVERYONE, NOBODY):
        return below(seats) if audience is NOBODY else 0
    return below(seats) & ~bit(owner) if audience is OWNER else bit(owner)


def _is_a_slip(word: str, sought: str, is_unmatched: bool) -> bool:
    """Less is needed if no card has the word that is sought. Words with numbers are often meant to be alike."""
    likeness = 1 if sorted(word) == sorted(sought) else SequenceMatcher(None, word, sought).ratio()
    return likeness >= (NEARLY if is_unmatched else _A_SLIP) and not re.search(r"\d", word + sought)
