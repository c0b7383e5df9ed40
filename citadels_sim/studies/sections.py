"""The sections of a report, in their order."""

import json
import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Any

from citadels_sim.catalogue import all_games
from citadels_sim.engine.game import Game
from citadels_sim.engine.rules import read_rules
from citadels_sim.inputs import shell
from citadels_sim.reporting.exports import json_text
from citadels_sim.reporting.pages import Grid, Page
from citadels_sim.reporting.run_record import Run
from citadels_sim.reporting.wording import caveats, game_caveat, joined, precision_note, written_value
from citadels_sim.strategies.lookup import built_in_names, read_script
from citadels_sim.strategies.network.player import LEARNED
from citadels_sim.strategies.network.policy import SUMMARY
from citadels_sim.studies.article import (
    Article,
    Block,
    Fold,
    Heading,
    Note,
    Notice,
    Picture,
    Prose,
    Verbatim,
    folded_if_long,
)
from citadels_sim.studies.claims import Claim
from citadels_sim.studies.findings import DRAFT, FAILED, Finding, Narrative, reasons
from citadels_sim.studies.formats import escaped
from citadels_sim.studies.outline import Point, Step
from citadels_sim.studies.quotes import players_of, strategies_in
from citadels_sim.verbs import VERBS
from citadels_sim.verbs.hints import command_line
from citadels_sim.verbs.result import Result

# The last section of a report, on the rules, assumptions and players behind its figures. It runs no saved code.


Manifest = Mapping[str, Any]

_MOST_CARDS_NAMED = 12


def background(runs: Sequence[tuple[Run, Manifest]]) -> Iterator[Block]:
    for title in dict.fromkeys(run["title"] for run, _ in runs):
        yield from _of_one_game([(run, manifest) for run, manifest in runs if run["title"] == title])


def _of_one_game(runs: Sequence[tuple[Run, Manifest]]) -> Iterator[Block]:
    first = runs[0][0]
    # This avoids `find_game`, which would run a game's file.
    game = next((each for each in all_games() if each.name == first["game"]), None)
    credit = f"{first['title']} was designed by {game.designer}." if game and game.designer else ""
    yield Heading(2, f"{first['title']}: rules, assumptions and players")
    if about := " ".join(filter(None, [credit, first.get("caveat")])):
        yield Prose(escaped(about))
    yield Heading(3, "Rules")
    yield folded_if_long(_rules(game, [each for _, manifest in runs for each in manifest["rules"]]))
    if game and game.folder and (path := game.folder / "assumptions.md").is_file():
        yield Heading(3, "Assumptions")
        yield Prose(path.read_text("utf-8").strip())
    yield Heading(3, "Players")
    yield folded_if_long(_players(game, runs))


def _rules(game: Game | None, variants: Sequence[Mapping[str, Any]]) -> Grid:
    usual = json.loads(json_text(read_rules(game, None).described())) if game else {}
    rows = dict.fromkeys(
        (each["name"], ", ".join(_differences(usual, each["rules"])) or "nothing") for each in variants
    )
    return Grid(
        "", ["rules", f"what differs from {next(iter(game.presets))}" if game else "options"], list(rows)
    )


def _differences(usual: Mapping[str, Any], rules: Mapping[str, Any]) -> Iterator[str]:
    for name, value in rules.items():
        if value == usual.get(name):
            continue
        if isinstance(value, list) and all(isinstance(card, Mapping) for card in value):
            yield from _card_differences(name, usual.get(name, []), value)
        else:
            yield f"{name} = {'+'.join(map(str, value)) if isinstance(value, list) else written_value(value)}"


def _card_differences(file: str, usual: Sequence[Mapping[str, Any]], cards: Sequence[Any]) -> list[str]:
    before, after = ({card["name"]: card for card in each} for each in (usual, cards))
    edits = [
        *(f"{name}.{key} = {written_value(value)}" for name, key, value in _edits(before, after)),
        *(f"with {name}" for name in after if name not in before),
        *(f"without {name}" for name in before if name not in after),
    ]
    return edits if 0 < len(edits) <= _MOST_CARDS_NAMED else [f"another list of {file}"]


def _edits(before: Mapping[str, Any], after: Mapping[str, Any]) -> Iterator[tuple[str, str, object]]:
    for name in filter(before.__contains__, after):
        yield from (
            (name, key, value) for key, value in after[name].items() if value != before[name].get(key)
        )


def _players(game: Game | None, runs: Sequence[tuple[Run, Manifest]]) -> Grid:
    """List the strategies. A label such as `mine:rich=5 (2)` gets the summary of the script `mine`."""
    summaries = {name: read_script(game, name).summary for name in built_in_names(game)} if game else {}
    if any("learning" in run for run, _ in runs):
        summaries[LEARNED] = SUMMARY
    for _, manifest in runs:
        summaries |= _saved_summaries(manifest)
    names = dict.fromkeys(
        re.sub(r":.*| \(\d+\)$", "", each) for run, _ in runs for each in strategies_in(run)
    )
    return Grid("", ["strategy", "how it plays"], [[name, summaries.get(name, "")] for name in names])


def _saved_summaries(manifest: Manifest) -> dict[str, str]:
    summaries = dict(_written_summaries(list(manifest["arguments"].values())))
    for name, file in manifest["files"].items():
        with suppress(tomllib.TOMLDecodeError, KeyError):  # the file is no script, or has no summary
            script = tomllib.loads(file["text"].removeprefix("\ufeff"))
            summaries[str(script.get("name", PurePosixPath(name).stem))] = str(script["summary"])
    return summaries


