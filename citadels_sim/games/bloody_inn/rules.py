"""The course of the game, by phase."""

from citadels_sim.games.bloody_inn.actions import (
    bury,
    call_accomplices,
    end_bonus_of,
    finish_paying,
    most_rank,
    name_builder,
    name_corpse,
    name_victim,
    play_accomplice,
    serve,
    take_from_room,
    take_key,
    targets_of,
)
from citadels_sim.games.bloody_inn.holdings import (
    add_cash,
    earn,
    exchanges,
    join_hand,
    launder,
    occupied_rooms,
    occupy,
    send_away,
    set_off,
    wealth,
)
from citadels_sim.games.bloody_inn.options import Fine, MorningOrder, Rules, Wages
from citadels_sim.games.bloody_inn.state import (
    CHECK,
    NO_CARD,
    PEASANT,
    ROOMS,
    Decision,
    Event,
    Kind,
    Move,
    Next,
    Payment,
    Player,
    Room,
    Source,
    State,
    Table,
    Trigger,
)
from citadels_sim.kit import (
    Status,
    answer_effect,
    ask,
    ask_for_effects,
    below,
    bit,
    clear,
    copy,
    count,
    end_game,
    entry,
    has,
    kernel,
    lowest,
    members,
    note,
    restart,
    shuffle,
)
from citadels_sim.kit.advanced import (
    NOBODY,
    Key,
    add,
    branch,
    clockwise,
    is_solo,
    lay_out,
    only_if,
    rarely,
    remove,
    several,
)

_FIRST_SHUFFLE, _SECOND_SHUFFLE = 0, 1
STARTING_CHECKS, STARTING_PEASANTS = 1, 2
BARN_SPACE = 1
SOLO_BISTRO = 2


@kernel
def deal_entrance(state: State, rules: Rules) -> None:
    copy(state.table.unseen, rules.guests)
    copy(state.entrance, rules.deck)
    _stack_unseen(state, rules, _FIRST_SHUFFLE, rules.guests_removed)


@kernel
def _reshuffle(state: State, rules: Rules) -> None:
    table = state.table
    table.is_reshuffled = True
    copy(table.unseen, table.exit_stack)
    clear(table.exit_stack)
    lay_out(table.unseen, state.entrance)
    _stack_unseen(state, rules, _SECOND_SHUFFLE, 0)


@kernel
def _stack_unseen(state: State, rules: Rules, purpose: int, removed: int) -> None:
    table, cards = state.table, state.table.unseen.cards
    restart(state.stream, branch(state.key, purpose))
    shuffle(state.stream, state.entrance, cards)
    table.entrance_size = cards - removed
    if state.log:
        for place in range(cards - 1, -1, -1):
            note(state, Event.SHUFFLE if place < cards - removed else Event.REMOVE, (state.entrance[place],))
    _show_next_guest(state, rules)


@kernel
def _show_next_guest(state: State, rules: Rules) -> None:
    table = state.table
    table.next_guest = NO_CARD
    if table.entrance_size:
        table.next_guest = state.entrance[table.entrance_size - 1]
        remove(table.unseen, table.next_guest)


@kernel
def _take_guest(state: State, rules: Rules) -> Kind:
    guest = state.table.next_guest
    state.table.entrance_size -= 1
    _show_next_guest(state, rules)
    return guest


@kernel
def guests_to_come(table: Table) -> int:
    """In the entrance now, or sure to be shuffled into it."""
    return table.entrance_size + only_if(not table.is_reshuffled, table.exit_stack.cards)


@kernel
def begin_round(state: State, rules: Rules) -> int:
    table = state.table
    if guests_to_come(table) < rules.seats:
        return _close_inn(state, rules)
    table.round_number += 1
    table.actions_taken = 0
    note(state, Event.ROUND, (table.round_number, table.first_player))
    return Next.ARRIVALS


@kernel
def _close_inn(state: State, rules: Rules) -> int:
    table = state.table
    table.is_closed = True
    note(state, Event.CLOSE, (table.entrance_size,))
    while table.entrance_size:
        add(table.exit_stack, _take_guest(state, rules))
    return Next.FINAL_FINES if rules.final_fine or is_solo(rules) else Next.SCORING


