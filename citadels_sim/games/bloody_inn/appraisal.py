"""What each annex is likely to be worth, in francs, for scripts to read. No rule depends on it.

The going rates are estimates, fitted to `balanced` play with the game's own cards. They are applied
once, before play, for every number of rounds left and of empty graves.
"""

import numpy as np
from numpy.typing import NDArray

from citadels_sim.engine.bits import members
from citadels_sim.games.bloody_inn.options import AMPLE_SPACE, FAR_OFF, Rules
from citadels_sim.games.bloody_inn.words import Kind, Power

R = dict(
    parlor=0.05, workshop=0.15, cellar=0.00, brewery=0.34, chapel=0.36, distillery=0.37, room=1.08, service=1.53,
    alike=1.62, exit=0.54, checks=0.02, graves=0.32, last_graves=0.99, first_grave=5.07, grave=5.87, build=1.73, bribe=2.40, gardens=0.99,
)


def appraise(rules: Rules) -> None:
    rounds, space = np.ogrid[: FAR_OFF + 1, : AMPLE_SPACE + 1]
    wanted = np.maximum(0, R["graves"] * rounds + R["last_graves"] - space)
    outlooks = np.asarray(rules.outlooks)
    for card in members(int(rules.with_annex)):
        rank = int(rules.rank[card])
        graves = np.minimum(wanted, rank) * np.where(space == 0, R["first_grave"], R["grave"])
        built = _income(rules, card, rounds) + graves - R["build"] * rank
        outlooks["if_built"][..., card] = np.clip(np.rint(built), 0, 127)
        outlooks["if_bribed"][..., card] = np.clip(np.rint(built - R["bribe"] * rank), 0, 127)


def _income(rules: Rules, card: Kind, rounds: NDArray[np.int64]) -> NDArray[np.float64]:
    power, amount, cap = Power(rules.power[card]), int(rules.amount[card]), int(rules.cash_cap)
    in_play = int(rules.guests.cards) - int(rules.guests_removed)
    of_its_colour = in_play / int(rules.guests.cards) * sum(int(rules.guests.copies[k]) for k in members(int(rules.of_colour[rules.colour[card]])))
    once = {
        Power.PER_ANNEX: amount * R["alike"],
        Power.PER_EXIT: min(cap, amount * R["exit"] * of_its_colour),
        Power.GREENHOUSE: min(cap, amount * R["checks"] * in_play / int(rules.seats)),
    }
    each_round = {Power.PARLOR:R["parlor"],Power.WORKSHOP:R["workshop"],Power.CELLAR:R["cellar"],Power.BREWERY:R["brewery"],Power.CHAPEL:R["chapel"],Power.DISTILLERY:R["distillery"],Power.ROOM:R["room"],Power.ROOM_SERVICE:R["service"],Power.GARDENS:amount*R["gardens"]}
    return float(rules.at_once[card]) + once.get(power, 0.0) + each_round.get(power, 0.0) * rounds
