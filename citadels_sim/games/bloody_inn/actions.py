"""The actions of the night, with their targets, accomplices and annexes."""

from citadels_sim.games.bloody_inn.holdings import (
    after_deed,
    earn,
    join_hand,
    leave_hand,
    of_same_colour,
    rank_with_discounts,
    rooms_of,
    send_away,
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
)
from citadels_sim.kit import ask, below, bit, has, kernel, lowest, members, note
from citadels_sim.kit.advanced import Mask, Seat, add, only_if, places_of, rarely, remove, several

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
def _within(table: Table, rules: Rules, move: int, cards: Mask, rank: int) -> Mask:
    """Those of the cards that this many accomplices can pay for."""
    if not rarely(rules.triggers != 0):
        return cards & rules.up_to_rank[rank]
    for card in members(cards):
        cards &= ~only_if(rank_with_discounts(table, rules, move, card) > rank, bit(card))
    return cards


@kernel
def targets_of(table: Table, rules: Rules, move: int) -> Mask:
    """What the deciding seat could begin an action on."""
    player = table.players[table.seat]
    reach, peasant = most_rank(player, move), only_if(table.bistro > 0, bit(PEASANT))
    if move == Move.BRIBE:
        return _within(table, rules, move, table.lodgers, reach) | peasant
    if move == Move.BUILD:
        return _within(table, rules, move, player.hand.kinds & rules.with_annex, reach)
    if move == Move.KILL:
        return _within(table, rules, move, table.lodgers, reach) | only_if(rules.kill_peasants, peasant)
    return only_if(
        seats_with_space(table, rules) != 0, _within(table, rules, move, player.corpses.kinds, reach)
    )


@kernel
def count_target(state: State, rules: Rules, card: Kind) -> None:
    """Before the card moves. It never needs more accomplices than there were when it was offered."""
    action, rank = state.table.action, int(rules.rank[card])
    if rarely(rules.triggers != 0):
        log = state.log
        rank = min(rank_with_discounts(state.table, rules, action.move, card), action.most_rank - action.rank)
        state.log = log  # as in `fire`
    action.targets += 1
    action.rank += rank


@kernel
def _offer_more(state: State, rules: Rules, decision: int, power: int, cards: Mask) -> int:
    """A Store, Butcher's Shop or Crypt adds targets for as long as the sum of their ranks can be paid."""
    table, action = state.table, state.table.action
    if has(table.players[table.seat].powers, power):
        log, affordable = state.log, _within(table, rules, action.move, cards, action.most_rank - action.rank)
        state.log = log  # as in `fire`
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
    table.action.targets += 1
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
    after_deed(state, rules, Move.KILL, PEASANT)
    return Next.END_ACTION


@kernel
def take_from_room(state: State, rules: Rules, room: Room) -> int:
    table, seat = state.table, state.table.seat
    count_target(state, rules, table.guest_in[room])
    guest = vacate(table, rules, room)
    if table.action.move == Move.BRIBE:
        join_hand(table.players[seat], rules, guest)
        table.action.used[guest] += 1  # too late to help with this action
        note(state, Event.BRIBE, (seat, guest, room))
        after_deed(state, rules, Move.BRIBE, guest)
        return _offer_more(state, rules, Decision.BRIBE, Power.STORE, table.lodgers)
    add(table.players[seat].corpses, guest)
    state.tallies[seat].kills += 1
    note(state, Event.KILL, (seat, guest, room))
    after_deed(state, rules, Move.KILL, guest)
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
    count_target(state, rules, corpse)
    remove(corpses, corpse)
    table.space[owner] -= 1
    table.players[owner].buried += 1
    state.tallies[seat].burials += 1
    note(state, Event.BURY, (seat, corpse, owner))
    if owner == seat:
        earn(state, rules, seat, money, Source.BURIAL)
    else:
        earn(state, rules, seat, money // 2, Source.BURIAL)
        earn(state, rules, owner, money // 2, Source.BURIAL)
    after_deed(state, rules, Move.BURY, corpse)
    others = only_if(seats_with_space(table, rules) != 0, corpses.kinds)
    return _offer_more(state, rules, Decision.BURY, Power.CRYPT, others)


# Building, and what annexes pay.


@kernel
def name_builder(state: State, rules: Rules, card: Kind) -> int:
    table, player = state.table, state.table.players[state.table.seat]
    count_target(state, rules, card)
    leave_hand(player, rules, card)
    table.action.card, table.action.playable = card, player.hand.kinds
    return Next.PAY


@kernel
def raise_annex(state: State, rules: Rules) -> int:
    """It acts only now that it is paid for."""
    table, seat, card = state.table, state.table.seat, state.table.action.card
    note(state, Event.BUILD, (seat, card))
    earn(state, rules, seat, pays_at_once(table.players[seat], rules, card), Source.ANNEX)
    add_annex(table, rules, seat, card)
    after_deed(state, rules, Move.BUILD, card)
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
