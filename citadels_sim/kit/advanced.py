"""The rest of the kit, which only the built-in games use. It is not public, and may change in any release.

It has typed positions, saves, solvers, observations and card lists that are written by hand, and tools for speed.
Its kernels trust their arguments, even where a user's code calls them.
"""

from citadels_sim.engine import slow_work
from citadels_sim.engine.card_columns import EFFECT
from citadels_sim.engine.cards import REQUIRED, Card, CardFile, ConflictError, within_limit
from citadels_sim.engine.effects import is_meant_as_effect
from citadels_sim.engine.effects_in_play import ASKERS, BRANCHES, DECISIONS, STEPS, WITH_EFFECT, Held, asking
from citadels_sim.engine.entries import Entries, Supply
from citadels_sim.engine.events import BREAK
from citadels_sim.engine.game import Cards, Vocabularies, built_in
from citadels_sim.engine.hooks import (
    DEFAULT_GAP,
    NO_MORE_CHOICES,
    RAREST,
    Advice,
    Endings,
    Exact,
    Holding,
    Known,
    Loaded,
    PositionFormat,
    SaveFile,
    SaveFormat,
    Setup,
    Solution,
    Solver,
)
from citadels_sim.engine.layout import Layout, ScoreParts, View
from citadels_sim.engine.machine import MAX_SEATS, NOBODY, Seat, clockwise, is_solo, places_after
from citadels_sim.engine.metrics import WHOLE_WIN, win_share
from citadels_sim.engine.observation import (
    Encoder,
    InputBlocks,
    Named,
    Observation,
    begin_action,
    begin_position,
    each_of,
    flag,
    one_of,
    put,
)
from citadels_sim.engine.observers import Draft, round_number, score_so_far
from citadels_sim.engine.options import Choice, Several, Switch, Text, WholeNumber, ordering, subset
from citadels_sim.engine.piles import add, card_names, fill_pile, lay_out, nth_card, remove
from citadels_sim.engine.policy import BY_CHANCE, ActionScores, PolicyStage, PolicyState, weigh
from citadels_sim.engine.rng import Key, branch, draw_fraction
from citadels_sim.engine.triggers import CAN_ACT, MAX_TRIGGERS, total
from citadels_sim.engine.vocabulary import Vocabulary, japanese_colours, word
from citadels_sim.inputs import values
from citadels_sim.inputs.errors import InputError, error_context
from citadels_sim.inputs.names import find, narrow, normal, spelling
from citadels_sim.jit import cache
from citadels_sim.jit.bits import MAX_MEMBERS, Mask, highest, mask_of, nth, only_if, several
from citadels_sim.jit.digests import digest
from citadels_sim.jit.kernels import cold_kernel
from citadels_sim.jit.memory import (
    address_of,
    at,
    largest,
    places_below,
    places_of,
    rarely,
    select,
    smallest,
    swap,
)
from citadels_sim.jit.records import Address, Int8, Int16, Int32, duplicate, fill
from citadels_sim.jit.vectors import (
    LANES,
    Packs,
    SimdVector,
    VectorPair,
    excess,
    larger,
    least,
    looked_up,
    packs,
    smaller,
    true_lanes,
    vector,
    where,
)
from citadels_sim.strategies import solver
from citadels_sim.strategies.scratch import thread_scratch
from citadels_sim.strategies.solver import (
    Choices,
    Equilibrium,
    Policies,
    SequenceGame,
    Subgame,
    Vector,
    best_response,
)
