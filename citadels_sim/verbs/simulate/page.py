"""The page of `simulate`: its findings, grids and notes."""

from collections.abc import Sequence

from citadels_sim.engine.metrics import RATE_MARGIN
from citadels_sim.reporting.extremes import RATE, picked
from citadels_sim.reporting.pages import Grid, Page, Row, Tables
from citadels_sim.reporting.run_record import Run
from citadels_sim.reporting.wording import (
    Reading,
    as_rate,
    caveats,
    fair_share,
    game_caveat,
    is_solo,
    line_up,
    measured,
    method,
    saved_position,
    seat_name,
)
from citadels_sim.verbs.simulate import page_health

SLIGHT_GAP = 0.02
_MOST_COLUMNS = 3  # a grid has room for this many figures with their intervals


def page(run: Run, tables: Tables) -> Page:
    grids = _by_subject(run, "Strategies", "strategy", tables["strategies"])
    if not is_solo(run):
        grids += _by_subject(run, "Seats", "seat", tables["seats"])
    readings = [Reading(run, row) for row in measured(tables["metrics"])]
    cells = [[each.row["metric"], each.value, each.interval(), each.unit or ""] for each in readings]
    grids.append(Grid("Games", ["metric", "estimate", "interval", "unit"], cells, right_aligned=[1, 2]))
    if told := page_health.sentences(run, tables):
        grids.append(Grid("Health", [], [[each] for each in told]))
    notes = [*caveats(run, tables["metrics"]), method(run)]
    return Page([*findings(run, tables), *game_caveat(run)], [*saved_position(run), *grids], notes)


def win_rates(rows: Sequence[Row]) -> list[Row]:
    return [row for row in rows if row["metric"] == "win_rate"]


def findings(run: Run, tables: Tables) -> list[str]:
    strategies, seats = win_rates(tables["strategies"]), win_rates(tables["seats"])
    setting = f"The table is {line_up(run)}, under {run['rules_name']} rules"
    if is_solo(run):
        wins, score = (Reading(run, row) for row in tables["seats"][:2])
        return [
            f"{run['players'][0]} wins {wins} of its games, and scores {score} {score.unit} on average.",
            f"It plays alone, under {run['rules_name']} rules.",
        ]
    if is_cooperative(run, tables):
        return [f"The players win {Reading(run, seats[0])} of their games together.", f"{setting}."]
    found = [_who_wins(run, strategies)] if strategies else []
    if not strategies or run["seating"] != "fixed":
        found.append(_how_fair(run, seats, tables["health"][1]))
    share = fair_share(run, len(seats))
    return [*found, f"{setting}; a fair share is {100 * share:.3g}%." if share else f"{setting}."]


def is_cooperative(run: Run, tables: Tables) -> bool:
    return run.get("teams") == 1 and len({row["estimate"] for row in win_rates(tables["seats"])}) == 1


def ranked(rows: Sequence[Row]) -> list[Row]:
    return sorted(rows, key=lambda row: -row["estimate"])


def _who_wins(run: Run, rates: Sequence[Row]) -> str:
    """Name a leader only if its interval is clear of the runner-up's."""
    best, second, *others = (picked(run, row, rates, RATE) for row in ranked(rates))
    figures = f"{Reading(run, best)}, against {Reading(run, second)} for {second['strategy']}"
    last = f" {others[-1]['strategy']} is last, with {Reading(run, others[-1]).value}." if others else ""
    if best["low"] > second["high"]:
        return f"{best['strategy']} wins most: {figures}.{last}"
    return f"No one strategy is clearly ahead. {best['strategy']} has {figures}.{last}"


def _how_fair(run: Run, rates: Sequence[Row], gap: Row) -> str:
    """The verdict is on the gap between the best seat and the worst, whose interval allows for picking them."""
    best, *_, worst = ranked(rates)
    if gap["high"] < RATE_MARGIN:
        verdict = "The seats are fair"
    elif gap["low"] > 0:
        verdict = f"The seats are {'slightly ' * (gap['high'] < SLIGHT_GAP)}uneven"
    else:
        verdict = "These games show no clear difference between the seats"
    size = as_rate(run, gap)
    return (
        f"{verdict}. The {seat_name(best['seat'])} wins most, {Reading(run, best).value}, "
        f"and the {seat_name(worst['seat'])} least, {Reading(run, worst).value}: "
        f"a gap of {size.number(gap['estimate'])} percentage points ({size.interval()})."
    )


def _by_subject(run: Run, title: str, key: str, rows: Sequence[Row]) -> list[Grid]:
    metrics, grids = list(dict.fromkeys(row["metric"] for row in rows)), []
    for first in range(0, len(metrics), _MOST_COLUMNS):
        shown = metrics[first : first + _MOST_COLUMNS]
        cells: dict[str, list[str]] = {}
        for row in rows:
            if row["metric"] in shown:
                cells.setdefault(str(row[key]), []).append(str(Reading(run, row)))
        lines = [[name, *each] for name, each in cells.items()]
        heading = f"{title}, continued" if first else title
        grids.append(Grid(heading, [key, *shown], lines, range(1, len(shown) + 1)))
    return grids
