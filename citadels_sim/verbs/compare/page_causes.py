"""The parts of `compare`'s page on how often a change matters, which option caused it, and how players adapt."""

from collections.abc import Sequence

from citadels_sim.reporting.extremes import picked_change
from citadels_sim.reporting.pages import Grid, Row, Tables
from citadels_sim.reporting.run_record import Run
from citadels_sim.reporting.wording import Reading, as_rate, joined, label

_MOST_INTERACTIONS = 10


def how_often(run: Run, tables: Tables, name: str) -> list[str]:
    if "learning" in run:  # other learners play nearly every deal differently, whatever the rules
        return []
    play, winner = (as_rate(run, row) for row in tables["differences"] if row["variant"] == name)
    variant = next(each for each in run["variants"] if each["name"] == name)
    told = f"It changes the play in {play} of deals, and the winner in {winner}."
    if examples := variant["examples"]["winner_differs"] or variant["examples"]["play_differs"]:
        told += f" To see how, replay index {', '.join(map(str, examples))}."
    if (gain := variant["pairing_gain"]) and gain >= 1.05:
        saved = float(f"{(gain - 1) * run['games']:.2g}")
        told += f" For the win rates, sharing deals saved about {saved:,.0f} games of each variant."
    return [told]


def shares_of(tables: Tables, effect: Row) -> list[Row]:
    keys = ("variant", "subject", "metric")
    return [row for row in tables.get("attribution", []) if all(row[key] == effect[key] for key in keys)]


def main_causes(run: Run, tables: Tables, effect: Row) -> list[str]:
    if len(shares := shares_of(tables, effect)) < 2:
        return []
    largest = sorted(shares, key=lambda row: -abs(row["estimate"]))[:3]
    parts = [f"{row['option']} {Reading(run, picked_change(run, row, shares)).change}" for row in largest]
    return [f"Of the change in {Reading(run, effect).phrase}, the largest shares are {joined(parts)}."]


def after_adapting(run: Run, tables: Tables, effect: Row) -> list[str]:
    keys = ("variant", "subject", "metric")
    return [
        f"Once the players adapt, the change in {Reading(run, effect).phrase} is {Reading(run, row).change}, "
        f"against {Reading(run, effect).change} before."
        for row in tables.get("adapted", [])
        if all(row[key] == effect[key] for key in keys)
    ]


def grids(run: Run, tables: Tables, name: str, effects: Sequence[Row]) -> list[Grid]:
    shares = [
        [label(row), row["option"], *_cells(run, row)]
        for effect in effects
        for row in shares_of(tables, effect)
    ]
    notable = [
        row
        for row in tables.get("interactions", [])
        if row["variant"] == name and row["verdict"] == "changes"
    ]
    notable.sort(key=lambda row: -abs(row["estimate"]) / Reading(run, row).margin)
    pairs = [
        [label(row), f"{row['option']} × {row['other_option']}", *_cells(run, row)]
        for row in notable[:_MOST_INTERACTIONS]
    ]
    found = [
        Grid(
            "Each option's share, in the largest changes",
            ["figure", "option", "share", "verdict"],
            shares,
            [2],
        ),
        Grid(
            "What two options do together, beyond their sum",
            ["figure", "options", "extra", "verdict"],
            pairs,
            [2],
        ),
    ]
    return [grid for grid in found if grid.rows]


def _cells(run: Run, row: Row) -> list[str]:
    return [Reading(run, row).change, row["verdict"]]


def notes(run: Run, tables: Tables) -> list[str]:
    found = []
    if "attribution" in run:
        sampled = " They come from a sample of the combinations." * ("sampled" in run["attribution"].values())
        is_quiet = all(row["verdict"] != "changes" for row in tables.get("interactions", []))
        found.append(
            f"Shares are Shapley values, and add up to the change.{sampled}"
            + " No two options clearly interact." * is_quiet
        )
    if adapted := run.get("adapted"):
        found.append(
            f"To adapt, {joined(adapted['tuned'])} had {adapted['budget']:,} games each under each variant, "
            f"{adapted['tunings']} times over. Those intervals include the tuner's own noise."
        )
    return found
