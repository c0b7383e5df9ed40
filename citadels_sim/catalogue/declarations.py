"""Checks of how a user's game is declared, and of each step that it takes. Compiled code trusts both."""

import inspect
import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from enum import IntEnum
from string import Formatter
from types import FunctionType
from typing import Any, cast, get_origin

import numpy as np

from citadels_sim.engine.events import Telling
from citadels_sim.engine.game import Game, Question
from citadels_sim.engine.machine import MAX_SEATS, BaseRules, BaseSecret, BaseState, BaseTable, Status
from citadels_sim.engine.options import WholeNumber
from citadels_sim.engine.policy import MAX_DECISIONS
from citadels_sim.engine.rng import Stream
from citadels_sim.inputs.errors import InputError, error_context
from citadels_sim.inputs.names import unknown
from citadels_sim.jit.bits import MAX_MEMBERS, Mask, below, mask_of
from citadels_sim.jit.checks import Guard, place_in
from citadels_sim.jit.kernels import Entry, Kernel, kernel
from citadels_sim.jit.records import Row, record_in
from citadels_sim.strategies.lookup import OPTIMAL, RANDOM, SEARCH

# Checks of how a game is declared. Compiled code trusts the declarations, and a mistake would crash it.


def check_declarations(game: Game) -> None:
    if not re.fullmatch(r"\w[\w -]*", game.name):
        raise InputError(f'a game\'s name has only letters, digits, - and _, unlike "{game.name}".')
    _check_players(game)
    _check_records(game)
    _check_options(game)
    _check_questions(game)
    _check_features(game)
    _check_metrics(game)
    _check_tellings(game)
    _check_scripts(game)
    _check_function(game.start, "start", Entry, state=game.state, rules=game.rules, key=int)
    _check_function(game.apply, "apply", Kernel, state=game.state, rules=game.rules, option=int)
    known = {"table": game.table, "secret": game.secret, "rules": game.rules}
    _check_function(game.resample, "resample", Entry, out=game.state, **known, stream=Stream)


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


def _check_options(game: Game) -> None:
    for name, option in game.options.items():
        if name not in (game.rules.dtype.names or ()):
            raise InputError(f"the option {name} needs a type, as in `{name}: int = …`.")
        option.parse(option.default, f"the default of {name}")
        if isinstance(option, WholeNumber):
            ends = [option.low, option.high]
            if np.array(ends).astype(game.rules.dtype[name]).tolist() != ends:
                raise InputError(f"the option {name} may be {option.allowed}, which its type cannot hold.")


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


def _check_scripts(game: Game) -> None:
    if not isinstance(game.scripts, Mapping) or not all(
        isinstance(each, str) for each in game.scripts.values()
    ):
        raise InputError('`scripts` holds the TOML text of each by name, as in {"balanced": "…"}.')
    for name in game.scripts:
        if not re.fullmatch(r"\w[\w -]*", name) or name in (RANDOM.label, OPTIMAL.label, SEARCH):
            raise InputError(f'a script cannot be named "{name}".')


def _check_function(declared: Any, name: str, kind: type, **parameters: type) -> None:
    """Check a signature. The function is called by address, so nothing else would notice swapped parameters."""
    function = _function_of(declared)
    where = _place_of(function) if isinstance(function, FunctionType) else None
    if not isinstance(declared, kind):
        raise InputError(f"`{name}` needs @{kind.__name__.lower()} above it.", where)
    signature = inspect.signature(function)
    given = [each.annotation for each in signature.parameters.values()]
    if [*given, signature.return_annotation] != [*parameters.values(), None]:
        wanted = ", ".join(f"{key}: {value.__name__}" for key, value in parameters.items())
        raise InputError(f"declare it as `def {name}({wanted}) -> None`.", where)


def _function_of(declared: Any) -> Any:
    return getattr(declared, "function", declared)


def _place_of(function: FunctionType) -> str:
    return place_in(function.__code__.co_filename, function.__code__.co_firstlineno)


# The check that each step of a user's game leaves a state from which the engine can go on.


_PROBLEMS = (
    "`end_game` takes Status.FINISHED or Status.UNFINISHED, and then the winners.",
    "a winner is not at the table. `end_game` takes a set, made with `bit`.",
    "the step ends here, with no call of `ask` or `end_game`. Every path through it needs one.",
    "the seat that is asked is not at the table. Seats count from 0.",
    "the decision that is asked is not in `questions`.",
    "the seat that is asked has no legal option.",
    "an option is offered that this decision does not have. `ask` takes a set, made with `bit`.",
)


def with_checked_steps(game: Game) -> Game:
    """Return the game with a guard at every exit of its `start` and its `apply`."""
    options = np.zeros(MAX_DECISIONS, np.int64)
    for decision, question in game.questions.items():
        options[decision] = _options_of(question, game)

    @kernel
    def fault_in_step(state: Any, rules: Any, given: int) -> int:
        table, has_asked = state.table, state._has_asked
        state._has_asked = False
        if table.status != Status.PLAYING:
            if table.status != Status.FINISHED and table.status != Status.UNFINISHED:
                return 1
            return 2 if table.winners >> rules.seats else 0
        if not has_asked:
            return 3
        if not 0 <= table.seat < rules.seats:
            return 4
        if not (0 <= table.decision < MAX_DECISIONS and options[table.decision]):
            return 5
        legal = state.secrets[table.seat].legal
        if not legal:
            return 6
        return 7 if legal & ~options[table.decision] else 0

    guard, apply = Guard(fault_in_step, _PROBLEMS), cast(Kernel, game.apply)
    return replace(game, start=Entry(game.start.function, guard), apply=Kernel(apply.function, guard))


def _options_of(question: Question, game: Game) -> Mask:
    if question.options:
        return mask_of(question.options)
    return below(game.player_counts[-1] if question.kind == "seat" else MAX_MEMBERS)
