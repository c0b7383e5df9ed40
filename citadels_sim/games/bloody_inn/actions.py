"""The actions of the night, with their targets, accomplices and annexes."""

from citadels_sim.games.bloody_inn.holdings import (
    after_building,
    earn,
    join_hand,
    leave_hand,
    of_same_colour,
    rooms_of,
    send_away,
    set_off,
    unserved_rooms,
    vacate,
)
from citadels_sim.games.bloody_inn.options import Rules
from citadels_sim.games.bloody_inn.state import (
    NO_CARD,
    PEASANT,
    Decision,
    Event,
    Kind,
    Move,
    Next,
    Player,
    Power,
    Room,
    Source,
    State,
    Table,
    Trigger,
)
from citadels_sim.kit import ask, below, bit, has, kernel, lowest, members, note
from citadels_sim.kit.advanced import Mask, Seat, add, only_if, places_of, remove, several

# Whom an action can bribe, kill or bury, and what becomes of them. The accomplices are played afterwards.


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


# Building, and what annexes pay.


@kernel
def name_builder(state: State, rules: Rules, card: Kind) -> int:
    table, player = state.table, state.table.players[state.table.seat]
    leave_hand(player, rules, card)
    count_target(table, rules, card)
    table.action.card, table.action.playable = card, player.hand.kinds
    return Next.PAY


@kernel
def raise_annex(state: State, rules: Rules) -> int:
    """It acts only now that it is paid for."""
    table, seat, card = state.table, state.table.seat, state.table.action.card
    note(state, Event.BUILD, (seat, card))
    earn(state, rules, seat, pays_at_once(table.players[seat], rules, card), Source.ANNEX)
    add_annex(table, rules, seat, card)
    after_building(state, rules, seat, card)
    if has(rules.powers[card], Power.ROOM) and table.white_rooms:
        ask(state, seat, Decision.KEY, table.white_rooms)
        return Next.WAIT
    return _offer_service(state, rules)


@kernel
def _offer_service(state: State, rules: Rules) -> int:
    table = state.table
    if has(rules.powers[table.action.card], Power.ROOM_SERVICE) and unserved_rooms(table, rules):
        ask(state, table.seat, Decision.SERVE, unserved_rooms(table, rules))
        return Next.WAIT
    return Next.END_ACTION


@kernel
def pays_at_once(player: Player, rules: Rules, card: Kind) -> int:
    """For an annex that is about to be built."""
    with_itself = of_same_colour(player.annexes, rules, card) + 1
    return rules.at_once[card] + has(rules.powers[card], Power.PER_ANNEX) * rules.amount[card] * with_itself


@kernel
def add_annex(table: Table, rules: Rules, seat: Seat, card: Kind) -> None:
    player, powers = table.players[seat], rules.powers[card]
    add(player.annexes, card)
    table.space[seat] += rules.rank[card]
    counting = powers if rules.discounts_stack else powers & ~player.powers
    player.discount[Move.BRIBE] += has(counting, Power.PARLOR)
    player.discount[Move.BUILD] += has(counting, Power.WORKSHOP)
    player.discount[Move.BURY] += has(counting, Power.CELLAR)
    player.unwaged += has(counting, Power.DISTILLERY)
    player.garden_income += has(powers, Power.GARDENS) * rules.amount[card]
    player.powers |= powers


@kernel
def take_key(state: State, rules: Rules, room: Room) -> int:
    table = state.table
    table.white_rooms &= ~bit(room)
    table.players[table.seat].rooms |= bit(room)
    note(state, Event.KEY, (table.seat, room))
    return _offer_service(state, rules)


@kernel
def serve(state: State, room: Room) -> int:
    state.table.served_by[room] = state.table.seat
    note(state, Event.SERVE, (state.table.seat, room))
    return Next.END_ACTION


@kernel
def end_bonus_of(table: Table, rules: Rules, seat: Seat) -> int:
    player, francs = table.players[seat], 0
    annexes = player.annexes
    for card in members(annexes.kinds & rules.with_power[Power.PER_EXIT]):
        francs += annexes.copies[card] * rules.amount[card] * of_same_colour(table.exit_stack, rules, card)
    for card in members(annexes.kinds & rules.with_power[Power.GREENHOUSE]):
        francs += annexes.copies[card] * rules.amount[card] * player.checks
    return francs


# Paying for an action.


@kernel
def stayers(player: Player, rules: Rules, move: int) -> Mask:
    """The accomplices who return to the hand after this move."""
    everyone_stays = (move == Move.BURY) & has(player.powers, Power.CHAPEL)
    return rules.of_colour[move] | only_if(everyone_stays, below(NO_CARD))


@kernel
def call_accomplices(state: State, rules: Rules) -> int:
    """As many as the targets' rank. The player may stop short of that by up to the discount."""
    table, action = state.table, state.table.action
    least = action.rank - table.players[table.seat].discount[action.move]
    while action.played < action.rank:
        actions = action.playable | only_if(action.played >= least, bit(NO_CARD))
        if several(actions):
            ask(state, table.seat, Decision.PAY, actions)
            return Next.WAIT
        if actions == bit(NO_CARD):
            break
        _play(state, rules, lowest(actions))
    return Next.PAID


@kernel
def play_accomplice(state: State, rules: Rules, card: Kind) -> int:
    if card == NO_CARD:
        return Next.PAID
    _play(state, rules, card)
    return Next.PAY


@kernel
def _play(state: State, rules: Rules, card: Kind) -> None:
    table, action, player = state.table, state.table.action, state.table.players[state.table.seat]
    if has(stayers(player, rules, action.move), card):
        action.used[card] += 1  # accomplices are played together, so each counts once
        note(state, Event.PLAY, (table.seat, card))
    else:
        send_away(table, rules, card)
        note(state, Event.SPEND, (table.seat, card))
    action.played += 1
    action.playable &= ~only_if(action.used[card] == player.hand.copies[card], bit(card))


@kernel
def finish_paying(state: State, rules: Rules) -> int:
    return raise_annex(state, rules) if state.table.action.move == Move.BUILD else Next.END_ACTION
