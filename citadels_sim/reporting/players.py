"""What a page says about its players: their learning, their levels of skill and a second opinion."""

import math
from dataclasses import dataclass, replace
from itertools import permutations

from citadels_sim.reporting.pages import Grid, Page, Row, Tables
from citadels_sim.reporting.run_record import Run
from citadels_sim.reporting.wording import Reading, as_rate, counted, joined, label, percent, written_value

_MOST_SHOWN, _MOST_IN_BRIEF = 10, 6


@dataclass(frozen=True)
class Levelled:
    name: str
    metric: str
    is_change: bool
    readings: dict[str, Reading]  # by level, from the lowest

    def gap(self, first_level: int = 0) -> float:
        """Return how far apart the two most distant intervals lie, in margins. It is negative if all overlap."""
        readings = list(self.readings.values())[first_level:]
        gaps = ((one.row["low"] - other.row["high"]) / one.margin for one, other in permutations(readings, 2))
        return float(max(gaps, default=-math.inf))

    @property
    def disagrees(self) -> bool:
        return self.gap() > 1

    def told(self, level: str) -> str:
        reading = self.readings.get(level)
        return "" if reading is None else reading.change if self.is_change else str(reading)


def figures(run: Run, tables: Tables) -> list[Levelled]:
    """Return the gap between seats, and then the figures on which the two highest levels differ most."""
    found: dict[str, Levelled] = {}
    for row in (each for each in tables["levels"] if not math.isnan(each["estimate"])):
        name, is_change = _name(run, row), run["verb"] in ("compare", "cards")
        metric = run["aim"] if row["metric"] == "worth" else row["metric"]
        reading = Reading(run, {**row, "metric": metric}) if metric in run["metrics"] else as_rate(run, row)
        found.setdefault(name, Levelled(name, row["metric"], is_change, {})).readings[row["level"]] = reading
    return sorted(
        found.values(),
        key=lambda each: (each.metric == "seat_gap", each.disagrees, each.gap(-2)),
        reverse=True,
    )


def shown(run: Run, tables: Tables) -> list[Levelled]:
    return figures(run, tables)[:_MOST_SHOWN]


def _name(run: Run, row: Row) -> str:
    title = Reading(run, row).title if row["metric"] in run["metrics"] else label(row)
    if run["verb"] == "sweep":
        return title + " at " + ", ".join(f"{name} = {written_value(row[name])}" for name in run["varied"])
    return title + f" under {row.get('variant')}" * (len(run.get("variants", ())) > 2)


def names(run: Run) -> list[str]:
    return [each["name"] for each in run["levels"]]


def headline(run: Run, tables: Tables) -> str:
    every = figures(run, tables)
    if not (differing := [each for each in every if each.disagrees]):
        return f"{joined(names(run))} players do not clearly disagree on any of the {len(every)} figures."
    first = differing[0]
    values = joined([f"{first.told(level)} with {level}" for level in first.readings])
    what = "the change in " * (run["verb"] == "compare") + first.name
    return f"The skill levels disagree on {len(differing)} of {len(every)} figures. For example, {what} is {values}."


def _luck(run: Run, tables: Tables) -> list[str]:
    if "skill" not in tables:
        return []
    best = [
        row
        for row in tables["skill"]
        if (row["variant"], row["level"]) == (run["rules_name"], names(run)[-1])
    ]
    wins = joined([f"{as_rate(run, row)} at a table of {row['rival']}" for row in best])
    return [
        f"Under {run['rules_name']} rules, one learned player wins {wins}. "
        f"A game of pure luck would give {100 / len(run['players']):.3g}%, and one of pure skill 100%."
    ]


def _grid(run: Run, listed: list[Levelled]) -> Grid:
    cells = [[each.name, *map(each.told, names(run)), "disagree" * each.disagrees] for each in listed]
    return Grid("Across skill levels", ["figure", *names(run), ""], cells, range(1, len(names(run)) + 1))


