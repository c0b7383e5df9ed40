"""The short answer of `learn`."""

from citadels_sim.reporting.pages import Grid, Hint, Page, Tables
from citadels_sim.reporting.run_record import Run
from citadels_sim.reporting.wording import is_solo, method
from citadels_sim.runs.commands import Request
from citadels_sim.verbs import VERBS
from citadels_sim.verbs.learn import page


def answer(run: Run, tables: Tables) -> Page:
    aim, has_rivals = run["aim"], not is_solo(run)
    cells = [
        [rival, str(figures[aim]), str(figures.get(f"rival_{aim}", ""))]
        for rival, figures in page.readings(run, tables).items()
    ]
    gets = "wins" if aim == "win_rate" else "scores"
    headings = [
        "rival",
        f"the learned player {gets}",
        f"the rival {gets}{', among learned players' * has_rivals}",
    ]
    closing = (
        [] if run["is_self_play"] else ["It learned to exploit these rivals, and may be weak against others."]
    )
    grid = Grid("", headings, cells, [1, 2])
    return Page([page.headline(run, tables)], [grid], [method(run, page.EACH)], closing=closing)


def hint(run: Run, tables: Tables, request: Request) -> Hint | None:
    if not request.saved_as:
        return request.saving("learn the same player again and keep it", "mine.npz")
    players = f"{len(run['players'])}x{request.saved_as}"
    return request.then("see how the game goes among such players", VERBS["simulate"], players=players)
