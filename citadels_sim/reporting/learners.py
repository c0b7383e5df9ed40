"""The part of a page that says how far to trust its `learned` players."""

from dataclasses import replace

from citadels_sim.reporting.pages import Grid, Page, Row, Tables
from citadels_sim.reporting.run_record import Run
from citadels_sim.reporting.wording import Reading, counted, joined

_MOST_TOLD = 3


def with_learners(page: Page, run: Run, tables: Tables) -> Page:
    record, rows = run["learning"], tables["learning"]
    pairs = list(zip(rows[::2], rows[1::2], strict=True))  # over the start, and over the halfway player

    def gain(row: Row) -> str:
        return Reading(run, row).change

    told = [f"{gain(row)} under {row['variant']}" for row, _ in pairs]
    if len(told) > _MOST_TOLD:
        least, most = (extreme(rows[::2], key=lambda row: row["estimate"]) for extreme in (min, max))
        told = [f"from {gain(least)} under {least['variant']} to {gain(most)} under {most['variant']}"]
    finding = f"Over {record['start']}, learning changed {Reading(run, rows[0]).phrase} by {joined(told)}."
    if rising := record["still_rising"]:
        where = joined(rising) if len(rising) <= _MOST_TOLD else f"{len(rising)} sets of rules"
        finding += f" The second half of the training still added strength under {where}."
    cells = [[row["variant"], f"{row['trained']:,}", gain(row), gain(late)] for row, late in pairs]
    headings = ["rules", "games each", f"over {record['start']}", "in the second half"]
    note = (
        f"Each learned player stands for {counted(record['runs'], 'independent learner')}, whose spread is in every "
        f"interval. More games do not remove it, but more `runs` narrow it. "
        "No interval covers a habit that they all share."
    )
    if run["verb"] == "guide":
        note = "The rules were drafted from the first learner alone, and the figures against it are for that one."
    return replace(
        page,
        findings=[*page.findings, finding],
        grids=[*page.grids, Grid("What learning gained", headings, cells, [1, 2, 3])],
        notes=[note, *page.notes],
    )
