"""The short answer of `balance`."""

from citadels_sim.reporting.pages import Grid, Hint, Page, Tables
from citadels_sim.reporting.run_record import Run
from citadels_sim.reporting.wording import Reading, method
from citadels_sim.runs.commands import Request
from citadels_sim.verbs import VERBS
from citadels_sim.verbs.balance import page


def answer(run: Run, tables: Tables) -> Page:
    ranked = page.finalists(tables)
    cells = [
        [page.name(rows), *(str(Reading(run, row)) for row in rows), page.meets(rows)] for rows in ranked
    ]
    headings = ["change", *(Reading(run, row).title for row in ranked[0]), "meets the goals"]
    closing = [] if ranked[0][0]["meets"] else ["Let more things change with --vary, or widen a goal."]
    grid = Grid("", headings, cells, range(1, len(headings) - 1))
    return Page(
        page.findings(run, tables), [grid], [page.setting(run), method(run, page.EACH)], closing=closing
    )


def hint(run: Run, tables: Tables, request: Request) -> Hint | None:
    best = page.finalists(tables)[0][0]
    if best["meets"] and not best["sure"]:
        return request.again("measure the finalists more closely", games=4 * run["games"])
    if not (best["meets"] and best["changes"]):
        return None
    purpose, rules = "see how the mended game plays", request.rules_with(run["rules_name"], best["changes"])
    if request.saved_as:  # that file holds the cards too
        return request.then(purpose, VERBS["simulate"], rules=str(request.saved_as), cards=None, columns=None)
    return request.then(purpose, VERBS["simulate"], rules=rules) if rules else None
