"""`Quote`, which words any row of any verb's tables for use in a sentence."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from citadels_sim.inputs.names import spelling
from citadels_sim.reporting import headlines
from citadels_sim.reporting.pages import Row
from citadels_sim.reporting.run_record import Run
from citadels_sim.reporting.wording import Reading, joined, line_up, player_name, rivals, written_value
from citadels_sim.runner.estimates import MetricRecord
from citadels_sim.verbs.solve.report import figure
from citadels_sim.verbs.tournament.report import rating

CASE = "each"  # the column that names a row's case, in a step that is repeated
# A study can quote these besides a row's columns.
WORDINGS = ("figure", "amount", "size", "half_width", "players", "games")
JUDGEMENTS = ("verdict", "flag", "standing")

_CHANGES = (
    "effects",
    "adapted",
    "attribution",
    "interactions",
    "places",
    "health_effects",
    "learning",
    "characters",
    "losses",
)
_CHANGES_IN_ONE_VERB = {"health": "simulate", "levels": "compare", "advice": "guide"}
_WORTHS = ("worth", "beyond_cost", "plain_worth", "always", "never")
_MEASURES = ("estimate", "low", "high", "baseline", "p_adjusted", "share", "frequency", "games")


@dataclass(frozen=True)
class Quote:
    run: Run
    table: str
    row: Row

    @property
    def metric(self) -> str:
        return str(self.row.get("metric", "share"))

    @property
    def has_figure(self) -> bool:
        return self.table != "parameters"

    @property
    def is_change(self) -> bool:
        if self.table in _CHANGES_IN_ONE_VERB:
            return self.run["verb"] == _CHANGES_IN_ONE_VERB[self.table]
        return self.table in _CHANGES or self.metric in _WORTHS or self.row.get("script") == "gain"

    @property
    def is_from_observed_games(self) -> bool:
        """Observers follow only a run's first games step by step, so these figures rest on fewer games."""
        return self.table in ("spread", "leaders", "draft") or self.metric == "win_rate_when_played"

    @cached_property
    def reading(self) -> Reading:
        """A figure that is not one of the game's metrics is a rating or a rate."""
        measured_in = self.run["aim"] if self.metric in _WORTHS else self.metric
        other: MetricRecord = {"help": "", "unit": "Elo" if self.metric == "rating" else None}
        described = other if self.table == "spread" else self.run["metrics"].get(measured_in, other)
        exact = dict.fromkeys(("estimate", "low", "high"), self.row.get("share"))
        return Reading({"metrics": {self.metric: described}}, {**exact, **self.row, "metric": self.metric})

    @property
    def identity(self) -> dict[str, str]:
        """Return the columns that say what the figure measures."""
        return {
            name: _named(name, value)
            for name, value in self.row.items()
            if name not in (*_MEASURES, *JUDGEMENTS, CASE, "cost", "rank", "meets", "sure", "unfinished")
        }

    def picked_from(self, quotes: Sequence["Quote"]) -> "Quote":
        """Widen this row's interval to allow for its being picked as the highest or lowest of `quotes`."""
        if self.run["verb"] == "solve":  # its figures are exact, or have proven bounds
            return self
        rate = headlines.CHANGE_OF_RATE if self.is_change else headlines.RATE
        bounds = headlines.UNBOUNDED if self.reading.unit else rate
        freedom = self.run["adapted"]["tunings"] - 1 if self.table == "adapted" else headlines.FREEDOM
        rows = [each.reading.row for each in quotes]
        return replace(self, row=headlines.picked(self.run, self.row, rows, bounds, freedom))

    def __str__(self) -> str:
        if not self.has_figure:
            return str(self.row["tuned"])
        if self.table == "advice" and "share" in self.row:
            return f"{self.row['share']:.0%}"
        if self.table == "solution":
            value, bounds = figure(self.run, self.row)
            return f"{value} (proven: {bounds})" if bounds else value
        if self.metric == "rating":
            return rating(self.row, "Elo")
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
        if self.run["verb"] == "solve" or self.metric == "rating":
            return str(self).partition(" (")[0]
        return reading.number(estimate, "-", decimals) + (f" {reading.unit}" if reading.unit else "%")

    def told(self, part: str) -> str:
        """Return one of the row's columns, or one of `WORDINGS`, as text."""
        name = spelling(part, [*self.row, *(WORDINGS if self.has_figure else ())], "column")
        if name in ("estimate", "low", "high", "baseline"):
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
    if column == "changes":
        return str(value).replace(":", " and ") or "no change"
    told = value if isinstance(value, str) else f"{column} {written_value(value)}"
    return player_name(told).removeprefix("the ") if told.startswith("seat ") else told


def strategies_in(run: Run) -> list[str]:
    """Return the name of each strategy that played, with a challenger under its own name."""
    if run["verb"] == "solve":
        return [run["against"] or "optimal"]
    if run.get("varied") == "strategy":
        return [*(each["name"] for each in run["variants"]), *run["players"][1:]]
    return [run["strategy"], *run["players"][1:]] if "strategy" in run else list(run["players"])


def players_of(run: Run) -> str:
    """Describe the players that a run's figures hold for."""
    if run["verb"] == "solve":
        return f"{run['against']} against its best response" if run["against"] else "perfect play"
    if run["verb"] == "learn":
        return f"a player that learned from {run['trained']:,} games, and its rivals"
    if run["verb"] == "guide":
        return f"the guide's rules{rivals(run)}"
    if run["verb"] == "tournament":
        return f"tables of {run['seats']} from {joined(run['players'])}"
    if run.get("varied") == "strategy":
        return f"each of {joined([each['name'] for each in run['variants']])}{rivals(run)}"
    if run["verb"] == "sweep" and "players" in run["varied"]:
        sizes = sorted({point["players"] for point in run["points"]})
        return (
            f"tables of {joined(list(map(str, sizes)))}, from {joined(list(dict.fromkeys(run['players'])))}"
        )
    return f"{run['strategy']}{rivals(run)}" if "strategy" in run else line_up(run)
