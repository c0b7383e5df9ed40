"""The files that `new` writes, for a user to start from.

In TOML, `# text` explains, and `#name = value` is a setting that works once its `#` is removed.
"""

import csv
import io
import os
import re
import textwrap
from collections.abc import Callable, Iterator, Mapping, Sequence
from keyword import iskeyword
from pathlib import Path

from citadels_sim.engine.cards import REQUIRED
from citadels_sim.engine.game import Game
from citadels_sim.engine.options import Option, WholeNumber
from citadels_sim.engine.positions import FORMAT, position_text
from citadels_sim.engine.rules import read_rules
from citadels_sim.engine.vocabulary import Question
from citadels_sim.games import GAMES
from citadels_sim.inputs.documents import toml_value
from citadels_sim.inputs.errors import printable
from citadels_sim.inputs.files import user_path
from citadels_sim.inputs.names import find
from citadels_sim.inputs.shell import quoted
from citadels_sim.runner.playthrough import Playthrough
from citadels_sim.strategies.lookup import RANDOM, built_in_names, read_script
from citadels_sim.strategies.scripts import DEFAULT, WIDEST
from citadels_sim.verbs.arguments import Setup

Cell = str | int | None
CellRows = Sequence[Sequence[Cell]]
_HOW = "Remove the # before a setting to use it."


def _separated(rows: CellRows, separator: str) -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue()


def _workbook(rows: CellRows) -> bytes:
    from openpyxl import Workbook
    from openpyxl.utils import get_column_letter

    book, content = Workbook(), io.BytesIO()
    sheet = book.worksheets[0]
    for row in rows:
        sheet.append(list(row))
    for number, column in enumerate(zip(*(row for row in rows if len(row) > 1), strict=True), 1):
        sheet.column_dimensions[get_column_letter(number)].width = 4 + max(len(str(each)) for each in column)
    book.save(content)
    return content.getvalue()


# Without a byte-order mark, Excel assumes the system's encoding. It expects tab-separated text in UTF-16.
SHEET_FORMATS: dict[str, Callable[[CellRows], bytes]] = {
    ".csv": lambda rows: _separated(rows, ",").encode("utf-8-sig"),
    ".tsv": lambda rows: _separated(rows, "\t").encode("utf-16"),
    ".xlsx": _workbook,
}


# The files that `new` writes, all made from the game's declarations.


def rules(game: Game, path: Path) -> str:
    usual, preset = read_rules(game, None), next(iter(game.presets))
    blocks = [
        _heading(
            game, "House rules", f"compare {_typed(game.argument)} --rules {preset} --rules {_typed(path)}"
        ),
        [
            f"game = {toml_value(game.name)}",
            *_remark(f"What you change: {', '.join(game.presets)}, or another rules file."),
            f"extends = {toml_value(preset)}",
        ],
        *(
            [*_remark(_help(option)), f"#{name} = {toml_value(usual.options[name])}"]
            for name, option in game.options.items()
        ),
    ]
    for name, file in game.card_files.items():
        card = usual.cards[name][0]
        column = next(key for key, each in file.columns.items() if isinstance(each, WholeNumber))
        blocks.append(
            [
                *_remark(f'{file.help} Name it as in {name} = "{name}.csv". Or change one card:'),
                f"#{toml_value(card['name'])}.{column} = {toml_value(card[column])}",
            ]
        )
    if game.effects and len(game.card_files) == 1:
        how = f'To add cards, name a file of them, as in add = "new.csv". `citadels-sim rules {game.argument}` lists'
        blocks.append(_remark(f"{how} what the column `effect` can say."))
    return _joined(blocks)


