"""`Report`, with which a verb words its result, and the warnings and additions that every page and plot gets."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from citadels_sim.inputs.schemas import Row, Tables
from citadels_sim.inputs.verb import Verb
from citadels_sim.reporting import players as about_players
from citadels_sim.reporting.document import (
    BRIEF,
    FULL,
    Block,
    Finding,
    Fold,
    Grid,
    Hint,
    Note,
    Paragraph,
    Picture,
    Verbatim,
    Verdict,
    full,
)
from citadels_sim.reporting.run_record import Run
from citadels_sim.reporting.wording import (
    counted,
    game_caveat,
    line_up,
    never_acted,
    percent,
    precision_note,
    rivals,
    unfinished_warning,
)
from citadels_sim.verbs.hints import Request

if TYPE_CHECKING:  # matplotlib is slow to import, and the command line seldom needs it
    from matplotlib.axes import Axes

    from citadels_sim.reporting.canvas import Plot

_ORDER = [Finding, Verdict, Picture, Grid, Verbatim, Paragraph, Hint, Note, Fold]
_PARTIAL = "PARTIAL: this run was stopped early, and shows only the games played by then."


def usual_players(run: Run) -> str:
    return f"{run['strategy']}{rivals(run)}" if "strategy" in run else line_up(run)


def usual_strategies(run: Run) -> list[str]:
    return [run["strategy"], *run["players"][1:]] if "strategy" in run else list(run["players"])


@dataclass(frozen=True)
class Report:
    """A verb's `report.py` has one, called `REPORT`."""

    page: Callable[
        [Run, Tables], Iterable[Block]
    ]  # each kind of block in its order; `in_order` sorts the kinds
    hint: Callable[[Run, Tables, Request], Hint | None] = lambda run, tables, request: None
    learners_note: Callable[[Run], str] = about_players.learners_note
    article: Callable[[Run, Tables], Sequence[Block]] | None = None  # a whole page, with its pictures

    # The rest is for studies.
    players: Callable[[Run], str] = usual_players  # whom the figures hold for
    strategies: Callable[[Run], list[str]] = usual_strategies  # each one that played, under its own name
    headlines: Callable[[Run, Tables], list[str]] | None = None  # if there is more than the first finding
    scorecard: Callable[[Run, Tables], Grid] | None = None
    # This gives a figure and its bounds, for a row that is not written in the usual way.
    quoted: Callable[[Run, Row], tuple[str, str] | None] = lambda run, row: None


def report_of(verb: Verb) -> Report:
    report: Report = verb.module("report").REPORT
    return report


def in_order(blocks: Iterable[Block]) -> list[Block]:
    return sorted(blocks, key=lambda each: _ORDER.index(type(each)))


def game_metrics(verb: Verb, tables: Tables) -> Sequence[Row]:
    """Return the rows of the game's own metrics, if the verb lists them all."""
    return next((tables.get(name, []) for name, each in verb.tables.items() if each.has_game_metrics), [])


def page_of(verb: Verb, run: Run, tables: Tables) -> list[Block]:
    """Return the blocks of both the full page and the short answer. Each has every warning."""
    if run.get("interim"):
        return list(_interim_page(run, tables))
    report, counts_unfinished = report_of(verb), bool(game_metrics(verb, tables))
    first = [*([_PARTIAL] if run["partial"] else []), *unfinished_warning(run), *never_acted(run)]
    caveats = [each for each in game_caveat(run) if each not in first]
    page: list[Block] = [*report.page(run, tables), *full(map(Finding, caveats))]
    if "levels" in run:
        page = list(
            about_players.with_levels(page, run, tables, about_players.figures(run, tables, verb.tables))
        )
    if "learning" in run:
        note = Note(report.learners_note(run), shown=FULL)
        page = [note, *page, *full(about_players.learning_gains(run, tables))]
        if run["learning"].get("is_unfinished"):
            page.append(
                Finding(about_players.unfinished_note(run, can_train_on="players" in verb.parameters))
            )
    if _has_no_answer(run):
        kinds = (Grid, Note) if counts_unfinished else Note
        kept = [replace(each, shown=BRIEF | FULL) for each in full(page) if isinstance(each, kinds)]
        return in_order([*map(Finding, [*first, *caveats]), *kept])
    if "unfinished" in run and not unfinished_warning(run) and not counts_unfinished:
        share = percent(run["unfinished"]["share"])
        page.insert(0, Note(f"{share} of the games stopped unfinished, with no winner.", shown=FULL))
    if "precision" in run and run["precision"]["reached"] > run["precision"]["asked"]:
        caveats += precision_note(run)
    rest = [each for each in page if not (isinstance(each, Finding) and each.text in first)]
    return in_order([*map(Finding, first), *(Paragraph(each, shown=BRIEF) for each in caveats), *rest])


def _interim_page(run: Run, tables: Tables) -> Iterator[Block]:
    def cell(value: object) -> str:
        return f"{value:.4g}" if isinstance(value, float) else str(value)

    games = counted(run["games"], "game")
    yield Finding(f"PARTIAL: this `{run['verb']}` was stopped after {games}, before it had a result.")
    yield from map(Finding, game_caveat(run))
    for name, rows in tables.items():
        if rows:
            cells = [list(map(cell, row.values())) for row in rows]
            yield Grid(f"{name.capitalize()} so far", list(rows[0]), cells)


def _has_no_answer(run: Run) -> bool:
    """Return whether the run asks about winning although no game had a winner."""
    is_about_winning = "varied" not in run and run.get("aim", "win_rate") == "win_rate"
    return bool(is_about_winning and run.get("unfinished", {}).get("share") == 1)


def plot_of(verb: Verb, run: Run, tables: Tables) -> "Plot":
    from citadels_sim.reporting.charts import levels_plot

    if "levels" in run and not unfinished_warning(run):
        return levels_plot(run, about_players.figures(run, tables, verb.tables))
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
    return " ".join(warning if _has_no_answer(run) else [*warning, *idle, usual])
