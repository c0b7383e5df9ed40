"""`Quote`, which words any row of any verb's tables for use in a sentence."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from citadels_sim.inputs.names import spelling
from citadels_sim.inputs.schemas import FIGURE, Row, Schema
from citadels_sim.reporting import headlines
from citadels_sim.reporting.run_record import Run
from citadels_sim.reporting.subjects import Kind, Subject, seat_name
from citadels_sim.reporting.wording import Reading, fair_share, written_value
from citadels_sim.runner.estimates import MetricRecord
from citadels_sim.verbs import VERBS
from citadels_sim.verbs.reports import Report, report_of

CASE = "each"  # the column that names a row's case, in a step that is repeated
# A study can quote these besides a row's columns.
WORDINGS = ("figure", "amount", "size", "half_width", "players", "games")
JUDGEMENTS = ("verdict", "flag", "standing")


@dataclass(frozen=True)
class Quote:
    run: Run
    table: str
    row: Row

    @property
    def metric(self) -> str:
        return str(self.row.get("metric", "share"))

    @property
    def declared(self) -> Schema:
        return VERBS[self.run["verb"]].tables[self.table]

    @property
    def has_figure(self) -> bool:
        return self.declared.has_figures

    @property
    def is_change(self) -> bool:
        return self.declared.is_change(self.row)

    @property
    def expected(self) -> float | None:
        """The figure that there would be with no change, or among equal players."""
        if self.is_change:
            return 0
        if self.metric != "win_rate":
            return self.declared.even(self.row)
        return fair_share(
            self.run, self.row.get("players") or self.run.get("seats") or len(self.run["players"])
        )

    @cached_property
    def reading(self) -> Reading:
        metric = self.run["aim"] if self.declared.is_in_aim(self.row) else self.metric
        described: MetricRecord = {"help": "", "unit": self.declared.units.get(metric)}
        if metric not in self.declared.units:
            described = self.run["metrics"].get(metric, described)
        exact = dict.fromkeys(FIGURE, self.row.get("share"))
        return Reading({"metrics": {self.metric: described}}, {**exact, **self.row, "metric": self.metric})

    @property
    def identity(self) -> dict[str, str]:
        """Return the columns that say what the figure measures."""
        return {
            name: _named(name, self.row[name]) for name in self.declared.keys_of(self.row) if name != CASE
        }

    def picked_from(self, quotes: Sequence["Quote"]) -> "Quote":
        """Widen this row's interval to allow for its being picked as the highest or lowest of `quotes`."""
        if self.declared.is_exact:
            return self
        rate = headlines.CHANGE_OF_RATE if self.is_change else headlines.RATE
        bounds = headlines.UNBOUNDED if self.reading.unit else rate
        freedom = self.declared.freedom(self.run) if self.declared.freedom else headlines.FREEDOM
        rows = [each.reading.row for each in quotes]
        return replace(self, row=headlines.picked(self.run, self.row, rows, bounds, freedom))

    def __str__(self) -> str:
        if own := _report(self.run).quoted(self.run, self.row):
            value, bounds = own
            return f"{value} ({bounds})" if bounds else value
        reading = self.reading
        if self.is_change:
            return reading.change
        return f"{reading.value} {reading.unit} ({reading.interval()})" if reading.unit else str(reading)

    def _without_interval(self, is_signed: bool) -> str:
        """With no interval beside it, a figure needs fewer decimals."""
        reading, estimate = self.reading, self.reading.row["estimate"]
        decimals = 2 if reading.unit and abs(estimate) < 2 else 1
        if not is_signed:
            return f"{reading.number(abs(estimate), '-', decimals)} {reading.difference_unit}"
        if self.is_change:
            return f"{reading.number(estimate, '+', decimals)} {reading.difference_unit}"
        if own := _report(self.run).quoted(self.run, self.row):
            return own[0]
        return reading.number(estimate, "-", decimals) + (f" {reading.unit}" if reading.unit else "%")

    def told(self, part: str) -> str:
        """Return one of the row's columns, or one of `WORDINGS`, as text."""
        name = spelling(part, [*self.row, *(WORDINGS if self.has_figure else ())], "column")
        if name in (*FIGURE, "baseline"):
            is_change = self.is_change and name != "baseline"
            return (
                self.reading.number(self.row[name], "+") if is_change else self.reading.level(self.row[name])
            )
        if name in self.row:
            return written_value(self.row[name])
        if name == "players":
            return players_of(self.run)
        if name == "games":
            return f"{self.run.get('games', 0):,}"
        reading, row = self.reading, self.reading.row
        unit = reading.difference_unit
        if name in ("figure", "amount"):
            return self._without_interval(is_signed=name == "figure")
        if name == "half_width":
            return f"±{reading.number((row['high'] - row['low']) / 2)} {unit}"
        low, high = (-row["high"], -row["low"]) if row["estimate"] < 0 else (row["low"], row["high"])
        return (
            f"{reading.number(abs(row['estimate']))} {unit} ({reading.number(low)} to {reading.number(high)})"
        )


def _named(column: str, value: object) -> str:
    match column, value:
        case _, Subject(Kind.STRATEGY, name=name):
            return name
        case _, Subject(name=name):
            return name.removeprefix("the ")
        case "seat", int(seat):
            return seat_name(seat)
        case "changes", str(changes):
            return changes.replace(":", " and ") or "no change"
    return value if isinstance(value, str) else f"{column} {written_value(value)}"


def _report(run: Run) -> Report:
    verb = VERBS[run["verb"]]
    return report_of(VERBS[verb.replays] if verb.replays else verb)


def strategies_in(run: Run) -> list[str]:
    return _report(run).strategies(run)


def players_of(run: Run) -> str:
    return _report(run).players(run)
