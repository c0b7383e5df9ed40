"""The measures of a game's length and leader, and the intervention that finds what a guest is worth."""

from citadels_sim.engine.machine import Seat
from citadels_sim.engine.optional.observers import Intervention, Progress, round_number
from citadels_sim.engine.rng import Key
from citadels_sim.games.bloody_inn.options import Rules
from citadels_sim.games.bloody_inn.rules.money import wealth
from citadels_sim.games.bloody_inn.rules.night import offer_actions
from citadels_sim.games.bloody_inn.rules.piles import join_hand
from citadels_sim.games.bloody_inn.state import State, Table
from citadels_sim.games.bloody_inn.words import Decision, Kind
from citadels_sim.jit.bits import Mask
from citadels_sim.jit.kernels import entry, kernel


@entry
def _give(state: State, rules: Rules, seat: Seat, card: Kind, key: Key) -> None:
    join_hand(state.table.players[seat], rules, card)
    if state.table.decision == Decision.ACTION:
        offer_actions(state, rules)


@kernel
def _wealth_of(table: Table, seat: Seat) -> int:
    return wealth(table.players[seat])


@kernel
def _built(table: Table, seat: Seat) -> Mask:
    return table.players[seat].annexes.kinds


PROGRESS = Progress("rounds", round_number, _wealth_of)
INTERVENTION = Intervention(
    help="One player starts with an extra copy of the guest as an accomplice.",
    kind="card",
    file="cards",
    cost_name="rank",
    cost=lambda card: card["rank"],
    give=_give,
    played=_built,
    played_help="its annex is built",
    cost_column="rank",
    can_be_played=lambda card: card["annex"] is not None,
)
