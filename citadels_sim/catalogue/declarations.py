"""Checks of how a user's game is declared. Compiled code trusts the declarations, and a mistake would crash it."""

import inspect
import re
from collections.abc import Iterable, Mapping
from enum import IntEnum
from string import Formatter
from types import FunctionType
from typing import Any, get_origin

import numpy as np

from citadels_sim.engine.cards import BaseCard
from citadels_sim.engine.events import Telling
from citadels_sim.engine.game import Game
from citadels_sim.engine.machine import MAX_SEATS, BaseRules, BaseSecret, BaseState, BaseTable
from citadels_sim.engine.observers import Intervention, Progress
from citadels_sim.engine.options import WholeNumber, options_of
from citadels_sim.engine.piles import MAX_KINDS
from citadels_sim.engine.policy import MAX_DECISIONS
from citadels_sim.engine.rng import Stream
from citadels_sim.engine.vocabulary import Question
from citadels_sim.inputs.errors import InputError, error_context
from citadels_sim.inputs.names import unknown
from citadels_sim.jit.bits import MAX_MEMBERS
from citadels_sim.jit.checks import place_in
from citadels_sim.jit.kernels import Entry, Kernel
from citadels_sim.jit.records import Record, Row, record_in
from citadels_sim.strategies.lookup import OPTIMAL, RANDOM, SEARCH


def check_declarations(game: Game) -> None:
    if not re.fullmatch(r"\w[\w -]*", game.name):
        raise InputError(f'a game\'s name has only letters, digits, - and _, unlike "{game.name}".')
    _check_players(game)
    _check_records(game)
    _check_options(game.rules)
    _check_questions(game)
    _check_cards(game)
    _check_features(game)
    _check_metrics(game)
    _check_tellings(game)
    check_scripts(game)
    _check_function(game.start, "start", Entry, state=game.state, rules=game.rules, key=int)
    _check_function(game.apply, "apply", Kernel, state=game.state, rules=game.rules, option=int)
    known = {"table": game.table, "secret": game.secret, "rules": game.rules}
    _check_function(game.resample, "resample", Entry, out=game.state, **known, stream=Stream)
    if game.progress is not None:
        _check_progress(game.progress, game)
    if game.intervention is not None:
        _check_intervention(game.intervention, game)


def _check_players(game: Game) -> None:
    counts = game.player_counts
    if not (isinstance(counts, range) and counts and 1 <= counts[0] <= counts[-1] <= MAX_SEATS):
        raise InputError(f"`player_counts` is a range within 1 to {MAX_SEATS}: range(2, 5) is 2 to 4.")
    if game.usual_players not in counts:
        raise InputError("`usual_players` must be one of `player_counts`.")


def _check_records(game: Game) -> None:
    bases = {game.state: BaseState, game.rules: BaseRules, game.table: BaseTable, game.secret: BaseSecret}
    for record, base in bases.items():
        # The engine reads the base's fields at the offsets that they have in the base.
        if not (isinstance(record, type) and issubclass(record, base)):
            raise InputError(f"{getattr(record, '__name__', record)} must extend {base.__name__}.")
        _check_fields(record, game.options if record is game.rules else ())
    seats, shape = game.player_counts[-1], game.state.dtype["secrets"].shape
    if len(shape) != 1 or shape[0] < seats or game.state.dtype["table"].shape:
        wanted = f"`secrets: Row[{game.secret.__name__}] = row({seats})`"
        raise InputError(f"{game.state.__name__} needs one table, and a secret for every seat: {wanted}.")
    held = record_in(game.state, "table", "Table"), record_in(game.state, "secrets", "Row[Secret]")
    if held != (game.table, game.secret):
        raise InputError("`table` and `secret` must be those in the state. Leave them out, and they are.")


def _check_fields(record: type[Any], options: Iterable[str]) -> None:
    annotations: dict[str, object] = {**inspect.get_annotations(record)}
    for name, annotation in annotations.items():
        field, is_row = f"{record.__name__}.{name}", get_origin(annotation) is Row
        if is_row != bool(record.dtype[name].shape):
            raise InputError(f"{field} needs both `Row[…]` and `= row(LENGTH)`, or neither.")
        if name in vars(record) and not is_row and name not in options:
            raise InputError(
                f"{field} would start at 0 whatever it is given here. "
                "Set it in `start`, or make it an option of the rules with `number`, `switch` or `choice`."
            )


def _check_options(record: type[Record]) -> None:
    for name, option in options_of(record).items():
        if name not in (record.dtype.names or ()):
            raise InputError(f"the option {name} needs a type, as in `{name}: int = …`.")
        option.parse(option.default, f"the default of {name}")
        if isinstance(option, WholeNumber):
            ends = [option.low, option.high]
            if np.array(ends).astype(record.dtype[name]).tolist() != ends:
                raise InputError(f"the option {name} may be {option.allowed}, which its type cannot hold.")


def _check_cards(game: Game) -> None:
    kinds = {"seat", *(each.kind for each in game.questions.values() if each.options)}
    for name, file in game.card_files.items():
        if not (record := file.record):
            continue
        if not issubclass(record, BaseCard):
            raise InputError(f"{record.__name__} must extend BaseCard.")
        if not 1 <= game.rules.dtype[name].shape[0] <= MAX_KINDS:
            raise InputError(f"`card_file` has room for 1 to {MAX_KINDS} kinds of card.")
        if file.kind in kinds:
            raise InputError(
                f'two kinds of option are called "{file.kind}". Give each card file a class of its own.'
            )
        kinds.add(str(file.kind))
        _check_options(record)
        for field in record.dtype.names or ():
            if field not in (*file.columns, "is_listed"):
                raise InputError(
                    f"{record.__name__}.{field} would stay 0. Make it a column with `number`, `switch` or `choice`."
                )


