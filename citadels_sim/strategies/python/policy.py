"""The policy stage that calls a user's function, and the reporting of its failures."""

import ctypes
import sys
import threading
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from traceback import walk_stack
from types import FrameType
from typing import Any
from weakref import WeakValueDictionary

from citadels_sim.engine import slow_work
from citadels_sim.engine.game import Game
from citadels_sim.engine.reading_rules import check_game
from citadels_sim.engine.rulesets import Ruleset
from citadels_sim.inputs.documents import Place, Setting
from citadels_sim.inputs.errors import InputError, error_context
from citadels_sim.inputs.names import spelling
from citadels_sim.jit.memory import address_of
from citadels_sim.jit.records import Address
from citadels_sim.strategies.policies import CodeStage, Reason
from citadels_sim.strategies.python import asking
from citadels_sim.strategies.python.declaring import Declared, described, line_of, place_in
from citadels_sim.strategies.python.lexicon import Lexicon
from citadels_sim.strategies.python.snapshot import Snapshot
from citadels_sim.strategies.python.view import View, advice_from
from citadels_sim.strategies.scratch import thread_scratch

# This is Numba's calling convention: pointers for the result and for any exception, and then the argument.
_Callback = ctypes.CFUNCTYPE(ctypes.c_int32, ctypes.POINTER(ctypes.c_int64), ctypes.c_void_p, ctypes.c_void_p)

# The key is the address of each answerer's `Code`.
_answerers: "WeakValueDictionary[Address, _Answerer]" = WeakValueDictionary()
_latest = threading.local()


class PythonPolicy:
    def __init__(self, game: Game, declared: Declared) -> None:
        check_game(game, Setting("game", declared.game, Place(declared.place)))
        with error_context(declared.place):
            self.decisions = [
                spelling(each, game.decisions, "decision") for each in declared.decisions or game.decisions
            ]
        self.is_compiled, self.snapshot = declared.is_compiled, Snapshot(declared)
        self._game, self._declared, self._answerers = game, declared, dict[str, _Answerer]()

    def __reduce__(self) -> tuple[Any, ...]:
        return PythonPolicy, (
            self._game,
            replace(self._declared, function=self.snapshot.function, parent=None),
        )

    def __eq__(self, other: object) -> bool:
        """Compare by code, since a file is run afresh each time that it is named."""
        return isinstance(other, PythonPolicy) and self._identity == other._identity

    @property
    def _identity(self) -> tuple[Any, ...]:
        cells = [id(cell.cell_contents) for cell in self._declared.function.__closure__ or ()]
        return self.snapshot.place, self.snapshot.function.__code__, cells, self.decisions

    def stages(self, ruleset: Ruleset, parameters: Mapping[str, float]) -> dict[str, CodeStage]:
        lexicon = Lexicon(ruleset)
        answerer = self._answerers.setdefault(
            lexicon.key, _Answerer(self.snapshot, lexicon, self.is_compiled)
        )
        told = Reason(self.snapshot.place)
        return {
            name: CodeStage(lambda _: (asking.advise.address, answerer.code), told) for name in self.decisions
        }


class _Answerer:
    """A user's function, bound to one lexicon."""

    def __init__(self, snapshot: Snapshot, lexicon: Lexicon, is_compiled: bool) -> None:
        self.snapshot, self.lexicon, self.is_compiled = snapshot, lexicon, is_compiled

    @cached_property
    def code(self) -> asking.Code:
        code = asking.Code.new()
        if self.is_compiled:
            from citadels_sim.jit.native.foreign import address_of_function  # both import Numba
            from citadels_sim.strategies.python.compiling import compile_answer

            slow_work.report(f"Compiling {self.snapshot.function.__name__}")
            self._native = compile_answer(self.snapshot, self.lexicon)
            code.answer = address_of_function(self._native)
        else:
            self._native = _Callback(self._call_back)
            code.answer = ctypes.cast(self._native, ctypes.c_void_p).value or 0
        _answerers[address_of(code)] = self
        return code

    def _call_back(self, result: Any, *_: Any) -> int:
        result[0] = self.answer()
        return 0

    def answer(self) -> int:
        """Put this thread's question to the uncompiled function, and keep any exception for `failure`."""

        def watch(frame: Any, event: str, _: Any) -> None:
            if event == "return" and frame.f_code is self.snapshot.function.__code__:
                _latest.place = place_in(frame.f_code.co_filename, frame.f_lineno)

        earlier = sys.getprofile()
        _latest.error, _latest.place = None, self.snapshot.place
        if earlier is None:  # leave a running profiler in place
            sys.setprofile(watch)
        try:
            return self._ask()
        except BaseException as error:  # it could not pass through the kernel
            _latest.error = error
            return asking.FAILED
        finally:
            if earlier is None:
                sys.setprofile(None)

    def _ask(self) -> int:
        if thread_scratch().must_stop:
            raise KeyboardInterrupt
        view = View(self.lexicon, thread_scratch().asking)
        return advice_from(view, self.snapshot.function(view))


def is_answering(frame: FrameType | None) -> bool:
    """Return whether an exception that is raised in this frame would be kept for `failure`."""
    return frame is not None and any(each.f_code is _Answerer._ask.__code__ for each, _ in walk_stack(frame))


def failure(index: int) -> BaseException:
    """Build the user's error, after a kernel on this thread has raised `StrategyFailedError` in game `index`."""
    question = thread_scratch().asking
    answerer = _answerers[question.code]
    snapshot, decision = answerer.snapshot, View(answerer.lexicon, question).decision
    if answerer.is_compiled:
        answerer.answer()
    start, error = f"{snapshot.function.__name__} failed at `{decision}` in game {index}", _latest.error
    if error is None:
        return InputError(f"{start}, though it does not with `compiled=False`.", snapshot.place)
    if not isinstance(error, Exception):
        return error  # type: ignore[no-any-return]
    told = InputError(f"{start}: {described(error)}", line_of(error, snapshot.files) or _latest.place)
    told.__cause__, told.__suppress_context__ = None if answerer.is_compiled else error, True
    return told
