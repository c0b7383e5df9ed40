"""All that a game of your own needs. The names in `__all__` are public: see docs/adding-a-game.md.

Import them by name. Compiled code cannot look inside a module, so `kit.ask(…)` is refused in a kernel.
"""

import os
from collections.abc import Callable
from typing import Any

from citadels_sim.catalogue import register
from citadels_sim.engine.agenda import Agenda, answer_effect, ask_for_effects
from citadels_sim.engine.cards import BaseCard, card_file
from citadels_sim.engine.effect_language import Effects
from citadels_sim.engine.events import Telling, note
from citadels_sim.engine.features import Features
from citadels_sim.engine.game import Game, Preset
from citadels_sim.engine.machine import BaseRules, BaseSecret, BaseState, BaseTable, Status, ask, end_game
from citadels_sim.engine.metrics import Metrics
from citadels_sim.engine.observation import Inputs
from citadels_sim.engine.observers import Intervention, Progress
from citadels_sim.engine.options import choice, number, switch
from citadels_sim.engine.piles import Pile, add_cards, draw_card, remove_card
from citadels_sim.engine.rng import Stream, draw_below, draw_member, fresh_key, restart, shuffle
from citadels_sim.engine.triggers import EffectRules, EffectState, fire, fire_by
from citadels_sim.engine.vocabulary import Question
from citadels_sim.jit.bits import below, bit, count, has, lowest, members
from citadels_sim.jit.kernels import entry, kernel
from citadels_sim.jit.memory import clear, copy
from citadels_sim.jit.records import Record, Row, row

__all__ = [
    "Agenda",
    "BaseCard",
    "BaseRules",
    "BaseSecret",
    "BaseState",
    "BaseTable",
    "EffectRules",
    "EffectState",
    "Effects",
    "Features",
    "Game",
    "Inputs",
    "Intervention",
    "Metrics",
    "Pile",
    "Preset",
    "Progress",
    "Question",
    "Record",
    "Row",
    "Status",
    "Stream",
    "Telling",
    "add_cards",
    "answer_effect",
    "ask",
    "ask_for_effects",
    "below",
    "bit",
    "card_file",
    "check_game",
    "choice",
    "clear",
    "copy",
    "count",
    "draw_below",
    "draw_card",
    "draw_member",
    "end_game",
    "entry",
    "fire",
    "fire_by",
    "fresh_key",
    "has",
    "kernel",
    "lowest",
    "members",
    "note",
    "number",
    "register",
    "remove_card",
    "restart",
    "row",
    "shuffle",
    "switch",
]


def check_game(
    game: Game | str | os.PathLike[str],
    invariants: Callable[[Any, Any], object] | None = None,
    *,
    games: int = 50,
) -> None:
    """Put a game through the conformance suite.

    Args:
        game: A `Game`, which is registered first; or a game's name or file.
        invariants: `function(state, rules)`, which asserts what is true of every state, real or resampled.
        games: How many to follow step by step, for each preset and number of players.

    Raises:
        InputError: For whatever `register` refuses, and for a check that fails in the game's own code.
        AssertionError: At the first check that fails. Its note names the check and the table.
    """
    from citadels_sim.conformance import run_checks  # it needs the verbs, which no game should wait for

    run_checks(game, invariants, games)
