"""The short answer of `solve`."""

from citadels_sim.reporting.pages import Grid, Page, Tables
from citadels_sim.reporting.run_record import Run
from citadels_sim.verbs.solve import page


def answer(run: Run, tables: Tables) -> Page:
    if run["against"]:
        step = "Next: `tune` may make the script harder to exploit. So may some chance in its rules."
        return Page(page.findings(run, tables), [], closing=[step])
    tips = Grid("How to play", [], [[each["tip"]] for each in run["advice"].values()])
    closing = [
        "Not shown: the tables of moves behind these tips.",
        "Next: --against SCRIPT says how much a rival who knew a script's habits would gain.",
    ]
    return Page(
        page.findings(run, tables), [tips], [page.method(run).partition(". ")[0] + "."], closing=closing
    )
