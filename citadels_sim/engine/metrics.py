"""Metrics, which measure each game at its end.

A metric is a kernel `function(state, rules)`. Its docstring is its help, and the part before the first full stop or
colon names it in sentences. It returns either one integer, which is averaged over games, or a pair: what it counted,
and out of how many (rounds, say, or 0 to leave the game out). The reported figure is a ratio of totals over all games.
Integers keep every sum exact.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from citadels_sim.engine.features import help_of
from citadels_sim.engine.machine import MAX_SEATS, Seat, Status
from citadels_sim.jit.bits import count, has
from citadels_sim.jit.kernels import Entry, generated_entry, kernel
from citadels_sim.jit.memory import select
from citadels_sim.jit.records import Record, Row, row

F = TypeVar("F", bound=Callable[..., Any])
Applies = Callable[[Any, int], bool]  # whether a member of a family has any meaning under some rules

WHOLE_WIN = 840  # a win in units that up to eight winners can share evenly
RATE_MARGIN = 0.01
MAX_METRICS, _MAX_SEAT_METRICS = 64, 16
_SHARE_AMONG = tuple(WHOLE_WIN // max(winners, 1) for winners in range(MAX_SEATS + 1))


@dataclass(frozen=True)
class Metric:
    name: str
    help: str
    unit: str | None  # None for a rate, which lies between 0 and 1
    margin: float  # the smallest difference that matters in practice
    compute: Callable[..., Any]
    is_ratio: bool = False
    scale: int = 1  # how many of its integers make 1
    argument: int | None = None  # which member of a family it is
    applies: Applies | None = None
    is_choice: bool = False  # it counts what players choose, so for a script it only repeats the script

    def applies_to(self, rules: Any) -> bool:
        return self.applies is None or self.argument is None or self.applies(rules, self.argument)

    @property
    def is_rate(self) -> bool:
        return self.unit is None

    @property
    def is_length(self) -> bool:
        return self.name == self.unit in ("rounds", "turns")


class Outcome(Record):
    totals: Row[int] = row(MAX_METRICS)
    counts: Row[int] = row(MAX_METRICS)
    by_seat: Row[Row[int]] = row(MAX_SEATS, _MAX_SEAT_METRICS)


@kernel
def win_share(state: Any, rules: Any, seat: Seat) -> int:
    """Rivals who tie share one win, and a team counts as one of them."""
    winners = state.table.winners
    return select(has(winners, seat), _SHARE_AMONG[count(winners & ~rules._teammates)], 0)


@kernel
def _score(state: Any, rules: Any, seat: Seat) -> int:
    return int(state.table.scores[seat])


@kernel
def _unfinished(state: Any, rules: Any) -> bool:
    return bool(state.table.status == Status.UNFINISHED)


class Metrics:
    def __init__(self, score_unit: str = "points", score_margin: float = 0.1) -> None:
        self.of_seats = [
            Metric(
                "win_rate",
                "The win rate: the share of games won. A shared win is split.",
                None,
                RATE_MARGIN,
                win_share,
                scale=WHOLE_WIN,
            ),
            Metric("score", "The score: at the end of the game.", score_unit, score_margin, _score),
        ]
        self._declared: list[Metric] = []
        # What to write in place of some titles of a family's members, given the vocabularies of a set of rules.
        self.titles: Callable[[Any], Mapping[str, str]] = lambda vocabularies: {}

    def help_under(self, metric: Metric, vocabularies: Any) -> str:
        titles = (each for each in self.titles(vocabularies).items() if each[0] in metric.help)
        return next((metric.help.replace(old, new) for old, new in titles), metric.help)

    @property
    def of_game(self) -> list[Metric]:
        unfinished = Metric(
            "unfinished",
            "The share of unfinished games: stopped at a cap, with no winner.",
            None,
            RATE_MARGIN,
            _unfinished,
        )
        return [*self._declared, unfinished]

    @property
    def by_name(self) -> dict[str, Metric]:
        return {metric.name: metric for metric in (*self.of_seats, *self.of_game)}

    def add(self, metric: Metric) -> None:
        self._declared.append(metric)

    def mean(self, unit: str, margin: float) -> Callable[[F], F]:
        return lambda function: self._add(function, unit, margin)

    def mean_of_seat(self, unit: str, margin: float) -> Callable[[F], F]:
        """Declare `function(state, rules, seat)`: one integer, averaged by seat and by strategy."""

        def declare(function: F) -> F:
            compute = kernel(function)
            self.of_seats.append(Metric(function.__name__, help_of(function), unit, margin, compute))
            return compute

        return declare

    def rate(
        self,
        scale: int = 1,
        each: Mapping[str, int] | None = None,
        applies: Applies | None = None,
        is_choice: bool = False,
    ) -> Callable[[F], F]:
        """Declare a rate, or with `each` a family: its kernel also takes a member's number, whose name fills `{}`."""
        return lambda function: self._add(function, None, RATE_MARGIN, scale, each, applies, is_choice)

    def _add(
        self,
        function: F,
        unit: str | None,
        margin: float,
        scale: int = 1,
        each: Mapping[str, int] | None = None,
        applies: Applies | None = None,
        is_choice: bool = False,
    ) -> F:
        compute = kernel(function)
        is_ratio = function.__annotations__["return"] == tuple[int, int]
        metric = Metric(
            function.__name__,
            help_of(function),
            unit,
            margin,
            compute,
            is_ratio,
            scale,
            applies=applies,
            is_choice=is_choice,
        )
        family = [
            replace(
                metric,
                name=f"{metric.name}_{name}",
                help=metric.help.format(words := name.replace("_", " "), title=words.title()),
                argument=int(number),
            )
            for name, number in (each or {}).items()
        ]
        self._declared += family or [metric]
        return compute

    def measure(self, state: type[Record], rules: type[Record]) -> Entry[..., None]:
        """Generate one entry that fills an `Outcome` with every metric."""
        if len(self.of_game) > MAX_METRICS or len(self.of_seats) > _MAX_SEAT_METRICS:
            raise TypeError("too many metrics for an Outcome")
        names: dict[str, object] = {"State": state, "Rules": rules, "Outcome": Outcome}
        lines = ["def measure(state: State, rules: Rules, outcome: Outcome) -> None:"]
        for index, metric in enumerate(self.of_game):
            names[f"of_game_{index}"] = metric.compute
            value = f"of_game_{index}(state, rules, {'' if metric.argument is None else metric.argument})"
            pair = value if metric.is_ratio else f"{value}, 1"
            lines.append(f"    outcome.totals[{index}], outcome.counts[{index}] = {pair}")
        lines.append("    for seat in range(rules.seats):")
        for index, metric in enumerate(self.of_seats):
            names[f"of_seat_{index}"] = metric.compute
            lines.append(f"        outcome.by_seat[seat][{index}] = of_seat_{index}(state, rules, seat)")
        return generated_entry("\n".join(lines), "measure", names)
