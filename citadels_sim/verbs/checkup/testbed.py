"""`Testbed`: one table of strong players, with the games and experiments that the checks ask of it."""

import math
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from typing import Any

import numpy as np

from citadels_sim.engine.metrics import WHOLE_WIN
from citadels_sim.reporting.document import Hint
from citadels_sim.reporting.wording import Reading
from citadels_sim.runner.estimates import Rows, columns
from citadels_sim.runner.experiments import Column, Experiment, Style, Treatment, WholeTables
from citadels_sim.runner.plan import Plan, default_metric
from citadels_sim.runner.runner import Runner
from citadels_sim.runner.work import Part, Work
from citadels_sim.stats.blocks import Measured
from citadels_sim.stats.ratios import Estimate
from citadels_sim.verbs.checkup.checks import SHADES, STRONG, Check, Figure, Judgement, Limits, judged
from citadels_sim.verbs.checkup.remedies import Remedies
from citadels_sim.verbs.hints import Request

_OWN = Style()
_WEAKER_SHARE = 0.25  # of the games, for a table of weaker players
_LEAST_SPREAD = 0.3  # of a win that is nearly sure, or nearly hopeless


@dataclass(frozen=True)
class Census:
    """Some games of one table, with a row for each."""

    plan: Plan
    part: Part

    def __len__(self) -> int:
        return len(self.part["rows"])

    def __getitem__(self, column: Column) -> Any:
        return self.part["rows"][:, column]

    def of_seats(self, metric: str) -> Any:
        declared = self.plan.game.metrics.of_seats
        place = [each.name for each in declared].index(metric)
        return self.part["by_seat"][:, :, 1 + place] / declared[place].scale

    def of_game(self, metric: str) -> tuple[Any, Any]:
        """Return each game's total, and what that is out of."""
        place = [each.name for each in self.plan.metrics].index(metric)
        totals, counts = self.part["of_game"][:, place].T
        return totals / self.plan.metrics[place].scale, counts

    @property
    def halfway(self) -> Any:
        """Each seat's standing after half of the rounds."""
        return self.part["by_seat"][:, :, 0].astype(np.int64)

    @property
    def is_finished(self) -> Any:
        return self[Column.ENDING] >= 0

    def mean(self, totals: Any, counts: Any = 1) -> Measured:
        blocks = np.arange(len(self)) % self.plan.blocks
        sums = (np.bincount(blocks, np.broadcast_to(each, len(self))) for each in (totals, counts))
        return Measured.ratio(next(sums), next(sums), len(self), self.plan.learners)

    def share(self, happened: Any, counted: Any = True) -> Measured:
        return self.mean(happened * counted, counted)


@dataclass(frozen=True)
class Outcome:
    """What the subject of one treatment got."""

    sums: Any  # by block and column
    deals: int
    learners: int

    def __add__(self, other: "Outcome") -> "Outcome":
        return replace(self, sums=self.sums + other.sums, deals=self.deals + other.deals)

    def of(self, aim: str) -> Measured:
        return self.of_column(Column.WIN, WHOLE_WIN) if aim == "win_rate" else self.of_column(Column.SCORE)

    def of_column(self, column: Column, scale: int = 1) -> Measured:
        games = np.full(len(self.sums), self.deals / len(self.sums))
        return Measured.ratio(self.sums[:, column] / scale, games, self.deals, self.learners)

    @property
    def changed(self) -> Measured:
        """The share of its choices that its style overruled."""
        return Measured.ratio(
            self.sums[:, Column.CHANGED], self.sums[:, Column.ASKED], self.deals, self.learners
        )


def played(runner: Runner, work: Work, doing: str) -> Part:
    """Play some work that is not saved. It is quick beside the learning, which is."""
    with closing(runner.parts(work, lambda: runner.progress.report(doing))) as parts:
        total = reduce(work.merge, parts)
    runner.games += len(work.units) * work.games_a_unit
    return total