@kernel
def welcome_guests(state: State, rules: Rules) -> int:
    table = state.table
    while table.vacant_rooms:
        if table.entrance_size == 0 and not table.is_reshuffled:
            _reshuffle(state, rules)
        if table.entrance_size == 0:
            break
        table.arriving = _take_guest(state, rules)
        if several(table.vacant_rooms) and not rules.fill_rooms_in_order:
            ask(state, table.first_player, Decision.LODGE, table.vacant_rooms)
            return Next.WAIT
        lodge(state, rules, lowest(table.vacant_rooms))
    return Next.ACTION


@kernel
def lodge(state: State, rules: Rules, room: Room) -> int:
    table, guest = state.table, state.table.arriving
    occupy(table, rules, room, guest)
    note(state, Event.ARRIVE, (guest, room))
    if table.served_by[room] != NOBODY:
        earn(state, rules, table.served_by[room], rules.rank[guest], Source.SERVICE)
    for seat in range(rules.seats if rarely(rules.triggers != 0) else 0):
        set_off(state, rules, Trigger.ARRIVE, seat, guest, NOBODY)
        if has(table.players[seat].rooms, room):
            set_off(state, rules, Trigger.LODGE, seat, guest, NOBODY)
    return Next.ARRIVALS


# Departures, the police and wages.


@kernel
def begin_morning(state: State, rules: Rules) -> int:
    police = state.table.police
    if rules.morning_order == MorningOrder.DEPARTURES_FIRST:
        _see_guests_off(state, rules)
    if police:
        note(state, Event.POLICE, (0,))
        for seat in range(rules.seats if rarely(rules.triggers != 0) else 0):
            set_off(state, rules, Trigger.POLICE, seat, NO_CARD, NOBODY)
        return Next.FINES
    return Next.PAYDAY


@kernel
def _see_guests_off(state: State, rules: Rules) -> None:
    table, occupied = state.table, occupied_rooms(state.table, rules)
    for room in members(occupied):
        add(table.exit_stack, table.guest_in[room])
        note(state, Event.DEPART, (table.guest_in[room], room))
        table.guest_in[room] = NO_CARD
    table.lodgers, table.police, table.vacant_rooms = 0, 0, rules.open_rooms
    for seat in range(rules.seats):
        earn(state, rules, seat, count(occupied & table.players[seat].rooms), Source.RENT)
        earn(state, rules, seat, table.players[seat].garden_income, Source.GARDENS)
        set_off(state, rules, Trigger.MORNING, seat, NO_CARD, NOBODY)


