"""Functions that get a result's page and plot from its verb, and put any warning first."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from citadels_sim.reporting.learners import with_learners
from citadels_sim.reporting.levels import with_levels, with_levels_in_brief
from citadels_sim.reporting.pages import Grid, Page, Tables
from citadels_sim.reporting.run_record import Run
from citadels_sim.reporting.wording import (
    counted,
    game_caveat,
    never_acted,
    percent,
    precision_note,
    unfinished_warning,
)
from citadels_sim.runs.commands import Request
from citadels_sim.runs.verb import Verb

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from citadels_sim.reporting.canvas import Plot

_PARTIAL = "PARTIAL: this run was stopped early, and shows only the games played by then."


def page_of(verb: Verb, run: Run, tables: Tables) -> Page:
    if run.get("interim"):
        return _interim_page(run, tables)
    page: Page = verb.module("page").page(run, tables)
    if "levels" in run:
        page = with_levels(page, run, tables)
    if "learning" in run:
        page = with_learners(page, run, tables)
    unfinished = unfinished_warning(run)
    if has_no_answer(run):
        page = Page(game_caveat(run), page.grids if "metrics" in tables else [], page.notes)
    elif "unfinished" in run and not unfinished and "metrics" not in tables:  # `metrics` gets its own note
        note = f"{percent(run['unfinished']['share'])} of the games stopped unfinished, with no winner."
        page = replace(page, notes=[note, *page.notes])
    return replace(page, findings=_led_by_warnings(run, page.findings))


def _led_by_warnings(run: Run, findings: Sequence[str]) -> list[str]:
    first = [*([_PARTIAL] if run["partial"] else []), *unfinished_warning(run), *never_acted(run)]
    return [*first, *(each for each in findings if each not in first)]


def answer_of(verb: Verb, run: Run, tables: Tables, request: Request | None) -> Page | None:
    """Return the short answer, with every warning of the full page. Return None if that page is the only one."""
    if run.get("interim") or has_no_answer(run) or not verb.has_module("answer"):
        return None
    page: Page = verb.module("answer").answer(run, tables)
    if "levels" in run:
        page = with_levels_in_brief(page, run, tables)
    findings = _led_by_warnings(run, page.findings)
    warnings = [each for each in (*game_caveat(run), *_missed_precision(run)) if each not in findings]
    hint = verb.module("answer").hint(run, tables, request) if request and not run["partial"] else None
    return replace(page, findings=findings, closing=[*warnings, *page.closing], hint=hint)


def _missed_precision(run: Run) -> list[str]:
    is_missed = "precision" in run and run["precision"]["reached"] > run["precision"]["asked"]
    return precision_note(run) if is_missed else []


def has_no_answer(run: Run) -> bool:
    """Return whether the run asks about winning although no game had a winner."""
    is_about_winning = "varied" not in run and run.get("aim", "win_rate") == "win_rate"
    return bool(is_about_winning and run.get("unfinished", {}).get("share") == 1)


def plot_of(verb: Verb, run: Run, tables: Tables) -> "Plot":
    if "levels" in run and not unfinished_warning(run):
        from citadels_sim.reporting import levels_plot

        return levels_plot.plot(run, tables)
    module = verb.module("plot")
    plot: Plot = module.plot(run, tables)
    if unfinished_warning(run) or never_acted(run):
        plot.retitle(_title(run, module.title(run, tables)))
    return plot


def draw_on(axes: "Axes", verb: Verb, run: Run, tables: Tables) -> None:
    """Draw only the plot's main panel, on the user's axes."""
    from citadels_sim.reporting.canvas import title_axes

    module = verb.module("plot")
    module.main_panel(axes, run, tables)
    title_axes(axes, _title(run, module.title(run, tables)))


def _title(run: Run, usual: str) -> str:
    warning = [each.partition(". ")[0].rstrip(".") + "." for each in unfinished_warning(run)]
    idle = [each for each in never_acted(run) if each not in usual]
    return " ".join(warning if has_no_answer(run) else [*warning, *idle, usual])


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
