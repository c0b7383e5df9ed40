"""The page of `tournament`: its findings, grids and notes."""

from citadels_sim.reporting.extremes import WIDENED, picked
from citadels_sim.reporting.pages import Grid, Page, Row, Tables
from citadels_sim.reporting.run_record import Run
from citadels_sim.reporting.wording import (
    accuracy,
    as_rate,
    game_caveat,
    joined,
    method,
    precision_note,
    written,
)

_MOST_CYCLES, _MOST_COLUMNS, _LEAST_SHARE = 3, 10, 0.005
_ZEROS = {"mean": "the mean is 0", "even": "0 breaks even against the field"}


def ranked(tables: Tables) -> list[Row]:
    return sorted(
        (row for row in tables["ratings"] if row["metric"] == "rating"), key=lambda row: -row["estimate"]
    )


def rating(row: Row, unit: str = "") -> str:
    estimate, low, high = (written(row[end], 0, "+") for end in ("estimate", "low", "high"))
    return f"{estimate} {unit}".rstrip() + f" ({low} to {high})"


def zero(run: Run) -> str:
    """Say what a rating of 0 means. A run without `rating_zero` has its ratings centred on their mean."""
    return _ZEROS[run.get("rating_zero", "mean")]


def _share(row: Row) -> str:
    return "{estimate:.0%} ({low:.0%} to {high:.0%})".format_map(row)


def findings(run: Run, tables: Tables) -> list[str]:
    order = ranked(tables)
    best, second = (picked(run, row, order) for row in order[:2])
    figures = f"{rating(best)}, against {rating(second)} for {second['strategy']}"
    is_clear = run.get("clear_leader", best["low"] > second["high"])
    leader = (
        f"{best['strategy']} is rated highest: {figures}."
        if is_clear
        else f"No one strategy is clearly ahead. {best['strategy']} is rated {figures}."
    )
    cycles = [
        f"There is a cycle: {' beats '.join([*each, each[0]])}." for each in run["cycles"][:_MOST_CYCLES]
    ]
    used = sorted(
        (row for row in tables["equilibrium"] if row["estimate"] >= _LEAST_SHARE),
        key=lambda row: -row["estimate"],
    )
    mix = joined([f"{_share(row)} {row['strategy']}" for row in used])
    gain = run["equilibrium_gain"]
    settled = (
        f"No strategy gains against a field that is {mix}."
        if gain < 1e-4
        else f"The steadiest field found is {mix}. The best reply to it still gains {100 * gain:.2g} pp."
    )
    return [leader, *(cycles or ["No cycle was found."]), settled]


def page(run: Run, tables: Tables) -> Page:
    order = ranked(tables)
    names = [row["strategy"] for row in order]
    wins = {row["strategy"]: row for row in tables["ratings"] if row["metric"] == "win_rate"}
    mix = {row["strategy"]: row for row in tables["equilibrium"]}
    cells = [
        [
            name,
            rating(row),
            str(as_rate(run, wins[name])),
            _share(mix[name]),
        ]
        for name, row in zip(names, order, strict=True)
    ]
    shares = {(row["strategy"], row["rival"]): as_rate(run, row).value for row in tables["match_ups"]}
    rivals = names[:_MOST_COLUMNS]
    matches = [[name, *(shares.get((name, rival), "") for rival in rivals)] for name in names]
    grids = [
        Grid("Ratings", ["strategy", "rating", "win_rate", "equilibrium share"], cells, [1, 2, 3]),
        Grid(
            f"Match-ups: of the games that one of the two wins, the row's share ({accuracy(tables['match_ups'])})",
            ["", *rivals],
            matches,
            range(1, len(names) + 1),
        ),
    ]
    return Page(
        [*findings(run, tables), *game_caveat(run)],
        grids,
        [field(run), WIDENED, *precision_note(run), method(run)],
    )


def field(run: Run) -> str:
    which = "all" if run["has_every_line_up"] else "a balanced sample of"
    fitted = "" if run["has_every_line_up"] else " The equilibrium rests on a fit to them."
    return (
        f"Played: {which} {run['line_ups']:,} mixed line-ups of {run['seats']} seats, "
        f"under {run['rules_name']} rules.{fitted} "
        f"A player rated 120 higher wins twice as often, and {zero(run)}."
    )
