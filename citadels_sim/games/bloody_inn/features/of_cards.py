"""Features of a card. The action `none` has 0 for each."""

from citadels_sim.games.bloody_inn.features.common import FEATURES, me, outlook
from citadels_sim.games.bloody_inn.features.murders import quick_victims, slow_victims
from citadels_sim.games.bloody_inn.options import Rules
from citadels_sim.games.bloody_inn.rules.accomplices import stayers
from citadels_sim.games.bloody_inn.rules.annexes import pays_at_once
from citadels_sim.games.bloody_inn.state import Secret, Table
from citadels_sim.games.bloody_inn.words import PEASANT, Decision, Kind
from citadels_sim.jit.bits import Mask, bit, has, highest
from citadels_sim.jit.memory import select

feature, of_cards = FEATURES.of("card"), FEATURES.set_of("card")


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


@of_cards
def stays(table: Table, secret: Secret, rules: Rules) -> Mask:
    """In `pay`, it would stay in your hand."""
    return stayers(me(table), rules, table.action.move)


@of_cards
def quick(table: Table, secret: Secret, rules: Rules) -> Mask:
    """Your hand could kill this guest now, and bury the corpse tonight."""
    return quick_victims(table, rules)


@of_cards
def slow(table: Table, secret: Secret, rules: Rules) -> Mask:
    """You could kill this guest unseen by the police, and bury the corpse under your own annex tomorrow,
    with more peasants."""
    return slow_victims(table, rules)


@of_cards
def prey(table: Table, secret: Secret, rules: Rules) -> Mask:
    """It is `quick` or `slow`, and no such guest ranks higher."""
    victims = quick_victims(table, rules) | slow_victims(table, rules)
    return victims & rules.of_rank[rules.rank[highest(victims | bit(PEASANT))]]
