"""How a strategy is asked for a choice.

For each kind of decision a strategy is a chain of links, such as a script's rules, then its parent's, and
last a link that likes everything. A link's code, `advise(table, secret, rules, mind)`, returns the options
that its first applicable rule likes equally well, or none. It leaves `chance` and ties to the code here, so
the same compiled link gives both a choice and the exact probability of every choice.
"""

from typing import Any

from citadels_sim.engine.bits import MAX_MEMBERS, Mask, count, lowest, members, several
from citadels_sim.engine.kernels import entry, kernel
from citadels_sim.engine.luck import Stream, draw_fraction, draw_member
from citadels_sim.engine.memory import at, call, clear, rarely
from citadels_sim.engine.records import Address, Int16, Record, Row, row

MAX_DECISIONS = 64
MAX_RULES = 100  # in one link
MAX_SLOTS = 100
MAX_LISTED = 1000
BY_CHANCE = -(1 << 63)  # added to advice that is taken only with the probability `mind.chance`


class Sheet(Record):
    """A number for each option."""

    of: Row[float] = row(MAX_MEMBERS + 1)


class Link(Record):
    """Everything here is run-time data: changing it compiles nothing."""

    advise: Address
    parent: Address
    content: Address  # what a link that is code, not rules, works from
    named: Row[Mask] = row(MAX_RULES)  # the options that each rule is about
    list_start: Row[Int16] = row(MAX_RULES + 1)  # each rule's stretch of `listed`
    numbers: Row[float] = row(MAX_SLOTS)  # the parameters that the rules read
    words: Row[Mask] = row(MAX_SLOTS)  # the options that each `is_…` is true of
    listed: Row[Mask] = row(MAX_LISTED)  # priority lists, best first


class Chains(Record):
    first: Row[Address] = row(MAX_DECISIONS)


class Mind(Record):
    """A strategy's working memory, one for each seat and thread."""

    luck: Stream
    chains: Address
    desk: Address  # the thread's room for links that are code
    allowed: Mask  # the legal options, less those that a rule has avoided
    link: Address
    rule: int  # going in, the first rule to try; coming out, the one that applies
    chance: float
    sheet: Sheet  # for the link that is being asked to work on


@kernel
def _begin(table: Any, secret: Any, mind: Mind) -> None:
    mind.allowed = secret.legal
    mind.link = at(Chains, mind.chains).first[table.decision]
    mind.rule = 0


@entry
def follow_list(table: Address, secret: Address, rules: Address, mind: Mind) -> Mask:
    """The code of a link that is one plain priority list. It serves every game, and every list."""
    return mind.allowed & at(Link, mind.link).named[0]


@kernel
def _ask_link(table: Any, secret: Any, rules: Any, mind: Mind) -> int:
    """The link and the options are in the mind too, but a script gets them sooner as further arguments."""
    link = at(Link, mind.link)
    return call(link.advise, table, secret, rules, mind, link, mind.allowed)


@kernel
def _or_inherited(table: Any, secret: Any, rules: Any, mind: Mind, advice: int) -> int:
    """The advice, or if there is none, that of the first link up the chain that has some."""
    while not advice:
        mind.link = at(Link, mind.link).parent
        mind.rule = 0
        advice = _ask_link(table, secret, rules, mind)
    return advice


@kernel
def _next_advice(table: Any, secret: Any, rules: Any, mind: Mind) -> int:
    return _or_inherited(table, secret, rules, mind, _ask_link(table, secret, rules, mind))


@kernel
def _first_listed(mind: Mind, options: Mask) -> Mask:
    link = at(Link, mind.link)
    place = link.list_start[mind.rule]
    while place != link.list_start[mind.rule + 1]:
        if options & link.listed[place]:
            return options & link.listed[place]
        place += 1
    return options


@kernel
def _settle(table: Any, secret: Any, rules: Any, mind: Mind, advice: int) -> int:
    """Choose when the first link's advice is silent, left to chance or tied."""
    if rarely(advice <= 0):
        advice = _or_inherited(table, secret, rules, mind, advice)
        while advice & BY_CHANCE and not draw_fraction(mind.luck) < mind.chance:
            mind.rule += 1
            advice = _next_advice(table, secret, rules, mind)
        advice &= ~BY_CHANCE
        if not several(advice):
            return lowest(advice)
    options = _first_listed(mind, advice)
    return draw_member(mind.luck, options) if several(options) else lowest(options)


@kernel
def choose(table: Any, secret: Any, rules: Any, mind: Mind) -> int:
    _begin(table, secret, mind)
    advice = _ask_link(table, secret, rules, mind)
    if rarely(count(advice) != 1):
        return _settle(table, secret, rules, mind, advice)
    return lowest(advice)


@kernel
def weigh(table: Any, secret: Any, rules: Any, mind: Mind, odds: Sheet) -> None:
    """The exact probability that `choose` returns each option."""
    clear(odds)
    _begin(table, secret, mind)
    undecided = 1.0
    while undecided > 0:
        advice = _next_advice(table, secret, rules, mind)
        chance = 1.0
        if advice & BY_CHANCE:
            chance = min(mind.chance, 1.0) if mind.chance > 0 else 0.0
        options = _first_listed(mind, advice & ~BY_CHANCE)
        for option in members(options):
            odds.of[option] += undecided * chance / count(options)
        undecided *= 1 - chance
        mind.rule += 1


@entry
def weigh_decision(state: Any, rules: Any, mind: Mind, odds: Sheet) -> None:
    weigh(state.table, state.secrets[state.table.seat], rules, mind, odds)
