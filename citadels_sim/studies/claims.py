"""Claims, which are prose that picks and quotes a study's figures, and states conditions on them."""

import math
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from citadels_sim.inputs import values
from citadels_sim.inputs.documents import Place, Setting, Settings, choices_in, settings_of, table_in, text_in
from citadels_sim.inputs.errors import InputError, error_context
from citadels_sim.inputs.names import find, normal, spelling, unknown
from citadels_sim.reporting.markdown import escaped, rewritten, without_markup
from citadels_sim.reporting.wording import written_value
from citadels_sim.studies.quotes import CASE, Quote
from citadels_sim.verbs.result import Result

_MOST_LISTED = 6
_PLACEHOLDER = re.compile(r"\{\{|\}\}|\{([\w-]+)(?:\.([^{}\n]+))?\}")
_SIDES = ("above", "below")

Quoted = Mapping[str, Sequence[Quote]]  # keyed by the figure's name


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
            for table, rows in result._figures.items()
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
    names = [name for name in quotes[0].row if name == CASE or name in quotes[0].identity]
    told = []
    for name in names:
        if len(listed := list(dict.fromkeys(written_value(each.row[name]) for each in quotes))) > 1:
            more = ", …" if len(listed) > _MOST_LISTED else ""
            told.append(f"`{name}` ({', '.join(listed[:_MOST_LISTED])}{more})")
    return " and ".join(told) or "another `table`"


@dataclass(frozen=True)
class Citation:
    pick: Pick
    limits: Mapping[str, float | str]  # maps "above" or "below" to a number or to another figure's name
    texts: Mapping[str, Sequence[object]]  # maps a column to the values that it may hold

    def doubts(self, quote: Quote, quoted: Quoted) -> Iterator[str]:
        """Yield a sentence for each condition that this row fails."""
        what = ", ".join(filter(None, [quote.row.get(CASE), *quote.identity.values()]))
        for name, wanted in self.texts.items():
            column = spelling(name, quote.row, "column")
            if not is_among(quote.row[column], wanted):
                expected = " or ".join(f'"{each}"' for each in wanted)
                yield f'{what}: the {column} is "{quote.told(column)}", not {expected}.'
        for side, limit in self.limits.items():
            others = quoted[limit] if isinstance(limit, str) else []
            if not all(each.has_figure for each in (quote, *others)):
                table = next(each.table for each in (quote, *others) if not each.has_figure)
                raise InputError(f"`{side}` needs figures, and the table `{table}` has only text.")
            if isinstance(limit, str):
                bars = [(each.reading.row["low"], each.reading.row["high"], str(each)) for each in others]
            else:
                bars = [
                    (limit, limit, f"{limit * 100:g}%" if limit and not quote.reading.unit else f"{limit:g}")
                ]
            row = quote.reading.row
            for low, high, shown in bars:
                if not (row["low"] > high if side == "above" else row["high"] < low):
                    yield f"{what}: {quote} is not wholly {side} {shown}."


@dataclass(frozen=True)
class Statement:
    """A claim with its figures filled in."""

    markdown: str
    doubts: Sequence[str] = ()

    @property
    def text(self) -> str:
        return without_markup(self.markdown)


@dataclass(frozen=True)
class Claim:
    text: str
    place: Place
    figures: Mapping[str, Citation]

    @classmethod
    def read(cls, settings: Settings, place: Place, own_step: str = "") -> "Claim":
        named = table_in(settings, "figures")
        figures = {name: _read_figure(setting, list(named), own_step) for name, setting in named.items()}
        claim = cls(
            text_in(settings, "text"), settings["text"].place if "text" in settings else place, figures
        )
        with error_context(claim.place):
            for name, _ in claim.placeholders:
                spelling(name, figures, "figure", f"Name its row with figures.{name} = {{ … }}.")
                if figures[name].pick.which == "every":
                    raise InputError(
                        f'{{{name}}} stands for many rows. pick = "every" is only for conditions.'
                    )
        return claim

    @property
    def placeholders(self) -> list[tuple[str, str]]:
        """Return each placeholder's figure, and the part of that figure that it asks for."""
        return [(normal(name), part) for name, part in _PLACEHOLDER.findall(self.text) if name]

    def stated(self, quoted: Quoted) -> Statement:
        def filling(shown: Callable[[str], str]) -> Callable[[str], str]:
            def fill(found: re.Match[str]) -> str:
                if not found[1]:
                    return found[0][0]
                [quote] = quoted[normal(found[1])]
                return shown(quote.told(found[2]) if found[2] else str(quote))

            return lambda text: _PLACEHOLDER.sub(fill, text)

        doubts = []
        for name, figure in self.figures.items():
            with error_context(figure.pick.place):
                doubts += [doubt for quote in quoted[name] for doubt in figure.doubts(quote, quoted)]
        with error_context(self.place):
            markdown = rewritten(self.text, filling(escaped), filling(str))
        return Statement(markdown, doubts)


def _read_figure(setting: Setting, names: Sequence[str], own_step: str) -> Citation:
    settings, limits = settings_of(setting.value, setting.place), dict[str, float | str]()
    with error_context(setting.place):
        if not (step := text_in(settings, "step") or own_step):
            raise InputError('name the step that this figure comes from, as in step = "…".')
        for side in filter(settings.__contains__, _SIDES):
            limit = settings[side].value
            limits[side] = (
                spelling(limit, names, "figure")
                if isinstance(limit, str)
                else values.real_number(limit, f"`{side}`", -1e12, 1e12)
            )
    texts = table_in(settings, "is")
    pick = Pick.read(settings, setting.place, step, ["step", "is", *_SIDES])
    return Citation(pick, limits, {name: choices_in(texts, name) for name in texts})
