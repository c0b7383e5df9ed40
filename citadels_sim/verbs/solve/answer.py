"""The short answer of `solve`."""

from citadels_sim.reporting.pages import Grid, Hint, Page, Tables
from citadels_sim.reporting.run_record import Run
from citadels_sim.runs.commands import Request
from citadels_sim.strategies.model import DEFAULT
from citadels_sim.verbs.solve import page


def answer(run: Run, tables: Tables) -> Page:
    if run["against"]:
        return Page(
            page.findings(run, tables),
            [],
            closing=["Some chance in its rules may make it harder to exploit."],
        )
    tips = Grid("How to play", [], [[each["tip"]] for each in run["advice"].values()])
    closing = ["Not shown: the tables of moves behind these tips."]
    return Page(
        page.findings(run, tables), [tips], [page.method(run).partition(". ")[0] + "."], closing=closing
    )


def hint(run: Run, tables: Tables, request: Request) -> Hint | None:
    if run["against"]:
        return None
    return request.again(f"see what a rival gains by knowing the habits of {DEFAULT}", against=DEFAULT)
