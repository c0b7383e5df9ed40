"""The report of `advise`: its page and its hint."""

from collections.abc import Iterator

from citadels_sim.inputs.schemas import Row, Tables
from citadels_sim.reporting.document import BRIEF, FULL, Block, Finding, Grid, Hint, Note, Paragraph
from citadels_sim.reporting.headlines import RATE, UNBOUNDED, picked
from citadels_sim.reporting.run_record import Run
from citadels_sim.reporting.wording import (
    MOST_ROWS,
    Reading,
    capitalised,
    joined,
    left_out,
    method_notes,
    saved_position,
)
from citadels_sim.runner.rollouts import CLOSE
from citadels_sim.verbs.advise.reasons import SHARE
from citadels_sim.verbs.hints import Request
from citadels_sim.verbs.reports import Report

EACH = " for each action"  # follows the number of games in the method note


def ranked_actions(run: Run, tables: Tables) -> list[Row]:
    return [row for row in tables["actions"] if row["metric"] == run["aim"]]


def label(row: Row) -> str:
    if "move" in row:
        return str(row["move"])
    return f"{row['action']} (then {row['then']})" if row["then"] else str(row["action"])


def headline(run: Run, tables: Tables) -> str:
    best, *others = ranked_actions(run, tables)
    widened = picked(run, best, [best, *others], RATE if run["aim"] == "win_rate" else UNBOUNDED)
    outcome = f"{'wins' if run['aim'] == 'win_rate' else 'scores'} {Reading(run, widened)}"
    move = label(best)
    if not others:
        return f'The only legal action is "{move}", which {outcome}.'
    close = [f'"{label(row)}"' for row in (best, *others) if row is best or row["standing"] == CLOSE]
    if close[1:]:
        guess = f'The best guess is "{move}", which {outcome}.'
        return f"It is too close to call between {joined(close)}. {guess}"
    loss = Reading(run, tables["losses"][1])
    return (
        f'{capitalised(move)}. That {outcome}, and the next best, "{label(others[0])}", loses {size(loss)}.'
    )


def why(run: Run, tables: Tables) -> Iterator[Block]:
    rows = tables.get("reasons", ())
    told = [
        f"{one['reason']} in {one['estimate']:.0%} of games, against {other['estimate']:.0%}"
        if one["metric"] == SHARE
        else f"your {one['reason']} ends at {one['estimate']:.1f} on average, against {other['estimate']:.1f}"
        for one, other in zip(rows[::2], rows[1::2], strict=True)
    ]
    if told:
        best, second, *_ = map(label, ranked_actions(run, tables))
        yield Finding(
            f'What differs most in this round, after "{best}" and after "{second}": {"; and ".join(told)}.'
        )


def size(loss: Reading) -> str:
    return loss.change.replace("+", "")


def assumption(run: Run) -> str:
    players, me = run["players"], run["from"]["me"]
    if len(set(players)) == 1:
        return f"From here on, {'everyone plays' if players[1:] else 'you play'} as {players[0]}."
    rivals = joined([f"P{seat} as {name}" for seat, name in enumerate(players) if seat != me])
    return f"From here on, you play as {players[me]}, {rivals}."


def page(run: Run, tables: Tables) -> Iterator[Block]:
    ranked, is_rate = ranked_actions(run, tables), run["aim"] == "win_rate"
    other = "score" if is_rate else "win_rate"
    cells = [
        [label(row), str(Reading(run, row)), size(Reading(run, loss)) if place else ""]
        for place, (row, loss) in enumerate(zip(ranked, tables["losses"], strict=True))
    ]
    besides = [Reading(run, row).value for row in tables["actions"] if row["metric"] == other]
    wider = [[*each, value, row["standing"]] for each, value, row in zip(cells, besides, ranked, strict=True)]
    title = f"P{run['from']['me']} to decide: {run['from']['decision']}"
    headings = ["move", "you win" if is_rate else "you score", "loss against the best"]
    yield Finding(headline(run, tables))
    yield from why(run, tables)
    yield Grid(title, headings, cells[:MOST_ROWS], [1, 2], shown=BRIEF)
    yield Grid(title, [*headings, other.replace("_", " "), ""], wider, [1, 2, 3], shown=FULL)
    yield from saved_position(run)
    yield from left_out(MOST_ROWS, len(ranked), "worse action")
    if action := run.get("can_follow"):  # it leads to a choice that is sure to be the player's own
        yield Paragraph(f'To weigh every way to go on, add "{action}" to the position\'s list `then`.')
    yield Note(assumption(run))
    yield from method_notes(run, EACH)


def hint(run: Run, tables: Tables, request: Request) -> Hint | None:
    if any(row["standing"] == CLOSE for row in ranked_actions(run, tables)):
        return request.again("tell the close actions apart", games=4 * run["games"], precision=None)
    return None


REPORT = Report(page, hint)
