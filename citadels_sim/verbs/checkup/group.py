"""The words for how a group's real games compare with simulated ones."""

from collections.abc import Iterator

from scipy.special import ndtri

from citadels_sim.inputs.schemas import Row, Tables
from citadels_sim.reporting.run_record import Run
from citadels_sim.reporting.wording import counted, fair_share, joined
from citadels_sim.verbs.checkup.checks import SHADES

PLAYTESTS = "Your playtests"

_POWER = 0.8
_LEAST_GAP = 0.05  # between two seats, that a group might want to be able to see


def nearest_level(tables: Tables) -> str:
    return str(next(row["level"] for row in tables["resemblance"] if row["is_nearest"]))


def nearest_rows(tables: Tables) -> list[Row]:
    return [row for row in tables["playtests"] if row["level"] == nearest_level(tables)]


def name_of(tables: Tables, row: Row) -> str:
    has_sizes = any(each["seats"] != row["seats"] for each in tables["playtests"])
    return f"{row['figure']} at a table of {row['seats']}" if has_sizes else str(row["figure"])


def value_of(run: Run, row: Row, column: str) -> str:
    described = run["metrics"].get(row["metric"])  # one that only another table has is a rate
    return f"{row[column]:.1f}" if described and described["unit"] else f"{row[column]:.0%}"


def findings(run: Run, tables: Tables) -> Iterator[str]:
    if "playtests" not in tables:
        if run["checkup"]["playtests"]:
            yield "Your real games are not compared, since the simulated ones do not end, or have no such figures."
        return

    def odd(row: Row) -> str:
        yours, low, high = (value_of(run, row, each) for each in ("observed", "low", "high"))
        return f"the {name_of(tables, row)} ({yours}, where such groups get {low} to {high})"

    rows = nearest_rows(tables)
    unusual = joined([odd(row) for row in rows if row["is_unusual"]])
    verdict = f"Unusual: {unusual}." if unusual else "Every figure is one that such a group could well get."
    yield f"{_skill(run, tables)} {verdict}"
    if wins := [row for row in rows if row["metric"] == "win_rate"]:
        yield _too_few(run, tables, max(wins, key=lambda row: row["games"]))


def _skill(run: Run, tables: Tables) -> str:
    games, nearest = counted(run["checkup"]["playtests"], "real game"), nearest_level(tables)
    possible = [row["level"] for row in tables["resemblance"] if row["p_value"] > 1 - run["confidence"]]
    if len(possible) == len(SHADES):
        return f"Your {games} could come from any level of skill."
    if possible[1:]:
        weakest, strongest = possible[0].partition("-to-")[0], possible[-1].rpartition("-to-")[2]
        return (
            f"Your {games} most resemble {nearest} play, but could be anything from {weakest} to {strongest}."
        )
    if possible:
        return f"Your {games} resemble {nearest} play."
    return f"Your {games} are unlike any simulated table, and nearest to {nearest} play."


def _too_few(run: Run, tables: Tables, row: Row) -> str:
    """Say how little a win rate from these games tells, and how many would show the gap between the seats."""
    scatter = (
        f"In {counted(row['games'], 'game')}, chance alone puts the {row['figure']} anywhere from "
        f"{row['low']:.0%} to {row['high']:.0%}."
    )
    gaps = [
        each for each in tables["checks"] if (each["metric"], each["seats"]) == ("seat_gap", row["seats"])
    ]
    if not gaps or not (fair := fair_share(run, row["seats"])):
        return scatter
    gap, reach = max(gaps[0]["estimate"], _LEAST_GAP), ndtri((1 + run["confidence"]) / 2) + ndtri(_POWER)
    needed = max(float(f"{reach**2 * (2 * fair - gap**2) / gap**2:.2g}"), 10)
    seeing = f"To see a gap of {100 * gap:.0f} percentage points between two seats"
    return f"{scatter} {seeing} takes about {needed:,.0f} games."
