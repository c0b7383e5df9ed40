"""The report of `solve`: its page and its hint."""

from collections.abc import Iterator
from dataclasses import dataclass

from citadels_sim.inputs.schemas import Row, Tables
from citadels_sim.reporting.document import BRIEF, FULL, Block, Finding, Grid, Hint, Note, Paragraph, full
from citadels_sim.reporting.run_record import Run
from citadels_sim.reporting.wording import written
from citadels_sim.strategies.scripts import DEFAULT
from citadels_sim.verbs.hints import Request
from citadels_sim.verbs.reports import Report

HOW_TO_READ = (
    "The advice averages over all else that a player sees, and another equilibrium may mix differently. "
    "Empty cells hardly ever come up."
)


@dataclass(frozen=True)
class Panel:
    """The advice on one question, as a table of shares. A cell that hardly ever comes up is None."""

    heading: str
    situations: list[str]
    cases: list[str]
    shares: list[list[float | None]]


def panels(run: Run, tables: Tables) -> Iterator[Panel]:
    for question in dict.fromkeys(row["question"] for row in tables["advice"]):
        rows = [row for row in tables["advice"] if row["question"] == question]
        shares = {(row["situation"], row["case"]): row["share"] for row in rows}
        situations, present = (
            list(dict.fromkeys(row["situation"] for row in rows)),
            {row["case"] for row in rows},
        )
        cases = [case for case in run["advice"][question]["cases"] if case in present]
        cells = [[shares.get((situation, case)) for case in cases] for situation in situations]
        yield Panel(f"{question.capitalize()}. {run['advice'][question]['help']}", situations, cases, cells)


def page(run: Run, tables: Tables) -> Iterator[Block]:
    cells = [
        [row["metric"], *figure(run, row), run["metrics"][row["metric"]]["help"]]
        for row in tables["solution"]
    ]
    yield from map(Finding, findings(run, tables))
    yield Grid("Solution", ["metric", "value", "proven bounds", "meaning"], cells, [1, 2], shown=FULL)
    if run["against"]:
        yield Paragraph("Some chance in its rules may make it harder to exploit.", shown=BRIEF)
        return
    for panel in panels(run, tables):
        lines = [
            [situation, *("" if share is None else f"{share:.0%}" for share in shares)]
            for situation, shares in zip(panel.situations, panel.shares, strict=True)
        ]
        yield Grid(panel.heading, ["", *panel.cases], lines, range(1, len(panel.cases) + 1), shown=FULL)
    tips = [each["tip"] for each in run["advice"].values()]
    yield from full(map(Finding, tips))
    yield Grid("How to play", [], [[each] for each in tips], shown=BRIEF)
    yield Paragraph("Not shown: the tables of moves behind these tips.", shown=BRIEF)
    yield from [Note(method(run), shown=BRIEF), Note(f"{method(run)} {HOW_TO_READ}", shown=FULL)]


def findings(run: Run, tables: Tables) -> list[str]:
    rows = {row["metric"]: row for row in tables["solution"]}
    value, bounds = figure(run, rows["starter_value"])
    low, high = rows["starter_value"]["low"], rows["starter_value"]["high"]
    side = "the starter" if low > 0 else "the second player" if high < 0 else "neither player provably"
    found = [
        f"With perfect play under {run['rules_name']} rules, a round favours {side}: "
        f"the starter's wins less losses come to {value} a round ({bounds}).",
        f"Whoever starts the first round wins {figure(run, rows['starter_match_win'])[0]} of games.",
    ]
    if run["against"]:
        as_starter, as_second, mean = (
            figure(run, rows[name])[0]
            for name in ("best_response_as_starter", "best_response_as_second", "exploitability")
        )
        found.insert(
            0,
            f"The best response to {run['against']} gains {mean} a round on average: {as_starter} as starter and "
            f"{as_second} as second. Against perfect play it would gain 0.",
        )
    return found


def method(run: Run) -> str:
    return f"{run['title']}: an equilibrium of one round, to within {run['gap']:g}."


def figure(run: Run, row: Row) -> tuple[str, str]:
    """Return the value as text, and its bounds if it has any."""
    if run["metrics"][row["metric"]]["unit"] is None:
        return f"{row['estimate']:.1%}", ""
    digits = 4 if run["gap"] >= 0.001 else 5
    # The bounds are rounded outwards, so that they still hold as written.
    low, high = (
        written(row[end] + side * 0.5 * 10**-digits, digits) for end, side in (("low", -1), ("high", 1))
    )
    return written(row["estimate"], digits), f"{low} to {high}" if row["low"] < row["high"] else ""


def _quoted(run: Run, row: Row) -> tuple[str, str]:
    if "share" in row:
        return f"{row['share']:.0%}", ""
    value, bounds = figure(run, row)
    return value, f"proven: {bounds}" if bounds else ""


def hint(run: Run, tables: Tables, request: Request) -> Hint | None:
    if run["against"]:
        return None
    return request.again(f"see what a rival gains by knowing the habits of {DEFAULT}", against=DEFAULT)


REPORT = Report(
    page,
    hint,
    players=lambda run: f"{run['against']} against its best response" if run["against"] else "perfect play",
    strategies=lambda run: [run["against"] or "optimal"],
    quoted=_quoted,
)