@kernel
def collect_fines(state: State, rules: Rules, afterwards: int) -> int:
    """Clockwise, the gravedigger takes each player's corpses and then their fine, 10F at a time."""
    table = state.table
    if _awaits_payment(state, rules):
        return Next.WAIT
    for places in range(rules.seats):
        seat = clockwise(rules, table.first_player, places)
        corpses = table.players[seat].corpses
        if corpses.cards:
            note(state, Event.CAUGHT, (seat, corpses.cards))
            if is_solo(rules):
                end_game(state, Status.FINISHED, 0)
                return Next.WAIT
            francs = int(rules.fine_francs) * (corpses.cards if rules.fine == Fine.PER_CORPSE else 1)
            table.seat, table.fines_due, table.last_part_less = seat, -(-francs // CHECK), -francs % CHECK
            table.taken_away += corpses.cards
            clear(corpses)
            if _awaits_payment(state, rules):
                return Next.WAIT
    return afterwards


@kernel
def _awaits_payment(state: State, rules: Rules) -> bool:
    """Ask how to pay any fine that is due. A player who has neither the cash nor a check just loses their cash."""
    table, player = state.table, state.table.players[state.table.seat]
    while table.fines_due:
        ways = only_if(player.cash >= _next_part(table), bit(Payment.CASH))
        ways |= only_if(player.checks > 0, bit(Payment.CHECK))
        if ways:
            ask(state, table.seat, Decision.FINE, ways)
            return True
        _pay_fine(state, rules, Payment.CASH)
    return False


@kernel
def choose_payment(state: State, rules: Rules, payment: int) -> int:
    _pay_fine(state, rules, payment)
    return Next.FINAL_FINES if state.table.is_closed else Next.FINES


@kernel
def _next_part(table: Table) -> int:
    return CHECK - only_if(table.fines_due == 1, table.last_part_less)


@kernel
def _pay_fine(state: State, rules: Rules, payment: int) -> None:
    """The gravedigger gives change for a check."""
    table, player = state.table, state.table.players[state.table.seat]
    francs = _next_part(table)
    if payment == Payment.CHECK:
        player.checks -= 1
        add_cash(state, rules, table.seat, CHECK - francs)
    else:
        francs = min(francs, player.cash)
        player.cash -= francs
    table.fines_due -= 1
    state.tallies[table.seat].fines_paid += francs
    note(state, Event.FINE, (table.seat, francs))


@kernel
def begin_payday(state: State, rules: Rules) -> int:
    if rules.morning_order == MorningOrder.POLICE_FIRST:
        _see_guests_off(state, rules)
    state.table.seat = state.table.first_player
    return Next.WAGES


@kernel
def wages_of(player: Player) -> int:
    return max(0, player.hand.cards - player.unwaged)


@kernel
def settle_wages(state: State, rules: Rules) -> int:
    player = state.table.players[state.table.seat]
    can_pay = wages_of(player) <= player.cash
    if player.hand.cards == 0 or (can_pay and rules.wages == Wages.FORCED):
        return _pay_wages(state, rules)
    ask(state, state.table.seat, Decision.DISMISS, player.hand.kinds | only_if(can_pay, bit(NO_CARD)))
    return Next.WAIT


@kernel
def dismiss(state: State, rules: Rules, card: Kind) -> int:
    if card == NO_CARD:
        return _pay_wages(state, rules)
    send_away(state.table, rules, card)
    note(state, Event.DISMISS, (state.table.seat, card))
    return Next.WAGES


@kernel
def _pay_wages(state: State, rules: Rules) -> int:
    table, seat = state.table, state.table.seat
    francs = wages_of(table.players[seat])
    table.players[seat].cash -= francs
    state.tallies[seat].wages_paid += francs
    note(state, Event.WAGES, (seat, francs))
    table.seat = clockwise(rules, seat, 1)
    if table.seat != table.first_player:
        return Next.WAGES
    table.first_player = clockwise(rules, table.first_player, 1)
    return Next.EVENING


# The players' actions.


@kernel
def _if_possible(table: Table, rules: Rules, move: int) -> int:
    table.targets[move] = targets_of(table, rules, move)
    return only_if(table.targets[move] != 0, bit(move))


@kernel
def offer_actions(state: State, rules: Rules) -> int:
    table = state.table
    table.seat = rules.actor[table.first_player][table.actions_taken]
    moves = (
        _if_possible(table, rules, Move.BRIBE)
        | _if_possible(table, rules, Move.BUILD)
        | _if_possible(table, rules, Move.KILL)
        | _if_possible(table, rules, Move.BURY)
        | only_if(exchanges(table.players[table.seat], rules) != 0, bit(Move.LAUNDER))
        | bit(Move.PASS)
    )
    ask(state, table.seat, Decision.ACTION, moves)
    return Next.WAIT


@kernel
def begin_action(state: State, rules: Rules, move: int) -> int:
    table, seat = state.table, state.table.seat
    if move == Move.PASS:
        note(state, Event.PASS, (seat,))
        return Next.END_ACTION
    if move == Move.LAUNDER:
        ask(state, seat, Decision.LAUNDER, exchanges(table.players[seat], rules))
        return Next.WAIT
    action, player = table.action, table.players[seat]
    clear(action)
    action.move, action.most_rank, action.playable = move, most_rank(player, move), player.hand.kinds
    ask(state, seat, Decision.BRIBE + move, table.targets[move])  # they are in the moves' order
    return Next.WAIT


@kernel
def end_action(state: State, rules: Rules) -> int:
    state.table.actions_taken += 1
    return Next.ACTION if state.table.actions_taken < rules.actions * rules.seats else Next.MORNING


# The end of the game.


@kernel
def score_game(state: State, rules: Rules) -> None:
    table, best, winners = state.table, (0, 0), 0
    for seat in range(rules.seats):
        earn(state, rules, seat, end_bonus_of(table, rules, seat), Source.BONUS)
        set_off(state, rules, Trigger.END, seat, NO_CARD, NOBODY)
        table.scores[seat] = wealth(table.players[seat])
        standing = (table.scores[seat], table.players[seat].buried)
        if standing > best:
            best, winners = standing, 0
        winners |= only_if(standing == best, bit(seat))
    end_game(state, Status.FINISHED, winners)


# The step machine: set-up, and the way from each choice to the next decision.


@entry
def start(state: State, rules: Rules, key: Key) -> None:
    table = state.table
    state.key = key
    for seat in range(rules.seats):
        player = table.players[seat]
        player.cash, player.checks, player.rooms = rules.first_cash[seat], STARTING_CHECKS, bit(seat)
        table.space[seat] = BARN_SPACE
        for _ in range(STARTING_PEASANTS):
            join_hand(player, rules, PEASANT)
    for room in range(ROOMS):
        table.guest_in[room], table.served_by[room] = NO_CARD, NOBODY
    table.vacant_rooms, table.white_rooms = rules.open_rooms, rules.open_rooms & ~below(rules.seats)
    table.bistro = SOLO_BISTRO if is_solo(rules) else 0
    deal_entrance(state, rules)
    begin_round(state, rules)
    if welcome_guests(state, rules) == Next.ACTION:
        offer_actions(state, rules)


@kernel
def apply(state: State, rules: Rules, action: int) -> None:
    run_on(state, rules, _carry_out(state, rules, action))


@kernel
def run_on(state: State, rules: Rules, step: int) -> None:
    """Steps come in this order, and each may skip ahead."""
    if step == Next.PAY:
        step = call_accomplices(state, rules)
    if step == Next.PAID:
        step = finish_paying(state, rules)
    if step == Next.END_ACTION and not ask_for_effects(state, rules):
        step = end_action(state, rules)
    if step == Next.MORNING:
        step = begin_morning(state, rules)
    if step == Next.FINES:
        step = collect_fines(state, rules, Next.PAYDAY)
    if step == Next.PAYDAY:
        step = begin_payday(state, rules)
    while step == Next.WAGES:
        step = settle_wages(state, rules)
    if step == Next.EVENING:
        step = begin_round(state, rules)
    if step == Next.ARRIVALS:
        step = welcome_guests(state, rules)
    if step == Next.ACTION:
        step = offer_actions(state, rules)
    if step == Next.FINAL_FINES:
        step = collect_fines(state, rules, Next.SCORING)
    if step == Next.SCORING:
        score_game(state, rules)


@kernel
def _carry_out(state: State, rules: Rules, action: int) -> int:
    decision = state.table.decision
    if decision == Decision.LODGE:
        return lodge(state, rules, action)
    if decision == Decision.ACTION:
        return begin_action(state, rules, action)
    if decision == Decision.BRIBE or decision == Decision.KILL:
        return name_victim(state, rules, action)
    if decision == Decision.PAY:
        return play_accomplice(state, rules, action)
    if decision == Decision.DISMISS:
        return dismiss(state, rules, action)
    if decision == Decision.BUILD:
        return name_builder(state, rules, action)
    if decision == Decision.BURY:
        return name_corpse(state, rules, action)
    if decision == Decision.ROOM:
        return take_from_room(state, rules, action)
    if decision == Decision.SITE:
        return bury(state, rules, action)
    if decision == Decision.LAUNDER:
        return launder(state, rules, action)
    if decision == Decision.FINE:
        return choose_payment(state, rules, action)
    if decision == Decision.KEY:
        return take_key(state, rules, action)
    return Next.END_ACTION if answer_effect(state, action) else serve(state, action)