def own_game(example: Path, path: Path) -> str:
    """Return an example game under the name of the new file."""
    name = re.sub(r"\W+", "-", path.stem).strip("-").lower()
    if not name or any(find(name, [each.name, *each.aliases]) for each in GAMES):
        name = f"my-{name}"
    source = example.read_text("utf-8")
    if is_plain := "citadels_sim.tabletop" in source:
        title = name.title().replace("-", "")
        taken = re.findall(r"\w+", source.rpartition('"""\n\nfrom')[2].partition("(Game)")[0])[:-1]
        title = (
            title if title.isidentifier() and not iskeyword(title) and title not in taken else f"My{title}"
        )
        source = re.sub(r"class \w+\(Game\)", f"class {title}(Game)", source)
    else:
        source = re.sub(r'name=".*",\n(    title=.*\n)?', f'name="{name}",\n', source, count=1)
    page = "your-game" if is_plain else "adding-a-game"
    how = [
        f"# A game of your own. Change it as you like: docs/{page}.md explains each part.",
        f"#   citadels-sim checkup {_typed(path)}",
        f"#   citadels-sim simulate {_typed(path)}",
        f"#   citadels-sim replay {_typed(path)}",
    ]
    return "\n".join([*map(printable, how), source])


def strategy(game: Game, path: Path) -> str:
    rivals = f",{game.usual_players - 1}x{DEFAULT}" if game.usual_players > 1 else ""
    vocabularies = read_rules(game, None).vocabularies
    blocks = [
        _heading(game, "A strategy", f"simulate {_typed(game.argument)} --players {_typed(path, rivals)}"),
        [
            f"game = {toml_value(game.name)}",
            *_remark(f"Who decides whatever this file does not: {', '.join(built_in_names(game))}."),
            f"extends = {toml_value(DEFAULT)}",
        ],
        ["[params]", *_remark(f"Named numbers for your rules. These are {DEFAULT}'s."), *_parameters(game)],
        _remark(
            "Each decision has a list of rules, tried in order. `choose` takes the first of its names that "
            "is legal, `avoid` rules names out, `when` keeps the options for which it is true, `best` takes "
            "the highest score, and `chance` is how often the rule is followed. "
            f"`citadels-sim features {_typed(game.argument)}` explains each feature."
        ),
        _remark(f"Features of the position, for any rule: {', '.join(_features(game, None))}."),
    ]
    for name, decision in game.decisions.items():
        question = game.questions[decision]
        blocks.append(_decision(game, name, question, list(vocabularies[question.kind].names.values())))
    return _joined(blocks)


def study(game: Game, path: Path) -> str:
    rivals = game.usual_players - 1
    lone, random = (f"{name},{rivals}x{DEFAULT}" if rivals else name for name in (DEFAULT, RANDOM.label))
    blocks = [
        _heading(game, "A study", f"run {_typed(path)} --quick"),
        [
            "format = 1",
            f"title = {toml_value(f'Does skill pay in {game.title}?')}",
            f"game = {toml_value(_from_folder(user_path(game.file.name), path.parent) if game.file else game.name)}",
            "seed = 1",
        ],
        ["[defaults]", *_remark("Arguments for every step whose verb takes them."), "games = 20_000"],
        [
            *_remark(
                "A step is a verb, with the flags of its command as keys. Files are found beside this one."
            ),
            "[[step]]",
            'verb = "simulate"',
            'name = "usual"',
            'title = "The usual game"',
            'text = "Prose goes here, in **Markdown**."',
            f"players = {game.usual_players}",
            f"#rules = {toml_value(next(iter(game.presets)))}",
            "#plot = false",
        ],
        [
            *_remark(
                "`each` repeats a step over named cases, and `show` picks the figures to set side by side."
            ),
            "[[step]]",
            'verb = "simulate"',
            'name = "skill"',
            'title = "A careful player and a careless one"',
            f"each.careful = {{ players = {toml_value(lone)} }}",
            f"each.careless = {{ players = {toml_value(random)} }}",
            'seating = "fixed"',
            'show = [{ metric = "win_rate", seat = 0 }, { metric = "score", seat = 0 }]',
            *_remark("What --quick uses, in place of its own cuts."),
            "#quick = { games = 500 }",
        ],
        [
            *_remark(
                "Findings head the report. Each {name} is one row of a step's tables. If a condition such as "
                "`above` fails, the finding is marked as not borne out."
            ),
            "[[finding]]",
            'text = "Skill pays: in seat 0, a careful player wins {careful} of games, and a careless one {careless}."',
            'figures.careful = { step = "skill", each = "careful", metric = "win_rate", seat = 0, above = "careless" }',
            'figures.careless = { step = "skill", each = "careless", metric = "win_rate", seat = 0 }',
        ],
    ]
    return _joined(blocks)


