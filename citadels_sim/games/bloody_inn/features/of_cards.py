"""Features of a card. The option `none` has 0 for each."""

from citadels_sim.engine.bits import has
from citadels_sim.engine.memory import select
from citadels_sim.games.bloody_inn.features.common import FEATURES, me, outlook
from citadels_sim.games.bloody_inn.features.murders import quick_victims, slow_victims
from citadels_sim.games.bloody_inn.options import Rules
from citadels_sim.games.bloody_inn.rules.accomplices import stays_after
from citadels_sim.games.bloody_inn.rules.annexes import pays_at_once
from citadels_sim.games.bloody_inn.state import Secret, Table
from citadels_sim.games.bloody_inn.words import NO_CARD, Decision, Kind

feature = FEATURES.of("card")


@feature
def rank(table: Table, secret: Secret, rules: Rules, card: Kind) -> int:
    """Its rank."""
    return rules.rank[card]


@feature
def money(table: Table, secret: Secret, rules: Rules, card: Kind) -> int:
    """Its pocket money."""
    return rules.money[card]


@feature
def has_annex(table: Table, secret: Secret, rules: Rules, card: Kind) -> bool:
    """It can be built."""
    return has(rules.with_annex, card)


@feature
def at_once(table: Table, secret: Secret, rules: Rules, card: Kind) -> int:
    """The francs that its annex would pay you when built."""
    return pays_at_once(me(table), rules, card)


@feature
def profit(table: Table, secret: Secret, rules: Rules, card: Kind) -> int:
    """The likely worth of its annex in francs, space included, less the cost of building it and, in `bribe`,
    of bribing it. Never below 0."""
    likely = outlook(table, rules)
    return select(table.decision == Decision.BRIBE, likely.if_bribed[card], likely.if_built[card])


@feature
def stays(table: Table, secret: Secret, rules: Rules, card: Kind) -> bool:
    """In `pay`, it would stay in your hand."""
    return stays_after(me(table), rules, table.action.move, card) & (card != NO_CARD)


@feature
def quick(table: Table, secret: Secret, rules: Rules, card: Kind) -> bool:
    """Your hand could kill this guest now and bury the corpse tonight."""
    return has(quick_victims(table, rules), card)


@feature
def slow(table: Table, secret: Secret, rules: Rules, card: Kind) -> bool:
    """You could kill this guest unseen by the police, and bury the corpse tomorrow with more peasants."""
    return has(slow_victims(table, rules), card)
