"""How a strategy is asked for a choice.

For each kind of decision a strategy is a chain of links, such as a script's rules and then its parent's.
A link's code, `advise(table, secret, rules, mind)`, returns the options that its first applicable
rule likes equally well, or none. It leaves `chance` and ties to the code here, so the same compiled
link gives both a choice and the exact probability of every choice. Past the last link, any option will do.
"""

from typing import Any

from citadels_sim.engine.bits import Mask, count, lowest, members, several
from citadels_sim.engine.features import MAX_SHEETS, Sheet
from citadels_sim.engine.kernels import entry, kernel
from citadels_sim.engine.luck import Stream, draw_fraction, draw_member
from citadels_sim.engine.memory import at, call, clear
from citadels_sim.engine.records import Address, Int16, Record, Row, row

MAX_DECISIONS = 32
MAX_RULES = 100  # in one link
MAX_SLOTS = 100
MAX_LISTED = 1000


class Link(Record):
    """Everything here is run-time data: changing it compiles nothing."""

    advise: Address  # 0 if the link is one plain priority list
    parent: Address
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
    allowed: Mask  # the legal options, less those that a rule has avoided
    link: Address
    rule: int  # going in, the first rule to try; coming out, the one that applies
    chance: float
    sheets: Row[Sheet] = row(MAX_SHEETS)


@kernel
def _begin(table: Any, secret: Any, mind: Mind) -> None:
    mind.allowed = secret.legal
    mind.link = at(Chains, mind.chains).first[table.decision]
    mind.rule = 0


@kernel
def _first_listed(link: Link, rule: int, options: Mask) -> Mask:
    for place in range(link.list_start[rule], link.list_start[rule + 1]):
        if options & link.listed[place]:
            return options & link.listed[place]
    return options


@kernel
def _next_advice(table: Any, secret: Any, rules: Any, mind: Mind) -> Mask:
    mind.chance = 1.0
    while mind.link:
        link = at(Link, mind.link)
        if link.advise:
            options = call(link.advise, table, secret, rules, mind)
        else:
            options = mind.allowed & link.named[0]
        if options:
            return _first_listed(link, mind.rule, options) if several(options) else options
        mind.link = link.parent
        mind.rule = 0
    return mind.allowed


@kernel
def choose(table: Any, secret: Any, rules: Any, mind: Mind) -> int:
    _begin(table, secret, mind)
    while True:
        options = _next_advice(table, secret, rules, mind)
        if mind.chance >= 1 or draw_fraction(mind.luck) < mind.chance:
            return draw_member(mind.luck, options) if several(options) else lowest(options)
        mind.rule += 1


@kernel
def weigh(table: Any, secret: Any, rules: Any, mind: Mind, odds: Sheet) -> None:
    """The exact probability that `choose` returns each option."""
    clear(odds)
    _begin(table, secret, mind)
    undecided = 1.0
    while undecided > 0:
        options = _next_advice(table, secret, rules, mind)
        chance = min(mind.chance, 1.0) if mind.chance > 0 else 0.0
        for option in members(options):
            odds.of[option] += undecided * chance / count(options)
        undecided *= 1 - chance
        mind.rule += 1


@entry
def weigh_decision(state: Any, rules: Any, mind: Mind, odds: Sheet) -> None:
    weigh(state.table, state.secrets[state.table.seat], rules, mind, odds)
