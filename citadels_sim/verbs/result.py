"""`Result` and `Listing`, which the public functions return, and the exceptions that carry a result."""

import os
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, overload

from citadels_sim.inputs.errors import InputError, printable
from citadels_sim.inputs.files import check_ending, free_name, write_new_file
from citadels_sim.inputs.outputs import write_whole
from citadels_sim.inputs.schemas import Tables
from citadels_sim.reporting.document import BRIEF, Block, Fold, Note, Picture, brief, full
from citadels_sim.reporting.encoding import Printable
from citadels_sim.reporting.exports import json_text, write_tables
from citadels_sim.reporting.formats import PAGE, as_page
from citadels_sim.reporting.html import for_notebook
from citadels_sim.reporting.run_record import Run
from citadels_sim.reporting.subjects import with_subjects
from citadels_sim.reporting.terminal import as_text
from citadels_sim.runner.plan import Plan
from citadels_sim.runner.stopping import undisturbed
from citadels_sim.store import documents
from citadels_sim.store.documents import FORMAT
from citadels_sim.store.filenames import FINGERPRINT, MANIFEST, PLAYER, RESULT, SIGNATURE, TUNED
from citadels_sim.store.saved_run import Source
from citadels_sim.store.trust import sign, trusting
from citadels_sim.strategies.network.player import LearnedPlayer, read_player
from citadels_sim.verbs import reports
from citadels_sim.verbs.arguments import Number, PathLike, read_new_file, read_out
from citadels_sim.verbs.hints import Request

if TYPE_CHECKING:  # pandas and matplotlib are slow to import, and the command line seldom needs them
    import pandas as pd
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from citadels_sim.reporting.canvas import Plot


Names = str | Sequence[str]

_PLOT = "plot.png"


class Listing(Printable):
    """A set of named tables. It shows them when it is printed or left at the end of a notebook cell."""

    def __init__(self, rows: Tables, page: Sequence[Block], heading: Mapping[str, Any]) -> None:
        self._rows, self._page, self._heading = rows, page, heading

    @cached_property
    def tables(self) -> "dict[str, pd.DataFrame]":
        """Each table as a DataFrame, by its name."""
        import pandas as pd

        return {name: self._with_caveat(pd.DataFrame(list(rows))) for name, rows in self._rows.items()}

    def _with_caveat(self, frame: "pd.DataFrame") -> "pd.DataFrame":
        if caveat := self._heading.get("run", self._heading).get("caveat"):
            frame.attrs["caveat"] = caveat
        return frame

    def to_json(self) -> str:
        """Return the document that `--json` prints."""
        return json_text(self._document)

    @property
    def _document(self) -> dict[str, Any]:
        return {"format": FORMAT, **self._heading, "tables": self._rows}

    def __repr__(self) -> str:
        return as_text(self._page)

    def _repr_html_(self) -> str:
        return for_notebook(self._page)


