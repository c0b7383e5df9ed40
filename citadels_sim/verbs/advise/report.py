"""The report of `advise`: its full page, its short answer and its hint."""

from citadels_sim.reporting.headlines import RATE, UNBOUNDED, picked
from citadels_sim.reporting.pages import Grid, Hint, Page, Row, Tables
from citadels_sim.reporting.run_record import Run
from citadels_sim.reporting.wording import (
    MOST_ROWS,
    Reading,
    game_caveat,
    joined,
    left_out,
    method,
    precision_note,
    saved_position,
)
from citadels_sim.runner.rollouts import CLOSE
from citadels_sim.verbs.hints import Request

EACH = " for each action"  # follows the number of games in the method note


def ranked_actions(run: Run, tables: Tables) -> list[Row]:
    return [row for row in tables["actions"] if row["metric"] == run["aim"]]


def label(row: Row) -> str:
    return f"{row['action']} (then {row['then']})" if row["then"] else str(row["action"])


def headline(run: Run, tables: Tables) -> str:
    best, *others = ranked_actions(run, tables)
    widened = picked(run, best, [best, *others], RATE if run["aim"] == "win_rate" else UNBOUNDED)
    outcome = f"{'wins' if run['aim'] == 'win_rate' else 'scores'} {Reading(run, widened)}"
    if not others:
        return f"The only legal action is {label(best)}, which {outcome}."
    if close := [label(row) for row in others if row["standing"] == CLOSE]:
        guess = f"The best guess is {label(best)}, which {outcome}."
        return f"It is too close to call between {joined([label(best), *close])}. {guess}"
    loss = Reading(run, tables["losses"][1])
    return f"Choose {label(best)}, which {outcome}. The next best, {others[0]['action']}, loses {size(loss)}."


def size(loss: Reading) -> str:
    return loss.change.replace("+", "")


def assumption(run: Run) -> str:
    players, me = run["players"], run["from"]["me"]
    if len(set(players)) == 1:
        return f"From here on, {'everyone plays' if players[1:] else 'you play'} as {players[0]}."
    rivals = joined([f"P{seat} as {name}" for seat, name in enumerate(players) if seat != me])
    return f"From here on, you play as {players[me]}, {rivals}."


def going_on(run: Run) -> list[str]:
    """Say how to ask about the next choice, if the best action leads to one that is sure to be the player's own."""
    if "can_follow" not in run:
        return []
    return [f'weigh the choice that follows, add "{run["can_follow"]}" to the position\'s list `then`.']


def page(run: Run, tables: Tables) -> Page:
    other = "score" if run["aim"] == "win_rate" else "win_rate"
    others = [Reading(run, row).value for row in tables["actions"] if row["metric"] == other]
    rows = [
        [
            label(row),
            str(Reading(run, row)),
            size(Reading(run, loss)) if place else "",
            besides,
            row["standing"],
        ]
        for place, (row, loss, besides) in enumerate(
            zip(ranked_actions(run, tables), tables["losses"], others, strict=True)
        )
    ]
    title = f"P{run['from']['me']} to decide: {run['from']['decision']}"
    headings = ["action", run["aim"].replace("_", " "), "loses", other.replace("_", " "), ""]
    notes = [
        *(f"To {each}" for each in going_on(run)),
        assumption(run),
        *game_caveat(run),
        *precision_note(run),
        method(run, EACH),
    ]
    return Page(
        [headline(run, tables)], [Grid(title, headings, rows, [1, 2, 3]), *saved_position(run)], notes
    )


# The short answer of `advise`.


def answer(run: Run, tables: Tables) -> Page:
    ranked = ranked_actions(run, tables)
    cells = [
        [label(row), str(Reading(run, row)), size(Reading(run, loss)) if place else ""]
        for place, (row, loss) in enumerate(zip(ranked[:MOST_ROWS], tables["losses"], strict=False))
    ]
    headings = ["action", "you win" if run["aim"] == "win_rate" else "you score", "loss against the best"]
    grid = Grid(f"P{run['from']['me']} to decide: {run['from']['decision']}", headings, cells, [1, 2])
    closing = [
        *left_out(len(cells), len(ranked), "worse action"),
        *(f"To {each}" for each in going_on(run)),
    ]
    return Page([headline(run, tables)], [grid], [assumption(run), method(run, EACH)], closing=closing)


def hint(run: Run, tables: Tables, request: Request) -> Hint | None:
    if any(row["standing"] == CLOSE for row in ranked_actions(run, tables)):
        return request.again("tell the close actions apart", games=4 * run["games"], precision=None)
    return None
