"""How a strategy is asked for a choice.

For each kind of decision a strategy is a chain of stages, such as a script's rules, then its parent's, and
last a stage that likes everything. A stage's code, `advise(table, secret, rules, policy)`, returns the options
that its first applicable rule likes equally well, or none. It leaves `chance` and ties to the code here, so
the same compiled stage gives both a choice and the exact probability of every choice.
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
BY_CHANCE = -(1 << 63)  # added to advice that is taken only with the probability `policy.chance`


class ActionScores(Record):
    """A number for each option."""

    of: Row[float] = row(MAX_MEMBERS + 1)


class PolicyStage(Record):
    """Everything here is run-time data: changing it compiles nothing."""

    advise: Address
    parent: Address
    content: Address  # what a stage that is code, not rules, works from
    named: Row[Mask] = row(MAX_RULES)  # the options that each rule is about
    list_start: Row[Int16] = row(MAX_RULES + 1)  # each rule's stretch of `listed`
    numbers: Row[float] = row(MAX_SLOTS)  # the parameters that the rules read
    words: Row[Mask] = row(MAX_SLOTS)  # the options that each `is_…` is true of
    listed: Row[Mask] = row(MAX_LISTED)  # priority lists, best first


class PolicyTable(Record):
    first: Row[Address] = row(MAX_DECISIONS)


class PolicyState(Record):
    """A strategy's working memory, one for each seat and thread."""

    rng: Stream
    policy_table: Address
    scratch: Address  # the thread's room for stages that are code
    allowed: Mask  # the legal options, less those that a rule has avoided
    stage: Address
    rule: int  # going in, the first rule to try; coming out, the one that applies
    chance: float
    scores: ActionScores  # for the stage that is being asked to work on


@kernel
def _begin(table: Any, secret: Any, policy: PolicyState) -> None:
    policy.allowed = secret.legal
    policy.stage = at(PolicyTable, policy.policy_table).first[table.decision]
    policy.rule = 0


@entry
def follow_list(table: Address, secret: Address, rules: Address, policy: PolicyState) -> Mask:
    """The code of a stage that is one plain priority list. It serves every game, and every list."""
    return policy.allowed & at(PolicyStage, policy.stage).named[0]


@kernel
def _ask_stage(table: Any, secret: Any, rules: Any, policy: PolicyState) -> int:
    """The stage and the options are in the policy too, but a script gets them sooner as further arguments."""
    stage = at(PolicyStage, policy.stage)
    return call(stage.advise, table, secret, rules, policy, stage, policy.allowed)


@kernel
def _or_inherited(table: Any, secret: Any, rules: Any, policy: PolicyState, advice: int) -> int:
    """The advice, or if there is none, that of the first stage up the chain that has some."""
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
    """Choose when the first stage's advice is silent, left to chance or tied."""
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
    """The exact probability that `choose` returns each option."""
    clear(odds)
    _begin(table, secret, policy)
    undecided = 1.0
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


@entry
def weigh_decision(state: Any, rules: Any, policy: PolicyState, odds: ActionScores) -> None:
    weigh(state.table, state.secrets[state.table.seat], rules, policy, odds)