def _check_progress(progress: object, game: Game) -> None:
    if not isinstance(progress, Progress) or not isinstance(progress.unit, str):
        raise InputError("`progress` is a Progress(UNIT, length, standing).")
    _check_function(progress.length, "length", Kernel, int, table=game.table)
    _check_function(progress.standing, "standing", Kernel, int, table=game.table, seat=int)


def _check_intervention(given: object, game: Game) -> None:
    if (
        not isinstance(given, Intervention)
        or not isinstance(given.help, str)
        or not isinstance(given.played_help, str)
    ):
        raise InputError("`intervention` is an Intervention(HELP, give, played, PLAYED_HELP).")
    if not (file := game.card_files.get(given.file)):
        raise InputError(
            f"the Intervention needs `{given.file}: Row[…] = card_file(…)` in the rules. "
            "If that row has another name, give it as `file`."
        )
    if given.cost_column and not isinstance(file.columns.get(given.cost_column), WholeNumber):
        raise InputError(
            f'the cards have no column of numbers called "{given.cost_column}". '
            "Give the Intervention the name of the one that holds their cost, as `cost_name`."
        )
    _check_function(
        given.give, "give", Entry, state=game.state, rules=game.rules, seat=int, card=int, key=int
    )
    _check_function(given.played, "played", Kernel, int, table=game.table, seat=int)


def _check_questions(game: Game) -> None:
    enums = {type(decision) for decision in game.questions}
    if len(enums) != 1 or not issubclass(decisions := enums.pop(), IntEnum):
        raise InputError("the keys of `questions` are the members of one IntEnum of decisions.")
    _check_numbers(decisions, MAX_DECISIONS)
    for decision in decisions:
        if not isinstance(question := game.questions.get(decision), Question):
            raise InputError(f"`questions` has no Question for {decisions.__name__}.{decision.name}.")
        if question.options:
            _check_numbers(question.options, MAX_MEMBERS)
        elif not isinstance(question.kind, str):
            raise InputError("for a question about an enum's members, write `Question.among(ENUM, HELP)`.")


def _check_numbers(members: type[IntEnum], limit: int) -> None:
    if not issubclass(members, IntEnum) or not all(0 <= member < limit for member in members):
        raise InputError(f"{members.__name__} must be an IntEnum of numbers from 0 to {limit - 1}.")


def _check_features(game: Game) -> None:
    kinds = [question.kind for question in game.questions.values()]
    for feature in game.features.values():
        function = _function_of(feature.compute)
        with error_context(_place_of(function)):
            if feature.kind is not None and feature.kind not in kinds:
                raise unknown(f'kind of option "{feature.kind}"', feature.kind, kinds)
            parameters = ["table", "secret", "rules", *(["option"] if feature.kind else [])]
            if function.__code__.co_argcount != len(parameters):
                raise InputError(f"the feature `{feature.name}` takes ({', '.join(parameters)}).")


def _check_metrics(game: Game) -> None:
    for metric in game.metrics.of_game:
        function = _function_of(metric.compute)
        with error_context(_place_of(function)):
            if metric.argument is None and function.__code__.co_argcount != 2:
                raise InputError(f"the metric `{metric.name}` takes (state, rules).")
            if function.__annotations__["return"] is float:
                raise InputError(f"the metric `{metric.name}` must be a whole number, to keep sums exact.")


def _check_tellings(game: Game) -> None:
    for event, telling in game.tellings.items():
        if not isinstance(event, IntEnum) or not isinstance(telling, Telling):
            raise InputError("`tellings` has a Telling for each member of an IntEnum of events.")
        for _, name, _, _ in Formatter().parse(telling.sentence):
            if name is not None and name not in telling.kinds:
                raise unknown(f'field "{name}" in the telling of {event.name}', name, telling.kinds)


def check_scripts(game: Game) -> None:
    if not isinstance(game.scripts, Mapping) or not all(
        isinstance(each, str) for each in game.scripts.values()
    ):
        raise InputError('`scripts` holds the TOML text of each by name, as in {"balanced": "…"}.')
    for name in game.scripts:
        if not re.fullmatch(r"\w[\w -]*", name) or name in (RANDOM.label, OPTIMAL.label, SEARCH):
            raise InputError(f'a script cannot be named "{name}".')


def _check_function(
    declared: Any, name: str, kind: type, result: type | None = None, /, **parameters: type
) -> None:
    """Check a signature. The function is called by address, so nothing else would notice swapped parameters."""
    function = _function_of(declared)
    where = _place_of(function) if isinstance(function, FunctionType) else None
    if not isinstance(declared, kind):
        raise InputError(f"`{name}` needs @{kind.__name__.lower()} above it.", where)
    signature = inspect.signature(function)
    given = [each.annotation for each in signature.parameters.values()]
    if kind is Kernel and given[:1] == [Any]:  # a kernel that suits any game takes the type of its argument
        given[0] = next(iter(parameters.values()))
    if [*given, signature.return_annotation] != [*parameters.values(), result]:
        wanted = ", ".join(f"{key}: {value.__name__}" for key, value in parameters.items())
        raise InputError(f"declare it as `def {name}({wanted}) -> {result and result.__name__}`.", where)


def _function_of(declared: Any) -> Any:
    return getattr(declared, "function", declared)


def _place_of(function: FunctionType) -> str:
    return place_in(function.__code__.co_filename, function.__code__.co_firstlineno)
