"""The report of `priorities`: its full page, its short answer and its hint."""

from citadels_sim.reporting.pages import Grid, Hint, Page, Row, Tables
from citadels_sim.reporting.players import second_opinion
from citadels_sim.reporting.run_record import Run
from citadels_sim.reporting.wording import (
    Reading,
    counted,
    game_caveat,
    is_solo,
    left_out,
    method,
    precision_note,
    rivals,
)
from citadels_sim.verbs import VERBS
from citadels_sim.verbs.hints import Request

EACH = " for each finalist"  # follows the number of games in the method note


def spelled(finalist: Row) -> str:
    """Write an order with spaces, so that a long one can be wrapped."""
    return str(finalist["order"]).replace("+", ", ") if finalist["rank"] else str(finalist["order"])


def findings(run: Run, tables: Tables) -> list[str]:
    leader, *others, plain = tables["finalists"]
    tied = sum(row["standing"] == "tied" for row in others)
    return [
        f"Of {run['orders']:,} orders for `{run['decision']}`, the leader on fresh deals is {spelled(leader)}: "
        f"{Reading(run, leader).phrase} is {Reading(run, leader)}{rivals(run)}.",
        f"{counted(tied, 'other finalist')} of {len(others)} cannot be told apart from it. "
        "That is no proof of the best: the screening may have dropped a better order.",
        f"{run['strategy']} itself, with no fixed order, has {Reading(run, plain)}.",
        *second_opinion(run, tables, "the leader"),
    ]


def page(run: Run, tables: Tables) -> Page:
    finalists = [
        [str(row["rank"] or ""), row["order"], str(Reading(run, row)), row["standing"]]
        for row in tables["finalists"]
    ]
    places: dict[str, list[str]] = {}
    for row in tables["places"]:
        places.setdefault(row["option"], []).append(Reading(run, row).number(row["estimate"], "+"))
    numbers = range(1, len(places) + 1)
    grids = [
        Grid("Finalists", ["rank", "order", run["aim"], "against the leader"], finalists, [0, 2]),
        Grid(
            places_title(run, tables),
            ["option", *map(str, numbers)],
            [[name, *cells] for name, cells in places.items()],
            numbers,
        ),
    ]
    notes = [
        f"The screening played {run['searched']:,} other games.",
        *precision_note(run),
        *joint_note(run),
        method(run, EACH),
    ]
    return Page([*findings(run, tables), *game_caveat(run)], grids, notes)


def joint_note(run: Run) -> list[str]:
    if not run["has_joint_intervals"]:
        return ["The leader is picked after the fact, which its interval does not allow for."]
    precision = " They are wider than those that --precision goes by." * ("precision" in run)
    return [f"The finalists' intervals hold all at once, to allow for picking the leader.{precision}"]


def places_title(run: Run, tables: Tables) -> str:
    widest = Reading(run, max(tables["places"], key=lambda row: row["high"] - row["low"]))
    reach = widest.number((widest.row["high"] - widest.row["low"]) / 2)
    accuracy = f"{widest.difference_unit}, each ±{reach} or better"
    return f"What each option adds at each place, over the average order ({accuracy})"


# The short answer of `priorities`.


_MOST_FINALISTS = 5


def answer(run: Run, tables: Tables) -> Page:
    *finalists, plain = tables["finalists"]
    shown = [*finalists[:_MOST_FINALISTS], plain]
    cells = [
        [spelled(row), str(Reading(run, row)), row["standing"] * (row is not finalists[0])] for row in shown
    ]
    grid = Grid("", ["order", Reading(run, plain).title, "beside the first"], cells, [1])
    leader, _, *others = findings(run, tables)
    closing = left_out(len(shown) - 1, len(finalists), "other finalist")
    if plain["standing"] != "behind":
        closing.append(f"No fixed order was found to beat {run['strategy']} as it is.")
    return Page([leader, *others], [grid], [method(run, EACH)], closing=closing)


def hint(run: Run, tables: Tables, request: Request) -> Hint | None:
    leader, *_, plain = tables["finalists"]
    script = request.arguments.get("strategy", run["strategy"])
    if plain["standing"] != "behind" or not isinstance(script, str) or is_solo(run):
        return None
    entrants = [script, f"{script}:{run['decision']}={leader['order']}"]
    purpose = "try the two against each other"
    return request.then(purpose, VERBS["tournament"], strategies=entrants, seats=len(run["players"]))
