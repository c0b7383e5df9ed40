"""The parts of the page of `cards` on fair costs and on characters."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from citadels_sim.reporting.extremes import CHANGE_OF_RATE, UNBOUNDED, picked
from citadels_sim.reporting.pages import Grid, Row, Tables
from citadels_sim.reporting.run_record import Run
from citadels_sim.reporting.wording import Reading, joined
from citadels_sim.verbs.cards.prices import AS_COST, FIXED


def reading(run: Run, row: Row) -> Reading:
    return Reading(run, {**row, "metric": run["aim"]})


def series(tables: Tables, metric: str) -> dict[str, dict[str, list[Row]]]:
    """Return the rows by card and by what its points do, from the lowest cost up."""
    found: dict[str, dict[str, list[Row]]] = {}
    for row in tables.get("prices", ()):
        if row["metric"] == metric:
            found.setdefault(row["card"], {}).setdefault(row["points"], []).append(row)
    return found


def _verdict(rows: Sequence[Row], cost: str) -> str:
    """The dearest fair range is the answer. A very cheap card may look fair only because it scores little."""
    runs = [
        [row["cost"] for row in each]
        for flag, each in groupby(rows, lambda row: row["flag"])
        if flag == "fair"
    ]
    if runs:
        spans = [f"{each[0]} to {each[-1]}" if len(each) > 1 else str(each[0]) for each in runs]
        also = f". It looks fair at {joined(spans[:-1])} too, but not in between" * (len(spans) > 1)
        return f"is fair at a {cost} of {spans[-1]}{also}"
    flags = {row["flag"] for row in rows}
    if "undecided" in flags:
        return f"is not shown to be fair at any {cost}, and more games would tell"
    if len(flags) == 1:
        return f"is too {flags.pop()} at every {cost} that was tried"
    crossings = [
        f"{one['cost']} and {other['cost']}" for one, other in pairwise(rows) if one["flag"] != other["flag"]
    ]
    return f"has no fair {cost} among these, but would have one between {', or '.join(crossings)}"


def fair_costs(run: Run, tables: Tables) -> Iterator[str]:
    cost = run["intervention"]["cost"]
    for card, by_points in series(tables, "beyond_cost").items():
        yield f"{card} {_verdict(by_points.get(AS_COST) or by_points[FIXED], cost)}."
        if AS_COST in by_points:
            yield (
                f"Its points follow its {cost}, so a dearer one need not be weaker. "
                f"With its points fixed at {run['fixed_points'][card]}, it {_verdict(by_points[FIXED], cost)}."
            )
        if any(one["high"] < other["low"] for one, other in pairwise(series(tables, "worth")[card][FIXED])):
            yield (
                f"{card} is sometimes worth more for a higher {cost} alone. That may be the rules' doing, "
                "or a habit of these players."
            )


def price_grids(run: Run, tables: Tables) -> Iterator[Grid]:
    cost, worths, plain = run["intervention"]["cost"], series(tables, "worth"), series(tables, "plain_worth")
    for card, by_points in series(tables, "beyond_cost").items():
        for points, rows in by_points.items():
            cells = [
                [
                    str(surplus["cost"]),
                    *(reading(run, each).change for each in (worth, line, surplus)),
                    surplus["flag"],
                ]
                for worth, line, surplus in zip(worths[card][points], plain[card][points], rows, strict=True)
            ]
            fixed = (
                f", with its points fixed at {run['fixed_points'][card]}"
                if len(by_points) > 1 and points == FIXED
                else ""
            )
            yield Grid(
                f"{card}{fixed}", [cost, "worth", "a plain card's", "beyond that", "flag"], cells, range(4)
            )


def price_notes(run: Run, tables: Tables) -> list[str]:
    if "prices" not in tables:
        return []
    first, costs = reading(run, tables["prices"][0]), [row["cost"] for row in tables["plain_cards"]]
    cost, is_beyond = (
        run["intervention"]["cost"],
        any(not min(costs) <= row["cost"] <= max(costs) for row in tables["prices"]),
    )
    return [
        f"Fair means within {first.number(run['tolerance'])} {first.difference_unit} of a straight line through the "
        f"worths of {len(costs)} other cards."
        + f" They have a {cost} of {min(costs):g} to {max(costs):g}, and beyond that the line is a guess."
        * is_beyond
    ]


def characters(tables: Tables) -> list[Row]:
    rows = [row for row in tables.get("characters", ()) if row["metric"] == "worth"]
    return sorted(rows, key=lambda row: -row["estimate"])


def character_findings(run: Run, tables: Tables) -> list[str]:
    if not (rows := characters(tables)):
        return []
    bounds = UNBOUNDED if reading(run, rows[0]).unit else CHANGE_OF_RATE
    ends = {row["character"]: reading(run, picked(run, row, rows, bounds)) for row in (rows[0], rows[-1])}
    told = joined([f"{each.change} for the {name.title()}" for name, each in ends.items()])
    span = ", which are the highest and the lowest" * (len(rows) > 2)
    return [
        f"Always taking a character, in place of never, changes {reading(run, rows[0]).phrase} by {told}{span}."
    ]


def character_grids(run: Run, tables: Tables) -> list[Grid]:
    rows = {
        (row["character"], row["metric"]): reading(run, row).change for row in tables.get("characters", ())
    }
    cells = [
        [row["character"], *(rows[row["character"], metric] for metric in ("worth", "always", "never"))]
        for row in characters(tables)
    ]
    headings = ["character", "worth", "always taken, less free choice", "never taken, less free choice"]
    return [Grid("Characters", headings, cells, [1, 2, 3])] if cells else []
