"""The table of a step's chosen figures, with a column for each figure and a row for each case."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from citadels_sim.reporting.document import Grid
from citadels_sim.reporting.headlines import WIDENED
from citadels_sim.reporting.wording import baseline, change_grid, rivals
from citadels_sim.studies.quotes import CASE, JUDGEMENTS, Quote, players_of

Labels = tuple[str, ...]  # the labels that identify a row

_VERDICTS = (
    "A change with no word after it is significant, after Holm's correction within its run. "
    "negligible: the whole interval is within the margin. undecided: neither."
)


@dataclass(frozen=True)
class ChosenColumn:
    title: str
    quotes: Sequence[Quote]
    is_extreme: bool = False  # set if it has each case's highest or lowest, so a cell must say whose that is

    @cached_property
    def varying(self) -> list[str]:
        """Return the names of the columns that tell this column's figures apart within a case."""
        return [
            name
            for name in self.quotes[0].identity
            if len({(each.row.get(CASE), each.identity.get(name)) for each in self.quotes})
            > len({each.row.get(CASE) for each in self.quotes})
        ]

    @cached_property
    def by_line(self) -> dict[Labels, Quote]:
        quotes = list(self.quotes)
        if quotes[0].declared.is_ranked and CASE not in quotes[0].row:
            quotes.sort(key=lambda each: -each.row["estimate"])
        return {
            tuple(filter(None, [each.row.get(CASE), *map(each.identity.get, self.varying)])): each
            for each in quotes
        }

    def cell(self, line: Labels) -> str:
        if (quote := self.by_line.get(line)) is None:
            return ""
        whose = [value for name, value in quote.identity.items() if self.is_extreme and name != "metric"]
        start = f"{', '.join(filter(None, whose))}: " if any(whose) else ""
        return ", ".join([f"{start}{quote}", *_judgements(quote)])


@dataclass(frozen=True)
class Chosen:
    columns: Sequence[ChosenColumn]

    @cached_property
    def lines(self) -> dict[Labels, dict[str, str]]:
        """Map each row to the setting that it holds for. The rows of a case stay together."""
        found: dict[Labels, list[dict[str, str]]] = {}
        cases: dict[object, list[Labels]] = {}
        for column in self.columns:
            for line, quote in column.by_line.items():
                found.setdefault(line, []).append(_setting(quote, column.varying))
                cases.setdefault(quote.row.get(CASE), []).append(line)
        return {line: _agreed(found[line]) for lines in cases.values() for line in lines}

    @cached_property
    def shared(self) -> dict[str, str]:
        first, *others = self.lines.values()
        return {
            name: value for name, value in first.items() if all(each.get(name) == value for each in others)
        }

    @property
    def setting(self) -> str:
        """Describe what all the rows have in common."""
        return " ".join(f"{name.capitalize()}: {value}." for name, value in self.shared.items())

    @property
    def is_list(self) -> bool:
        """A single row of several figures reads better as a vertical list."""
        return len(self.lines) == 1 and len(self.columns) > 1

    def grid(self) -> Grid:
        if self.is_list:
            return self._list()
        names = dict.fromkeys(name for each in self.lines.values() for name in each)
        own = [name for name in names if name not in self.shared]
        rows = [
            [
                ", ".join(line),
                *(each.cell(line) for each in self.columns),
                *(setting.get(name, "") for name in own),
            ]
            for line, setting in self.lines.items()
        ]
        return Grid("", ["", *(each.title for each in self.columns), *own], rows)

    def _list(self) -> Grid:
        [line] = self.lines
        quotes = [each.quotes[0] for each in self.columns]
        if all("baseline" in each.quotes[0].row and not each.is_extreme for each in self.columns):
            changes = [([each.title], each.quotes[0].reading) for each in self.columns]
            return change_grid(
                "", [", ".join(line)], changes, [", ".join(_judgements(each)) for each in quotes]
            )
        rows = [[each.title, each.cell(line) + _from(each.quotes[0])] for each in self.columns]
        return Grid("", ["", line[0] if line else "figure"], rows)

    def notes(self) -> Iterator[str]:
        quotes = [quote for column in self.columns for quote in column.quotes]
        labels = ", ".join([*(each.title for each in self.columns), *map(", ".join, self.lines)]).split(", ")
        yield self.setting
        for each in quotes:
            if each.metric not in each.declared.units and (described := each.run["metrics"].get(each.metric)):
                yield f"{each.metric}: {described['help']}" if each.metric in labels else described["help"]
        if any(each.is_change and each.reading.unit is None for each in quotes):
            yield "pp: percentage points."
        if any("verdict" in each.row for each in quotes):
            yield _VERDICTS
        if any("standing" in each.row for each in quotes):
            yield "tied, behind, ahead: against the leading order."
        if any(each.is_extreme and not each.quotes[0].declared.is_exact for each in self.columns):
            yield WIDENED


def _agreed(settings: Sequence[dict[str, str]]) -> dict[str, str]:
    """Keep the settings that all the columns agree on. The columns may come from different variants."""
    merged = {name: value for each in settings for name, value in each.items()}
    return {
        name: value
        for name, value in merged.items()
        if all(each.get(name, value) == value for each in settings)
    }


def _judgements(quote: Quote) -> list[str]:
    return [quote.row[name] for name in JUDGEMENTS if quote.row.get(name) not in (None, "", "changes")]


def _from(quote: Quote) -> str:
    return f", from {quote.told('baseline')}" if "baseline" in quote.row else ""


def _setting(quote: Quote, varying: Sequence[str]) -> dict[str, str]:
    run = quote.run
    is_named = run.get("varied") == "strategy"  # then each row names its own strategy
    setting = {"players": f"each{rivals(run)}" if is_named and rivals(run) else players_of(run)}
    if "variant" in quote.row and "variant" not in varying:
        setting["variant"] = quote.row["variant"]
    if "variants" in run:
        setting["baseline"] = baseline(run)
    if run.get("varied") != "rules":
        setting["rules"] = run["rules_name"]
    if quote.declared.is_exact:
        return setting | {"figures": "exact, or with proven bounds"}
    games = run["watched"]["games"] if quote.declared.is_watched(quote.row) else run["games"]
    return setting | {"games": f"{games:,}", "intervals": f"{run['confidence'] * 100:g}%"}
