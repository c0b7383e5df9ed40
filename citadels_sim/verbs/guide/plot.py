"""The plot of `guide`, which shows what its rules choose when."""

import numpy as np
from matplotlib.axes import Axes

from citadels_sim.inputs.schemas import Tables
from citadels_sim.reporting.canvas import Plot, new_plot, plain, title_axes
from citadels_sim.reporting.charts import heat_map
from citadels_sim.reporting.run_record import Run
from citadels_sim.reporting.wording import game_caveat, method
from citadels_sim.verbs.guide import report

_HOW = (
    "Each cell is how often the rules take such an option when one is on offer. An empty cell is a rare case."
)

title = report.headline


def _decisions(tables: Tables) -> list[str]:
    return list(dict.fromkeys(row["decision"] for row in tables["chart"]))


def _chart(axes: Axes, tables: Tables, decision: str) -> None:
    rows = [row for row in tables["chart"] if row["decision"] == decision]
    actions, cases = (list(dict.fromkeys(row[key] for row in rows)) for key in ("action", "case"))
    shares = np.full((len(actions), len(cases)), np.nan)
    for row in rows:
        shares[actions.index(row["action"]), cases.index(row["case"])] = row["estimate"]
    order = np.argsort(-np.nanmean(shares, 1), kind="stable")
    heat_map(axes, shares[order], [actions[each] for each in order], cases, "{:.0%}".format, (0, 1))
    axes.set_xlabel(plain(f"When {rows[0]['situation']}" if rows[0]["situation"] else ""))


def main_panel(axes: Axes, run: Run, tables: Tables) -> None:
    if decisions := _decisions(tables):
        _chart(axes, tables, decisions[0])
    else:
        axes.set_axis_off()
        axes.text(0.5, 0.5, "No decision came up often enough to chart.", ha="center")


def plot(run: Run, tables: Tables) -> Plot:
    decisions = _decisions(tables)
    drawn = new_plot(10, 4, title(run, tables), method(run, report.EACH), [_HOW, *game_caveat(run)])
    first, *others = panels = drawn.subplots(1, max(len(decisions), 1), squeeze=False)[0]
    main_panel(first, run, tables)
    for axes, decision in zip(others, decisions[1:], strict=True):
        _chart(axes, tables, decision)
    for axes, decision in zip(panels, decisions, strict=False):
        title_axes(axes, run["questions"][decision].partition(". ")[0].rstrip("."))
    return drawn
