"""The report of `priorities`: its page and its hint."""

from collections.abc import Iterator

from citadels_sim.inputs.schemas import Row, Tables
from citadels_sim.reporting.document import BRIEF, FULL, Block, Finding, Grid, Hint, Note, Paragraph, full
from citadels_sim.reporting.players import second_opinion
from citadels_sim.reporting.run_record import Run
from citadels_sim.reporting.wording import Reading, counted, is_solo, left_out, method_notes, rivals
from citadels_sim.verbs import VERBS
from citadels_sim.verbs.hints import Request
from citadels_sim.verbs.reports import Report

EACH = " for each finalist"  # follows the number of games in the method note
_MOST_FINALISTS = 5


def spelled(finalist: Row) -> str:
    """Write an order with spaces, so that a long one can be wrapped."""
    return str(finalist["order"]).replace("+", ", ") if finalist["rank"] else str(finalist["order"])


def headline(run: Run, tables: Tables) -> str:
    leader = Reading(run, tables["finalists"][0])
    return (
        f"Of {run['orders']:,} orders for `{run['decision']}`, the leader on fresh deals is {spelled(leader.row)}: "
        f"{leader.phrase} is {leader}{rivals(run)}."
    )


def page(run: Run, tables: Tables) -> Iterator[Block]:
    leader, *others, plain = tables["finalists"]
    tied = sum(row["standing"] == "tied" for row in others)
    yield Finding(headline(run, tables))
    yield Finding(
        f"{counted(tied, 'other finalist')} of {len(others)} cannot be told apart from it. "
        "That is no proof of the best: the screening may have dropped a better order.",
        shown=FULL,
    )
    yield Finding(f"{run['strategy']} itself, with no fixed order, has {Reading(run, plain)}.")
    yield from map(Finding, second_opinion(run, tables, "the leader"))

    shown = [leader, *others[: _MOST_FINALISTS - 1], plain]
    cells = [
        [spelled(row), str(Reading(run, row)), "" if row is leader else row["standing"]] for row in shown
    ]
    yield Grid("", ["order", Reading(run, plain).title, "beside the first"], cells, [1], shown=BRIEF)
    cells = [
        [str(row["rank"] or ""), row["order"], str(Reading(run, row)), row["standing"]]
        for row in tables["finalists"]
    ]
    yield Grid("Finalists", ["rank", "order", run["aim"], "against the leader"], cells, [0, 2], shown=FULL)
    places: dict[str, list[str]] = {}
    for row in tables["places"]:
        places.setdefault(row["option"], [row["option"]]).append(
            Reading(run, row).number(row["estimate"], "+")
        )
    numbers = range(1, len(places) + 1)
    yield Grid(
        places_title(run, tables), ["option", *map(str, numbers)], list(places.values()), numbers, shown=FULL
    )

    yield from left_out(len(shown), len(tables["finalists"]), "other finalist")
    if plain["standing"] != "behind":
        yield Paragraph(f"No fixed order was found to beat {run['strategy']} as it is.", shown=BRIEF)
    yield from full([Note(f"The screening played {run['searched']:,} other games."), Note(joint_note(run))])
    yield from method_notes(run, EACH)


def joint_note(run: Run) -> str:
    if not run["has_joint_intervals"]:
        return "The leader is picked after the fact, which its interval does not allow for."
    note = "The finalists' intervals hold all at once, to allow for picking the leader."
    return f"{note} They are wider than those that --precision goes by." if "precision" in run else note


def places_title(run: Run, tables: Tables) -> str:
    widest = Reading(run, max(tables["places"], key=lambda row: row["high"] - row["low"]))
    reach = widest.number((widest.row["high"] - widest.row["low"]) / 2)
    accuracy = f"{widest.difference_unit}, each ±{reach} or better"
    return f"What each option adds at each place, over the average order ({accuracy})"


def hint(run: Run, tables: Tables, request: Request) -> Hint | None:
    leader, *_, plain = tables["finalists"]
    script = request.arguments.get("strategy", run["strategy"])
    if plain["standing"] != "behind" or not isinstance(script, str) or is_solo(run):
        return None
    entrants = [script, f"{script}:{run['decision']}={leader['order']}"]
    purpose = "try the two against each other"
    return request.then(purpose, VERBS["tournament"], strategies=entrants, seats=len(run["players"]))


REPORT = Report(page, hint)
