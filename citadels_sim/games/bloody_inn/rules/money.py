"""Cash, its cap, and checks."""

from citadels_sim.engine.events import note
from citadels_sim.engine.machine import Seat, ask
from citadels_sim.games.bloody_inn.narration import Event
from citadels_sim.games.bloody_inn.options import Overflow, Rules
from citadels_sim.games.bloody_inn.state import Player, State
from citadels_sim.games.bloody_inn.words import CHECK, Decision, Exchange, Next
from citadels_sim.jit.bits import Mask, bit, has, only_if
from citadels_sim.jit.kernels import kernel


@kernel
def wealth(player: Player) -> int:
    return player.cash + CHECK * player.checks


@kernel
def earn(state: State, rules: Rules, seat: Seat, francs: int, source: int) -> None:
    if state.log and francs:
        note(state, Event.EARN, (seat, francs, source))
    add_cash(state, rules, seat, francs)


@kernel
def add_cash(state: State, rules: Rules, seat: Seat, francs: int) -> None:
    player = state.table.players[seat]
    player.cash += francs
    if player.cash > rules.cash_cap:
        _overflow(state, rules, seat)


@kernel
def _overflow(state: State, rules: Rules, seat: Seat) -> None:
    player = state.table.players[seat]
    if rules.overflow == Overflow.LOST:
        excess = player.cash - rules.cash_cap
        player.cash = rules.cash_cap
        state.tallies[seat].lost_to_cap += excess
        note(state, Event.OVERFLOW, (seat, excess))
        return
    checks, full_purse = 0, rules.cash_cap // CHECK
    while player.cash > rules.cash_cap:
        player.cash -= CHECK * full_purse
        checks += full_purse
    player.checks += checks
    note(state, Event.BANK, (seat, checks))


@kernel
def exchanges(player: Player, rules: Rules) -> Mask:
    can_sell = (player.checks > 0) & (player.cash + CHECK <= rules.cash_cap)
    return only_if(player.cash >= CHECK, bit(Exchange.BUY)) | only_if(can_sell, bit(Exchange.SELL))


@kernel
def launder(state: State, rules: Rules, exchange: int) -> int:
    """One action changes any number of checks, all in one direction."""
    if exchange == Exchange.STOP:
        return Next.END_ACTION
    seat = state.table.seat
    player, is_buying = state.table.players[seat], exchange == Exchange.BUY
    player.checks += 1 if is_buying else -1
    player.cash -= CHECK if is_buying else -CHECK
    note(state, Event.BUY_CHECK if is_buying else Event.SELL_CHECK, (seat,))
    if not has(exchanges(player, rules), exchange):
        return Next.END_ACTION
    ask(state, seat, Decision.LAUNDER, bit(exchange) | bit(Exchange.STOP))
    return Next.WAIT
