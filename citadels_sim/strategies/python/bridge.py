"""The way between the play loop and a user's Python, and the report of a failure there."""

import ctypes
import threading
from abc import ABC, abstractmethod
from functools import cache, cached_property
from traceback import walk_stack
from types import FrameType
from typing import Any
from weakref import WeakValueDictionary

from citadels_sim.engine.features import Feature
from citadels_sim.engine.game import Game
from citadels_sim.engine.machine import BaseRules, BaseSecret, BaseTable
from citadels_sim.engine.policy import PolicyStage, PolicyState
from citadels_sim.engine.rng import draw_fraction
from citadels_sim.inputs.errors import InputError
from citadels_sim.jit.bits import MAX_MEMBERS, bit, has
from citadels_sim.jit.kernels import Entry, entry, specialised
from citadels_sim.jit.memory import address_of, at, call_foreign
from citadels_sim.jit.records import Address, Record
from citadels_sim.jit.vectors import LANES, store_vector
from citadels_sim.strategies.scratch import Asking, ThreadScratch, thread_scratch

FAILED = -1  # returned in place of the preferred actions


class StrategyFailedError(Exception):
    """A Python strategy has failed. The thread's scratch memory still holds what it was asked."""


class StrategyCode(Record):
    answer: Address  # answer(asking) returns the preferred actions


@entry
def advise(table: BaseTable, secret: Address, rules: Address, policy: PolicyState) -> int:
    asking = at(ThreadScratch, policy.scratch).asking
    asking.table, asking.secret = address_of(table), secret
    asking.rules, asking.policy = rules, address_of(policy)
    asking.decision, asking.allowed, asking.filled = table.decision, policy.allowed, 0
    asking.code, asking.rng.counter = at(PolicyStage, policy.stage).content, policy.rng.counter
    advice = call_foreign(at(StrategyCode, asking.code).answer, asking)
    if advice == FAILED:
        policy.rng.counter = asking.rng.counter
        raise StrategyFailedError
    return advice


@entry
def draw(asking: Asking) -> float:
    return draw_fraction(at(PolicyState, asking.policy).rng)


# These are templates. `reader` replaces these names with a game's own records and feature.
Table, Secret, Rules, PLACE = BaseTable, BaseSecret, BaseRules, 0
compute: Any = None


def _of_position(asking: Asking, action: int) -> Any:
    return compute(at(Table, asking.table), at(Secret, asking.secret), at(Rules, asking.rules))


def _of_action(asking: Asking, action: int) -> Any:
    return compute(at(Table, asking.table), at(Secret, asking.secret), at(Rules, asking.rules), action)


def _of_vector(asking: Asking, action: int) -> float:
    if not has(asking.filled, PLACE):
        values = compute(at(Table, asking.table), at(Secret, asking.secret), at(Rules, asking.rules))
        store_vector(asking.values[PLACE], 0, values)
        asking.filled |= bit(PLACE)
    return asking.values[PLACE][action]


def _of_pair(asking: Asking, action: int) -> float:
    if not has(asking.filled, PLACE):
        low, high = compute(at(Table, asking.table), at(Secret, asking.secret), at(Rules, asking.rules))
        store_vector(asking.values[PLACE], 0, low)
        store_vector(asking.values[PLACE], LANES, high)
        asking.filled |= bit(PLACE)
    return asking.values[PLACE][action]


@cache
def reader(game: Game, feature: Feature) -> Entry[..., Any]:
    """Make `read(asking, action)`. If the feature has a kind, the action must be a legal one of that kind."""
    names = {"Table": game.table, "Secret": game.secret, "Rules": game.rules}
    remembered = [each for each in game.features.values() if each.as_vector][:MAX_MEMBERS]
    if feature in remembered:
        more = {"compute": feature.as_vector, "PLACE": remembered.index(feature)}
        return specialised(_of_pair if feature.is_pair else _of_vector, {}, names | more)
    return specialised(
        _of_action if feature.kind else _of_position, {}, {**names, "compute": feature.compute}
    )


# The base of whatever answers a kernel with a user's Python, and the reporting of its failures.


# This is Numba's calling convention: pointers for the result and for any exception, and then the argument.
_Callback = ctypes.CFUNCTYPE(ctypes.c_int32, ctypes.POINTER(ctypes.c_int64), ctypes.c_void_p, ctypes.c_void_p)

# The key is the address of each answerer's `Code`.
_answerers: "WeakValueDictionary[Address, Answerer]" = WeakValueDictionary()
_latest = threading.local()


class Answerer(ABC):
    is_compiled = False

    @abstractmethod
    def ask(self, question: Asking) -> int:
        """Return the preferred actions."""

    @abstractmethod
    def blame(self, question: Asking, index: int, error: Exception | None) -> InputError:
        """Word a failure in game `index`. With no `error`, only the compiled function failed."""

    def address(self) -> Address:
        """Return the address of a function for the kernels to call."""
        self._callback = _Callback(self._call_back)
        return ctypes.cast(self._callback, ctypes.c_void_p).value or 0

    @cached_property
    def code(self) -> StrategyCode:
        code = StrategyCode.new()
        code.answer = self.address()
        _answerers[address_of(code)] = self
        return code

    def _call_back(self, result: Any, *_: Any) -> int:
        result[0] = self.answer()
        return 0

    def answer(self) -> int:
        """Put this thread's question to the uncompiled function, and keep any exception for `failure`."""
        _latest.error = None
        try:
            return self._guarded()
        except BaseException as error:  # it could not pass through the kernel
            _latest.error = error
            return FAILED

    def _guarded(self) -> int:
        if thread_scratch().must_stop:
            raise KeyboardInterrupt
        return self.ask(thread_scratch().asking)


def is_answering(frame: FrameType | None) -> bool:
    """Return whether an exception that is raised in this frame would be kept for `failure`."""
    guarded = Answerer._guarded.__code__
    return frame is not None and any(each.f_code is guarded for each, _ in walk_stack(frame))


def failure(index: int) -> BaseException:
    """Build the user's error, after a kernel on this thread has raised `StrategyFailedError` in game `index`."""
    question = thread_scratch().asking
    answerer = _answerers[question.code]
    if answerer.is_compiled:
        answerer.answer()
    error: BaseException | None = _latest.error
    if error is not None and not isinstance(error, Exception):
        return error
    told = answerer.blame(question, index, error)
    told.__cause__, told.__suppress_context__ = None if answerer.is_compiled else error, True
    return told
