"""The page of `tune`: its findings, grids and notes."""

from citadels_sim.reporting.pages import Grid, Page, Tables
from citadels_sim.reporting.run_record import Run
from citadels_sim.reporting.second_opinion import second_opinion
from citadels_sim.reporting.wording import Reading, game_caveat, method, precision_note, rivals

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
