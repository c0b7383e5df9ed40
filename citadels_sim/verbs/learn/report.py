"""The report of `learn`: its full page, its short answer and its hint."""

from citadels_sim.reporting.pages import Grid, Hint, Page, Tables
from citadels_sim.reporting.run_record import Run
from citadels_sim.reporting.wording import (
    Reading,
    counted,
    fair_share,
    game_caveat,
    is_solo,
    method,
    percent,
    rivals,
)
from citadels_sim.verbs import VERBS
from citadels_sim.verbs.hints import Request

EACH = " for each figure"  # follows the number of games in the method note


def readings(run: Run, tables: Tables) -> dict[str, dict[str, Reading]]:
    """Return the figures by rival and metric."""
    found: dict[str, dict[str, Reading]] = {}
    for row in tables["strength"]:
        found.setdefault(row["rival"], {})[row["metric"]] = Reading(run, row)
    return found


def headline(run: Run, tables: Tables) -> str:
    rival, figures = next(iter(readings(run, tables).items()))
    is_rate, games = run["aim"] == "win_rate", counted(run["trained"], "game")
    practice = f"{games} of self-play" if run["is_self_play"] and not is_solo(run) else games
    text = f"After {practice}, the learned player {'wins' if is_rate else 'scores'} {figures[run['aim']]}{rivals(run)}"
    if is_solo(run):
        theirs = figures.get(f"rival_{run['aim']}")
        text += f", and {rival} {theirs}" if theirs else ""
    elif is_rate and (share := fair_share(run, len(run["players"]))):
        text += f", where a fair share is {percent(share)}"
    return f"{text}." + " The lowest score wins here." * run["lower_is_better"]


def page(run: Run, tables: Tables) -> Page:
    metrics = ["win_rate", "score", "rival_win_rate", "rival_score"]
    rows = [
        [rival, *(str(figures.get(metric, "")) for metric in metrics)]
        for rival, figures in readings(run, tables).items()
    ]
    others = len(run["players"]) - 1
    seating = (
        f"win_rate and score are of one learned player against {others} of the rival. "
        f"The rival's are of one rival against {others} learned."
    )
    notes = [
        *[seating] * (others > 1),
        *["A best response exploits its rivals, and may be weak against others."] * (not run["is_self_play"]),
        f"It started from {run['start']}. The intervals hold for this player: another seed learns another one.",
        method(run, EACH),
    ]
    grid = Grid("Strength, on fresh deals", ["rival", *metrics], rows, [1, 2, 3, 4])
    return Page([headline(run, tables), *game_caveat(run)], [grid], notes)


# The short answer of `learn`.


def answer(run: Run, tables: Tables) -> Page:
    aim, has_rivals = run["aim"], not is_solo(run)
    cells = [
        [rival, str(figures[aim]), str(figures.get(f"rival_{aim}", ""))]
        for rival, figures in readings(run, tables).items()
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
    return Page([headline(run, tables)], [grid], [method(run, EACH)], closing=closing)


def hint(run: Run, tables: Tables, request: Request) -> Hint | None:
    if not request.saved_as:
        return request.saving("learn the same player again and keep it", "mine.npz")
    players = f"{len(run['players'])}x{request.saved_as}"
    return request.then("see how the game goes among such players", VERBS["simulate"], players=players)
