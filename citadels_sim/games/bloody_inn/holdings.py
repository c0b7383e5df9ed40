"""What the players hold: money, cards and rooms."""

from citadels_sim.games.bloody_inn.options import Overflow, Rules
from citadels_sim.games.bloody_inn.state import (
    CHECK,
    DEEDS,
    DISCOUNT,
    NO_CARD,
    PEASANT,
    Colour,
    Decision,
    Event,
    Exchange,
    Kind,
    Move,
    Next,
    Player,
    Room,
    State,
    Table,
    Trigger,
)
from citadels_sim.kit import Pile, ask, bit, fire, fire_by, has, kernel, members, note
from citadels_sim.kit.advanced import (
    NOBODY,
    Mask,
    Seat,
    add,
    clockwise,
    cold_kernel,
    only_if,
    places_of,
    rarely,
    remove,
    total,
)

# By move.
_OWN_DEEDS = tuple(int(Trigger[each.name]) for each in Move if each < DEEDS)
_RIVALS_DEEDS = tuple(int(Trigger[f"RIVAL_{each.name}"]) for each in Move if each < DEEDS)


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


# Moving cards about.


@kernel
def of_same_colour(pile: Pile, rules: Rules, card: Kind) -> int:
    """How many of a pile's cards have this card's colour."""
    return count_of_colour(pile, rules, rules.colour[card])


@kernel
def count_of_colour(pile: Pile, rules: Rules, colour: int) -> int:
    total = 0
    for kind in members(pile.kinds & rules.of_colour[colour]):
        total += pile.copies[kind]
    return total


@kernel
def join_hand(player: Player, rules: Rules, card: Kind) -> None:
    add(player.hand, card)
    player.crew[rules.colour[card]] += 1


@kernel
def leave_hand(player: Player, rules: Rules, card: Kind) -> None:
    remove(player.hand, card)
    player.crew[rules.colour[card]] -= 1


@kernel
def send_away(table: Table, rules: Rules, card: Kind) -> None:
    """An accomplice leaves the deciding seat's hand."""
    leave_hand(table.players[table.seat], rules, card)
    if card == PEASANT:
        table.bistro += 1
    else:
        add(table.exit_stack, card)


# Who is in which room.


@kernel
def rooms_of(table: Table, guest: Kind) -> Mask:
    return places_of(table.guest_in, guest)


@kernel
def occupied_rooms(table: Table, rules: Rules) -> Mask:
    return rules.open_rooms & ~table.vacant_rooms


@kernel
def unserved_rooms(table: Table, rules: Rules) -> Mask:
    return rules.open_rooms & places_of(table.served_by, NOBODY)


@kernel
def occupy(table: Table, rules: Rules, room: Room, guest: Kind) -> None:
    table.guest_in[room] = guest
    table.vacant_rooms &= ~bit(room)
    table.lodgers |= bit(guest)
    table.police += rules.colour[guest] == Colour.POLICE


@kernel
def vacate(table: Table, rules: Rules, room: Room) -> Kind:
    guest = table.guest_in[room]
    is_last_of_kind = rooms_of(table, guest) == bit(room)
    table.guest_in[room] = NO_CARD
    table.vacant_rooms |= bit(room)
    table.lodgers &= ~only_if(is_last_of_kind, bit(guest))
    table.police -= rules.colour[guest] == Colour.POLICE
    return guest


# Whose effects each trigger sets off. Annexes act from the lowest rank up, and each copy acts.


@kernel
def set_off(state: State, rules: Rules, trigger: int, seat: Seat, subject: Kind, rival: Seat) -> None:
    if rarely(rules.holders[trigger] != 0):
        annexes = state.table.players[seat].annexes
        for card in members(annexes.kinds & rules.holders[trigger]):
            is_just_built = (trigger == Trigger.BUILD) & (card == subject)
            for _ in range(annexes.copies[card] - is_just_built):
                fire_by(state, rules, trigger, seat, bit(card), subject, rival)


@kernel
def after_deed(state: State, rules: Rules, move: int, card: Kind) -> None:
    """For each card that the deciding seat bribes, builds, kills or buries."""
    if rarely(rules.triggers != 0):
        log = state.log
        _after_deed(state, rules, move, card)
        state.log = log  # as in `fire`


@cold_kernel
def _after_deed(state: State, rules: Rules, move: int, card: Kind) -> None:
    seat = state.table.seat
    if move == Move.BUILD:
        fire(state, rules, Trigger.BUILT, seat, bit(card), card)
    set_off(state, rules, _OWN_DEEDS[move], seat, card, NOBODY)
    for place in range(1, rules.seats):
        set_off(state, rules, _RIVALS_DEEDS[move], clockwise(rules, seat, place), card, seat)


@cold_kernel
def rank_with_discounts(table: Table, rules: Rules, move: int, card: Kind) -> int:
    """The accomplices that an action of the deciding seat needs for this card, after its annexes' effects."""
    annexes, trigger, rank = table.players[table.seat].annexes, _OWN_DEEDS[move], int(rules.rank[card])
    for own in members(annexes.kinds & rules.holders[trigger]):
        rank -= annexes.copies[own] * total(
            table, rules, trigger, table.seat, bit(own), card, NOBODY, DISCOUNT
        )
    return max(rank, 0)
