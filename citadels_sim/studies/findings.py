"""A study's findings, made by filling its text with the figures from its results."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain

from citadels_sim.inputs.errors import InputError, error_context
from citadels_sim.inputs.names import spelling
from citadels_sim.reporting.document import findings_in
from citadels_sim.reporting.markdown import escaped
from citadels_sim.reporting.wording import baseline, joined, rivals
from citadels_sim.studies.chosen import Chosen, ChosenColumn
from citadels_sim.studies.claims import Claim, Pick, Statement
from citadels_sim.studies.outline import Outline, Point, Step
from citadels_sim.studies.quotes import CASE, Quote, players_of, strategies_in
from citadels_sim.verbs.replay.run import Replay
from citadels_sim.verbs.reports import report_of
from citadels_sim.verbs.result import Result

DRAFT = "DRAFT: this is a quick run of very few games, to try the study out. Do not rely on its figures."
FAILED = "Not borne out by this run"

_MOST_TABLES, _MOST_DOUBTS = 3, 2
_LEFT_OUT = Statement("Left out of this draft, which lacks the figures for it.")


@dataclass(frozen=True)
class StudyFinding:
    statement: Statement
    players: str = ""
    steps: Sequence[str] = ()

    @property
    def holds(self) -> bool | None:
        return None if self.statement is _LEFT_OUT else not self.statement.doubts

    def __str__(self) -> str:
        text, players = self.statement.text, f" (Players: {self.players}.)" if self.players else ""
        if not self.statement.doubts:
            return text + players
        return f'{FAILED.upper()}: "{text}" {reasons(self.statement)}{players}'


@dataclass(frozen=True)
class Narrative:
    outline: Outline
    outcomes: Mapping[str, Mapping[str, Result | Replay]]  # by step and case
    is_draft: bool

    def check(self) -> None:
        """Raise an error if a figure matches no row, or several."""
        for claim in self.outline.claims:
            self.finding(claim)
        for step in self.outline.steps.values():
            self.chosen(step)

    def results(self, step: str) -> dict[str, Result]:
        return {case: each for case, each in self.outcomes[step].items() if isinstance(each, Result)}

    @cached_property
    def findings(self) -> list[StudyFinding]:
        """Return the author's findings or, if there are none, each step's headline."""
        return list(map(self.point, self.outline.findings)) or [
            each
            for name in self.outline.steps
            for case, result in self.results(name).items()
            for each in headlines(result, name, case)
        ]

    def point(self, point: Point) -> StudyFinding:
        """Return it as one paragraph, which starts with any title."""
        found = self.finding(point.claim)
        if not point.title or found.holds is None:
            return found
        text = f"**{escaped(point.title.rstrip('.'))}.** {found.statement.markdown}"
        return replace(found, statement=replace(found.statement, markdown=text))

    def finding(self, claim: Claim) -> StudyFinding:
        picks = {name: figure.pick for name, figure in claim.figures.items()}
        steps = list(dict.fromkeys(self._step_of(pick).name for pick in picks.values()))
        quoted = {name: self._rows(pick, is_one=True) for name, pick in picks.items()}
        if not all(quoted.values()):
            return StudyFinding(_LEFT_OUT, "", steps)
        return StudyFinding(claim.stated(quoted), _players(list(chain(*quoted.values()))), steps)

    def chosen(self, step: Step) -> Chosen | None:
        columns = []
        for title, pick in step.show or ():
            cases: dict[object, list[Quote]] = {}
            for quote in self._rows(pick, is_one=False):
                cases.setdefault(quote.row.get(CASE), []).append(quote)
            with error_context(pick.place):
                quotes = [quote for each in cases.values() for quote in pick.chosen(each)]
            if quotes:
                columns.append(ChosenColumn(title, quotes, is_extreme=pick.which in ("highest", "lowest")))
        return Chosen(columns) if columns else None

    def _step_of(self, pick: Pick) -> Step:
        return self.outline.steps[spelling(pick.step, self.outline.steps, "step")]

    def _rows(self, pick: Pick, is_one: bool) -> Sequence[Quote]:
        """Return the matching rows. A draft may have none, if the step's `quick` cut them."""
        step = self._step_of(pick)
        with error_context(pick.place):
            try:
                matches = pick.matches(self.results(step.name))
            except InputError:
                if self.is_draft and step.is_cut_in_draft:
                    return []
                raise
            return pick.single(matches) if is_one else matches


def headlines(result: Result, step: str, case: str = "") -> Iterator[StudyFinding]:
    run, own = result.run, report_of(result._source.verb).headlines
    for each in own(run, result._figures) if own else findings_in(result._page)[:1]:
        text = f"{case}: {each}" if case else each
        yield StudyFinding(Statement(escaped(text)), players_of(run), [step])


def reasons(statement: Statement) -> str:
    told, more = " ".join(statement.doubts[:_MOST_DOUBTS]), len(statement.doubts) - _MOST_DOUBTS
    return f"{told} And {more} more." if more > 0 else told


def _players(quotes: Sequence[Quote]) -> str:
    """Name the players behind some figures. Of strategies that took one seat in turn, name only the quoted ones."""
    runs, challengers = [each.run for each in quotes], dict[str, list[str]]()
    for quote in quotes:
        if quote.run.get("varied") == "strategy":
            before = [baseline(quote.run)] if quote.is_change else []
            challengers.setdefault(rivals(quote.run), []).extend([*before, quote.row["variant"]])
    others = (players_of(run) for run in runs if run.get("varied") != "strategy")
    tables = [_each_of(list(dict.fromkeys(names))) + field for field, names in challengers.items()]
    tables += dict.fromkeys(others)
    if len(tables) <= _MOST_TABLES:
        return "; ".join(tables)
    names = dict.fromkeys(name for run in runs for name in strategies_in(run))
    sizes = sorted({run.get("seats") or len(run["players"]) for run in runs if "players" in run})
    seated = f" of {joined(list(map(str, sizes)))} seats" if sizes else ""
    return f"{len(tables)} tables{seated}, from {joined(list(names))}"


def _each_of(names: Sequence[str]) -> str:
    return f"each of {joined(names)}" if len(names) > 1 else names[0]
