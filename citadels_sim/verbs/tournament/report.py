"""The report of `tournament`: its page and its hint."""

from collections.abc import Iterator

from citadels_sim.inputs.schemas import FIGURE, Row, Tables
from citadels_sim.reporting.document import BRIEF, FULL, Block, Finding, Grid, Hint, Note, Paragraph, full
from citadels_sim.reporting.headlines import WIDENED, picked
from citadels_sim.reporting.run_record import Run
from citadels_sim.reporting.subjects import script_name
from citadels_sim.reporting.wording import (
    MOST_ROWS,
    accuracy,
    as_rate,
    both_ends,
    fair_share,
    joined,
    left_out,
    method_notes,
    written,
)
from citadels_sim.strategies.lookup import ADVISOR, SEARCH
from citadels_sim.strategies.network.player import LEARNED
from citadels_sim.strategies.players import groups_of
from citadels_sim.verbs import VERBS
from citadels_sim.verbs.hints import Request
from citadels_sim.verbs.reports import Report

_MOST_CYCLES, _MOST_COLUMNS, _LEAST_SHARE = 3, 10, 0.005
_ZEROS = {"mean": "the mean is 0", "even": "0 breaks even against the field"}


def ranked(tables: Tables) -> list[Row]:
    return sorted(
        (row for row in tables["ratings"] if row["metric"] == "rating"), key=lambda row: -row["estimate"]
    )


def _rating_and_bounds(row: Row) -> tuple[str, str]:
    estimate, low, high = (written(row[end], 0, "+") for end in FIGURE)
    return estimate, f"{low} to {high}"


def rating(row: Row) -> str:
    return "{} ({})".format(*_rating_and_bounds(row))


def _quoted(run: Run, row: Row) -> tuple[str, str] | None:
    estimate, bounds = _rating_and_bounds(row)
    return (f"{estimate} Elo", bounds) if row["metric"] == "rating" else None


def zero(run: Run) -> str:
    """Say what a rating of 0 means."""
    return _ZEROS[run["rating_zero"]]


def _share(row: Row) -> str:
    return "{estimate:.0%} ({low:.0%} to {high:.0%})".format_map(row)


def headline(run: Run, tables: Tables) -> str:
    order = ranked(tables)
    best, second = (picked(run, row, order) for row in order[:2])
    figures = f"{rating(best)}, against {rating(second)} for {second['strategy']}"
    if run["clear_leader"]:
        return f"{best['strategy']} is rated highest: {figures}."
    return f"No one strategy is clearly ahead. {best['strategy']} is rated {figures}."


def _equilibrium(run: Run, tables: Tables) -> str:
    used = sorted(
        (row for row in tables["equilibrium"] if row["estimate"] >= _LEAST_SHARE),
        key=lambda row: -row["estimate"],
    )
    mix = joined([f"{_share(row)} {row['strategy']}" for row in used])
    if (gain := run["equilibrium_gain"]) < 1e-4:
        return f"No strategy gains against a field that is {mix}."
    return f"The steadiest field found is {mix}. The best reply to it still gains {100 * gain:.2g} pp."


def page(run: Run, tables: Tables) -> Iterator[Block]:
    order = ranked(tables)
    names = [row["strategy"] for row in order]
    wins = {row["strategy"]: as_rate(run, row) for row in tables["ratings"] if row["metric"] == "win_rate"}
    spread = (
        f"At mixed tables {names[0]} wins {wins[names[0]].value} of its games, "
        f"and {names[-1]}, in last place, {wins[names[-1]].value}."
    )
    if share := fair_share(run, run["seats"]):
        spread += f" A fair share is {100 * share:.3g}%."
    cycles = [
        f"There is a cycle: {' beats '.join([*each, each[0]])}." for each in run["cycles"][:_MOST_CYCLES]
    ]
    yield from [Finding(headline(run, tables)), Finding(spread, shown=BRIEF), *map(Finding, cycles[:1])]
    yield from full(
        map(Finding, [*(cycles[1:] if cycles else ["No cycle was found."]), _equilibrium(run, tables)])
    )

    cells = [[name, str(wins[name]), rating(row)] for name, row in zip(names, order, strict=True)]
    mix, headings = (
        {row["strategy"]: _share(row) for row in tables["equilibrium"]},
        ["strategy", "games won", "rating"],
    )
    yield Grid("", headings, both_ends(cells), [1, 2], shown=BRIEF)
    wider = [[*each, mix[each[0]]] for each in cells]
    yield Grid("Ratings", [*headings, "equilibrium share"], wider, [1, 2, 3], shown=FULL)
    shares = {(row["strategy"], row["rival"]): as_rate(run, row).value for row in tables["match_ups"]}
    rivals = names[:_MOST_COLUMNS]
    matches = [[name, *(shares.get((name, rival), "") for rival in rivals)] for name in names]
    title = (
        f"Match-ups: of the games that one of the two wins, the row's share ({accuracy(tables['match_ups'])})"
    )
    yield Grid(title, ["", *rivals], matches, range(1, len(names) + 1), shown=FULL)

    yield from left_out(MOST_ROWS, len(order), "entrant", " from the middle of the ranking")
    yield Paragraph("A strategy that is rated 120 higher than another wins twice as often.", shown=BRIEF)
    yield Note(f"The tables have {run['seats']} seats, under {run['rules_name']} rules.", shown=BRIEF)
    yield from full([Note(field(run)), Note(WIDENED)])
    yield from method_notes(run)


def field(run: Run) -> str:
    which = "all" if run["has_every_line_up"] else "a balanced sample of"
    fitted = "" if run["has_every_line_up"] else " The equilibrium rests on a fit to them."
    return (
        f"Played: {which} {run['line_ups']:,} mixed line-ups of {run['seats']} seats, "
        f"under {run['rules_name']} rules.{fitted} "
        f"A player rated 120 higher wins twice as often, and {zero(run)}."
    )


def hint(run: Run, tables: Tables, request: Request) -> Hint | None:
    leader, listed = ranked(tables)[0]["strategy"], request.arguments.get("strategies")
    is_spelt_so = listed is None or leader in (each for _, each in groups_of(listed))
    if not is_spelt_so or script_name(leader) in (LEARNED, SEARCH, ADVISOR):  # `learn` needs one quick player
        return None
    return request.then(
        "look for a way to beat the leader", VERBS["learn"], against=f"{run['seats'] - 1}x{leader}"
    )


REPORT = Report(
    page, hint, players=lambda run: f"tables of {run['seats']} from {joined(run['players'])}", quoted=_quoted
)
