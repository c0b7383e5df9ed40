"""`Pick`, with which a study selects rows from its steps' tables."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from citadels_sim.inputs.documents import Place
from citadels_sim.inputs.errors import InputError, error_context
from citadels_sim.inputs.keys import Settings, choices_in, text_in
from citadels_sim.inputs.names import find, normal, spelling, unknown
from citadels_sim.reporting.wording import written_value
from citadels_sim.runs.result import Result
from citadels_sim.studies.writeup.quotes import CASE, Quote

_MOST_LISTED = 6


@dataclass(frozen=True)
class Pick:
    place: Place
    step: str
    table: str  # if this is empty, the first table with a matching row is used
    columns: Mapping[str, Sequence[object]]  # the values that each column may have
    which: str  # "highest", "lowest", "every" or empty

    @classmethod
    def read(cls, settings: Settings, place: Place, step: str, others: Sequence[str]) -> "Pick":
        """Read a pick. Every key names a column, except `table`, `pick` and those in `others`."""
        which = text_in(settings, "pick")
        with error_context(place):
            which = which and spelling(which, ["highest", "lowest", "every"], "pick")
        names = [name for name in settings if name not in ("table", "pick", *others)]
        names.sort(key=lambda name: name not in (CASE, "metric"))  # so an error names the finer column
        columns = {name: choices_in(settings, name) for name in names}
        return cls(place, step, normal(text_in(settings, "table")), columns, which)

    def matches(self, cases: Mapping[str, Result]) -> list[Quote]:
        """Return the matching rows, of which there is at least one. They all come from one table."""
        quotes = [
            Quote(result.run, table, {CASE: case, **row} if case else row)
            for case, result in cases.items()
            for table, rows in result._rows.items()
            if self.table in ("", table)
            for row in rows
        ]
        if not quotes:
            raise InputError(f'the step "{self.step}" has no rows in a table "{self.table}".')
        for name, wanted in self.columns.items():
            quotes = _narrowed(quotes, name, wanted)
        return [each for each in quotes if each.table == quotes[0].table]

    def chosen(self, quotes: Sequence[Quote]) -> Sequence[Quote]:
        if self.which not in ("highest", "lowest"):
            return quotes
        if not quotes[0].has_figure:
            raise InputError(f"the table `{quotes[0].table}` has no figures to pick the {self.which} of.")
        measured = [each for each in quotes if not math.isnan(each.reading.row["estimate"])] or quotes
        extreme = max if self.which == "highest" else min
        return [extreme(measured, key=lambda each: each.reading.row["estimate"]).picked_from(measured)]

    def single(self, matches: Sequence[Quote]) -> Sequence[Quote]:
        """Return exactly one row, unless the pick asks for every row."""
        quotes = self.chosen(matches)
        if len(quotes) > 1 and self.which != "every":
            raise InputError(
                f"{len(quotes)} rows of `{quotes[0].table}` match. Name one by {_differences(quotes)}, "
                'or add pick = "highest" or "lowest".'
            )
        return quotes


def is_among(value: object, wanted: Sequence[object]) -> bool:
    return find(written_value(value), map(written_value, wanted)) is not None


def _narrowed(quotes: Sequence[Quote], name: str, wanted: Sequence[object]) -> list[Quote]:
    column = spelling(name, dict.fromkeys(key for each in quotes for key in each.row), "column")
    having = [each for each in quotes if column in each.row]
    if found := [each for each in having if is_among(each.row[column], wanted)]:
        return found
    present = dict.fromkeys(written_value(each.row[column]) for each in having)
    raise unknown(f'{column} "{written_value(wanted[0])}": no row matches', wanted[0], present)


def _differences(quotes: Sequence[Quote]) -> str:
    seen = {
        name: list(dict.fromkeys(written_value(each.row[name]) for each in quotes))
        for name in quotes[0].row
        if name == CASE or name in quotes[0].identity
    }
    return " and ".join(
        f"`{name}` ({', '.join(listed[:_MOST_LISTED])}{', …' * (len(listed) > _MOST_LISTED)})"
        for name, listed in seen.items()
        if len(listed) > 1
    )
