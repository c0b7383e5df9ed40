"""The records of a compiled policy, and the kernels that ask it for an action.

For each kind of decision, a policy is a list of stages: a script's rules, say, then its parent's, and last a stage that
accepts every action. A stage's code, `advise(table, secret, rules, policy)`, returns the preferred actions of its first
applicable rule, or none. The kernels here apply probabilities and break ties, so one compiled stage gives both a choice
and the exact probability of every choice.
"""

from typing import Any

from citadels_sim.engine.rng import Stream, draw_fraction, draw_member
from citadels_sim.jit.bits import MAX_MEMBERS, Mask, count, lowest, members, several
from citadels_sim.jit.kernels import entry, kernel
from citadels_sim.jit.memory import at, call, clear, rarely
from citadels_sim.jit.records import Address, Int16, Record, Row, row

MAX_DECISIONS = 64
MAX_RULES = 100  # in one stage
MAX_SLOTS = 100
MAX_LISTED = 1000
BY_CHANCE = -(1 << 63)  # flags preferred actions that are taken only with probability `policy.chance`


class ActionScores(Record):
    of: Row[float] = row(MAX_MEMBERS + 1)


class PolicyStage(Record):
    """A stage's fields are all run-time data, so changing them compiles nothing."""

    advise: Address
    parent: Address
    content: Address  # the data of a stage that is code, such as a search
    named: Row[Mask] = row(MAX_RULES)  # the actions that each rule is about
    list_start: Row[Int16] = row(MAX_RULES + 1)  # where each rule's list starts in `listed`
    numbers: Row[float] = row(MAX_SLOTS)  # the parameters that the rules read
    words: Row[Mask] = row(MAX_SLOTS)  # the actions that each `is_…` is true of
    listed: Row[Mask] = row(MAX_LISTED)  # priority lists, best first


class PolicyTable(Record):
    first: Row[Address] = row(MAX_DECISIONS)


class PolicyState(Record):
    """A policy's working memory. There is one for each seat and thread."""

    rng: Stream
    policy_table: Address
    scratch: Address  # the thread's `ThreadScratch`
    allowed: Mask  # the legal actions, less those that a rule has avoided
    stage: Address
    rule: int  # going in, the first rule to try; coming out, the one that applies
    chance: float
    is_weighing: bool  # `weigh` is asking, so a stage must not draw its choice itself
    scores: ActionScores  # scratch memory for the stage that is being asked


@kernel
def _begin(table: Any, secret: Any, policy: PolicyState) -> None:
    policy.allowed = secret.legal
    policy.stage = at(PolicyTable, policy.policy_table).first[table.decision]
    policy.rule = 0


@entry
def follow_list(table: Address, secret: Address, rules: Address, policy: PolicyState) -> Mask:
    """Run a stage that is one plain priority list. This entry serves every game and every list."""
    return policy.allowed & at(PolicyStage, policy.stage).named[0]


@entry
def never_asked(table: Address, secret: Address, rules: Address, policy: PolicyState) -> Mask:
    raise AssertionError("the game has asked a decision that it lists as `unasked`")


@kernel
def _ask_stage(table: Any, secret: Any, rules: Any, policy: PolicyState) -> int:
    """Call the current stage. `policy` holds the last two arguments too, but a script reads arguments faster."""
    stage = at(PolicyStage, policy.stage)
    return call(stage.advise, table, secret, rules, policy, stage, policy.allowed)


@kernel
def _or_inherited(table: Any, secret: Any, rules: Any, policy: PolicyState, advice: int) -> int:
    """Return the preferred actions or, if there are none, those of the first later stage that has some."""
    while not advice:
        policy.stage = at(PolicyStage, policy.stage).parent
        policy.rule = 0
        advice = _ask_stage(table, secret, rules, policy)
    return advice


@kernel
def _next_advice(table: Any, secret: Any, rules: Any, policy: PolicyState) -> int:
    return _or_inherited(table, secret, rules, policy, _ask_stage(table, secret, rules, policy))


@kernel
def _first_listed(policy: PolicyState, actions: Mask) -> Mask:
    stage = at(PolicyStage, policy.stage)
    place = stage.list_start[policy.rule]
    while place != stage.list_start[policy.rule + 1]:
        if actions & stage.listed[place]:
            return actions & stage.listed[place]
        place += 1
    return actions


@kernel
def _settle(table: Any, secret: Any, rules: Any, policy: PolicyState, advice: int) -> int:
    """Choose when the first stage prefers no action or several, or leaves its preference to chance."""
    if rarely(advice <= 0):
        advice = _or_inherited(table, secret, rules, policy, advice)
        while advice & BY_CHANCE and not draw_fraction(policy.rng) < policy.chance:
            policy.rule += 1
            advice = _next_advice(table, secret, rules, policy)
        advice &= ~BY_CHANCE
        if not several(advice):
            return lowest(advice)
    actions = _first_listed(policy, advice)
    return draw_member(policy.rng, actions) if several(actions) else lowest(actions)


@kernel
def choose(table: Any, secret: Any, rules: Any, policy: PolicyState) -> int:
    _begin(table, secret, policy)
    advice = _ask_stage(table, secret, rules, policy)
    if rarely(count(advice) != 1):
        return _settle(table, secret, rules, policy, advice)
    return lowest(advice)


@kernel
def weigh(table: Any, secret: Any, rules: Any, policy: PolicyState, odds: ActionScores) -> None:
    """Fill `odds` with the exact probability that `choose` returns each action."""
    clear(odds)
    _begin(table, secret, policy)
    undecided, policy.is_weighing = 1.0, True
    while undecided > 0:
        advice = _next_advice(table, secret, rules, policy)
        chance = 1.0
        if advice & BY_CHANCE:
            chance = min(policy.chance, 1.0) if policy.chance > 0 else 0.0
        actions = _first_listed(policy, advice & ~BY_CHANCE)
        for action in members(actions):
            odds.of[action] += undecided * chance / count(actions)
        undecided *= 1 - chance
        policy.rule += 1
    policy.is_weighing = False


@entry
def weigh_decision(state: Any, rules: Any, policy: PolicyState, odds: ActionScores) -> None:
    weigh(state.table, state.secrets[state.table.seat], rules, policy, odds)
