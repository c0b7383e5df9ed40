"""What each annex is likely to be worth, in francs, for scripts to read. No rule depends on it.

The going rates are estimates, fitted to `balanced` play with the game's own cards and then rounded.
They are applied once, before play, for every number of rounds left and of empty graves.
"""

import numpy as np
from numpy.typing import NDArray

from citadels_sim.games.bloody_inn.options import AMPLE_SPACE, FAR_OFF, Rules
from citadels_sim.games.bloody_inn.words import Kind, Power
from citadels_sim.jit.bits import has, members

_ACCOMPLICE = 2.0  # spent on a bribe or a build
_GRAVE = 5.5  # that will be filled
_BURIALS_A_ROUND = 1 / 3
_ANNEXES_OF_A_COLOUR = 1.6  # with the one being built
_SHARE_IN_LAST_EXIT = 0.55  # of the guests in play
_CHECKS_A_GUEST = 0.15  # at the end, for each guest in play
_EACH_ROUND = {
    Power.PARLOR: 0.1,
    Power.WORKSHOP: 0.15,
    Power.CELLAR: 0.1,
    Power.BREWERY: 0.3,
    Power.CHAPEL: 0.4,
    Power.DISTILLERY: 0.4,
    Power.ROOM: 1.0,
    Power.ROOM_SERVICE: 1.5,
}
_ANY_EFFECT = 1.0  # each round, whatever the effect is
_MOST = np.iinfo(np.int8).max


def appraise(rules: Rules) -> None:
    rounds, space = np.ogrid[: FAR_OFF + 1, : AMPLE_SPACE + 1]
    graves_wanted = np.maximum(0, 1 + _BURIALS_A_ROUND * rounds - space)
    outlooks = np.asarray(rules.outlooks)
    for card in members(int(rules.with_annex)):
        rank = int(rules.rank[card])
        worth = _income(rules, card, rounds) + _GRAVE * np.minimum(graves_wanted, rank)
        for field, accomplices in [("if_built", rank), ("if_bribed", 2 * rank)]:
            outlooks[field][..., card] = np.clip(np.rint(worth - _ACCOMPLICE * accomplices), 0, _MOST)


def _income(rules: Rules, card: Kind, rounds: NDArray[np.int64]) -> NDArray[np.float64]:
    powers, amount = list(map(Power, members(int(rules.powers[card])))), int(rules.amount[card])
    each_round = sum(amount if power == Power.GARDENS else _EACH_ROUND.get(power, 0) for power in powers)
    each_round += _ANY_EFFECT * has(rules.with_effect, card)
    paid = sum(amount * _times_paid(rules, card, power) for power in powers)
    return int(rules.at_once[card]) + min(paid, int(rules.cash_cap)) + float(each_round) * rounds


def _times_paid(rules: Rules, card: Kind, power: Power) -> float:
    """How many of its `amount` an annex that counts something is likely to pay."""
    guests = rules.guests
    in_play = int(guests.cards) - int(rules.guests_removed)
    match power:
        case Power.PER_ANNEX:
            return _ANNEXES_OF_A_COLOUR
        case Power.PER_EXIT:
            alike = sum(
                int(guests.copies[each]) for each in members(int(rules.of_colour[rules.colour[card]]))
            )
            return _SHARE_IN_LAST_EXIT * in_play * alike / int(guests.cards)
        case Power.GREENHOUSE:
            return _CHECKS_A_GUEST * in_play / int(rules.seats)
    return 0
