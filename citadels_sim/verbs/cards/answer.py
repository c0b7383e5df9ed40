"""The answer of `cards --costs` where a power is priced against the game's own special cards."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from citadels_sim.inputs.schemas import Row, Tables
from citadels_sim.reporting.document import FULL, Block, Finding, Grid, Hint, Paragraph
from citadels_sim.reporting.run_record import Run
from citadels_sim.reporting.wording import Reading, joined
from citadels_sim.verbs.cards.prices import FAIR, FIXED, PLAIN, STRONG, WEAK
from citadels_sim.verbs.hints import Request

_FURTHER = 4  # costs to try above the highest


def reading(run: Run, row: Row) -> Reading:
    return Reading(run, {**row, "metric": run["aim"]})


def _costs(tables: Tables) -> list[int]:
    return sorted({row["cost"] for row in tables["prices"]})


def _span(row: Row) -> str:
    return (
        f"{row['lowest']:g}"
        if row["lowest"] == row["highest"]
        else f"{row['lowest']:g} to {row['highest']:g}"
    )


def price(row: Row, costs: Sequence[int]) -> str:
    """Say in a few words what a card should cost."""
    if row["flag"] == FAIR:
        return f"{row['price']:g}" + (f" ({_span(row)} is fair)" if row["lowest"] != row["highest"] else "")
    words = {PLAIN: "any, as a plain card", STRONG: f"more than {costs[-1]}", WEAK: f"less than {costs[0]}"}
    if row["flag"] == WEAK and row["high"] < 0:
        return "none, as it is worse than a plain card"
    return words.get(row["flag"], "not known yet")


def as_written(row: Row, costs: Sequence[int]) -> str:
    """Return the verdict on the cost that the card has, or nothing if the costs that were tried do not tell."""
    cost = row["cost"]
    if row["flag"] == FAIR:
        if row["lowest"] <= cost <= row["highest"]:
            return FAIR
        is_cheap = cost < row["lowest"]
        return (
            ""
            if row["lowest" if is_cheap else "highest"] == costs[0 if is_cheap else -1]
            else STRONG
            if is_cheap
            else WEAK
        )
    is_told = {STRONG: cost <= costs[-1], WEAK: cost >= costs[0]}.get(row["flag"])
    return FAIR if row["flag"] == PLAIN else row["flag"] if is_told else ""


def _yardstick(run: Run, tables: Tables, name: str) -> str:
    row = next(each for each in tables["yardsticks"] if each["card"] == name)
    return f"{name}, which costs {row['cost']:g} and adds {reading(run, row).number(row['estimate'])}"


def _of_one(run: Run, tables: Tables, row: Row) -> Iterator[Block]:
    card, costs, power = row["card"], _costs(tables), reading(run, row)
    if row["flag"] == PLAIN:
        does = (
            f"Its power changes {power.phrase} by {power.change}"
            if row["estimate"]
            else "It plays as a plain card"
        )
        yield Finding(f"{card} is fair at every cost. {does}, and a plain card scores what it costs.")
        return
    verdicts = {
        FAIR: f"should cost {price(row, costs)}",
        STRONG: "is too strong at every cost that was tried",
        WEAK: "is worse than a plain card"
        if row["high"] < 0
        else "gives too little for every cost that was tried",
    }
    written = {FAIR: "is fair", STRONG: "is too strong", WEAK: "gives less than the game's own cards"}
    told = f"{card} {verdicts.get(row['flag'], 'is not shown to be fair at any cost, and more games would tell')}."
    if row["flag"] == FAIR and (verdict := as_written(row, costs)):
        told += f" As written, at {row['cost']:g}, it {written[verdict]}."
    yield Finding(told)
    at = row["price"] if row["flag"] == FAIR else costs[-1 if row["flag"] == STRONG else 0]
    yield Finding(
        f"At a cost of {at:g}, its power changes {power.phrase} by {power.change}. "
        f"The nearest of the game's own cards is {_yardstick(run, tables, row['like'])}."
    )


def _of_several(run: Run, tables: Tables, rows: Sequence[Row]) -> Iterator[Block]:
    costs = _costs(tables)
    names = {
        each: [row["card"] for row in rows if as_written(row, costs) == each] for each in (FAIR, STRONG, WEAK)
    }
    starts = {
        STRONG: "Too strong for their cost",
        WEAK: "Giving less than the game's own cards of their cost",
    }
    others = "".join(f" {start}: {joined(names[flag])}." for flag, start in starts.items() if names[flag])
    yield Finding(
        f"Of {len(rows)} cards, {len(names[FAIR])} {'is' if len(names[FAIR]) == 1 else 'are'} fair as written.{others}"
    )
    own = {row["card"]: row["cost"] for row in tables["yardsticks"]}
    cells = [
        [
            row["card"],
            f"{row['cost']:g}",
            price(row, costs),
            reading(run, row).change,
            f"{row['like']} ({own[row['like']]:g})" if row["like"] else "",
        ]
        for row in rows
    ]
    yield Grid("", ["card", "costs", "should cost", "what its power then adds", "most like"], cells, [1, 3])


def _scale(run: Run, tables: Tables) -> str:
    rows, first = tables["yardsticks"], reading(run, tables["yardsticks"][0])
    rate = sum(row["estimate"] for row in rows) / max(sum(row["cost"] for row in rows), 1)
    told = (
        f"A power is what a card adds beyond its plain twin. The game's own {len(rows)} special cards add "
        f"{first.number(rate)} {first.difference_unit} for each gold that they cost, and fair means within "
        f"{first.number(run['tolerance'])} of that."
    )
    apart = [
        f"{joined(names)} {'gives' if len(names) == 1 else 'give'} {amount}"
        for flag, amount in ((STRONG, "more"), (WEAK, "less"))
        if (names := [row["card"] for row in rows if row["flag"] == flag])
    ]
    fair = f"{sum(row['flag'] == FAIR for row in rows)} of them are fair within one gold of their cost"
    return f"{told} {'; '.join([fair, *apart])}."


def _dearer_is_better(tables: Tables) -> list[str]:
    rows = [row for row in tables["prices"] if (row["points"], row["metric"]) == (FIXED, "worth")]
    pairs = ((one, other) for one, other in pairwise(rows) if one["card"] == other["card"])
    return list(dict.fromkeys(one["card"] for one, other in pairs if one["high"] < other["low"]))


def blocks(run: Run, tables: Tables) -> Iterator[Block]:
    rows = tables["fair_costs"]
    yield from _of_one(run, tables, rows[0]) if len(rows) == 1 else _of_several(run, tables, rows)
    yield Paragraph(_scale(run, tables))
    if names := _dearer_is_better(tables):
        yield Paragraph(
            f"With the points fixed, a higher cost alone sometimes makes {joined(names)} worth more. "
            "The rules can do that, as when a cheap district is also cheap to destroy.",
            shown=FULL,
        )


def hint(run: Run, tables: Tables, request: Request) -> Hint | None:
    dearer, top = [row["card"] for row in tables["fair_costs"] if row["flag"] == STRONG], _costs(tables)[-1]
    if not dearer or top + _FURTHER > run.get("highest_cost", 0):
        return None
    return request.again(
        "try higher costs", only="+".join(dearer), costs=f"{top}..{top + _FURTHER}", skill_levels=None
    )
