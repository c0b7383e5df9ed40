"""Trial games. Many compiled ones find faults, and a few are played in the interpreter too, which must agree."""

import ctypes
import io
import sys
import traceback
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, redirect_stdout, suppress
from threading import Lock
from typing import Any
from unittest.mock import patch

from citadels_sim.engine.machine import Status
from citadels_sim.jit.bits import members, nth
from citadels_sim.jit.checks import place_in
from citadels_sim.jit.records import duplicate
from citadels_sim.strategies.python.decorator import described
from citadels_sim.tabletop.design import Setting
from citadels_sim.tabletop.faults import Fault, Line, RulesError, refusal
from citadels_sim.tabletop.interpreter import Chooser, Interpreter, RandomChooser, deal_key, order_of
from citadels_sim.tabletop.machine import Machine
from citadels_sim.tabletop.runtime import steps, survey
from citadels_sim.tabletop.runtime.heap import is_box
from citadels_sim.tabletop.runtime.records import NONE, PAYLOAD, Tag, tag_of
from citadels_sim.tabletop.views import Reader

SEED = 0
_GAMES, _STEPS = 1000, 50_000  # at most, for each number of players
_TWIN_GAMES, _TWIN_STEPS, _VARIANT_STEPS = 12, 1500, 300
_SILENCING = Lock()


@contextmanager
def _in_trial(machine: Machine, seats: int, index: Any, more: str = "") -> Iterator[None]:
    try:
        yield
    except RulesError as error:
        call = f"{machine.design.game.__name__}.debug(seed={SEED}, index={index()}, players={seats}{more})"
        raise error.adding(
            f"This happened in a trial game of random players. `{call}` plays it as Python."
        ) from None


def play_at_random(machine: Machine, rules: Any, findings: Any, side: int = 0, games: int = _GAMES) -> None:
    state = machine.records.State.new()
    with _in_trial(machine, int(rules.seats), lambda: findings.games):
        try:
            machine.run(survey.survey, state, rules, findings, games, _STEPS, side)
        except RulesError as error:
            others = {
                each.trail[-1]: each for each in _leaks(machine, rules) if each.trail[-1].place != error.where
            }
            raise (error.adding(f"Also at {refusal(others.values())}") if others else error) from None


def _leaks(machine: Machine, rules: Any) -> list[Fault]:
    numbers, rules = set[int](), duplicate(rules)

    def note(fault: int) -> bool:
        numbers.add(fault)
        return True

    listener = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_int64)(note)
    rules._setup.on_leak = ctypes.cast(listener, ctypes.c_void_p).value
    with suppress(RulesError):
        machine.run(
            survey.survey, machine.records.State.new(), rules, machine.findings.new(), _GAMES, _STEPS, 0
        )
    return [machine.faults[each] for each in sorted(numbers)]


class _OutOfStepsError(Exception):
    pass