def _written_summaries(arguments: Sequence[Any]) -> Iterator[tuple[str, str]]:
    """Yield the names and summaries of scripts that were given as mappings."""
    for each in arguments:
        match each:
            case {"mapping": {"name": name, "summary": summary}}:
                yield str(name), str(summary)
            case list():
                yield from _written_summaries(each)


# The sections of a report, in their order.


@dataclass(frozen=True)
class Saved:
    name: str
    run: Run
    manifest: Manifest

    @property
    def command(self) -> str:
        arguments = self.manifest["arguments"]
        if self.run["verb"] == "replay":
            arguments = {**arguments, "index": self.run["index"]}
        return command_line(VERBS[self.run["verb"]], arguments)


def run_article(result: Result) -> Article:
    run, saved = result.run, Saved("", result.run, result._source.manifest)
    blocks: list[Block] = [
        Heading(2, "Findings"),
        Prose("\n".join(f"- {escaped(each)}" for each in result._page.findings)),
    ]
    if not run.get("interim"):  # a search that was stopped has no players or plot to show yet
        blocks += [
            Heading(2, "Results"),
            Note(f"Players: {players_of(run)}."),
            Picture.of("plot", result.plot()),
        ]
    blocks += _tables(result._page)
    blocks += [] if run.get("interim") else background([(run, saved.manifest)])
    seed = f"seed {run['seed']} and " if run.get("seed") is not None else ""
    blocks += [
        Heading(2, "To repeat it"),
        Prose(f"Made with {seed}citadels-sim {run['version']}."),
        Verbatim(saved.command),
    ]
    return Article(f"{run['title']}: {run['verb']}", blocks)


def study_article(telling: Narrative, saved: Sequence[Saved], document: Mapping[str, Any]) -> Article:
    outline = telling.outline
    warnings = [DRAFT] * telling.is_draft + [each.run["caveat"] for each in saved if "caveat" in each.run]
    notices: list[Block] = list(map(Notice, dict.fromkeys(warnings)))
    main = [*notices, *_prose(telling, outline.claim), *_scorecard(telling), *_findings(telling)]
    if outline.advice:
        main += [Heading(2, "What to change"), *_passages(telling, outline.advice)]
    evidence = _evidence(telling, saved, document)
    if outline.has_appendix:
        return Article(outline.title, main, [*notices, *_prose(telling, outline.appendix), *evidence])
    return Article(outline.title, [*main, *evidence])


def _scorecard(telling: Narrative) -> Iterator[Block]:
    told = [(each, telling.finding(each.claim).statement) for each in telling.outline.scorecard]
    if told:
        yield Heading(2, "Scorecard")
        rows = [[each.title, FAILED if found.doubts else each.grade, found.text] for each, found in told]
        yield Grid("", ["", "verdict", "evidence"], rows)
    yield from (Notice(f"{FAILED}: {each.title}. {reasons(found)}") for each, found in told if found.doubts)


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
        yield from [Heading(3, point.title)] * bool(point.title)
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
        Verbatim(shell.command(["run", document["file"], *["--quick"] * telling.is_draft])),
        Fold(
            "Each step's own command",
            [Verbatim("\n".join(f"# {each.name}\n{each.command}" for each in saved))],
        ),
    ]
    return blocks


def _point(finding: Finding, numbers: Mapping[str, int]) -> str:
    text = " ".join(finding.statement.markdown.split())
    if finding.statement.doubts:
        text = f"**{FAILED}:** ~~{text}~~ {escaped(reasons(finding.statement))}"
    sections = [str(number) for name, number in numbers.items() if name in finding.steps]
    sources = [
        f"Players: {escaped(finding.players)}." * bool(finding.players),
        f"Section{'s' * (len(sections) > 1)} {joined(sections)}." * bool(sections),
    ]
    return f"- {text} *({' '.join(filter(None, sources))})*" if sections else f"- {text}"


def _prose(telling: Narrative, claim: Claim) -> Iterator[Block]:
    statement = telling.finding(claim).statement
    if statement.doubts:
        yield Notice(f"{FAILED}: the text below. {reasons(statement)}")
    if statement.markdown:
        yield Prose(statement.markdown)


def _results(telling: Narrative, step: Step) -> Iterator[Block]:
    if step.verb == "replay":
        played = telling.outcomes[step.name][""]
        yield Fold(
            f"Game {played.run['index']}, move by move: {players_of(played.run)}", [Verbatim(repr(played))]
        )
        return
    results, chosen = list(telling.results(step.name).values()), telling.chosen(step)
    if step.show is None:
        told = [each for each in results[0]._page.findings if each != results[0].run.get("caveat")]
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
        yield Picture.of(step.name, telling.results(step.name)[""].plot())
    elif step.plot and chosen and any(column.quotes[0].has_figure for column in chosen.columns):
        from citadels_sim.studies.chosen_plot import plot

        yield Picture.of(step.name, plot(chosen, step.title))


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
    run, metrics = result.run, result._rows.get("metrics")
    origin = [each for each in game_caveat(run) if each != run.get("caveat")]
    return [*origin, *(caveats(run, metrics) if metrics else precision_note(run))]


def _tables(page: Page) -> Iterator[Block]:
    yield from map(folded_if_long, page.grids)
    if page.listing:
        yield Fold("The script", [Verbatim(page.listing)])
    if page.notes:
        yield Note(" ".join(page.notes))