class Result(Listing):
    """The result of a verb. It is a `Listing` that prints as a short answer.

    Attributes:
        tables: Every table in long form, as a DataFrame, by its name.
        run: The record of the run: its rules, players, seed and so on.
    """

    def __init__(
        self, run: Run, rows: Tables, source: Source, files: Mapping[str, bytes] | None = None
    ) -> None:
        self._figures = with_subjects(run, rows, source.verb.tables)
        self._blocks = reports.page_of(source.verb, run, self._figures)
        super().__init__(rows, full(self._blocks), {"run": run})
        self.run, self._source = run, source
        self._saved_as: Path | None = None  # the file that `--save` wrote, or its copy in the run's folder
        self._files: Mapping[str, bytes] = (
            {source.verb.saves or TUNED: run["script"].encode()} if "script" in run else files or {}
        )

    def full(self) -> Listing:
        """Return the same result in a form that prints every table, as `--full` does."""
        return Listing(self._rows, self._page, self._heading)

    @cached_property
    def _answer(self) -> list[Block] | None:
        """The short answer, unless the full page is the only one."""
        if all(BRIEF in each.shown for each in self._blocks):
            return None
        verb, hint = self._source.verb, None
        with suppress(InputError):  # a strategy that cannot be saved cannot be named in a command either
            if not self.run["partial"]:
                request = Request.of(verb, self._source.manifest, self._saved_as)
                hint = reports.report_of(verb).hint(self.run, self._figures, request)
        return reports.in_order(brief([*self._blocks, hint] if hint else self._blocks))

    def _short_page(self, how_to_see_all: str) -> Sequence[Block]:
        return [*self._answer, Note(how_to_see_all)] if self._answer else self._page

    def __repr__(self) -> str:
        return as_text(self._short_page("result.full() prints every table."))

    @property
    def player(self) -> LearnedPlayer:
        """The player that `learn` made. List it wherever a strategy goes, or `save` it."""
        if self._source.verb.saves != PLAYER:
            raise AttributeError("only the result of `learn` has a player.")
        if PLAYER not in self._files:
            raise InputError(
                f"this run has no player: it was stopped at once, or its {PLAYER} is gone or changed."
            )
        return read_player(self._files[PLAYER])

    @overload
    def plot(self, ax: None = None) -> "Plot": ...

    @overload
    def plot(self, ax: "Axes") -> "Figure": ...

    def plot(self, ax: "Axes | None" = None) -> "Figure":
        """Return a matplotlib Figure whose title states the main finding.

        Args:
            ax: Draw only the main panel, on these axes, and return their figure.
        """
        if self.run.get("interim"):
            raise InputError("this run was stopped before it had anything to plot.")
        if ax is None:
            return reports.plot_of(self._source.verb, self.run, self._figures)
        reports.draw_on(ax, self._source.verb, self.run, self._figures)
        return ax.figure.figure

    def records(self, *, trust: bool = False, quiet: bool = False) -> "pd.DataFrame":
        """Return a row for each game and seat. Unless the rows were saved, the games are played again exactly.

        Args:
            trust: Run the Python of a loaded folder, although you did not save it.
            quiet: Show no progress.
        """
        from citadels_sim.store.records import played_again, saved_records

        if "records" not in self.run:
            raise InputError("only a `simulate` or a `compare` that has played games has records.")
        if self.run["records"] and self._source.records_folder:
            return self._with_caveat(saved_records(self._source.records_folder, self.run["deals"]))
        return self._with_caveat(played_again(self._plan(trust, quiet), self.run["deals"], quiet))

    def _plan(self, trust: bool, quiet: bool) -> Plan:
        with trusting(trust):
            return self._source.plan(quiet, self._files)

    @overload
    def decisions(
        self,
        only: Names | None = None,
        *,
        features: Names | bool = False,
        games: Number | None = None,
        save: None = None,
        trust: bool = False,
        quiet: bool = False,
    ) -> "pd.DataFrame": ...

    @overload
    def decisions(
        self,
        only: Names | None = None,
        *,
        features: Names | bool = False,
        games: Number | None = None,
        save: PathLike,
        trust: bool = False,
        quiet: bool = False,
    ) -> Path: ...

    def decisions(
        self,
        only: Names | None = None,
        *,
        features: Names | bool = False,
        games: Number | None = None,
        save: PathLike | None = None,
        trust: bool = False,
        quiet: bool = False,
    ) -> "pd.DataFrame | Path":
        """Return a row for each decision of a `simulate` or a `compare`. The games are played again exactly.

        Args:
            only: The kinds of decision to keep, such as "pick". By default all are kept.
            features: The features to add as columns, or True for all of them.
            games: Keep only the first so many games of each variant.
            save: A new .parquet file. The rows are written as they come, and the file's path is returned.
            trust: Run the Python of a loaded folder, although you did not save it.
            quiet: Show no progress.
        """
        from citadels_sim.store.records import DecisionQuery, decisions_frame, write_decisions

        if "records" not in self.run:
            raise InputError("only a `simulate` or a `compare` that has played games has decisions.")
        if path := None if save is None else read_new_file(save, "save"):
            check_ending(path, ".parquet")
        request = DecisionQuery.read(self._plan(trust, quiet), self.run["deals"], only, features, games)
        if not path:
            return self._with_caveat(decisions_frame(request, quiet))
        write_decisions(request, path, quiet)
        return path

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Write the files that `out` would, except any records, into a new or empty folder."""
        path, manifest = read_out(folder), self._source.manifest
        fingerprint = self._source.fingerprint(self.run.get("deals", 0))
        path.mkdir(parents=True, exist_ok=True)
        (path / MANIFEST).touch(exist_ok=False)  # this fails if another process has just taken the folder
        try:
            if self._source.is_own:
                sign(path, manifest)
            documents.write_document(path / MANIFEST, manifest)
            if fingerprint:
                documents.write_document(path / FINGERPRINT, fingerprint)
            self._write(path)
        except BaseException:  # what was written would block another try
            tables = (f"{name}.csv" for name in self._rows)
            for name in (*tables, *self._files, _PLOT, PAGE, RESULT, FINGERPRINT, SIGNATURE, MANIFEST):
                with suppress(OSError):
                    (path / Path(name).name).unlink()
            raise

    def _write(self, folder: Path, draws_plot: bool = True) -> None:
        # A partial run gets no plot, so that the user does not wait after Ctrl-C.
        png = self.plot().png() if draws_plot and not self.run["partial"] else None
        article = self._article() if png else None
        earlier = documents.read_if_there(folder / RESULT) or {"tables": {}}
        with undisturbed():
            for name in earlier["tables"].keys() - self._rows.keys():  # such as a stopped search's tables
                (folder / f"{Path(name).name}.csv").unlink(missing_ok=True)
            write_tables(folder, self._rows, self.run.get("caveat"))
            for name, content in self._files.items():
                write_whole(folder / name, content)
            if png is None:
                (folder / _PLOT).unlink(missing_ok=True)
            else:
                write_whole(folder / _PLOT, png)
            if article:
                write_whole(folder / PAGE, as_page(article))
            made_by = documents.checksum(self._source.manifest)
            documents.write_document(folder / RESULT, self._document | {"manifest": made_by})

    def _article(self) -> Sequence[Block] | None:
        """Return the verb's own page with pictures, if it has one."""
        write = reports.report_of(self._source.verb).article
        return write(self.run, self._figures) if write and not self.run["partial"] else None

    def _leave_page(self) -> Path | None:
        """Write that page in the working folder, under a name that is free."""
        if not (article := self._article()):
            return None
        name = re.sub(r"[^\w-]", "-", f"{self.run['game']}-{self.run['verb']}")
        write_new_file(path := free_name(Path(f"{name}.html")), as_page(article))
        return path

    def _repr_html_(self) -> str:
        if article := self._article():
            return for_notebook(article)
        blocks = [*self._answer, Fold("Every table", self._page)] if self._answer else list(self._page)
        if not self.run.get("interim"):
            plot = self.plot()
            blocks.append(Picture(_PLOT, plot.description, plot.png()))
        return for_notebook(reports.in_order(blocks))


class Interrupted(KeyboardInterrupt):
    """Ctrl-C stopped a run. `result` holds the results so far, marked as partial."""

    def __init__(self, result: Result, folder: Path | None) -> None:
        super().__init__(
            f'To go on, resume "{folder}".' if folder else "The partial result is this exception's `result`."
        )
        self.result, self._folder = result, folder

    def __reduce__(self) -> tuple[Any, ...]:
        return Interrupted, (self.result, self._folder)


class NotSavedError(OSError):
    """A run has ended, but one of its files could not be written. `result` holds its results."""

    def __init__(self, problem: str, result: Result) -> None:
        super().__init__(printable(problem))
        self.result, self.__notes__ = result, ["The result is this exception's `result`."]

    def __reduce__(self) -> tuple[Any, ...]:
        return NotSavedError, (str(self), self.result)
