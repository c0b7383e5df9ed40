"""The short answer of `guide`."""

from citadels_sim.reporting.pages import Grid, Hint, Page, Tables
from citadels_sim.reporting.run_record import Run
from citadels_sim.reporting.shortening import left_out
from citadels_sim.reporting.wording import Reading, method
from citadels_sim.runs.commands import Request
from citadels_sim.verbs.guide import page

_MOST_RULES = 5


def answer(run: Run, tables: Tables) -> Page:
    """Keep the most valuable rules, in the order in which the whole guide tries them."""
    best = sorted(tables["advice"], key=lambda row: -row["estimate"])[:_MOST_RULES]
    cells = [
        [decision.replace("_", " "), row["rule"], Reading(run, row).change]
        for decision, rows in page.by_decision(tables).items()
        for row in rows
        if row in best
    ]
    grid = Grid("The rules that matter most", ["decision", "rule", "what it adds"], cells, [2])
    closing = [
        *left_out(len(cells), len(tables["advice"]), "lesser rule", ", which the guide needs too"),
        "Read the whole guide before you play from it.",
    ]
    return Page([page.headline(run, tables)], [grid], [method(run, page.EACH)], closing=closing)


def hint(run: Run, tables: Tables, request: Request) -> Hint | None:
    return request.saving("write the same guide again and keep it as a script", "guide.toml")
