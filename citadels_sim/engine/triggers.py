"""What a game says about its effects, and the kernels with which its rules set them off.

A holder is a card or a character, by its number in its vocabulary. Each kind of holder has its own block of slots,
with one slot for each trigger.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import Any, TypeVar

from citadels_sim.engine.events import BREAK, EFFECT, Log, note
from citadels_sim.engine.features import Features
from citadels_sim.engine.machine import BaseRules, BaseState, Seat
from citadels_sim.engine.vocabulary import Vocabulary, word
from citadels_sim.jit.bits import MAX_MEMBERS, Mask, members
from citadels_sim.jit.kernels import cold_kernel, guarded_kernel, kernel
from citadels_sim.jit.memory import address_of, at, call, rarely
from citadels_sim.jit.records import Address, Int16, Record, Row, row

MAX_TRIGGERS, MAX_KINDS = 16, 2
MAX_NUMBERS = 32  # and names of actions, in one card's effects
MAX_CHAINED = 20  # effects that one event may set off through other effects

_SLOTS = MAX_TRIGGERS * MAX_KINDS
_MOST_NOTED = 1000  # events in a step, after which effects go unrecorded, to keep room in the log
F = TypeVar("F", bound=Callable[..., Any])


class Program(Record):
    """The code of one holder's effects for one trigger. Its numbers are data, so changing them compiles nothing."""

    code: Address
    source: int  # the number that a replay knows its holder by
    numbers: Row[float] = row(MAX_NUMBERS)
    words: Row[Mask] = row(MAX_NUMBERS)  # the subjects that each `is_…` is true of


class Programs(Record):
    of: Row[Row[Address]] = row(_SLOTS, MAX_MEMBERS)


class EffectRules(BaseRules):
    """The base of the rules of a game that has effects."""

    programs: Address
    triggers: Mask  # those that any effect uses
    holders: Row[Mask] = row(_SLOTS)  # those who have an effect in each slot


class EffectState(BaseState):
    """The base of its state."""

    is_in_effect: bool
    chained: Int16


@kernel
def _program(rules: Any, slot: int, holder: int) -> Program:
    if not rules.programs:
        raise RuntimeError("these rules have effects that were never compiled")
    return at(Program, at(Programs, rules.programs).of[slot][holder])


@kernel
def _has_room(state: Any) -> bool:
    return state.log != 0 and at(Log, state.log).length < _MOST_NOTED


@kernel
def _fault_in_firing(state: Any, rules: Any, slot: int, seat: Seat, holders: Mask, subject: int) -> int:
    if not 0 <= slot < _SLOTS:
        return 1
    return 0 if 0 <= seat < rules.seats else 2


@guarded_kernel(
    _fault_in_firing,
    "`fire` takes the number that `trigger` returned.",
    "`fire` is given a seat that is not at the table. Seats count from 0.",
)
def fire(state: Any, rules: Any, slot: int, seat: Seat, holders: Mask, subject: int) -> None:
    """Carry out the effects that some of a seat's holders have for a trigger, from the lowest holder up."""
    if rarely(holders & rules.holders[slot] != 0):
        log = state.log
        _fire(state, rules, slot, seat, holders & rules.holders[slot], subject)
        state.log = log  # unchanged, but the compiler must know that to drop the notes from the play loop


@cold_kernel
def _fire(state: Any, rules: Any, slot: int, seat: Seat, holders: Mask, subject: int) -> None:
    is_chained = state.is_in_effect
    state.is_in_effect = True
    for holder in members(holders):
        if is_chained and state.chained == MAX_CHAINED:
            break
        state.chained += is_chained
        program = _program(rules, slot, holder)
        call(program.code, address_of(state), address_of(state.table), rules, program, seat, subject)
    state.is_in_effect = is_chained
    if _has_room(state):
        note(state, BREAK, (0,))
    state.chained *= is_chained


@kernel
def total(table: Any, rules: Any, slot: int, seat: Seat, holders: Mask, subject: int) -> int:
    """Change nothing, but add up the amounts of steps that have no code. Any other effect that applies counts 1."""
    found = 0
    for holder in members(holders & rules.holders[slot]):
        program = _program(rules, slot, holder)
        found += call(program.code, 0, address_of(table), rules, program, seat, subject)
    return found


