"""The sections of a report, in their order."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from citadels_sim.inputs import shell
from citadels_sim.reporting.document import (
    Block,
    Fold,
    Grid,
    Heading,
    Note,
    Notice,
    Paragraph,
    Picture,
    Prose,
    Verbatim,
    findings_in,
    folded_if_long,
)
from citadels_sim.reporting.formats import Appendix, picture_of
from citadels_sim.reporting.markdown import escaped
from citadels_sim.reporting.run_record import Run
from citadels_sim.reporting.wording import caveats, game_caveat, joined, precision_note
from citadels_sim.studies.background import Manifest, background
from citadels_sim.studies.claims import Claim
from citadels_sim.studies.findings import DRAFT, FAILED, Narrative, StudyFinding, reasons
from citadels_sim.studies.outline import Point, Step
from citadels_sim.studies.quotes import players_of
from citadels_sim.verbs import VERBS
from citadels_sim.verbs.hints import command_line
from citadels_sim.verbs.reports import game_metrics, report_of
from citadels_sim.verbs.result import Result


@dataclass(frozen=True)
class Saved:
    name: str
    run: Run
    manifest: Manifest

    @property
    def command(self) -> str:
        arguments = self.manifest["arguments"]
        if "index" in self.run:
            arguments = {**arguments, "index": self.run["index"]}
        return command_line(VERBS[self.run["verb"]], arguments)


def run_article(result: Result) -> Sequence[Block]:
    if own := result._article():
        return own
    run, saved = result.run, Saved("", result.run, result._source.manifest)
    blocks: list[Block] = [
        Heading(1, f"{run['title']}: {run['verb']}"),
        Heading(2, "Findings"),
        Prose("\n".join(f"- {escaped(each)}" for each in findings_in(result._page))),
    ]
    if run.get("interim"):  # a search that was stopped has no players or plot to show yet
        blocks += _tables(result._page)
    else:
        blocks += [
            Heading(2, "Results"),
            Note(f"Players: {players_of(run)}."),
            picture_of("plot", result.plot()),
        ]
        blocks += [*_tables(result._page), *background([(run, saved.manifest)])]
    seed = f"seed {run['seed']} and " if run.get("seed") is not None else ""
    made = Prose(f"Made with {seed}citadels-sim {run['version']}.")
    return [*blocks, Heading(2, "To repeat it"), made, Verbatim(saved.command)]


def study_article(telling: Narrative, saved: Sequence[Saved], document: Mapping[str, Any]) -> list[Block]:
    outline, warnings = telling.outline, [DRAFT] if telling.is_draft else []
    warnings += [each.run["caveat"] for each in saved if "caveat" in each.run]
    notices: list[Block] = list(map(Notice, dict.fromkeys(warnings)))
    main = [
        Heading(1, outline.title),
        *notices,
        *_prose(telling, outline.claim),
        *_scorecard(telling),
        *_findings(telling),
    ]
    if outline.advice:
        main += [Heading(2, "What to change"), *_passages(telling, outline.advice)]
    evidence = _evidence(telling, saved, document)
    if not outline.has_appendix:
        return [*main, *evidence]
    title = "Appendix: every table, the rules and the players"
    return [*main, Appendix(title, [*notices, *_prose(telling, outline.appendix), *evidence])]


def _scorecard(telling: Narrative) -> Iterator[Block]:
    told = [(each, telling.finding(each.claim).statement) for each in telling.outline.scorecard]
    rows = [[each.title, FAILED if found.doubts else each.grade, found.text] for each, found in told]
    grids = [*_checkups(telling), *([Grid("", ["", "verdict", "evidence"], rows)] if rows else [])]
    if grids:
        yield Heading(2, "Scorecard")
        yield from grids
    yield from (Notice(f"{FAILED}: {each.title}. {reasons(found)}") for each, found in told if found.doubts)


def _checkups(telling: Narrative) -> list[Grid]:
    """Return the scorecard of each run that has one. If there are several, each is named."""
    grids = {
        ": ".join(filter(None, [step.title, case])): scorecard(result.run, result._figures)
        for step in telling.outline.steps.values()
        for case, result in telling.results(step.name).items()
        if (scorecard := report_of(VERBS[step.verb]).scorecard)
    }
    return [replace(grid, title=title if len(grids) > 1 else "") for title, grid in grids.items()]


def _findings(telling: Narrative) -> Iterator[Block]:
    outline = telling.outline
    if outline.has_appendix and outline.findings:
        yield Heading(2, "Findings")
        yield from _passages(telling, outline.findings)
    elif telling.findings:
        numbers = {name: number for number, name in enumerate(outline.steps, 1)}
        yield Heading(2, "Findings")
        yield Prose("\n".join(_point(each, numbers) for each in telling.findings))


def _passages(telling: Narrative, points: Sequence[Point]) -> Iterator[Block]:
    for point in points:
        if point.title:
            yield Heading(3, point.title)
        yield from _prose(telling, point.claim)
        if point.plot:
            yield from _picture(telling, telling.outline.steps[point.plot])


def _evidence(telling: Narrative, saved: Sequence[Saved], document: Mapping[str, Any]) -> list[Block]:
    outline, blocks = telling.outline, list[Block]()
    for number, step in enumerate(outline.steps.values(), 1):
        blocks += [
            Heading(2, f"{number}. {step.title}"),
            *_prose(telling, step.claim),
            *_results(telling, step),
        ]
    blocks += background([(each.run, each.manifest) for each in saved])
    drawn = (
        "" if outline.seed else f" The study names no seed, so first add `seed = {document['seed']}` to it."
    )
    blocks += [
        Heading(2, "To repeat it"),
        Prose(
            f"Made with seed {document['seed']} and citadels-sim {document['version']}.{drawn} In the study's folder:"
        ),
        Verbatim(shell.command(["run", document["file"], *(["--quick"] if telling.is_draft else [])])),
        Fold(
            "Each step's own command",
            [Verbatim("\n".join(f"# {each.name}\n{each.command}" for each in saved))],
        ),
    ]
    return blocks


def _point(finding: StudyFinding, numbers: Mapping[str, int]) -> str:
    text = " ".join(finding.statement.markdown.split())
    if finding.statement.doubts:
        text = f"**{FAILED}:** ~~{text}~~ {escaped(reasons(finding.statement))}"
    sections = [str(number) for name, number in numbers.items() if name in finding.steps]
    if not sections:
        return f"- {text}"
    players = f"Players: {escaped(finding.players)}. " if finding.players else ""
    return f"- {text} *({players}{'Sections' if len(sections) > 1 else 'Section'} {joined(sections)}.)*"


def _prose(telling: Narrative, claim: Claim) -> Iterator[Block]:
    statement = telling.finding(claim).statement
    if statement.doubts:
        yield Notice(f"{FAILED}: the text below. {reasons(statement)}")
    if statement.markdown:
        yield Prose(statement.markdown)


def _results(telling: Narrative, step: Step) -> Iterator[Block]:
    if step.is_replay:
        played = telling.outcomes[step.name][""]
        yield Fold(
            f"Game {played.run['index']}, move by move: {players_of(played.run)}", [Verbatim(repr(played))]
        )
        return
    results, chosen = list(telling.results(step.name).values()), telling.chosen(step)
    if step.show is None:
        told = [each for each in findings_in(results[0]._page) if each != results[0].run.get("caveat")]
        yield Prose(escaped(" ".join(told)))
    is_plotted_here = all(each.plot != step.name for each in telling.outline.points)
    yield from _picture(telling, step) if is_plotted_here else ()
    if step.show is None:
        yield from _tables(results[0]._page)
    elif chosen:
        yield folded_if_long(chosen.grid(), is_plotted=is_plotted_here and step.plot == "chosen")
        yield Note(" ".join(dict.fromkeys([*chosen.notes(), *_case_notes(telling.results(step.name))])))


def _picture(telling: Narrative, step: Step) -> Iterator[Picture]:
    chosen = telling.chosen(step)
    if step.plot == "own":
        yield picture_of(step.name, telling.results(step.name)[""].plot())
    elif step.plot and chosen and any(column.quotes[0].has_figure for column in chosen.columns):
        from citadels_sim.studies.chosen_plot import plot

        yield picture_of(step.name, plot(chosen, step.title))


def _case_notes(results: Mapping[str, Result]) -> Iterator[str]:
    """Yield the notes. One that does not hold for every case names the cases that it holds for."""
    cases: dict[str, list[str]] = {}
    for case, result in results.items():
        for note in _notes(result):
            cases.setdefault(note, []).append(case)
    for note, names in cases.items():
        yield note if len(names) == len(results) else f"({'; '.join(names)}) {note}"


def _notes(result: Result) -> list[str]:
    """Return the warnings that must stay with a few figures when the rest of the page is left out."""
    run, metrics = result.run, game_metrics(result._source.verb, result._rows)
    origin = [each for each in game_caveat(run) if each != run.get("caveat")]
    return [*origin, *precision_note(run), *(caveats(run, metrics) if metrics else ())]


def _tables(page: Sequence[Block]) -> Iterator[Block]:
    """Yield all of a result's page but its findings."""
    yield from (folded_if_long(each) for each in page if isinstance(each, Grid))
    yield from (Fold("The script", [each]) for each in page if isinstance(each, Verbatim))
    if notes := [each.text for each in page if isinstance(each, Paragraph | Note)]:
        yield Note(" ".join(notes))
