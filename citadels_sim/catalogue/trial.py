"""Trial games, which compile a new game and find most of its mistakes before any work starts."""

import random
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from citadels_sim.engine.events import BREAK, EFFECT, Log
from citadels_sim.engine.game import Game
from citadels_sim.engine.machine import Status
from citadels_sim.engine.metrics import Outcome
from citadels_sim.engine.play import key_of_deal
from citadels_sim.engine.random_games import SEED, in_random_game
from citadels_sim.engine.rng import Stream
from citadels_sim.engine.rules import Ruleset, read_rules
from citadels_sim.inputs.errors import InputError
from citadels_sim.jit.bits import lowest, members
from citadels_sim.jit.checks import place_in
from citadels_sim.jit.compile_watch import CompileError
from citadels_sim.jit.memory import address_of
from citadels_sim.strategies.lookup import built_in_names, read_script
from citadels_sim.strategies.python.compiler import cause_in, places_in, plain_text
from citadels_sim.strategies.scripts import DEFAULT
from citadels_sim.strategies.strategy import Strategy

_PACKAGE = Path(__file__).parents[1]
_GAMES, _STEPS = 20, 2000  # at most, for each number of players


def try_out(game: Game) -> None:
    with explaining_the_compiler():
        _ = game.start.address, game.step.address, game.measure.address
        _ = [observe.address for observe, _ in game.observers.values()]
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
    with explaining_the_compiler():
        for seats in game.player_counts:
            _play_at_random(ruleset.at_table(seats), seats)
            _give_each_card(ruleset.at_table(seats), seats)
        _ = Strategy(read_script(game, feature_reader(game)), ruleset).address


def feature_reader(game: Game, parent: str | Mapping[str, Any] = DEFAULT) -> dict[str, Any]:
    """Make a script that reads every feature at every decision, and leaves every choice to its parent.

    The position's features have a stage to themselves, which is compiled once for all the decisions.
    """

    def reading(kinds: Mapping[str, str | None]) -> dict[str, Any]:
        names = {
            decision: [each.name for each in game.features.values() if each.describes(kind)]
            for decision, kind in kinds.items()
        }
        return {key: {"when": f"max(0, {', '.join(read)}) > 1e30"} for key, read in names.items() if read}

    kinds = {name: game.questions[decision].kind for name, decision in game.decisions.items()}
    return reading(dict.fromkeys(kinds)) | {"extends": reading(kinds) | {"extends": parent}}


def _play_at_random(ruleset: Ruleset, seats: int) -> None:
    rules, rng, steps_left = ruleset.playable(seats), random.Random(seats), _STEPS
    for index in range(_GAMES):
        with in_random_game(index):
            steps_left -= _play_one(ruleset.game, rules, key_of_deal(SEED, index), rng, steps_left)


def _give_each_card(ruleset: Ruleset, seats: int) -> None:
    if not (intervention := (game := ruleset.game).intervention):
        return
    rules, words = ruleset.playable(seats), ruleset.vocabularies[intervention.kind].words
    for index, card in enumerate(ruleset.in_play(intervention.file)):
        state, key = game.state.new(), key_of_deal(SEED, index)
        with in_random_game(index):
            game.start(state, rules, key)
            intervention.give(state, rules, index % seats, lowest(words[card["name"]]), key)


def _play_one(game: Game, rules: Any, key: int, rng: random.Random, most_steps: int) -> int:
    """Return the number of steps that it took."""
    state: Any = game.state.new()
    imagined, stream, log, steps = game.state.new(), Stream.new(), Log.new(), 0
    state.log = address_of(log)
    game.start(state, rules, key)
    _check_tellings(log, game)
    while state.table.status == Status.PLAYING and steps < most_steps:
        secret = state.secrets[state.table.seat]
        # A search hands over used memory, and `note` would follow this address.
        imagined.log = address_of(log)
        game.resample(imagined, state.table, secret, rules, stream)
        if imagined.log:
            raise InputError("`resample` must begin with `clear(out)`.")
        game.step(state, rules, rng.choice(list(members(int(secret.legal)))))
        _check_tellings(log, game)
        steps += 1
    if state.table.status != Status.PLAYING:
        game.measure(state, rules, Outcome.new())
    return steps


def _check_tellings(log: Log, game: Game) -> None:
    """Empty the log, and refuse the game if it held an event that has no telling."""
    events, log.length = {int(log.entries[place][0]) for place in range(log.length)}, 0
    if untold := events - {*game.tellings, EFFECT, BREAK}:
        raise InputError(f"in a trial game, event {min(untold)} is noted, which is not in `tellings`.")


@contextmanager
def explaining_the_compiler() -> Iterator[None]:
    """Shorten Numba's pages of error text to a sentence. The full error stays as the exception's cause."""
    try:
        yield
    except RecursionError:
        raise InputError("a kernel cannot call itself, directly or through others. Use a loop.") from None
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