def with_levels_in_brief(answer: Page, run: Run, tables: Tables) -> Page:
    """The levels take the place of the answer's own table, and of all but its first sentence."""
    findings = [headline(run, tables), f"With learned players: {answer.findings[0]}", *_luck(run, tables)]
    advice = "Trust a finding most where the levels agree."
    return Page(findings, [_grid(run, shown(run, tables)[:_MOST_IN_BRIEF])], answer.notes, closing=[advice])


def with_levels(page: Page, run: Run, tables: Tables) -> Page:
    grids = [_grid(run, shown(run, tables))]
    if "skill" in tables:
        wins = [
            [row["variant"], row["level"], row["rival"], str(as_rate(run, row))] for row in tables["skill"]
        ]
        grids.append(Grid("Luck against skill", ["rules", "one player", "at a table of", "wins"], wins, [3]))
    stopped = [
        f"With {each['name']} players, {percent(each['unfinished'])} of the games stopped unfinished."
        for each in run["levels"]
        if each.get("unfinished")
    ]
    note = (
        "Levels disagree where two of their intervals lie more than the margin apart. "
        "The table `levels` has every figure, and all other tables are of the learned players."
    )
    return replace(
        page,
        findings=[*page.findings, headline(run, tables), *_luck(run, tables), *stopped],
        grids=[*grids, *page.grids],
        notes=[note, *page.notes],
    )


# The part of a page that says how far to trust its `learned` players.


_MOST_TOLD = 3


def with_learners(page: Page, run: Run, tables: Tables) -> Page:
    record, rows = run["learning"], tables["learning"]
    pairs = list(zip(rows[::2], rows[1::2], strict=True))  # over the start, and over the halfway player

    def gain(row: Row) -> str:
        return Reading(run, row).change

    told = [f"{gain(row)} under {row['variant']}" for row, _ in pairs]
    if len(told) > _MOST_TOLD:
        least, most = (extreme(rows[::2], key=lambda row: row["estimate"]) for extreme in (min, max))
        told = [f"from {gain(least)} under {least['variant']} to {gain(most)} under {most['variant']}"]
    finding = f"Over {record['start']}, learning changed {Reading(run, rows[0]).phrase} by {joined(told)}."
    if rising := record["still_rising"]:
        where = joined(rising) if len(rising) <= _MOST_TOLD else f"{len(rising)} sets of rules"
        finding += f" The second half of the training still added strength under {where}."
    cells = [[row["variant"], f"{row['trained']:,}", gain(row), gain(late)] for row, late in pairs]
    headings = ["rules", "games each", f"over {record['start']}", "in the second half"]
    note = (
        f"Each learned player stands for {counted(record['runs'], 'independent learner')}, whose spread is in every "
        f"interval. More games do not remove it, but more `runs` narrow it. "
        "No interval covers a habit that they all share."
    )
    if run["verb"] == "guide":
        note = "The rules were drafted from the first learner alone, and the figures against it are for that one."
    return replace(
        page,
        findings=[*page.findings, finding],
        grids=[*page.grids, Grid("What learning gained", headings, cells, [1, 2, 3])],
        notes=[note, *page.notes],
    )


# The sentence on how a searched script does against the default player.


def fails_second_opinion(run: Run, tables: Tables) -> bool:
    """Return whether strong rivals leave it no clear gain over the script that it started from."""
    if "second_opinion" not in tables:
        return False
    gain = tables["second_opinion"][-1]
    return not (gain["high"] < 0 if run.get("lower_is_better") else gain["low"] > 0)


def second_opinion(run: Run, tables: Tables, subject: str) -> list[str]:
    if "second_opinion" not in tables:
        return []
    start, found, gain = (Reading(run, row) for row in tables["second_opinion"])
    if not fails_second_opinion(run, tables):
        verdict = f"{subject} is better than {run['strategy']} too"
    elif gain.row["low"] <= 0 <= gain.row["high"]:
        verdict = f"{subject} fails: it is no clear gain on {run['strategy']}"
    else:
        verdict = f"{subject} fails: it is worse than {run['strategy']}"
    figures = f"{found.phrase} goes from {start.value} to {found.value}, a change of {gain.change}"
    return [f"Against {gain.row['rival']}, {verdict}. There {figures}."]
