"""The report of `tune`: its full page, its short answer and its hint."""

from citadels_sim.reporting.pages import Grid, Hint, Page, Row, Tables
from citadels_sim.reporting.players import fails_second_opinion, second_opinion
from citadels_sim.reporting.run_record import Run
from citadels_sim.reporting.wording import (
    MOST_ROWS,
    Reading,
    game_caveat,
    left_out,
    method,
    precision_note,
    rivals,
)
from citadels_sim.strategies.lookup import MASTER
from citadels_sim.verbs.hints import Request

EACH = " for each script"  # follows the number of games in the method note


def headline(run: Run, tables: Tables) -> str:
    start, tuned, gain = (Reading(run, row) for row in tables["gain"] if row["metric"] == run["aim"])
    verb = (
        "raises" if gain.row["low"] > 0 else "lowers" if gain.row["high"] < 0 else "does not clearly change"
    )
    return (
        f"Tuning {verb} {gain.phrase} of {run['strategy']}{rivals(run)}: "
        f"from {start.value} to {tuned.value}, a change of {gain.change}."
        + " The lowest score wins here."
        * bool(run.get("lower_is_better"))
    )


def findings(run: Run, tables: Tables) -> list[str]:
    return [headline(run, tables), *second_opinion(run, tables, "the tuned script")]


def page(run: Run, tables: Tables) -> Page:
    gains = [
        [
            row["script"],
            row["metric"],
            Reading(run, row).change if row["script"] == "gain" else str(Reading(run, row)),
        ]
        for row in tables["gain"]
    ]
    changes = [list(row.values()) for row in tables["parameters"]]
    grids = [
        Grid("On fresh deals", ["script", "metric", "estimate"], gains, [2]),
        Grid("Parameters and lists", ["name", "start", "tuned"], changes),
    ]
    notes = [f"The search played {run['searched']:,} other games.", *precision_note(run), method(run, EACH)]
    return Page([*findings(run, tables), *game_caveat(run)], grids, notes, listing=run["script"])


# The short answer of `tune`.


def answer(run: Run, tables: Tables) -> Page:
    rows = tables["parameters"]
    changed = sorted((row for row in rows if row["start"] != row["tuned"]), key=_movement, reverse=True)
    cells = [[row["parameter"], row["start"], row["tuned"]] for row in changed[:MOST_ROWS]]
    grid = Grid("What moved most", ["", "before", "after"], cells)
    closing = left_out(len(cells), len(rows), "other setting")
    return Page(findings(run, tables), [grid] * bool(cells), [method(run, EACH)], closing=closing)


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
