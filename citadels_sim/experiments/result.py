"""What the verbs return."""

import os
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

from citadels_sim.experiments.arguments import read_out
from citadels_sim.inputs.errors import InputError
from citadels_sim.reporting import comparison, simulation, solution
from citadels_sim.reporting.files import json_text, write_folder
from citadels_sim.reporting.notebook import page_html
from citadels_sim.reporting.pages import Page, Run, Tables
from citadels_sim.reporting.terminal import page_text
from citadels_sim.runner.plan import Plan
from citadels_sim.runner.progress import show_progress

if TYPE_CHECKING:  # both are slow to import, and the command line seldom needs them
    import pandas as pd

    from citadels_sim.reporting.canvas import Plot

FORMAT = 1  # of the JSON document, and so of a saved folder

_PAGES: dict[str, Callable[[Run, Tables], Page]] = {
    "simulate": simulation.page,
    "compare": comparison.page,
    "solve": solution.page,
}


class Listing:
    """Named tables. Printed, or left at the end of a notebook cell, it shows them."""

    def __init__(self, rows: Tables, page: Page, heading: Mapping[str, Any]) -> None:
        self._rows, self._page, self._heading = rows, page, heading

    @cached_property
    def tables(self) -> "dict[str, pd.DataFrame]":
        import pandas as pd

        return {name: pd.DataFrame(list(rows)) for name, rows in self._rows.items()}

    def to_json(self) -> str:
        """The document that `--json` prints."""
        return json_text({"format": FORMAT, **self._heading, "tables": self._rows})

    def __repr__(self) -> str:
        return page_text(self._page)

    def _repr_html_(self) -> str:
        return page_html(self._page)


class Result(Listing):
    """The record of a run, in `run`, and its tables in long form, in `tables`."""

    def __init__(self, run: dict[str, Any], rows: Tables, plan: Plan | None = None) -> None:
        super().__init__(rows, _PAGES[run["verb"]](run, rows), {"run": run})
        self.run, self._plan = run, plan

    def plot(self) -> "Plot":
        """A matplotlib Figure whose title states the main finding."""
        from citadels_sim.reporting.plots import PLOTS

        return PLOTS[self.run["verb"]](self.run, self._rows)

    def records(self, *, quiet: bool = False) -> "pd.DataFrame":
        """One row for each game and seat. The games are played again, exactly as before."""
        from citadels_sim.experiments.records import records

        if self._plan is None:
            raise InputError(f"`{self.run['verb']}` has no records of games.")
        with show_progress(quiet) as progress:
            return records(self._plan, self.run["timing"]["workers"], progress)

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Write `result.json`, each table as CSV and `plot.png` into a new or empty folder."""
        write_folder(read_out(folder), self.to_json(), self._rows, self.plot().png(), self.run.get("caveat"))

    def _repr_html_(self) -> str:
        return page_html(self._page, self.plot().png())
