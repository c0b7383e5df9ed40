"""The report of `tune`: its page and its hint."""

from collections.abc import Iterator

from citadels_sim.inputs.schemas import Row, Tables
from citadels_sim.reporting.document import BRIEF, FULL, Block, Finding, Grid, Hint, Note, Verbatim, full
from citadels_sim.reporting.players import fails_second_opinion, second_opinion
from citadels_sim.reporting.run_record import Run
from citadels_sim.reporting.wording import MOST_ROWS, Reading, left_out, method_notes, rivals
from citadels_sim.strategies.lookup import MASTER
from citadels_sim.verbs.hints import Request
from citadels_sim.verbs.reports import Report

EACH = " for each script"  # follows the number of games in the method note


def headline(run: Run, tables: Tables) -> str:
    start, tuned, gain = (Reading(run, row) for row in tables["gain"] if row["metric"] == run["aim"])
    verb = (
        "raises" if gain.row["low"] > 0 else "lowers" if gain.row["high"] < 0 else "does not clearly change"
    )
    told = (
        f"Tuning {verb} {gain.phrase} of {run['strategy']}{rivals(run)}: "
        f"from {start.value} to {tuned.value}, a change of {gain.change}."
    )
    return f"{told} The lowest score wins here." if run.get("lower_is_better") else told


def page(run: Run, tables: Tables) -> Iterator[Block]:
    yield from map(Finding, [headline(run, tables), *second_opinion(run, tables, "the tuned script")])
    gains = [
        [
            row["script"],
            row["metric"],
            Reading(run, row).change if row["script"] == "gain" else str(Reading(run, row)),
        ]
        for row in tables["gain"]
    ]
    yield Grid("On fresh deals", ["script", "metric", "estimate"], gains, [2], shown=FULL)
    rows = tables["parameters"]
    yield Grid(
        "Parameters and lists", ["name", "start", "tuned"], [list(row.values()) for row in rows], shown=FULL
    )
    changed = sorted((row for row in rows if row["start"] != row["tuned"]), key=_movement, reverse=True)
    if cells := [list(row.values()) for row in changed[:MOST_ROWS]]:
        yield Grid("What moved most", ["", "before", "after"], cells, shown=BRIEF)
    yield from left_out(len(cells), len(rows), "other setting")
    yield from full([Verbatim(run["script"]), Note(f"The search played {run['searched']:,} other games.")])
    yield from method_notes(run, EACH)


def _movement(row: Row) -> float:
    """Return a number's change as a share of its size. A list that changes its order counts as a half."""
    try:
        start, tuned = float(row["start"]), float(row["tuned"])
    except ValueError:
        return 0.5
    return abs(tuned - start) / (abs(tuned) + abs(start) or 1)


def hint(run: Run, tables: Tables, request: Request) -> Hint | None:
    gain = next(row for row in tables["gain"] if (row["script"], row["metric"]) == ("gain", run["aim"]))
    if not (gain["high"] < 0 if run.get("lower_is_better") else gain["low"] > 0):
        return request.again("search for longer", budget=4 * run["searched"])
    if fails_second_opinion(run, tables) and (rival := tables["second_opinion"][0]["rival"]) == MASTER:
        return request.again(
            f"tune it against {rival}", against=f"{len(run['players']) - 1}x{rival}", seats=None
        )
    return request.saving("find the same script again and keep it", "tuned.toml")


REPORT = Report(page, hint, quoted=lambda run, row: (row["tuned"], "") if "tuned" in row else None)
