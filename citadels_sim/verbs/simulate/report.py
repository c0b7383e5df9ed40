"""The report of `simulate`: its page and its hint."""

from collections.abc import Iterator, Sequence
from itertools import accumulate

from citadels_sim.engine.metrics import RATE_MARGIN
from citadels_sim.inputs.schemas import Row, Tables
from citadels_sim.reporting.document import FULL, Block, Finding, Grid, Hint, Note, Paragraph, brief, full
from citadels_sim.reporting.headlines import RATE, picked
from citadels_sim.reporting.run_record import Run
from citadels_sim.reporting.subjects import seat_name
from citadels_sim.reporting.wording import (
    MOST_ROWS,
    Reading,
    as_rate,
    caveats,
    counted,
    fair_share,
    is_solo,
    line_up,
    measured,
    method_notes,
    saved_position,
    setting_blocks,
)
from citadels_sim.strategies.lookup import MASTER
from citadels_sim.strategies.players import is_unnamed
from citadels_sim.verbs import VERBS
from citadels_sim.verbs.hints import Request
from citadels_sim.verbs.reports import Report

SLIGHT_GAP = 0.02
_MOST_COLUMNS = 3  # a grid has room for this many figures with their intervals
_FEWEST_GAMES = 100  # a round is reported only if this many games had a sole leader after it


def spread_of(tables: Tables, metric: str) -> list[Row]:
    return [row for row in tables["spread"] if row["metric"] == metric]


def well_seen_leaders(tables: Tables) -> list[Row]:
    rows = tables.get("leaders", [])
    return [
        row for row in rows if row["games"] >= max(_FEWEST_GAMES, max(each["games"] for each in rows) / 10)
    ]


def sentences(run: Run, tables: Tables) -> list[str]:
    found = []
    if "health" in tables and run.get("teams") != 1:
        first, gap = (as_rate(run, row) for row in tables["health"])
        found.append(
            f"The first player's win rate, less a fair share, is {first.change}; "
            f"the best and the worst seat are {gap.number(gap.row['estimate'])} pp apart ({gap.interval()})."
        )
    if "spread" in tables:
        lengths, scores = (middle(spread_of(tables, each)) for each in ("length", "score"))
        found.append(
            f"Of the first {counted(run['watched']['games'], 'game')}, at least four in five last {lengths} "
            f"{run['watched']['length_unit']}, and as many scores are {scores} {run['metrics']['score']['unit']}."
        )
    if leaders := well_seen_leaders(tables):
        early, late = leaders[(len(leaders) - 1) // 3], leaders[2 * (len(leaders) - 1) // 3]
        later = "" if late is early else f", and after round {late['round']}, {as_rate(run, late)}"
        found.append(
            f"The sole leader after round {early['round']} goes on to win {as_rate(run, early)}{later}."
        )
    return found


def middle(rows: Sequence[Row]) -> str:
    shares = list(accumulate(row["estimate"] for row in rows))
    low, high = (
        next(row["value"] for row, share in zip(rows, shares, strict=True) if share >= edge)
        for edge in (0.1, 0.9)
    )
    return str(low) if low == high else f"{low} to {high}"


def page(run: Run, tables: Tables) -> Iterator[Block]:
    *verdicts, setting = main_findings(run, tables)
    readings = [Reading(run, row) for row in measured(tables["metrics"])]
    yield from map(Finding, verdicts)
    yield from setting_blocks(setting)
    yield from brief(_summary(run, tables, readings))
    yield from saved_position(run)
    yield from full(_by_subject(run, "Strategies", "strategy", tables["strategies"]))
    if not is_solo(run):
        yield from full(_by_subject(run, "Seats", "seat", tables["seats"]))
    cells = [[each.row["metric"], each.value, each.interval(), each.unit or ""] for each in readings]
    yield Grid("Games", ["metric", "estimate", "interval", "unit"], cells, [1, 2], shown=FULL)
    if told := sentences(run, tables):
        yield Grid("Health", [], [[each] for each in told], shown=FULL)
    yield from full(map(Note, caveats(run, tables["metrics"])))
    yield from method_notes(run)


def win_rates(rows: Sequence[Row]) -> list[Row]:
    return [row for row in rows if row["metric"] == "win_rate"]


def main_findings(run: Run, tables: Tables) -> list[str]:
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
        verdict = "The seats are slightly uneven" if gap["high"] < SLIGHT_GAP else "The seats are uneven"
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


def _summary(run: Run, tables: Tables, readings: Sequence[Reading]) -> Iterator[Block]:
    yield from (Finding(_length(tables, each)) for each in readings if each.is_length)
    hidden = [each for each in readings if not each.is_length and each.row["metric"] != "unfinished"]
    if is_solo(run) or is_cooperative(run, tables):
        if cells := [[each.title, f"{each} {each.unit or ''}".rstrip()] for each in hidden[:MOST_ROWS]]:
            yield Grid("", ["", "on average"], cells)
        hidden = hidden[MOST_ROWS:]
    else:
        yield _wins(run, tables)
    if hidden:
        yield Paragraph(f"Not shown: the scores and {counted(len(hidden), 'other figure')}.")


def _length(tables: Tables, length: Reading) -> str:
    told = f"A game lasts {length.row['estimate']:.1f} {length.unit} on average"
    if "spread" not in tables:
        return f"{told}."
    return f"{told}, and at least four in five last {middle(spread_of(tables, 'length'))}."


def _wins(run: Run, tables: Tables) -> Grid:
    """List the strategies, and the seats too if there is room."""
    named = [(row["strategy"], row) for row in ranked(win_rates(tables["strategies"]))]
    seats = [(seat_name(row["seat"]), row) for row in win_rates(tables["seats"])]
    if not named or (len(named) + len(seats) <= MOST_ROWS and run["seating"] != "fixed"):
        named += seats
    return Grid("", ["", "games won"], [[name, str(Reading(run, row))] for name, row in named], [1])


def hint(run: Run, tables: Tables, request: Request) -> Hint | None:
    if (
        not is_unnamed(request.arguments.get("players"))
        and "learning" not in run
        and set(run["players"]) != {MASTER}
    ):
        return request.again(
            "see how the game goes among strong players", players=len(run["players"]), seating=None
        )
    if run.get("remedies") and tables["health"][1]["low"] > SLIGHT_GAP:
        goal = f"seat_gap=0..{SLIGHT_GAP}"
        purpose = "find the smallest change that evens out the seats"
        return request.then(purpose, VERBS["balance"], goal=goal, vary=run["remedies"])
    return request.levels()


REPORT = Report(page, hint)
