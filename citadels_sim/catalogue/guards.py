"""The guards which check that each step of a user's game leaves a state from which the engine can go on."""

from dataclasses import replace
from typing import Any, cast

import numpy as np

from citadels_sim.engine.cards import BaseCard
from citadels_sim.engine.game import Game
from citadels_sim.engine.machine import Status
from citadels_sim.engine.policy import MAX_DECISIONS
from citadels_sim.engine.vocabulary import Question
from citadels_sim.jit.bits import MAX_MEMBERS, Mask, below, highest, mask_of
from citadels_sim.jit.checks import Guard
from citadels_sim.jit.kernels import Entry, Kernel, kernel
from citadels_sim.jit.memory import address_of, at

_PROBLEMS = (
    "`end_game` takes Status.FINISHED or Status.UNFINISHED, and then the winners.",
    "a winner is not at the table. `end_game` takes a set, made with `bit`.",
    "the step ends here, with no call of `ask` or `end_game`. Every path through it needs one.",
    "the seat that is asked is not at the table. Seats count from 0.",
    "the decision that is asked is not in `questions`.",
    "the seat that is asked has no legal option.",
    "an option is offered that this decision does not have. `ask` takes a set, made with `bit`.",
)
_UNLISTED = "a card is offered that is beyond the end of its file. Offer only those that have `is_listed`."


def with_checked_steps(game: Game) -> Game:
    """Return the game with a guard at every exit of its `start`, its `apply` and its intervention's `give`."""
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
    if game.card_files:
        guard = _with_listed_cards(guard, game)
    if intervention := game.intervention:
        give: Entry[..., None] = Entry(intervention.give.function, _for_giving(guard))
        game = replace(game, intervention=replace(intervention, give=give))
    return replace(game, start=Entry(game.start.function, guard), apply=Kernel(apply.function, guard))


def _options_of(question: Question, game: Game) -> Mask:
    if question.options:
        return mask_of(question.options)
    if row := _row_of(question, game):
        return below(game.rules.dtype[row].shape[0])
    return below(game.player_counts[-1] if question.kind == "seat" else MAX_MEMBERS)


def _row_of(question: Question, game: Game) -> str | None:
    """Return the row of the rules that holds the cards which a question is about, if any does."""
    return next((name for name, file in game.card_files.items() if file.kind == question.kind), None)


def _with_listed_cards(guard: Guard, game: Game) -> Guard:
    """An unused place in a row of cards would pass for a card that costs nothing."""
    offsets, sizes = np.zeros(MAX_DECISIONS, np.int64), np.zeros(MAX_DECISIONS, np.int64)
    for decision, question in game.questions.items():
        if row := _row_of(question, game):
            field, offset, *_ = cast(Any, game.rules.dtype.fields)[row]
            offsets[decision], sizes[decision] = offset, field.base.itemsize
    fault_in_step, unlisted = guard.kernel, len(guard.problems) + 1

    @kernel
    def fault_in_offer(state: Any, rules: Any, given: int) -> int:
        table, fault = state.table, int(fault_in_step(state, rules, given))
        if fault or table.status != Status.PLAYING or not sizes[table.decision]:
            return fault
        last = offsets[table.decision] + sizes[table.decision] * highest(state.secrets[table.seat].legal)
        return 0 if at(BaseCard, address_of(rules) + last).is_listed else unlisted

    return Guard(fault_in_offer, (*guard.problems, _UNLISTED))


def _for_giving(guard: Guard) -> Guard:
    fault_in_step = guard.kernel

    @kernel
    def fault_in_gift(state: Any, rules: Any, seat: int, card: int, key: int) -> int:
        state._has_asked = True  # the question that `start` asked may stand
        return int(fault_in_step(state, rules, card))

    return Guard(fault_in_gift, guard.problems)
