"""The last section of a report, on the rules, assumptions and players behind its figures. It runs no saved code."""

import json
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import PurePosixPath
from typing import Any

from citadels_sim.catalogue import all_games
from citadels_sim.engine.game import Game
from citadels_sim.engine.rules import read_rules
from citadels_sim.reporting.document import Block, Grid, Heading, Prose, folded_if_long
from citadels_sim.reporting.exports import json_text
from citadels_sim.reporting.markdown import escaped
from citadels_sim.reporting.run_record import Run
from citadels_sim.reporting.subjects import script_name
from citadels_sim.reporting.wording import written_value
from citadels_sim.strategies.lookup import built_in_names, read_script
from citadels_sim.strategies.network.player import LEARNED
from citadels_sim.strategies.network.policy import SUMMARY
from citadels_sim.studies.quotes import strategies_in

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
    labels = (each for run, _ in runs for each in strategies_in(run))
    names = dict.fromkeys(each if each in summaries else script_name(each) for each in labels)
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
