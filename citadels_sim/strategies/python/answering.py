"""The base of whatever answers a kernel with a user's Python, and the reporting of its failures."""

import ctypes
import threading
from abc import ABC, abstractmethod
from functools import cached_property
from traceback import walk_stack
from types import FrameType
from typing import Any
from weakref import WeakValueDictionary

from citadels_sim.inputs.errors import InputError
from citadels_sim.jit.memory import address_of
from citadels_sim.jit.records import Address
from citadels_sim.strategies.python import asking
from citadels_sim.strategies.scratch import Asking, thread_scratch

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
    def code(self) -> asking.Code:
        code = asking.Code.new()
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
            return asking.FAILED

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
