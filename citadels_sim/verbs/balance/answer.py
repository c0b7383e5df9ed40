"""The short answer of `balance`."""

from citadels_sim.reporting.pages import Grid, Page, Tables
from citadels_sim.reporting.run_record import Run
from citadels_sim.reporting.wording import Reading, method
from citadels_sim.verbs.balance import page


def answer(run: Run, tables: Tables) -> Page:
    ranked = page.finalists(tables)
    cells = [
        [page.name(rows), *(str(Reading(run, row)) for row in rows), page.meets(rows)] for rows in ranked
    ]
    headings = ["change", *(Reading(run, row).title for row in ranked[0]), "meets the goals"]
    best = ranked[0][0]
    if not best["meets"]:
        step = "Next: let more things change with --vary, or widen a goal."
    elif best["changes"]:
        step = f"Next: to play it, add :{best['changes']} to your --rules. --save FILE.toml writes it as a rules file."
    else:
        step = "Next: nothing needs changing. To test that at other tables, use `sweep` with --vary players."
    grid = Grid("", headings, cells, range(1, len(headings) - 1))
    return Page(
        page.findings(run, tables), [grid], [page.setting(run), method(run, page.EACH)], closing=[step]
    )
