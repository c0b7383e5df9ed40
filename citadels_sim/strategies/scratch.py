"""Scratch memory for search and Python strategies, one for each thread. Only one strategy uses it at a time."""

import threading

from citadels_sim.engine.observation import Observation
from citadels_sim.engine.play import WorkerContext
from citadels_sim.engine.policy import ActionScores
from citadels_sim.engine.positions import Knowledge
from citadels_sim.engine.rng import Key, Stream
from citadels_sim.jit.bits import MAX_MEMBERS, Mask
from citadels_sim.jit.layers import WIDTH
from citadels_sim.jit.records import Address, Int16, Int32, Record, Row, row
from citadels_sim.jit.vectors import LANES

MAX_DEPTH = 32
NODES = 1 << 14
FORKS = 256
SHORTLIST = 6
STATE_WORDS = 1 << 14


class Results(Record):
    """The summed results of some rollouts."""

    games: float
    wins: float
    leads: float  # in score, over the best rival


class Fork(Record):
    """An information set at which the search chooses for itself."""

    by_action: Row[Results] = row(MAX_MEMBERS + 1)
    overall: Results


class Node(Record):
    key: Key
    search: int  # a node of an earlier search is free
    visits: Int32
    fork: Int32  # 0 until it has one; the root's is the first


class Tree(Record):
    search: int
    forks_used: int
    squared_leads: float
    rng: Stream
    rollout: WorkerContext
    path: Row[Int32] = row(MAX_DEPTH)  # the forks that a rollout went through
    turns: Row[Int32] = row(MAX_DEPTH)  # the action taken at each fork
    state: Row[int] = row(STATE_WORDS)  # large enough for any game's state
    nodes: Row[Node] = row(NODES)
    forks: Row[Fork] = row(FORKS)


class Inference(Record):
    known: Address  # a `Knowledge`
    recall: Address  # 0 if the game has no earlier choices to weigh
    pilot_draws: int
    ceiling: float  # on the weights
    rng: Stream
    odds: ActionScores


class Shortlist(Record):
    """The actions that `advisor` tries, and the values of their rollouts. Each has had the same states."""

    actions: Row[int] = row(SHORTLIST)
    bonuses: Row[float] = row(SHORTLIST)  # for the base player's liking
    values: Row[float] = row(SHORTLIST)  # in the latest state
    sums: Row[float] = row(SHORTLIST)
    products: Row[Row[float]] = row(SHORTLIST, SHORTLIST)


class AdvisorScratch(Record):
    known: Knowledge
    inference: Inference
    shortlist: Shortlist
    drawn: Row[int] = row(STATE_WORDS)


class Asking(Record):
    """What a Python strategy is being asked. It stays filled in if the strategy fails."""

    table: Address
    secret: Address
    rules: Address
    policy: Address
    code: Address
    decision: int
    allowed: Mask
    rng: Stream  # the stream as it was at first, so that the question can be asked again
    filled: Mask  # which of `values` hold their features
    values: Row[Row[float]] = row(MAX_MEMBERS, 2 * LANES)  # the cached values of vector features


class Activation(Record):
    """One decision, as a learned player's network saw it."""

    hidden: Row[Int16] = row(WIDTH)
    critic_hidden: Row[Int16] = row(WIDTH)
    decision: int
    seat: int
    situation: int  # the offset of its row, or 0
    chosen: int  # its place among the actions
    win: float  # the critic's two estimates
    lead: float
    scores: Row[Int32] = row(MAX_MEMBERS + 1)
    odds: Row[float] = row(MAX_MEMBERS + 1)  # out of `whole`
    whole: float
    observation: Observation  # it comes last, so that a learner can pack its steps


class ThreadScratch(Record):
    must_stop: bool  # set from another thread
    asking: Asking
    step: Activation
    tree: Tree
    rollouts: AdvisorScratch


_mine = threading.local()


def thread_scratch() -> ThreadScratch:
    """Return this thread's scratch memory, which lasts as long as the thread does."""
    if not hasattr(_mine, "scratch"):
        _mine.scratch = ThreadScratch.new()
    scratch: ThreadScratch = _mine.scratch
    return scratch
