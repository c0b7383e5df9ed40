"""What a page says about its players: their learning, their levels of skill and a second opinion."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import permutations

from citadels_sim.inputs.schemas import Row, Schema, Tables
from citadels_sim.reporting.document import (
    BRIEF,
    FULL,
    Block,
    Finding,
    Grid,
    Note,
    Paragraph,
    brief,
    findings_in,
    full,
)
from citadels_sim.reporting.run_record import Run
from citadels_sim.reporting.wording import (
    Reading,
    as_rate,
    counted,
    joined,
    label,
    measured,
    percent,
    point_of,
)

MOST_LEVELLED, _MOST_IN_BRIEF, _MOST_TOLD = 10, 6, 3
_TRAINED_ON = {
    "moving": "They trained for longer than usual, because the leading figures were still moving.",
    "undecided": "There are more of them than usual, because the first ones showed no clear change.",
}


@dataclass(frozen=True)
class Levelled:
    name: str
    phrase: str  # its name in a sentence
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


def figures(run: Run, tables: Tables, declared: Mapping[str, Schema]) -> list[Levelled]:
    """Return the gap between seats, and then the figures on which the two highest levels differ most."""
    table, found = declared["levels"], dict[str, Levelled]()
    for row in measured(tables["levels"]):
        if row["subject"].is_repeat:
            continue
        name, is_change, is_worth = _name(run, row, table), table.is_change(row), table.is_in_aim(row)
        phrase = f"the change in {name}" if is_change and not is_worth else name
        metric = run["aim"] if is_worth else row["metric"]
        reading = Reading(run, {**row, "metric": metric}) if metric in run["metrics"] else as_rate(run, row)
        figure = found.setdefault(name, Levelled(name, phrase, row["metric"], is_change, {}))
        figure.readings[row["level"]] = reading
    return sorted(
        found.values(),
        key=lambda each: (each.metric == "seat_gap", each.disagrees, each.gap(-2)),
        reverse=True,
    )


def _name(run: Run, row: Row, table: Schema) -> str:
    title = Reading(run, row).title if row["metric"] in run["metrics"] else label(row)
    if table.has_varied_keys:
        return f"{title} at {point_of(run, row)}"
    return f"{title} under {row['variant']}" if len(run.get("variants", ())) > 2 else title


def level_names(run: Run) -> list[str]:
    return [each["name"] for each in run["levels"]]


def headline(run: Run, every: Sequence[Levelled]) -> str:
    if not (differing := [each for each in every if each.disagrees]):
        return (
            f"{joined(level_names(run))} players do not clearly disagree on any of the {len(every)} figures."
        )
    first = differing[0]
    values = joined([f"{first.told(level)} with {level}" for level in first.readings])
    example = f"For example, {first.phrase} is {values}."
    return f"The skill levels disagree on {len(differing)} of {len(every)} figures. {example}"


def _luck(run: Run, tables: Tables) -> list[str]:
    if "skill" not in tables:
        return []
    best = [
        row
        for row in tables["skill"]
        if (row["variant"], row["level"]) == (run["rules_name"], level_names(run)[-1])
    ]
    wins = joined([f"{as_rate(run, row)} at a table of {row['rival']}" for row in best])
    return [
        f"Under {run['rules_name']} rules, one learned player wins {wins}. "
        f"A game of pure luck would give {100 / len(run['players']):.3g}%, and one of pure skill 100%."
    ]


def _grid(run: Run, listed: Sequence[Levelled]) -> Grid:
    names = level_names(run)
    cells = [[each.name, *map(each.told, names), "disagree" if each.disagrees else ""] for each in listed]
    return Grid("Across skill levels", ["figure", *names, ""], cells, range(1, len(names) + 1))


def with_levels(
    page: Sequence[Block], run: Run, tables: Tables, every: Sequence[Levelled]
) -> Iterator[Block]:
    """In the short answer, the levels take the place of all but the page's first sentence and its notes."""
    yield from full([_grid(run, every[:MOST_LEVELLED])])
    yield from brief([_grid(run, every[:_MOST_IN_BRIEF])])
    if "skill" in tables:
        wins = [
            [row["variant"], row["level"], row["rival"], str(as_rate(run, row))] for row in tables["skill"]
        ]
        yield Grid(
            "Luck against skill", ["rules", "one player", "at a table of", "wins"], wins, [3], shown=FULL
        )
    yield Note(
        "Levels disagree where two of their intervals lie more than the margin apart. "
        "The table `levels` has every figure, and all other tables are of the learned players.",
        shown=FULL,
    )
    yield from full(each for each in page if not isinstance(each, Note))
    yield from (each for each in page if isinstance(each, Note))
    yield Finding(headline(run, every))
    yield Finding(f"With learned players: {findings_in(brief(page))[0]}", shown=BRIEF)
    yield from map(Finding, _luck(run, tables))
    for level in run["levels"]:
        if share := level.get("unfinished"):
            stopped = f"With {level['name']} players, {percent(share)} of the games stopped unfinished."
            yield Finding(stopped, shown=FULL)
    yield Paragraph("Trust a finding most where the levels agree.", shown=BRIEF)


def learners_note(run: Run) -> str:
    reasons = [_TRAINED_ON[each] for each in run["learning"].get("trained_on", ())]
    return " ".join(
        [
            f"Each learned player stands for {counted(run['learning']['runs'], 'independent learner')}, whose spread "
            "is in every interval. More games do not remove it, but more `runs` narrow it. "
            "No interval covers a habit that they all share.",
            *reasons,
        ]
    )


def unfinished_note(run: Run, can_train_on: bool) -> str:
    how = (
        f" To train on, use `--players learned:budget={4 * run['learning']['budget']}`."
        if can_train_on
        else ""
    )
    return (
        "The learners were still changing fast when their training ended, so stronger players may give other "
        f"figures.{how}"
    )


def learning_gains(run: Run, tables: Tables) -> list[Block]:
    """Say how far to trust the `learned` players."""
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
    return [Finding(finding), Grid("What learning gained", headings, cells, [1, 2, 3])]


def fails_second_opinion(run: Run, tables: Tables) -> bool:
    """Return whether strong rivals leave it no clear gain over the script that it started from."""
    if "second_opinion" not in tables:
        return False
    gain = tables["second_opinion"][-1]
    return not (gain["high"] < 0 if run.get("lower_is_better") else gain["low"] > 0)


def second_opinion(run: Run, tables: Tables, subject: str) -> list[str]:
    """Say how a searched script does against the default player."""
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
