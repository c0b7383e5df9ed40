"""The end of a report: the rules, assumptions and players behind its figures. No saved code is run."""

import json
import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import PurePosixPath
from typing import Any

from citadels_sim.engine.game import Game
from citadels_sim.engine.rulesets import read_rules
from citadels_sim.games import find_game
from citadels_sim.inputs.errors import InputError
from citadels_sim.reporting.article import Block, Heading, Prose, folded_if_long
from citadels_sim.reporting.files import json_text
from citadels_sim.reporting.markdown import escaped
from citadels_sim.reporting.pages import Grid, Run
from citadels_sim.reporting.quotes import strategies_in
from citadels_sim.reporting.wording import written_value
from citadels_sim.strategies.scripts import built_in_names, read_script

Manifest = Mapping[str, Any]

_MOST_CARDS_NAMED = 6


def background(runs: Sequence[tuple[Run, Manifest]]) -> Iterator[Block]:
    for title in dict.fromkeys(run["title"] for run, _ in runs):
        yield from _of_one_game([(run, manifest) for run, manifest in runs if run["title"] == title])


def _of_one_game(runs: Sequence[tuple[Run, Manifest]]) -> Iterator[Block]:
    first, game = runs[0][0], None
    with suppress(InputError):  # someone's own game need not be at hand
        game = find_game(first["game"])
    credit = f"{first['title']} was designed by {game.designer}." if game and game.designer else ""
    yield Heading(2, f"{first['title']}: rules, assumptions and players")
    if about := " ".join(filter(None, [credit, first.get("caveat")])):
        yield Prose(escaped(about))
    yield Heading(3, "Rules")
    yield folded_if_long(_rules(game, [each for _, manifest in runs for each in manifest["rules"]]))
    if game and (path := game.folder / "assumptions.md").is_file():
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
    edits = [
        f"{card['name']}.{column} = {written_value(value)}"
        for before, card in zip(usual, cards, strict=False)
        for column, value in card.items()
        if value != before.get(column)
    ]
    has_same_cards = [card["name"] for card in usual] == [card["name"] for card in cards]
    return edits if has_same_cards and len(edits) <= _MOST_CARDS_NAMED else [f"another list of {file}"]


def _players(game: Game | None, runs: Sequence[tuple[Run, Manifest]]) -> Grid:
    """A label such as `mine:rich=5 (2)` is explained by its script's summary."""
    summaries = {name: read_script(game, name).summary for name in built_in_names(game)} if game else {}
    for _, manifest in runs:
        summaries |= _saved_summaries(manifest)
    names = dict.fromkeys(
        re.sub(r":.*| \(\d+\)$", "", each) for run, _ in runs for each in strategies_in(run)
    )
    return Grid("", ["strategy", "how it plays"], [[name, summaries.get(name, "")] for name in names])


def _saved_summaries(manifest: Manifest) -> dict[str, str]:
    summaries = dict(_written_summaries(list(manifest["arguments"].values())))
    for name, file in manifest["files"].items():
        with suppress(tomllib.TOMLDecodeError, KeyError):  # it is not a script, or has no summary
            script = tomllib.loads(file["text"].removeprefix("\ufeff"))
            summaries[str(script.get("name", PurePosixPath(name).stem))] = str(script["summary"])
    return summaries


def _written_summaries(arguments: Sequence[Any]) -> Iterator[tuple[str, str]]:
    """Those of scripts that were given as mappings."""
    for each in arguments:
        match each:
            case {"mapping": {"name": name, "summary": summary}}:
                yield str(name), str(summary)
            case list():
                yield from _written_summaries(each)
