"""All that a game of your own needs. The names in `__all__` are public: see docs/adding-a-game.md.

Import them by name. Compiled code cannot look inside a module, so `kit.ask(…)` is refused in a kernel.
"""

from citadels_sim.engine.events import Telling, note
from citadels_sim.engine.features import Features
from citadels_sim.engine.game import Game, Preset, Question
from citadels_sim.engine.machine import BaseRules, BaseSecret, BaseState, BaseTable, Status, ask, end_game
from citadels_sim.engine.metrics import Metrics
from citadels_sim.engine.observation import Inputs
from citadels_sim.engine.options import choice, number, switch
from citadels_sim.engine.rng import Stream, draw_below, draw_member, fresh_key, restart, shuffle
from citadels_sim.engine.triggers import EffectRules, Effects, EffectState, fire
from citadels_sim.games import register
from citadels_sim.jit.bits import below, bit, count, has, lowest, members
from citadels_sim.jit.kernels import entry, kernel
from citadels_sim.jit.memory import clear, copy
from citadels_sim.jit.records import Record, Row, row
from citadels_sim.kit.conformance import check_game

__all__ = [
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
    "Metrics",
    "Preset",
    "Question",
    "Record",
    "Row",
    "Status",
    "Stream",
    "Telling",
    "ask",
    "below",
    "bit",
    "check_game",
    "choice",
    "clear",
    "copy",
    "count",
    "draw_below",
    "draw_member",
    "end_game",
    "entry",
    "fire",
    "fresh_key",
    "has",
    "kernel",
    "lowest",
    "members",
    "note",
    "number",
    "register",
    "restart",
    "row",
    "shuffle",
    "switch",
]
