"""The errors of a game in plain Python: lines that cannot be compiled, and faults that are met in play."""

import threading
from collections.abc import Iterable, Sequence
from typing import NamedTuple, Self

from citadels_sim.inputs.errors import printable, printable_lines
from citadels_sim.jit.checks import FailedCheckError, GameError, place_in


class Line(NamedTuple):
    file: str
    number: int
    function: str
    text: str

    @property
    def place(self) -> str:
        return place_in(self.file, self.number)


class Fault(NamedTuple):
    problem: str
    trail: tuple[Line, ...]  # the calls that lead to it, from `play` inward
    details: Sequence[
        str
    ] = ()  # if it has any, the one that the code reports takes the place of {} in `problem`

    def error(self, detail: int = 0) -> "RulesError":
        problem = self.problem.replace("{}", self.details[detail - 1]) if self.details else self.problem
        lines = (f"  {each.place}, in {each.function}: {each.text}" for each in self.trail)
        return RulesError(problem, self.trail[-1].place, ["Traceback, with the latest call last:", *lines])


class RulesError(GameError):
    """Its message has more lines, after the first."""

    def __init__(self, problem: str, where: str | None = None, more: Sequence[str] = ()) -> None:
        super().__init__(problem, where)
        self.args, self._more = (printable_lines("\n".join([self.args[0], *more])),), more

    def __reduce__(self) -> tuple[object, ...]:
        return RulesError, (self.problem, self.where, self._more)

    def in_game(self, seed: int, index: int) -> Self:
        return self.adding(f"This happened in game {index} of seed {seed}.")

    def adding(self, sentence: str) -> Self:
        return type(self)(self.problem, self.where, [*self._more, sentence])


def refusal(refused: Iterable[Fault]) -> RulesError:
    """A line that is inlined in several places is listed once."""
    found = {(each.trail[-1], each.problem) for each in refused}
    (line, problem), *others = sorted(found)
    more = [f"    {line.text}"]
    for each, other in others:
        more += [printable(f"{each.place}: {other}"), f"    {each.text}"]
    return RulesError(problem, line.place, more)


reported = threading.local()  # its `error` is the latest that this thread's compiled rules have met


class ReportedError(FailedCheckError):
    """Compiled code can raise only a constant. So it first hands the fault to Python, and then raises this."""

    is_users = True

    def located(self) -> GameError:
        error: GameError = reported.error
        return error
