"""Trial games, which check a new game step by step before it reaches the play loop. That loop checks nothing."""

import random
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from citadels_sim.engine.events import Log
from citadels_sim.engine.game import Game, Vocabularies
from citadels_sim.engine.machine import Status
from citadels_sim.engine.metrics import Outcome
from citadels_sim.engine.reading_rules import read_rules
from citadels_sim.engine.rng import Stream
from citadels_sim.engine.rulesets import Ruleset
from citadels_sim.inputs.errors import InputError
from citadels_sim.jit.bits import mask_of, members
from citadels_sim.jit.compile_watch import CompileError
from citadels_sim.jit.memory import address_of
from citadels_sim.strategies.lookup import built_in_names, read_script
from citadels_sim.strategies.model import DEFAULT
from citadels_sim.strategies.python.declaring import place_in
from citadels_sim.strategies.python.numba_errors import cause_in, places_in, plain_text
from citadels_sim.strategies.strategy import Strategy

_PACKAGE = Path(__file__).parents[1]
_GAMES, _STEPS = 20, 2000  # at most, for each number of players


def try_out(game: Game) -> None:
    for preset in game.presets:
        read_rules(game, preset)
    ruleset = read_rules(game, None)
    for question in game.questions.values():
        if question.kind not in ruleset.vocabularies:
            raise InputError(
                f'nothing names the options of the kind "{question.kind}". Use `Question.among`.'
            )
    for name in built_in_names(game):
        Strategy(read_script(game, name), ruleset)
    with _explaining_the_compiler():
        for seats in game.player_counts:
            _play_at_random(ruleset.at_table(seats), seats)
        _ = Strategy(read_script(game, feature_reader(game)), ruleset).address


def fault_in(state: Any, rules: Any, game: Game, vocabularies: Vocabularies) -> str | None:
    """Return why the engine could not go on from this state, or None if it could."""
    table, seats = state.table, int(rules.seats)
    if table.status != Status.PLAYING:
        if table.status not in (Status.FINISHED, Status.UNFINISHED):
            return "`end_game` takes Status.FINISHED or Status.UNFINISHED, and then the winners."
        return "a winner is not at the table. `end_game` takes a set." if table.winners >> seats else None
    if not 0 <= table.seat < seats:
        return f"seat {table.seat} is asked, at a table of {seats}. Seats count from 0."
    if table.decision not in game.questions:
        return f"decision {table.decision} is asked, which is not in `questions`."
    legal, kind = int(state.secrets[table.seat].legal), game.questions[table.decision].kind
    if not legal:
        return f"seat {table.seat} has no legal option. `start` and `apply` end in `ask` or `end_game`."
    if legal & ~mask_of(vocabularies[kind].names):
        return (
            f"seat {table.seat} is offered an option that is no {kind}. `ask` takes a set, made with `bit`."
        )
    return None


def feature_reader(game: Game, parent: str | Mapping[str, Any] = DEFAULT) -> dict[str, Any]:
    """Make a script that reads every feature at every decision, and leaves every choice to its parent.

    The position's features have a stage to themselves, which is compiled once for all the decisions.
    """

    def reading(kinds: Mapping[str, str | None]) -> dict[str, Any]:
        names = {
            decision: [each.name for each in game.features.values() if each.kind == kind]
            for decision, kind in kinds.items()
        }
        return {key: {"when": f"max(0, {', '.join(read)}) > 1e30"} for key, read in names.items() if read}

    kinds = {name: game.questions[decision].kind for name, decision in game.decisions.items()}
    return reading(dict.fromkeys(kinds)) | {"extends": reading(kinds) | {"extends": parent}}


def _play_at_random(ruleset: Ruleset, seats: int) -> None:
    game, rules, rng, steps = ruleset.game, ruleset.playable(seats), random.Random(seats), 0
    imagined, stream, log = game.state.new(), Stream.new(), Log.new()
    for key in range(_GAMES):
        state: Any = game.state.new()
        state.log = address_of(log)
        game.start(state, rules, key)
        while not (fault := _untold(log, game) or fault_in(state, rules, game, ruleset.vocabularies)):
            if state.table.status != Status.PLAYING or steps == _STEPS:
                break
            secret = state.secrets[state.table.seat]
            imagined.log = 1  # a search hands over used memory, and `note` would follow this address
            game.resample(imagined, state.table, secret, rules, stream)
            if imagined.log:
                raise InputError("`resample` must begin with `clear(out)`.")
            game.step(state, rules, rng.choice(list(members(int(secret.legal)))))
            steps += 1
        if fault:
            raise InputError(f"in a trial game, {fault}")
    game.measure(state, rules, Outcome.new())


def _untold(log: Log, game: Game) -> str | None:
    """Empty the log, and return a message if it held an event that has no telling."""
    events, log.length = {int(log.entries[place][0]) for place in range(log.length)}, 0
    untold = events - game.tellings.keys()
    return f"event {min(untold)} is noted, which is not in `tellings`." if untold else None


@contextmanager
def _explaining_the_compiler() -> Iterator[None]:
    """Shorten Numba's pages of error text to a sentence. The full error stays as the exception's cause."""
    try:
        yield
    except (CompileError, TypeError) as error:
        text = plain_text(error)
        own = [place_in(file, line) for file, line in places_in(text) if _is_the_users(file)]
        raise InputError(_problem(text), own[0] if own else None) from error


def _is_the_users(file: str) -> bool:
    return "<ipython" in file or (
        not file.startswith("<") and not Path(file).resolve().is_relative_to(_PACKAGE)
    )


def _problem(text: str) -> str:
    if not (failed := re.findall(r"`\w+` does not compile", text)):
        return f"{text.splitlines()[0].rstrip('.')}."
    if found := re.search(r"Unknown attribute '(\w+)' of type Struct|setattr: \(Struct\w+\)\.(\w+)", text):
        cause = f"the record has no field `{found[1] or found[2]}`"
    elif found := re.search(r"Untyped global name '(\w+)'", text):
        cause = f"`{found[1]}` is not for compiled code. A function of your own needs @kernel above it"
    else:
        cause = cause_in(text.rpartition(failed[-1])[2])
    return f"{failed[-1]}: {re.sub('Struct_[0-9a-f]+', 'record', cause)}."
