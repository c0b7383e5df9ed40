"""What an annex is likely to be worth, in francs.

The going rates below are estimates. They were fitted to `balanced` play with the game's own cards.
"""

from citadels_sim.engine.bits import Mask, members
from citadels_sim.engine.kernels import kernel
from citadels_sim.engine.memory import select
from citadels_sim.games.bloody_inn.features.common import me, rounds_to_come
from citadels_sim.games.bloody_inn.options import Rules
from citadels_sim.games.bloody_inn.rules.annexes import pays_at_once
from citadels_sim.games.bloody_inn.state import Table
from citadels_sim.games.bloody_inn.words import Kind, Move, Power

NO_PROFIT = -99.0


@kernel
def income_of(table: Table, rules: Rules, card: Kind) -> float:
    power, amount = rules.power[card], rules.amount[card]
    in_exit = table.exit_stack.of_colour[rules.colour[card]] + table.unseen.of_colour[rules.colour[card]] * select(table.is_reshuffled, rules.tune[1], rules.tune[2])
    rounds = rounds_to_come(table, rules)
    checks = me(table).checks + rounds * rules.tune[3]
    return (
        pays_at_once(me(table), rules, card)
        + rules.tune[16 + power] * rounds
        + select(power == Power.PER_EXIT, amount * in_exit * rules.tune[4], 0.0)
        + select(power == Power.GREENHOUSE, amount * checks, 0.0)
    )


@kernel
def _space_worth(table: Table, rules: Rules, card: Kind) -> float:
    space = table.space[table.seat]
    wanted = max(0.0, rules.tune[5] * rounds_to_come(table, rules) + rules.tune[10] - space)
    return min(wanted, 1.0 * rules.rank[card]) * select(space == 0, rules.tune[6], rules.tune[7])


@kernel
def _lost(table: Table, rules: Rules, move: int, card: Kind) -> int:
    player = me(table)
    return max(0, rules.rank[card] - player.discount[move] - player.hand.of_colour[move])


@kernel
def profit_of(table: Table, rules: Rules, card: Kind, must_bribe: bool) -> float:
    lost = _lost(table, rules, Move.BUILD, card) + must_bribe * _lost(table, rules, Move.BRIBE, card)
    return income_of(table, rules, card) + _space_worth(table, rules, card) - rules.tune[8] * lost


@kernel
def best_profit(table: Table, rules: Rules, cards: Mask, must_bribe: bool) -> float:
    best = NO_PROFIT
    for card in members(cards & rules.with_annex):
        profit = profit_of(table, rules, card, must_bribe)
        best = select(profit > best, profit, best)
    return best
