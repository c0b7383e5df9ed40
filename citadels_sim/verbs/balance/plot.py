"""The plot of `balance`, which shows each finalist against each goal."""

from matplotlib.axes import Axes

from citadels_sim.inputs.schemas import Row, Tables
from citadels_sim.reporting.canvas import PALE, Plot, new_plot, plain
from citadels_sim.reporting.charts import Dot, PlotRow, Symbol, dot_plot, legend
from citadels_sim.reporting.run_record import Run
from citadels_sim.reporting.wording import Reading, game_caveat, line_up, method
from citadels_sim.verbs.balance import report

_SYMBOLS = {
    "meets every goal": Symbol.ESTIMATE,
    "may meet them": Symbol.UNDECIDED,
    "does not": Symbol.RULED_OUT,
}

title = report.headline


def _symbol(row: Row) -> Symbol:
    return Symbol.ESTIMATE if row["sure"] else Symbol.UNDECIDED if row["meets"] else Symbol.RULED_OUT


def main_panel(axes: Axes, run: Run, tables: Tables, goal: int = 0) -> None:
    ranked = report.finalists(tables)
    reading = Reading(run, ranked[0][goal])
    dots = [Dot(rows[goal], reading.factor, _symbol(rows[0])) for rows in ranked]
    dot_plot(axes, [PlotRow(report.name([dot.row]).replace(":", ", "), [dot]) for dot in dots])
    left, right = axes.get_xlim()
    ends = [float(each) * reading.factor if each else None for each in reading.row["goal"].split("..")]
    seen = [left, right, *(each for each in ends if each is not None)]
    near = [each for each in seen if left - (right - left) <= each <= right + (right - left)]
    nearest = min(seen[2:], key=lambda each: abs(each - (left + right) / 2))
    left, right = min(*near, nearest), max(*near, nearest)
    left, right = left - 0.05 * (right - left), right + 0.05 * (right - left)
    axes.axvspan(
        left if ends[0] is None else ends[0], right if ends[1] is None else ends[1], color=PALE, zorder=0
    )
    axes.set_xlim(left, right)
    axes.set_xlabel(plain(f"{reading.title} ({reading.unit or '%'}). The goal is shaded."))


def plot(run: Run, tables: Tables) -> Plot:
    ranked = report.finalists(tables)
    footnote = f"{method(run, report.EACH)} Players: {line_up(run)}."
    drawn = new_plot(
        4.5 + 4 * len(ranked[0]), 1.3 + 0.45 * len(ranked), title(run, tables), footnote, game_caveat(run)
    )
    for goal, axes in enumerate(drawn.subplots(1, len(ranked[0]), sharey=True, squeeze=False)[0]):
        main_panel(axes, run, tables, goal)
    legend(drawn.axes[0], _SYMBOLS)
    return drawn