@dataclass
class Testbed:
    runner: Runner
    request: Request
    tables: dict[str, Rows]  # of the whole run
    confidence: float
    among: int  # how many tables the run checks
    plan: Plan
    games: int

    def __post_init__(self) -> None:
        variant = self.plan.variants[0]
        self.game, self.ruleset, self.seats, self.sides = (
            self.plan.game,
            variant.ruleset,
            self.plan.seats,
            variant.sides,
        )
        self.remedies = Remedies(self.request, variant)
        self._networks = [
            variant.in_deal(turn) for turn in range(self.plan.learners)
        ]  # this keeps them loaded
        self._censuses: dict[str, Census] = {}
        self._deals = 0  # that experiments have used

    # Games.

    def census(self, level: str = STRONG) -> Census:
        if level not in self._censuses:
            games = self.games if level == STRONG else math.ceil(self.games * _WEAKER_SHARE)
            work = WholeTables(self.plan, range(games), Style(SHADES[level]))
            doing = f"Watching tables of {self.seats} {level} players"
            self._censuses[level] = Census(self.plan, played(self.runner, work, doing))
        return self._censuses[level]

    def experiment(
        self, treatments: Sequence[Treatment], share: float, topic: str, sums_knowledge: bool = False
    ) -> list[Outcome]:
        """Play a share of the usual games under each treatment, on deals that no other experiment has had."""
        whole = self.plan.blocks * self.seats  # in so many deals, each block has each seat as its subject
        deals = range(self._deals, self._deals + whole * max(math.ceil(share * self.games / whole), 1))
        self._deals = deals.stop
        work = Experiment(self.plan, deals, treatments, sums_knowledge)
        sums = played(self.runner, work, f"Checking {topic}")["sums"]
        return [Outcome(each, len(deals), self.plan.learners) for each in sums]

    def playing(self, style: Style, rivals: Style = _OWN) -> Treatment:
        """Give one seat a style. Players who have no rivals all take it."""
        return Treatment(style, style if self.sides == 1 else rivals)

    def gains(self, styles: Sequence[Style], share: float, topic: str) -> list[tuple[Measured, Outcome]]:
        """Return what each style gains over strong play, among strong players."""
        usual, *others = self.experiment([Treatment(), *map(self.playing, styles)], share, topic)
        return [((each.of(self.aim) - usual.of(self.aim)) * self.sign, each) for each in others]

    @property
    def is_playable(self) -> bool:
        """Whether most games reach their end."""
        return bool(self.census().is_finished.mean() > 0.5)

    # What players play for.

    @cached_property
    def aim(self) -> str:
        scores = self.census().of_seats("score")
        is_for_stakes = self.seats > 1 and scores.any() and not scores.sum(1).any()
        return "score" if is_for_stakes else default_metric(self.plan)

    @property
    def is_rate(self) -> bool:
        return self.aim == "win_rate"

    @cached_property
    def sign(self) -> int:
        return self.plan.sign_of(self.aim)

    @cached_property
    def spread(self) -> float:
        """The standard deviation of one player's result. Effects are judged against it."""
        found = float(self.census().of_seats(self.aim).std())
        return max(found, _LEAST_SPREAD) if self.is_rate else found or 1.0

    def level(self, figure: Measured) -> Figure:
        return figure.rate if self.is_rate else figure.mean

    def change(self, figure: Measured) -> Figure:
        return lambda confidence: figure.difference(confidence, self.is_rate)

    # Rows and words.

    def judged(self, figure: Figure, limits: Limits, among: int | None = None) -> Judgement:
        return judged(figure, limits, self.confidence, among or self.among)

    def check(
        self,
        name: str,
        subject: str,
        metric: str,
        figure: Figure,
        judgement: Judgement,
        finding: str,
        hint: Hint,
    ) -> Check:
        return Check(name, subject, self.seats, metric, figure(self.confidence), judgement, finding, hint)

    def note(self, table: str, figure: Figure, **keys: object) -> None:
        self.tables.setdefault(table, []).append({**keys, **columns(figure(self.confidence))})

    def here(self, sentence: str) -> str:
        """Begin a sentence with the number of players, if the run checks several."""
        if self.among == 1:
            return sentence[0].upper() + sentence[1:]
        return f"{'Alone' if self.seats == 1 else f'With {self.seats} players'}, {sentence}"

    @property
    def result(self) -> str:
        return "win rate" if self.is_rate else "score"

    def amount(self, figure: Measured) -> str:
        """Write the size of a change in the aim, with its interval."""
        return self.size(
            (figure if figure.value >= 0 else figure * -1).difference(self.confidence, self.is_rate)
        )

    def size(self, found: Estimate) -> str:
        reading = self._reading(found, self.game.metrics.by_name[self.aim].unit)
        return f"{reading.number(found.estimate)} {reading.difference_unit} ({reading.interval()})"

    def rate(self, figure: Measured, of: str = "games") -> str:
        reading = self._reading(figure.rate(self.confidence), None)
        return f"{reading.value} of {of} ({reading.interval()})"

    def _reading(self, found: Estimate, unit: str | None) -> Reading:
        return Reading({"metrics": {"": {"help": "", "unit": unit}}}, {"metric": "", **columns(found)})
