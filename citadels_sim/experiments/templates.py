"""What `new` writes. All of it comes from the game's own declarations.

In TOML, `# text` explains, and `#name = value` is a setting that works once its `#` is removed.
"""

import json
import re
import textwrap
from collections.abc import Iterator, Mapping
from pathlib import Path

from citadels_sim.engine.cards import REQUIRED
from citadels_sim.engine.game import Game, Question
from citadels_sim.engine.options import Number, Option
from citadels_sim.engine.rulesets import read_rules
from citadels_sim.reporting.sheets import Cell
from citadels_sim.strategies.model import DEFAULT, WIDEST
from citadels_sim.strategies.scripts import built_in_names, read_script

_HOW = "Remove the # before a setting to use it."


def rules(game: Game, path: Path) -> str:
    usual, preset = read_rules(game, None), next(iter(game.presets))
    blocks = [
        _heading(game, "House rules", f"compare {game.name} --rules {preset} --rules {_typed(path)}"),
        [
            f"game = {_toml(game.name)}",
            *_remark(f"What you change: {', '.join(game.presets)}, or another rules file."),
            f"extends = {_toml(preset)}",
        ],
        *(
            [*_remark(_help(option)), f"#{name} = {_toml(usual.options[name])}"]
            for name, option in game.options.items()
        ),
    ]
    for name, file in game.card_files.items():
        card = usual.cards[name][0]
        column = next(key for key, each in file.columns.items() if isinstance(each, Number))
        blocks.append(
            [
                *_remark(f'{file.help} Name it as in {name} = "{name}.csv". Or change one card:'),
                f"#{_toml(card['name'])}.{column} = {_toml(card[column])}",
            ]
        )
    return _joined(blocks)


def strategy(game: Game, path: Path) -> str:
    rivals = f",{game.usual_players - 1}x{DEFAULT}" if game.usual_players > 1 else ""
    vocabularies = read_rules(game, None).vocabularies
    blocks = [
        _heading(game, "A strategy", f"simulate {game.name} --players {_typed(path, rivals)}"),
        [
            f"game = {_toml(game.name)}",
            *_remark(f"Who decides whatever this file does not: {', '.join(built_in_names(game))}."),
            f"extends = {_toml(DEFAULT)}",
        ],
        ["[params]", *_remark(f"Named numbers for your rules. These are {DEFAULT}'s."), *_parameters(game)],
        _remark(
            "Each decision has a list of rules, tried in order. `choose` takes the first of its names that "
            "is legal, `avoid` rules names out, `when` keeps the options for which it is true, `best` takes "
            "the highest score, and `chance` is how often the rule is followed. "
            f"`citadels-sim features {game.name}` explains each feature."
        ),
        _remark(f"Features of the position, for any rule: {', '.join(_features(game, None))}."),
    ]
    for name, decision in game.decisions.items():
        question = game.questions[decision]
        blocks.append(_decision(game, name, question, list(vocabularies[question.kind].names.values())))
    return _joined(blocks)


def cards(game: Game, name: str, paths: Mapping[str, Path]) -> list[list[Cell]]:
    """The game's own list, below a line of help for each column."""
    file, listed = game.card_files[name], read_rules(game, None).cards[name]
    base = ":".join([next(iter(game.presets)), *(f"{key}={path}" for key, path in paths.items())])
    use = f"--rules {_typed(base)}" if len(paths) > 1 else f"--cards {_typed(paths[name])}"
    columns = {**file.columns, **({"any other column": file.other_columns} if file.other_columns else {})}
    remarks = [
        f"{game.title}: one row for each kind of card. Rows that begin with # are comments.",
        *filter(None, [game.caveat]),
        f"Try it: citadels-sim simulate {game.name} {use}",
        *(f"{key}: {_help(column)}{_if_empty(column)}" for key, column in columns.items()),
    ]
    defaults = {key: each.default for key, each in file.columns_with(listed[0]).items() if key != "copies"}
    rows = [[None if value == defaults.get(key) else value for key, value in each.items()] for each in listed]
    comments: list[list[Cell]] = [[f"# {remark}"] for remark in remarks]
    return [*comments, [], list(listed[0]), *rows]


def _heading(game: Game, what: str, command: str) -> list[str]:
    title = _remark(f"{what} for {game.title}. {_HOW} {game.caveat or ''}")
    return [*title, f"# Try it: citadels-sim {' '.join(command.splitlines())}"]


def _parameters(game: Game) -> Iterator[str]:
    for name, each in read_script(game, DEFAULT).parameters.items():
        is_bounded = max(-each.low, each.high) < WIDEST
        yield f"#{name} = {each.value:.12g}" + f"  # {each.low:g} to {each.high:g}" * is_bounded


def _decision(game: Game, name: str, question: Question, options: list[str]) -> list[str]:
    features = _features(game, question.kind)
    return [
        *_remark(question.help),
        *_remark(f"Options: {', '.join(options)}."),
        *(_remark(f"Their features: {', '.join(features)}.") if features else []),
        f"#[[{name}]]",
        f"#choose = {_toml(options[:2])}",
        *(f"#best = {_toml(feature)}" for feature in features[:1]),
        "#chance = 0.5",
    ]


def _features(game: Game, kind: str | None) -> list[str]:
    return [name for name, feature in game.features.items() if feature.kind == kind]


def _help(option: Option) -> str:
    return f"{option.help} Values: {option.allowed}."


def _if_empty(column: Option) -> str:
    if column.default is REQUIRED:
        return " Required."
    return "" if column.default is None else f" If empty: {column.default}."


def _typed(*parts: object) -> str:
    """As one argument, in the quotes that every shell knows."""
    argument = "".join(map(str, parts))
    return f'"{argument}"' if re.search(r"[\s&()']", argument) else argument


def _toml(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _remark(text: str) -> list[str]:
    return textwrap.wrap(text, 100, initial_indent="# ", subsequent_indent="# ", break_on_hyphens=False)


def _joined(blocks: list[list[str]]) -> str:
    return "\n\n".join(map("\n".join, blocks)) + "\n"