class Twins:
    """Plays one game in both forms, and compares what they ask and how they end."""

    def __init__(
        self, machine: Machine, setting: Setting, rules: Any, key: int, chooser: Chooser, most_steps: int
    ) -> None:
        self._machine, self._rules, self._chooser, self.steps_left = machine, rules, chooser, most_steps
        self._words, self.state = machine.words(setting), machine.records.State.new()
        self.interpreter = Interpreter(setting, key, self._choose)
        machine.run(steps.start, self.state, rules, key)

    def play(self) -> None:
        try:
            winners = self.interpreter.play()
            scores, measures = self.interpreter.scores, self.interpreter.measures
        except _OutOfStepsError:
            return
        except RulesError:
            raise
        except Exception as error:
            raise _failure(error, self._machine) from error
        table = self.state.table
        self._compare("whether the game is over", True, table.status != Status.PLAYING)
        self._compare("the scores", scores, table.scores[: len(scores)].tolist())
        self._compare("the winners", winners, list(members(int(table.winners))))
        self._compare("the number of rounds", self.interpreter.rounds, int(table.rounds))
        for (row, number), value in measures.items():
            found, name = int(table.measures[row][number]), self._machine.design.metrics[number].name
            self._compare(f"the metric {name}", value, None if found == NONE else found)

    def _choose(self, seat: int, decision: str, options: Sequence[Any]) -> int:
        table = self.state.table
        secret, names = self.state.secrets[table.seat], list(self._machine.decisions)
        asked = None if table.status != Status.PLAYING else f"{names[table.decision]} of P{table.seat}"
        self._compare("what is asked next", f"{decision} of P{seat}", asked)
        reader = Reader(self._machine, table, secret, self._rules, {}, self.state)
        offered = [self._order(reader, int(secret.offered[each])) for each in members(int(secret.legal))]
        if offered != list(map(order_of, options)):
            self._compare(f"the options for {asked}", list(options), f"{len(offered)} others")
        if not self.steps_left:
            raise _OutOfStepsError
        self.steps_left -= 1
        place = self._chooser(seat, decision, options)
        self._machine.run(steps.step, self.state, self._rules, nth(int(secret.legal), place))
        return place

    def _order(self, reader: Reader, value: int) -> tuple[Any, ...]:
        tag, payload = tag_of(value), value & PAYLOAD
        if is_box(value):
            return tag, *(self._order(reader, each) for each in reader.items(value))
        if tag == Tag.CARD:
            return tag, reader.kind_of(payload), self.state.table.zone_of[payload]
        return (
            (tag,)
            if tag == Tag.NONE
            else (tag, self._words[payload] if tag == Tag.WORD else payload if tag else value)
        )

    def _compare(self, what: str, interpreted: object, compiled: object) -> None:
        if interpreted != compiled:
            frames = [each for each in traceback.extract_stack() if each.filename in _files(self._machine)]
            raise RulesError(
                f"the compiled rules and the Python ones disagree on {what}: {interpreted} in Python, and {compiled} "
                "compiled. Look for a global or a default argument that the rules change, or a generator used late.",
                place_in(frames[-1].filename, frames[-1].lineno) if frames else self._machine.design.place,
            )


def _files(machine: Machine) -> set[str]:
    return {line.file for fault in machine.faults for line in fault.trail}


def _failure(error: Exception, machine: Machine) -> RulesError:
    frames = [each for each in traceback.extract_tb(error.__traceback__) if each.filename in _files(machine)]
    trail = tuple(Line(each.filename, each.lineno or 0, each.name, each.line or "") for each in frames)
    return (
        Fault(described(error), trail).error()
        if trail
        else RulesError(described(error), machine.design.place)
    )


def compare_with_python(machine: Machine, setting: Setting, rules: Any, is_variant: bool = False) -> None:
    """The rules' own `print` and `breakpoint` are for `debug`, so they are silenced here."""
    left = _VARIANT_STEPS if is_variant else _TWIN_STEPS
    with _SILENCING, ExitStack() as stack:
        stack.enter_context(redirect_stdout(io.StringIO()))
        for owner, name in ((sys, "breakpointhook"), (sys.modules.get("pdb"), "set_trace")):
            if owner:
                stack.enter_context(patch.object(owner, name, lambda *_, **__: None))
        for index in range(_TWIN_GAMES):
            with _in_trial(machine, setting.seats, lambda: index, ", rules=…" if is_variant else ""):  # noqa: B023
                chooser = RandomChooser(SEED, index, setting.seats)
                twins = Twins(machine, setting, rules, deal_key(SEED, index), chooser, left)
                twins.play()
            if not (left := twins.steps_left):
                break


def compare_variant(machine: Machine, setting: Setting, rules: Any) -> None:
    """Other options and cards reach other lines. A fault in both forms is left to the run, which can name its deal."""
    try:
        machine.run(
            survey.survey, machine.records.State.new(), rules, machine.findings.new(), _TWIN_GAMES, _STEPS, 0
        )
    except RulesError:
        return
    compare_with_python(machine, setting, rules, is_variant=True)