def position(game: Game, path: Path) -> str:
    heading = _heading(
        game, "A position, as one player sees it,", f"advise {_typed(game.argument)} {_typed(path)}"
    )
    if not game.positions:
        plan = Setup(game, seed=0).table()
        first = Playthrough(plan, plan.variants[0], 0).known()
        return position_text(first, plan.variants[0].ruleset, plan.seats, heading[-1].removeprefix("# "))
    rules = [*_remark("A preset, or a rules file."), f"rules = {toml_value(next(iter(game.presets)))}"]
    return _joined(
        [
            heading,
            [f"format = {FORMAT}", f"game = {toml_value(game.name)}", *rules],
            [game.positions.template.rstrip()],
        ]
    )


def cards(game: Game, name: str, paths: Mapping[str, Path]) -> list[list[Cell]]:
    """Return the game's own card list, below a line of help for each column."""
    file, listed = game.card_files[name], read_rules(game, None).cards[name]
    base = ":".join([next(iter(game.presets)), *(f"{key}={path}" for key, path in paths.items())])
    use = f"--rules {_typed(base)}" if len(paths) > 1 else f"--cards {_typed(paths[name])}"
    columns = {**file.columns, **({"any other column": file.other_columns} if file.other_columns else {})}
    remarks = [
        f"{game.title}: one row for each kind of card. Rows that begin with # are comments.",
        *filter(None, [game.caveat]),
        f"Try it: citadels-sim simulate {_typed(game.argument)} {use}",
        *(f"{key}: {_help(column)}{_if_empty(column)}" for key, column in columns.items()),
    ]
    defaults = {key: each.default for key, each in file.columns_with(listed[0]).items() if key != "copies"}
    rows = [[None if value == defaults.get(key) else value for key, value in each.items()] for each in listed]
    comments: list[list[Cell]] = [[f"# {remark}"] for remark in remarks]
    return [*comments, [], list(listed[0]), *rows]


def _from_folder(file: Path, folder: Path) -> str:
    try:
        return Path(os.path.relpath(file, folder)).as_posix()
    except ValueError:  # they are on different drives
        return file.absolute().as_posix()


def _heading(game: Game, what: str, command: str) -> list[str]:
    title = _remark(f"{what} for {game.title}. {_HOW} {game.caveat or ''}")
    return [*title, f"# Try it: citadels-sim {' '.join(command.splitlines())}"]


def _parameters(game: Game) -> Iterator[str]:
    for name, each in read_script(game, DEFAULT).parameters.items():
        is_bounded = max(-each.low, each.high) < WIDEST
        line = f"#{name} = {each.value:.12g}"
        yield f"{line}  # {each.low:g} to {each.high:g}" if is_bounded else line


def _decision(game: Game, name: str, question: Question, options: list[str]) -> list[str]:
    features = _features(game, question.kind)
    return [
        *_remark(question.help),
        *_remark(f"Options: {', '.join(options)}."),
        *(_remark(f"Their features: {', '.join(features)}.") if features else []),
        f"#[[{name}]]",
        f"#choose = {toml_value(options[:2])}",
        *(f"#best = {toml_value(feature)}" for feature in features[:1]),
        "#chance = 0.5",
    ]


def _features(game: Game, kind: str | None) -> list[str]:
    return [name for name, feature in game.features.items() if feature.describes(kind)]


def _help(option: Option) -> str:
    return f"{option.help} Values: {option.allowed}."


def _if_empty(column: Option) -> str:
    if column.default is REQUIRED:
        return " Required."
    return "" if column.default is None else f" If empty: {column.default}."


def _typed(*parts: object) -> str:
    return quoted("".join(map(str, parts)))


def _remark(text: str) -> list[str]:
    return textwrap.wrap(text, 100, initial_indent="# ", subsequent_indent="# ", break_on_hyphens=False)


def _joined(blocks: list[list[str]]) -> str:
    return "\n\n".join(map("\n".join, blocks)) + "\n"
