"""Each verb's page and plot."""

from dataclasses import replace
from importlib import import_module
from typing import TYPE_CHECKING

from citadels_sim.reporting.pages import Grid, Page, Run, Tables
from citadels_sim.reporting.wording import counted, game_caveat

if TYPE_CHECKING:
    from citadels_sim.reporting.canvas import Plot

# The name of a module here that has `page`, and of one in `plots` that has `plot`.
_MODULES = {
    "simulate": "simulation",
    "compare": "comparison",
    "sweep": "response",
    "tournament": "standings",
    "priorities": "orders",
    "tune": "tuning",
    "cards": "worth",
    "solve": "solution",
}
_PARTIAL = "PARTIAL: this run was stopped early, and shows only the games played by then."


def page_of(run: Run, tables: Tables) -> Page:
    if run.get("interim"):
        return _interim_page(run, tables)
    page: Page = import_module(f"{__package__}.{_MODULES[run['verb']]}").page(run, tables)
    warnings = [_PARTIAL] if run["partial"] else []
    return replace(page, findings=[*warnings, *page.findings])


def plot_of(run: Run, tables: Tables) -> "Plot":
    plot: Plot = import_module(f"{__package__}.plots.{_MODULES[run['verb']]}").plot(run, tables)
    return plot


def _interim_page(run: Run, tables: Tables) -> Page:
    def cell(value: object) -> str:
        return f"{value:.4g}" if isinstance(value, float) else str(value)

    grids = [
        Grid(f"{name.capitalize()} so far", list(rows[0]), [list(map(cell, row.values())) for row in rows])
        for name, rows in tables.items()
        if rows
    ]
    games = counted(run["games"], "game")
    finding = f"PARTIAL: this `{run['verb']}` was stopped after {games}, before it had a result."
    return Page([finding, *game_caveat(run)], grids)
