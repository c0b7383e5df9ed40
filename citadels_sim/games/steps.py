"""The check that each step of a user's game leaves a state from which the engine can go on."""

from dataclasses import replace
from typing import Any, cast

import numpy as np

from citadels_sim.engine.game import Game, Question
from citadels_sim.engine.machine import Status
from citadels_sim.engine.policy import MAX_DECISIONS
from citadels_sim.jit.bits import MAX_MEMBERS, Mask, below, mask_of
from citadels_sim.jit.checks import Guard
from citadels_sim.jit.kernels import Entry, Kernel, kernel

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
