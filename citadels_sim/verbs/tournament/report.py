"""The report of `tournament`: its full page, its short answer and its hint."""

from citadels_sim.reporting.headlines import WIDENED, picked
from citadels_sim.reporting.pages import Grid, Hint, Page, Row, Tables
from citadels_sim.reporting.run_record import Run
from citadels_sim.reporting.wording import (
    accuracy,
    as_rate,
    both_ends,
    fair_share,
    game_caveat,
    joined,
    left_out,
    method,
    precision_note,
    written,
)
from citadels_sim.strategies.lookup import ADVISOR, SEARCH
from citadels_sim.strategies.network.player import LEARNED
from citadels_sim.strategies.players import groups_of
from citadels_sim.verbs import VERBS
from citadels_sim.verbs.hints import Request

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
    """Say what a rating of 0 means."""
    return _ZEROS[run["rating_zero"]]


def _share(row: Row) -> str:
    return "{estimate:.0%} ({low:.0%} to {high:.0%})".format_map(row)


def findings(run: Run, tables: Tables) -> list[str]:
    order = ranked(tables)
    best, second = (picked(run, row, order) for row in order[:2])
    figures = f"{rating(best)}, against {rating(second)} for {second['strategy']}"
    leader = (
        f"{best['strategy']} is rated highest: {figures}."
        if run["clear_leader"]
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


# The short answer of `tournament`.


def answer(run: Run, tables: Tables) -> Page:
    order = ranked(tables)
    wins = {row["strategy"]: as_rate(run, row) for row in tables["ratings"] if row["metric"] == "win_rate"}
    leader, *cycles, _ = findings(run, tables)
    first, last = order[0]["strategy"], order[-1]["strategy"]
    spread = (
        f"At mixed tables {first} wins {wins[first].value} of its games, "
        f"and {last}, in last place, {wins[last].value}."
    )
    if share := fair_share(run, run["seats"]):
        spread += f" A fair share is {100 * share:.3g}%."
    cells = [[row["strategy"], str(wins[row["strategy"]]), rating(row)] for row in both_ends(order)]
    closing = [
        *left_out(len(cells), len(order), "entrant", " from the middle of the ranking"),
        "A strategy that is rated 120 higher than another wins twice as often.",
    ]
    grid = Grid("", ["strategy", "games won", "rating"], cells, [1, 2])
    notes = [f"The tables have {run['seats']} seats, under {run['rules_name']} rules.", method(run)]
    return Page([leader, spread, *cycles[: bool(run["cycles"])]], [grid], notes, closing=closing)


def hint(run: Run, tables: Tables, request: Request) -> Hint | None:
    leader, listed = ranked(tables)[0]["strategy"], request.arguments.get("strategies")
    is_spelt_so = listed is None or leader in (each for _, each in groups_of(listed))
    if not is_spelt_so or leader.startswith((LEARNED, SEARCH, ADVISOR)):  # `learn` needs one quick player
        return None
    return request.then(
        "look for a way to beat the leader", VERBS["learn"], against=f"{run['seats'] - 1}x{leader}"
    )
