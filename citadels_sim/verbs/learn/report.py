"""The report of `learn`: its page and its hint."""

from collections.abc import Iterator, Sequence

from citadels_sim.inputs.schemas import Tables
from citadels_sim.reporting.document import BRIEF, FULL, Block, Finding, Grid, Hint, Note, Paragraph
from citadels_sim.reporting.run_record import Run
from citadels_sim.reporting.wording import (
    Reading,
    counted,
    fair_share,
    is_solo,
    method_notes,
    percent,
    rivals,
)
from citadels_sim.verbs import VERBS
from citadels_sim.verbs.hints import Request
from citadels_sim.verbs.reports import Report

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
    return f"{text}. The lowest score wins here." if run["lower_is_better"] else f"{text}."


def page(run: Run, tables: Tables) -> Iterator[Block]:
    def cells(metrics: Sequence[str]) -> list[list[str]]:
        return [
            [rival, *(str(figures.get(metric, "")) for metric in metrics)]
            for rival, figures in readings(run, tables).items()
        ]

    aim, others = run["aim"], len(run["players"]) - 1
    gets, metrics = (
        "wins" if aim == "win_rate" else "scores",
        ["win_rate", "score", "rival_win_rate", "rival_score"],
    )
    theirs = f"the rival {gets}, among learned players" if others else f"the rival {gets}"
    yield Finding(headline(run, tables))
    yield Grid(
        "", ["rival", f"the learned player {gets}", theirs], cells([aim, f"rival_{aim}"]), [1, 2], shown=BRIEF
    )
    yield Grid("Strength, on fresh deals", ["rival", *metrics], cells(metrics), [1, 2, 3, 4], shown=FULL)
    if not run["is_self_play"]:
        yield Paragraph("It learned to exploit these rivals, and may be weak against others.")
    if others > 1:
        seating = f"win_rate and score are of one learned player against {others} of the rival."
        yield Note(f"{seating} The rival's are of one rival against {others} learned.", shown=FULL)
    start = f"It started from {run['start']}. The intervals hold for this player: another seed learns another one."
    yield Note(start, shown=FULL)
    yield from method_notes(run, EACH)


def hint(run: Run, tables: Tables, request: Request) -> Hint | None:
    if not request.saved_as:
        return request.saving("learn the same player again and keep it", "mine.npz")
    players = f"{len(run['players'])}x{request.saved_as}"
    return request.then("see how the game goes among such players", VERBS["simulate"], players=players)


REPORT = Report(
    page, hint, players=lambda run: f"a player that learned from {run['trained']:,} games, and its rivals"
)
