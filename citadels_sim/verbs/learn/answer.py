"""The short answer of `learn`."""

from citadels_sim.reporting.pages import Grid, Page, Tables
from citadels_sim.reporting.run_record import Run
from citadels_sim.reporting.wording import is_solo, method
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
    closing = [
        *["It learned to exploit these rivals, and may be weak against others."] * (not run["is_self_play"]),
        "Next: run it with --save mine.npz to keep the player. Then --players mine.npz seats it in any verb.",
    ]
    grid = Grid("", headings, cells, [1, 2])
    return Page([page.headline(run, tables)], [grid], [method(run, page.EACH)], closing=closing)
