"""The short answer of `tournament`."""

from citadels_sim.reporting.pages import Grid, Hint, Page, Tables
from citadels_sim.reporting.run_record import Run
from citadels_sim.reporting.shortening import both_ends, left_out
from citadels_sim.reporting.wording import as_rate, fair_share, method
from citadels_sim.runs.commands import Request
from citadels_sim.runs.players import groups_of
from citadels_sim.strategies.lookup import ADVISOR, SEARCH
from citadels_sim.strategies.network.player import LEARNED
from citadels_sim.verbs import VERBS
from citadels_sim.verbs.tournament import page


def answer(run: Run, tables: Tables) -> Page:
    order = page.ranked(tables)
    wins = {row["strategy"]: as_rate(run, row) for row in tables["ratings"] if row["metric"] == "win_rate"}
    leader, *cycles, _ = page.findings(run, tables)
    first, last = order[0]["strategy"], order[-1]["strategy"]
    spread = (
        f"At mixed tables {first} wins {wins[first].value} of its games, "
        f"and {last}, in last place, {wins[last].value}."
    )
    if share := fair_share(run, run["seats"]):
        spread += f" A fair share is {100 * share:.3g}%."
    cells = [[row["strategy"], str(wins[row["strategy"]]), page.rating(row)] for row in both_ends(order)]
    closing = [
        *left_out(len(cells), len(order), "entrant", " from the middle of the ranking"),
        "A strategy that is rated 120 higher than another wins twice as often.",
    ]
    grid = Grid("", ["strategy", "games won", "rating"], cells, [1, 2])
    notes = [f"The tables have {run['seats']} seats, under {run['rules_name']} rules.", method(run)]
    return Page([leader, spread, *cycles[: bool(run["cycles"])]], [grid], notes, closing=closing)


def hint(run: Run, tables: Tables, request: Request) -> Hint | None:
    leader, listed = page.ranked(tables)[0]["strategy"], request.arguments.get("strategies")
    is_spelt_so = listed is None or leader in (each for _, each in groups_of(listed))
    if not is_spelt_so or leader.startswith((LEARNED, SEARCH, ADVISOR)):  # `learn` needs one quick player
        return None
    return request.then(
        "look for a way to beat the leader", VERBS["learn"], against=f"{run['seats'] - 1}x{leader}"
    )
