"""Claims, which are prose that quotes a study's figures and states conditions that they must meet."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from citadels_sim.inputs import values
from citadels_sim.inputs.documents import Place, Setting, settings_of
from citadels_sim.inputs.errors import InputError, error_context
from citadels_sim.inputs.keys import Settings, choices_in, table_in, text_in
from citadels_sim.inputs.names import normal, spelling
from citadels_sim.studies.picks import Pick, is_among
from citadels_sim.studies.writeup.markdown import as_text, escaped, rewritten
from citadels_sim.studies.writeup.quotes import CASE, Quote

_PLACEHOLDER = re.compile(r"\{\{|\}\}|\{([\w-]+)(?:\.([^{}\n]+))?\}")
_SIDES = ("above", "below")

Quoted = Mapping[str, Sequence[Quote]]  # keyed by the figure's name


@dataclass(frozen=True)
class Figure:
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
                raise InputError(f"`{side}` needs figures, and the table `parameters` has only text.")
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
        return as_text(self.markdown)


@dataclass(frozen=True)
class Claim:
    text: str
    place: Place
    figures: Mapping[str, Figure]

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


def _read_figure(setting: Setting, names: Sequence[str], own_step: str) -> Figure:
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
    return Figure(pick, limits, {name: choices_in(texts, name) for name in texts})