@kernel
def whole(value: float, low: int, high: int) -> int:
    """Round down, into a step's range."""
    return int(min(value, high) // 1) if value > low else low


@kernel
def note_step(state: Any, program: Program, seat: Seat, step: int, amount: int) -> None:
    if _has_room(state):
        note(state, EFFECT, (seat, program.source, step, amount))


# What a game says about its effects: the triggers, the steps, and who may hold one.


@dataclass(frozen=True)
class Trigger:
    number: int
    words: str  # as they begin a sentence, such as "At the end of the game"
    subject: str | None  # the vocabulary of the thing that sets it off
    steps: Sequence[str] | None  # those that it allows, if not every one that has code
    is_single: bool  # a holder may have only one effect with it
    is_about_holder: bool  # the thing that sets it off is always the card that has the effect


@dataclass(frozen=True)
class EffectStep:
    number: int
    words: str  # an order, with {} for the amount. A word may end in (s)
    low: int
    high: int
    act: Callable[..., Any] | None
    is_possible: Callable[..., Any] | None


@dataclass(frozen=True)
class Holders:
    kind: str  # their vocabulary
    # The card file whose column `effect` has their effects. Without one, the rules have NAME.effect.
    file: str | None
    names: Mapping[str, str]  # if there is no file, each spelling of each holder, with the proper one
    words: Vocabulary | None  # if the game has no vocabulary of them


class Effects:
    """A game's own language of effects."""

    def __init__(self) -> None:
        self.triggers: dict[str, Trigger] = {}
        self.steps: dict[str, EffectStep] = {}
        self.kinds: list[Holders] = []
        self.features = Features()  # those that an effect may read, besides the game's own
        # why_never(rules, kind, holder, trigger) says in a clause why a trigger cannot fire for a holder, if so.
        self.why_never: Callable[[Any, str, Mask, str], str] = lambda rules, kind, holder, trigger: ""

    def holders(
        self, names: type[IntEnum], kind: str | None = None, aliases: Mapping[str, IntEnum] | None = None
    ) -> int:
        """Let each member have an effect, as `NAME.effect`. If `kind` is given, that vocabulary numbers them.

        Returns what to add to a trigger to fire it for these holders, which is 0 for the first that are declared.
        """
        spellings = {word(each): word(each) for each in names} | {
            alias: word(each) for alias, each in (aliases or {}).items()
        }
        own = None if kind else Vocabulary.of(names)
        return self._add(Holders(kind or names.__name__.lower(), None, spellings, own))

    def cards(self, file: str, kind: str) -> int:
        """Let each card of a file have an effect."""
        return self._add(Holders(kind, file, {}, None))

    def _add(self, holders: Holders) -> int:
        if len(self.kinds) == MAX_KINDS:
            raise TypeError(f"effects may have {MAX_KINDS} kinds of holder at most")
        self.kinds.append(holders)
        return (len(self.kinds) - 1) * MAX_TRIGGERS

    def trigger(
        self,
        name: str,
        words: str,
        subject: str | None = None,
        steps: Sequence[str] | None = None,
        is_single: bool = False,
        is_about_holder: bool = False,
    ) -> int:
        """Declare a moment at which effects act, and return its number for `fire`."""
        if len(self.triggers) == MAX_TRIGGERS:
            raise TypeError(f"a game may have {MAX_TRIGGERS} triggers at most")
        self.triggers[name] = Trigger(len(self.triggers), words, subject, steps, is_single, is_about_holder)
        return self.triggers[name].number

    def step(
        self, words: str, low: int = 0, high: int = 30, is_possible: Callable[..., Any] | None = None
    ) -> Callable[[F], F]:
        """Declare `function(state, rules, seat, amount)`, which may change anything but must ask nothing.

        If the kernel `is_possible(table, rules, seat, amount)` is false, the effect stops there.
        """

        def declare(function: F) -> F:
            act = kernel(function)
            self.steps[function.__name__] = EffectStep(len(self.steps), words, low, high, act, is_possible)
            return act

        return declare

    def amount(self, name: str, words: str, low: int, high: int) -> None:
        """Declare a step that has no code. The rules ask for the `total` of its amounts."""
        self.steps[name] = EffectStep(len(self.steps), words, low, high, None, None)

    def steps_of(self, trigger: Trigger) -> list[str]:
        return list(trigger.steps or (name for name, step in self.steps.items() if step.act))
