"""The report of `sweep`: its page and its hint."""

from collections.abc import Callable, Iterator, Sequence

from citadels_sim.inputs.schemas import Row, Tables
from citadels_sim.reporting.document import Block, Finding, Grid, Hint, Note, brief, full
from citadels_sim.reporting.headlines import RATE, UNBOUNDED, WIDENED, Concern, concern_of, picked
from citadels_sim.reporting.run_record import Run
from citadels_sim.reporting.subjects import Kind
from citadels_sim.reporting.wording import (
    Reading,
    both_ends,
    capitalised,
    evenly,
    is_solo,
    joined,
    label,
    left_out,
    line_up,
    measured,
    method_notes,
    point_of,
    setting_blocks,
    written_value,
)
from citadels_sim.verbs import VERBS
from citadels_sim.verbs.hints import Request
from citadels_sim.verbs.reports import Report

EACH = " or more at each point"  # follows the number of games in the method note
_MOST_SHOWN = 3


def curves(run: Run, tables: Tables) -> list[list[Row]]:
    """Return each figure's rows: the focus first, then the main concerns that move, then the rest by their range."""
    found: dict[str, list[Row]] = {}
    for row in measured(
        [*tables["sweep"], *(row for row in tables.get("health", ()) if row["metric"] == run["focus"])]
    ):
        subject, is_win = row["subject"], row["metric"] == "win_rate"
        # Each rival's win rate falls as players are added, so that is not worth showing.
        is_trivial = (
            is_win
            and "players" in run["varied"]
            and subject.kind is not Kind.TEAM
            and run["focus"] != "win_rate"
        )
        is_minor = subject.kind is Kind.SEAT and (is_solo(run) or not is_win)
        if not (subject.is_repeat or is_trivial or is_minor):
            found.setdefault(label(row), []).append(row)

    def interest(rows: list[Row]) -> tuple[bool, int, bool, bool, float]:
        first, metric = Reading(run, rows[0]), rows[0]["metric"]
        margins = (max(row["low"] for row in rows) - min(row["high"] for row in rows)) / first.margin
        return (
            metric == run["focus"],
            -(concern_of(first) if margins > 1 else Concern.REST),
            not first.is_habit,
            not first.is_foregone,
            margins,
        )

    return sorted(found.values(), key=interest, reverse=True)


def findings(run: Run, tables: Tables) -> list[str]:
    """Each curve was picked from those of its metric, such as each seat's."""
    every = [row for rows in curves(run, tables) for row in rows]
    return [
        finding(run, rows, [row for row in every if row["metric"] == rows[0]["metric"]])
        for rows in leading_curves(run, tables)[:2]
    ]


def finding(run: Run, rows: Sequence[Row], among: Sequence[Row]) -> str:
    bounds = UNBOUNDED if Reading(run, rows[0]).unit or rows[0]["metric"] == "first_seat_advantage" else RATE
    ends = (extreme(rows, key=lambda row: row["estimate"]) for extreme in (min, max))
    lowest, highest = (Reading(run, picked(run, row, among, bounds)) for row in ends)
    subject = capitalised(lowest.phrase)
    if highest.row["low"] <= lowest.row["high"]:
        return f"{subject} shows no clear response: its estimates run from {lowest} to {highest}."
    if highest.row["estimate"] - lowest.row["estimate"] < lowest.margin:
        return f"{subject} moves by less than its margin: its estimates run from {lowest} to {highest}."
    return f"{subject} runs from {lowest} at {point_of(run, lowest.row)} to {highest} at {point_of(run, highest.row)}."


def leading_curves(run: Run, tables: Tables) -> list[list[Row]]:
    """Return the first few curves, with only one for each metric."""
    leading: dict[str, list[Row]] = {}
    for rows in curves(run, tables):
        leading.setdefault(rows[0]["metric"], rows)
    return list(leading.values())[:_MOST_SHOWN]


def cells_at(run: Run, point: Row, shown: Sequence[Sequence[Row]]) -> list[str]:
    values = [point[name] for name in run["varied"]]
    here = ([row for row in rows if [row[name] for name in run["varied"]] == values] for rows in shown)
    return [*map(written_value, values), *(str(Reading(run, rows[0])) if rows else "" for rows in here)]


def page(run: Run, tables: Tables) -> Iterator[Block]:
    def grid(title: str, name: Callable[[Row], str], points: Sequence[Row]) -> Grid:
        headings = [*run["varied"], *(name(rows[0]) for rows in shown)]
        return Grid(title, headings, [cells_at(run, point, shown) for point in points], range(len(headings)))

    shown = leading_curves(run, tables)
    some: Sequence[Row] = evenly(run["points"])
    if len(run["varied"]) > 1 and len(some) < len(run["points"]):  # even steps would cut across the grid
        some = both_ends(sorted(shown[0], key=_estimate, reverse=True))
    yield from map(Finding, findings(run, tables))
    yield from setting_blocks(f"The listed players are {line_up(run)}.")
    yield from brief([grid("", lambda row: Reading(run, row).title, some)])
    yield from full([grid("The figures that move most", label, run["points"])])
    yield from left_out(len(some), len(run["points"]), "other point")
    yield from full(
        map(Note, ["The table `sweep` has every figure. To lead with another, use --metric.", WIDENED])
    )
    yield from method_notes(run, EACH)


def hint(run: Run, tables: Tables, request: Request) -> Hint | None:
    [name, *others] = list(run["varied"])
    is_one_rule = not others and name != "players" and "not_adapting" in run
    if not is_one_rule or "idle" in run:
        return None
    rows = leading_curves(run, tables)[0]
    ends = [each for each in rows if each in (min(rows, key=_estimate), max(rows, key=_estimate))]
    rules = [request.rules_with(run["rules_name"], f"{name}={written_value(each[name])}") for each in ends]
    if len(rules) < 2 or not all(rules):
        return None
    purpose = "see all that differs between the lowest point and the highest"
    return request.then(purpose, VERBS["compare"], rules=rules, from_=request.arguments.get("from_"))


def _estimate(row: Row) -> float:
    return float(row["estimate"])


def _players(run: Run) -> str:
    if "players" not in run["varied"]:
        return line_up(run)
    sizes = sorted({point["players"] for point in run["points"]})
    return f"tables of {joined(list(map(str, sizes)))}, from {joined(list(dict.fromkeys(run['players'])))}"


REPORT = Report(page, hint, players=_players)
