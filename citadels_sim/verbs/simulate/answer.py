"""The short answer of `simulate`."""

import re

from citadels_sim.reporting.pages import Grid, Page, Tables
from citadels_sim.reporting.run_record import Run
from citadels_sim.reporting.shortening import MOST_ROWS
from citadels_sim.reporting.wording import Reading, counted, is_solo, measured, method, seat_name
from citadels_sim.verbs.simulate import page, page_health


def answer(run: Run, tables: Tables) -> Page:
    *verdicts, setting = page.findings(run, tables)
    readings = [Reading(run, row) for row in measured(tables["metrics"]) if row["metric"] != "unfinished"]
    others = [each for each in readings if not each.is_length]
    findings = [*verdicts, *(_length(run, tables, each) for each in readings if each.is_length)]
    if is_solo(run) or page.is_cooperative(run, tables):
        cells = [[each.title, f"{each} {each.unit or ''}".rstrip()] for each in others[:MOST_ROWS]]
        grid, hidden = Grid("", ["", "on average"], cells), others[MOST_ROWS:]
    else:
        grid, hidden = _wins(run, tables), others
    rest = [f"Not shown: the scores and {counted(len(hidden), 'other figure')}."] * bool(hidden)
    return Page(
        findings, [grid] * bool(grid.rows), [setting, method(run)], closing=[*rest, _next_step(run, tables)]
    )


def _length(run: Run, tables: Tables, length: Reading) -> str:
    told = f"A game lasts {length.row['estimate']:.1f} {length.unit} on average"
    if "spread" not in tables:
        return f"{told}."
    return f"{told}, and at least four in five last {page_health.middle(page_health.spread_of(tables, 'length'))}."


def _wins(run: Run, tables: Tables) -> Grid:
    """List the strategies, and the seats too if there is room."""
    named = [(row["strategy"], row) for row in page.ranked(page.win_rates(tables["strategies"]))]
    seats = [(seat_name(row["seat"]), row) for row in page.win_rates(tables["seats"])]
    if not named or (len(named) + len(seats) <= MOST_ROWS and run["seating"] != "fixed"):
        named += seats
    return Grid("", ["", "games won"], [[name, str(Reading(run, row))] for name, row in named], [1])


def _next_step(run: Run, tables: Tables) -> str:
    is_strong = any(re.match("master|learned|optimal", each) for each in run["players"])
    is_by_seat = not is_solo(run) and (len(set(run["players"])) == 1 or run["seating"] != "fixed")
    if not is_strong:
        return (
            f"Next: see whether this holds for strong players, with --players {len(run['players'])}xlearned."
        )
    if is_by_seat and tables["health"][1]["low"] > page.SLIGHT_GAP:
        return "Next: `balance` with --goal seat_gap=0..0.02 looks for the smallest change that evens out the seats."
    return "Next: `compare` shows what a change of rules does to these figures."
