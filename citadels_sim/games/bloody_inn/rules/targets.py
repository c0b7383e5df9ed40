"""Whom an action can bribe, kill or bury, and what becomes of them. The accomplices are played afterwards."""

from citadels_sim.engine.components.piles import add, remove
from citadels_sim.engine.events import note
from citadels_sim.engine.machine import Seat, ask
from citadels_sim.games.bloody_inn.narration import Event
from citadels_sim.games.bloody_inn.options import Rules
from citadels_sim.games.bloody_inn.rules.money import earn
from citadels_sim.games.bloody_inn.rules.piles import join_hand
from citadels_sim.games.bloody_inn.rules.rooms import rooms_of, vacate
from citadels_sim.games.bloody_inn.rules.triggers import set_off
from citadels_sim.games.bloody_inn.state import Player, State, Table
from citadels_sim.games.bloody_inn.words import (
    NO_CARD,
    PEASANT,
    Decision,
    Kind,
    Move,
    Next,
    Power,
    Room,
    Source,
    Trigger,
)
from citadels_sim.jit.bits import Mask, below, bit, has, lowest, only_if, several
from citadels_sim.jit.kernels import kernel
from citadels_sim.jit.memory import places_of

_PEASANTS, _PEASANTS_WITH_BREWERY = 2, 4


@kernel
def most_rank(player: Player, move: int) -> int:
    """That one action can pay for. A card cannot help to build itself."""
    helpers = max(0, player.hand.cards - 1) if move == Move.BUILD else player.hand.cards
    return helpers + player.discount[move]


@kernel
def seats_with_space(table: Table, rules: Rules) -> Mask:
    return below(rules.seats) & ~places_of(table.space, 0)


@kernel
def peasant_limit(player: Player) -> int:
    return _PEASANTS_WITH_BREWERY if has(player.powers, Power.BREWERY) else _PEASANTS


@kernel
def targets_of(table: Table, rules: Rules, move: int) -> Mask:
    """What the deciding seat could begin an action on."""
    player = table.players[table.seat]
    affordable = rules.up_to_rank[most_rank(player, move)]
    peasant = only_if(table.bistro > 0, bit(PEASANT))
    if move == Move.BRIBE:
        return table.lodgers & affordable | peasant
    if move == Move.BUILD:
        return player.hand.kinds & rules.with_annex & affordable
    if move == Move.KILL:
        return table.lodgers & affordable | only_if(rules.kill_peasants, peasant)
    return only_if(seats_with_space(table, rules) != 0, player.corpses.kinds & affordable)


@kernel
def count_target(table: Table, rules: Rules, card: Kind) -> None:
    table.action.targets += 1
    table.action.rank += rules.rank[card]


@kernel
def _offer_more(state: State, rules: Rules, decision: int, power: int, cards: Mask) -> int:
    """A Store, Butcher's Shop or Crypt adds targets for as long as the sum of their ranks can be paid."""
    table, action = state.table, state.table.action
    if has(table.players[table.seat].powers, power):
        affordable = cards & rules.up_to_rank[action.most_rank - action.rank]
        if affordable:
            ask(state, table.seat, decision, affordable | bit(NO_CARD))
            return Next.WAIT
    return Next.PAY


@kernel
def name_victim(state: State, rules: Rules, card: Kind) -> int:
    """The answer to `bribe` or `kill`."""
    table = state.table
    if card == PEASANT:
        return _hire(state, rules) if table.action.move == Move.BRIBE else _kill_peasant(state, rules)
    if card == NO_CARD:
        return Next.PAY
    rooms = rooms_of(table, card)
    if several(rooms):
        table.action.card = card
        ask(state, table.seat, Decision.ROOM, rooms)
        return Next.WAIT
    return take_from_room(state, rules, lowest(rooms))


@kernel
def _hire(state: State, rules: Rules) -> int:
    table, player = state.table, state.table.players[state.table.seat]
    table.bistro -= 1
    join_hand(player, rules, PEASANT)
    count_target(table, rules, PEASANT)
    note(state, Event.HIRE, (table.seat,))
    if (table.bistro > 0) & (table.action.targets < peasant_limit(player)):
        ask(state, table.seat, Decision.BRIBE, bit(PEASANT) | bit(NO_CARD))
        return Next.WAIT
    return Next.END_ACTION


@kernel
def _kill_peasant(state: State, rules: Rules) -> int:
    table = state.table
    table.bistro -= 1
    add(table.players[table.seat].corpses, PEASANT)
    state.tallies[table.seat].kills += 1
    note(state, Event.KILL_PEASANT, (table.seat,))
    set_off(state, rules, Trigger.KILL, table.seat, PEASANT)
    return Next.END_ACTION


@kernel
def take_from_room(state: State, rules: Rules, room: Room) -> int:
    table, seat = state.table, state.table.seat
    guest = vacate(table, rules, room)
    count_target(table, rules, guest)
    if table.action.move == Move.BRIBE:
        join_hand(table.players[seat], rules, guest)
        table.action.used[guest] += 1  # too late to help with this action
        note(state, Event.BRIBE, (seat, guest, room))
        set_off(state, rules, Trigger.BRIBE, seat, guest)
        return _offer_more(state, rules, Decision.BRIBE, Power.STORE, table.lodgers)
    add(table.players[seat].corpses, guest)
    state.tallies[seat].kills += 1
    note(state, Event.KILL, (seat, guest, room))
    set_off(state, rules, Trigger.KILL, seat, guest)
    return _offer_more(state, rules, Decision.KILL, Power.BUTCHERS_SHOP, table.lodgers)


@kernel
def name_corpse(state: State, rules: Rules, card: Kind) -> int:
    if card == NO_CARD:
        return Next.PAY
    state.table.action.card = card
    sites = seats_with_space(state.table, rules)
    if several(sites):
        ask(state, state.table.seat, Decision.SITE, sites)
        return Next.WAIT
    return bury(state, rules, lowest(sites))


@kernel
def bury(state: State, rules: Rules, owner: Seat) -> int:
    table, seat, corpse = state.table, state.table.seat, state.table.action.card
    corpses, money = table.players[seat].corpses, rules.money[corpse]
    remove(corpses, corpse)
    count_target(table, rules, corpse)
    table.space[owner] -= 1
    table.players[owner].buried += 1
    state.tallies[seat].burials += 1
    note(state, Event.BURY, (seat, corpse, owner))
    if owner == seat:
        earn(state, rules, seat, money, Source.BURIAL)
    else:
        earn(state, rules, seat, money // 2, Source.BURIAL)
        earn(state, rules, owner, money // 2, Source.BURIAL)
    set_off(state, rules, Trigger.BURY, seat, corpse)
    others = only_if(seats_with_space(table, rules) != 0, corpses.kinds)
    return _offer_more(state, rules, Decision.BURY, Power.CRYPT, others)
