"""The policy stage that calls a user's function of a view."""

import sys
import threading
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from citadels_sim.engine import slow_work
from citadels_sim.engine.game import Game
from citadels_sim.engine.rules import Ruleset, check_game
from citadels_sim.inputs.documents import Place, Setting
from citadels_sim.inputs.errors import InputError, error_context
from citadels_sim.inputs.names import spelling
from citadels_sim.jit.checks import place_in
from citadels_sim.jit.compile_watch import blaming_a_newer_numba
from citadels_sim.jit.records import Address
from citadels_sim.strategies.policies import CodeStage, Reason
from citadels_sim.strategies.python import bridge
from citadels_sim.strategies.python.bridge import Answerer
from citadels_sim.strategies.python.decorator import Declared, described, line_of
from citadels_sim.strategies.python.snapshot import Snapshot
from citadels_sim.strategies.python.view import Lexicon, View, advice_from
from citadels_sim.strategies.scratch import Asking

_latest = threading.local()  # the line at which this thread's function last returned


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
            name: CodeStage(lambda _: (bridge.advise.address, answerer.code), told) for name in self.decisions
        }


class _Answerer(Answerer):
    """A user's function, bound to one lexicon."""

    def __init__(self, snapshot: Snapshot, lexicon: Lexicon, is_compiled: bool) -> None:
        self.snapshot, self.lexicon, self.is_compiled = snapshot, lexicon, is_compiled

    def address(self) -> Address:
        if not self.is_compiled:
            return super().address()
        with blaming_a_newer_numba():  # both import it
            from citadels_sim.jit.native.foreign import address_of_function
            from citadels_sim.strategies.python.compiler import compile_answer

        slow_work.report(f"Compiling {self.snapshot.function.__name__}")
        self._native = compile_answer(self.snapshot, self.lexicon)
        return address_of_function(self._native)

    def ask(self, question: Asking) -> int:
        def watch(frame: Any, event: str, _: Any) -> None:
            if event == "return" and frame.f_code is self.snapshot.function.__code__:
                _latest.place = place_in(frame.f_code.co_filename, frame.f_lineno)

        earlier, view = sys.getprofile(), View(self.lexicon, question)
        _latest.place = self.snapshot.place
        try:
            if earlier is None:  # leave a running profiler in place
                sys.setprofile(watch)
            return advice_from(view, self.snapshot.function(view))
        finally:
            if earlier is None:
                sys.setprofile(None)

    def blame(self, question: Asking, index: int, error: Exception | None) -> InputError:
        snapshot, decision = self.snapshot, View(self.lexicon, question).decision
        start = f"{snapshot.function.__name__} failed at `{decision}` in game {index}"
        if error is None:
            return InputError(f"{start}, though it does not with `compiled=False`.", snapshot.place)
        return InputError(f"{start}: {described(error)}", line_of(error, snapshot.files) or _latest.place)
