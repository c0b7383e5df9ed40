"""The report of `sweep`: its full page, its short answer and its hint."""

from collections.abc import Sequence

from citadels_sim.reporting.headlines import RATE, UNBOUNDED, WIDENED, Concern, concern_of, picked
from citadels_sim.reporting.pages import Grid, Hint, Page, Row, Tables
from citadels_sim.reporting.run_record import Run
from citadels_sim.reporting.wording import (
    Reading,
    both_ends,
    evenly,
    game_caveat,
    is_solo,
    label,
    left_out,
    line_up,
    measured,
    method,
    precision_note,
    written_value,
)
from citadels_sim.verbs import VERBS
from citadels_sim.verbs.hints import Request

EACH = " or more at each point"  # follows the number of games in the method note
_MOST_SHOWN = 3


def curves(run: Run, tables: Tables) -> list[list[Row]]:
    """Return each figure's rows: the focus first, then the main concerns that move, then the rest by their range."""
    found: dict[str, list[Row]] = {}
    for row in measured(
        [*tables["sweep"], *(row for row in tables.get("health", ()) if row["metric"] == run["focus"])]
    ):
        is_of_seat = row["subject"].startswith("seat ")
        # Every win rate falls as players are added, so that is not worth showing.
        is_trivial = "players" in run["varied"] and row["metric"] == "win_rate" != run["focus"]
        if not is_trivial and not (is_of_seat and (is_solo(run) or row["metric"] != "win_rate")):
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


def _point(run: Run, row: Row) -> str:
    return ", ".join(f"{name} = {written_value(row[name])}" for name in run["varied"])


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
    subject = lowest.phrase[0].upper() + lowest.phrase[1:]
    if highest.row["low"] <= lowest.row["high"]:
        return f"{subject} shows no clear response: its estimates run from {lowest} to {highest}."
    if highest.row["estimate"] - lowest.row["estimate"] < lowest.margin:
        return f"{subject} moves by less than its margin: its estimates run from {lowest} to {highest}."
    return f"{subject} runs from {lowest} at {_point(run, lowest.row)} to {highest} at {_point(run, highest.row)}."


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


def page(run: Run, tables: Tables) -> Page:
    shown = leading_curves(run, tables)
    cells = [cells_at(run, point, shown) for point in run["points"]]
    headings = [*run["varied"], *(label(rows[0]) for rows in shown)]
    grid = Grid("The figures that move most", headings, cells, range(len(headings)))
    told = [
        *findings(run, tables),
        f"The listed players are {line_up(run)}.",
        *game_caveat(run),
    ]
    notes = [
        "The table `sweep` has every figure. To lead with another, use --metric.",
        WIDENED,
        *precision_note(run),
        method(run, EACH),
    ]
    return Page(told, [grid], notes)


# The short answer of `sweep`.


def answer(run: Run, tables: Tables) -> Page:
    curves = leading_curves(run, tables)
    points: Sequence[Row] = evenly(run["points"])
    if len(run["varied"]) > 1 and len(points) < len(run["points"]):  # even steps would cut across the grid
        points = both_ends(sorted(curves[0], key=lambda row: -row["estimate"]))
    headings = [*run["varied"], *(Reading(run, rows[0]).title for rows in curves)]
    grid = Grid("", headings, [cells_at(run, point, curves) for point in points], range(len(headings)))
    closing = left_out(len(points), len(run["points"]), "other point")
    notes = [f"The listed players are {line_up(run)}.", method(run, EACH)]
    return Page(findings(run, tables), [grid], notes, closing=closing)


def hint(run: Run, tables: Tables, request: Request) -> Hint | None:
    [name, *others] = list(run["varied"])
    if (
        others or name == "players" or "not_adapting" not in run or "idle" in run
    ):  # one rule was not all that varied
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
