"""A turn: gathering, paying for districts, and the moves that are open."""

from citadels_sim.games.citadels.narration import Event
from citadels_sim.games.citadels.options import AbilityTiming, Rules
from citadels_sim.games.citadels.rules.building import buildable, may_build_more
from citadels_sim.games.citadels.rules.city import (
    gain_district,
    has_power,
    note_completed,
    note_halfway_leader,
    tear_down,
)
from citadels_sim.games.citadels.rules.districts import (
    aim_armory,
    cities_in_range,
    demolish,
    use_museum,
    use_park,
    use_poor_house,
    use_smithy,
)
from citadels_sim.games.citadels.rules.draft import choose_partner, trade
from citadels_sim.games.citadels.rules.early_ranks import (
    ask_assassin,
    ask_blackmailer,
    ask_emperor,
    ask_magistrate,
    ask_redraw,
    ask_spy,
    ask_swap,
    ask_thief,
    ask_witch,
    bewitch,
    bribe,
    build_now,
    confiscate,
    conjure,
    expose,
    foresee,
    give_back,
    give_crown,
    guess,
    is_own_threat,
    levy,
    may_confiscate,
    others_with_cards,
    place_threat,
    place_warrant,
    resume_as_victim,
    sign_threat,
    sign_warrant,
    spy_on,
    take_seen_card,
)
from citadels_sim.games.citadels.rules.late_ranks import (
    almsgivers,
    ask_acquire,
    ask_cardinal,
    ask_offer,
    beautify,
    borrow,
    cities_to_take_from,
    collect_tax,
    credit,
    declare_income,
    exchange,
    is_favoured,
    navigate,
    open_cities,
    pay_tax,
    plain_districts,
    protect_if_bishop,
    protect_the_immune,
    refund_alchemist,
    repay,
    seize,
    study,
    take_alms,
    take_architects_cards,
    take_favour,
    take_income,
    take_merchants_gold,
)
from citadels_sim.games.citadels.rules.player import (
    add_to_hand,
    ask_for_a_card,
    ask_player,
    drawn_kinds,
    gain_gold,
    keep_drawn,
    look_at_top,
    note_end_of_turn,
    put_under,
    remove_from_hand,
)
from citadels_sim.games.citadels.rules.triggers import act, after_building, can_act, for_rivals, in_turn
from citadels_sim.games.citadels.state import Decision, State, Table
from citadels_sim.games.citadels.words import (
    FIRST_ACTION,
    FIRST_RANKS_ACTION,
    GOLD_OR_CARDS,
    NO_CARD,
    YES_OR_NO,
    Answer,
    Character,
    District,
    Move,
    Next,
    Payment,
    Power,
    Trigger,
)
from citadels_sim.kit import ask, below, bit, has, kernel, lowest, members, note
from citadels_sim.kit.advanced import Mask, Seat, cold_kernel, mask_of, only_if, rarely

GATHERING = mask_of([Move.GOLD, Move.CARDS])


@kernel
def gather_gold(state: State, rules: Rules) -> int:
    seat = state.table.turn.seat
    gold = rules.gather_gold + has_power(state.table.cities[seat], Power.GOLD_MINE)
    gain_gold(state, Event.GOLD, seat, gold)
    in_turn(state, rules, Trigger.GATHER_GOLD)
    for_rivals(state, rules, Trigger.RIVAL_GATHER_GOLD, NO_CARD)
    return finish_gathering(state, rules)


@kernel
def gather_cards(state: State, rules: Rules) -> int:
    turn = state.table.turn
    city = state.table.cities[turn.seat]
    turn.keeps_left = rules.library_keeps if has_power(city, Power.LIBRARY) else 1
    look_at_top(state, turn.seat, 3 if has_power(city, Power.OBSERVATORY) else 2)
    return _settle_drawn(state, rules)


@kernel
def keep_card(state: State, rules: Rules, district: District) -> int:
    turn = state.table.turn
    keep_drawn(state, turn.seat, district)
    turn.keeps_left -= 1
    return _settle_drawn(state, rules)


@kernel
def _settle_drawn(state: State, rules: Rules) -> int:
    """Ask which card to keep, unless all that are left are kept, or none is."""
    turn = state.table.turn
    secret = state.secrets[turn.seat]
    if 0 < turn.keeps_left < secret.drawn_count:
        return ask_player(state, Decision.KEEP, drawn_kinds(secret))
    for place in range(secret.drawn_count):
        if turn.keeps_left > 0:
            add_to_hand(state, turn.seat, secret.drawn[place])
            note(state, Event.KEEP, (turn.seat, secret.drawn[place]))
        else:
            put_under(state, secret.drawn[place])
    secret.drawn_count = turn.keeps_left = 0
    in_turn(state, rules, Trigger.GATHER_CARDS)
    for_rivals(state, rules, Trigger.RIVAL_GATHER_CARDS, NO_CARD)
    return finish_gathering(state, rules)


@kernel
def finish_gathering(state: State, rules: Rules) -> int:
    turn = state.table.turn
    turn.has_gathered = True
    if rarely(turn.is_held_up):
        return Next.HOLD_UP
    opened = bit(Move.END) | only_if(may_build_more(turn, rules), bit(Move.BUILD))
    turn.unused = turn.unused & ~GATHERING | opened
    if rarely(rules.ability_timing == AbilityTiming.FIXED):
        if turn.character == Character.MERCHANT or turn.character == Character.ARCHITECT:
            take_bonus(state, rules)
        elif turn.character == Character.WARLORD:  # destroying ends the turn, so gathering had to come first
            turn.unused |= bit(Move.DESTROY)
    return Next.MOVE


@kernel
def take_bonus(state: State, rules: Rules) -> int:
    if state.table.turn.character == Character.MERCHANT:
        return take_merchants_gold(state, rules)
    return take_architects_cards(state, rules)


# From the card that has left the hand to the district in a city: payment, any warrant, and tax.


@kernel
def _ways_to_pay(table: Table, rules: Rules) -> Mask:
    turn, seat = table.turn, table.turn.seat
    powers, cards, short = rules.powers[turn.site], table.hand_size[seat], turn.owed - table.gold[seat]
    has_framework = has_power(table.cities[seat], Power.FRAMEWORK) and not turn.has_spent_cards
    takes_cards = has(powers, Power.THIEVES_DEN) and turn.owed > 0 and cards >= max(1, short)
    return (
        only_if(short <= 0, bit(Payment.GOLD))
        | only_if(has_framework, bit(Payment.FRAMEWORK))
        | only_if(has(powers, Power.NECROPOLIS) and table.districts[seat] > 0, bit(Payment.NECROPOLIS))
        | only_if(takes_cards, bit(Payment.CARD))
        | only_if(0 < short <= credit(table, rules, cards), bit(Payment.BORROW))
    )


@kernel
def offer_payments(state: State, rules: Rules) -> int:
    ways = _ways_to_pay(state.table, rules)
    return Next.PAY_GOLD if ways == bit(Payment.GOLD) else ask_player(state, Decision.PAY, ways)


@kernel
def pay_by(state: State, rules: Rules, payment: int) -> int:
    districts = state.table.cities[state.table.turn.seat].cards.kinds
    if payment == Payment.FRAMEWORK:
        return sacrifice(state, rules, lowest(districts & rules.with_power[Power.FRAMEWORK]))
    if payment == Payment.NECROPOLIS:
        return ask_player(state, Decision.SACRIFICE, districts)
    if payment == Payment.CARD:
        return ask_for_a_card(state, Decision.SPEND)
    if payment == Payment.BORROW:
        return ask_cardinal(state, rules)
    return Next.PAY_GOLD


@kernel
def spend_card(state: State, district: District) -> int:
    """On the Thieves' Den."""
    turn = state.table.turn
    note(state, Event.SPEND, (turn.seat, district))
    remove_from_hand(state, turn.seat, district)
    put_under(state, district)
    turn.owed -= 1
    turn.has_spent_cards = True
    return Next.PAY


@cold_kernel
def sacrifice(state: State, rules: Rules, district: District) -> int:
    """The Framework, or any district for the Necropolis. Nothing is paid, so no warrant applies."""
    turn = state.table.turn
    note(state, Event.SACRIFICE, (turn.seat, district))
    tear_down(state, rules, turn.seat, district)
    put_under(state, district)
    turn.owed = 0
    return Next.FINISH_BUILD


@kernel
def pay_gold(state: State, rules: Rules) -> int:
    """The gold stays in the purse until the Magistrate has had his say."""
    table = state.table
    is_wanted = rarely(has(table.warrants.on, table.called)) and may_confiscate(state, rules)
    table.turn.has_paid = True
    if is_wanted:
        ask(state, table.warrants.placer, Decision.CONFISCATE, YES_OR_NO)
        return Next.WAIT
    return Next.FINISH_BUILD


@kernel
def answer_warrant(state: State, rules: Rules, answer: int) -> int:
    return Next.FINISH_BUILD if answer == Answer.NO else _raise_district(state, rules, confiscate(state))


@kernel
def finish_build(state: State, rules: Rules) -> int:
    turn = state.table.turn
    state.table.gold[turn.seat] -= turn.owed
    turn.paid += turn.owed
    turn.built |= bit(turn.site)
    note(state, Event.BUILD, (turn.seat, turn.site, turn.owed))
    return _raise_district(state, rules, turn.seat)


@kernel
def _raise_district(state: State, rules: Rules, owner: Seat) -> int:
    turn = state.table.turn
    district = turn.site
    completed = state.table.completed
    gain_district(state.table, rules, owner, district, False)
    note_completed(state, rules, owner, completed)
    turn.site = NO_CARD
    note_halfway_leader(state, rules, owner)
    if rarely(rules.is_extended):
        pay_tax(state, rules, owner)
    if owner == turn.seat:
        after_building(state, rules, district)
    return Next.MOVE


# Where each move and decision of the 2016 edition leads. The rules themselves are with their cards.


@kernel
def is_possible(table: Table, rules: Rules, move: int) -> bool:
    seat = table.turn.seat
    if move == Move.CONJURE or move == Move.FORESEE:
        return others_with_cards(table, rules) != 0
    if move == Move.EXCHANGE or move == Move.SEIZE:
        return cities_to_take_from(table, rules) != 0
    if move == Move.ALMS:
        return almsgivers(table, rules) != 0
    if move == Move.STUDY:
        return table.deck_size > 0
    if move == Move.FAVOUR:
        return is_favoured(table, rules)
    if move == Move.BEAUTIFY:
        return table.gold[seat] > 0 and plain_districts(table.cities[seat]) != 0
    if move == Move.COLLECT:
        return table.tax > 0
    if move == Move.ARMORY:
        return cities_in_range(table, rules) != 0
    return True


@kernel
def make_move_of_2016(state: State, rules: Rules, move: int) -> int:
    table, seat = state.table, state.table.turn.seat
    if move == Move.WARRANT:
        return ask_magistrate(state, rules)
    if move == Move.SPY:
        return ask_spy(state, rules)
    if move == Move.THREATEN:
        return ask_blackmailer(state, rules)
    if move == Move.CONJURE:
        return ask_player(state, Decision.CONJURE, others_with_cards(table, rules))
    if move == Move.FORESEE:
        return foresee(state, rules)
    if move == Move.CROWN:
        return ask_emperor(state, rules)
    if move == Move.ALMS:
        return ask_player(state, Decision.ALMS, almsgivers(table, rules))
    if move == Move.NAVIGATE:
        return ask_player(state, Decision.RESOURCE, GOLD_OR_CARDS)
    if move == Move.STUDY:
        return study(state)
    if move == Move.EXCHANGE or move == Move.SEIZE:
        decision = Decision.EXCHANGE if move == Move.EXCHANGE else Decision.SEIZE
        return ask_player(state, decision, cities_to_take_from(table, rules))
    if move == Move.FAVOUR:
        return take_favour(state, seat)
    if move == Move.BEAUTIFY:
        return ask_player(state, Decision.BEAUTIFY, plain_districts(table.cities[seat]))
    if move == Move.COLLECT:
        return collect_tax(state)
    if move == Move.ARMORY:
        return ask_player(state, Decision.ARMORY, cities_in_range(table, rules))
    return ask_for_a_card(state, Decision.MUSEUM)


@kernel
def carry_out_of_2016(state: State, rules: Rules, action: int) -> int:
    decision, character = state.table.decision, state.table.turn.character
    if decision == Decision.THEATER:
        return choose_partner(state, action)
    if decision == Decision.TRADE:
        return trade(state, action)
    if decision == Decision.BEWITCH:
        return bewitch(state, action)
    if decision == Decision.WARRANT:
        return place_warrant(state, rules, action)
    if decision == Decision.THREATEN:
        return place_threat(state, rules, action)
    if decision == Decision.SIGN:
        if character == Character.MAGISTRATE:
            return sign_warrant(state, action)
        return sign_threat(state, action)
    if decision == Decision.CONFISCATE:
        return answer_warrant(state, rules, action)
    if decision == Decision.BRIBE:
        return bribe(state, action)
    if decision == Decision.EXPOSE:
        return expose(state, action)
    if decision == Decision.SPY:
        return spy_on(state, action)
    if decision == Decision.GUESS:
        return guess(state, rules, action)
    if decision == Decision.CONJURE:
        return conjure(state, action)
    if decision == Decision.TAKE:
        return take_seen_card(state, rules, action)
    if decision == Decision.BUILD_NOW:
        return build_now(state, rules, action)
    if decision == Decision.GIVE:
        return give_back(state, action) if character == Character.SEER else repay(state, action)
    if decision == Decision.CROWN:
        return give_crown(state, rules, action)
    if decision == Decision.RESOURCE:
        return _take_resource(state, action)
    if decision == Decision.ALMS:
        return take_alms(state, action)
    if decision == Decision.PAY:
        return pay_by(state, rules, action)
    if decision == Decision.SPEND:
        return spend_card(state, action)
    if decision == Decision.SACRIFICE:
        return sacrifice(state, rules, action)
    if decision == Decision.BORROW:
        return borrow(state, action)
    if decision == Decision.EXCHANGE or decision == Decision.SEIZE:
        return ask_acquire(state, rules, action)
    if decision == Decision.ACQUIRE:
        if character == Character.DIPLOMAT:
            return ask_offer(state, rules, action)
        return seize(state, rules, action)
    if decision == Decision.OFFER:
        return exchange(state, rules, action)
    if decision == Decision.BEAUTIFY:
        return beautify(state, rules, action)
    if decision == Decision.ARMORY:
        return aim_armory(state, rules, action)
    if decision == Decision.DEMOLISH:
        return demolish(state, rules, action)
    return use_museum(state, rules, action)


@kernel
def _take_resource(state: State, resource: int) -> int:
    character = state.table.turn.character
    if character == Character.EMPEROR:
        return levy(state, resource)
    if character == Character.ABBOT:
        return declare_income(state, resource)
    return navigate(state, resource)


# A turn is a run of moves: gather once, then build, with abilities and powers at any point.


_OF_POWERS = mask_of(
    [Move.LABORATORY, Move.SMITHY, Move.ARMORY, Move.MUSEUM, *range(FIRST_ACTION, FIRST_RANKS_ACTION)]
)
_NEEDING_A_CARD = mask_of([Move.REDRAW, Move.LABORATORY, Move.MUSEUM])
_SPECIAL = _NEEDING_A_CARD | mask_of([Move.SMITHY, Move.DESTROY])
_UNUSUAL = ~below(Move.END + 1)  # those of 2016, and of effects


@kernel
def begin_turn(state: State, rules: Rules, seat: Seat) -> int:
    table, turn = state.table, state.table.turn
    turn.seat, turn.character = seat, rules.character[table.called]
    turn.has_gathered = turn.has_paid = False
    turn.built = turn.redrawn = turn.paid = turn.beautified = turn.extra_builds = 0
    if rarely(has(table.held_up, table.called) | (table.called == table.killed)) and not is_own_threat(table):
        turn.is_held_up, turn.unused = True, GATHERING
        turn.builds_left = turn.income = 0
    else:
        _open_turn(state, rules)
    return Next.MOVE


@kernel
def _open_turn(state: State, rules: Rules) -> None:
    table, turn = state.table, state.table.turn
    turn.is_held_up = False
    turn.unused = GATHERING | rules.abilities[table.called] | _OF_POWERS
    turn.builds_left = rules.build_limit[table.called]
    turn.income = table.income[turn.seat][table.called]
    protect_if_bishop(table)
    if rarely(rules.triggers != 0):
        protect_the_immune(state, rules)
        in_turn(state, rules, Trigger.TURN)
        for_rivals(state, rules, Trigger.RIVAL_TURN, table.called)


@kernel
def hold_up(state: State, rules: Rules) -> int:
    """What follows gathering, in a turn that could do nothing else."""
    table = state.table
    if table.called == table.killed:
        table.turn.unused = bit(Move.END)
        return Next.MOVE
    if table.called == table.bewitched:
        return resume_as_victim(state)
    if table.turn.character == Character.WITCH:
        return ask_witch(state, rules)
    return ask_player(state, Decision.BRIBE, YES_OR_NO)


@kernel
def release(state: State, rules: Rules) -> int:
    _open_turn(state, rules)
    return finish_gathering(state, rules)


@kernel
def _legal_moves(state: State, rules: Rules) -> Mask:
    table, turn = state.table, state.table.turn
    seat = turn.seat
    moves = turn.unused & (~_OF_POWERS | table.cities[seat].moves)
    moves &= ~only_if(turn.income == 0, bit(Move.INCOME))
    if has(moves, Move.BUILD):
        moves &= ~only_if(buildable(table, state.secrets[seat], rules) == 0, bit(Move.BUILD))
    if moves & _SPECIAL:
        moves &= ~only_if(table.hand_size[seat] == 0, _NEEDING_A_CARD)
        moves &= ~only_if(table.gold[seat] < rules.smithy_price, bit(Move.SMITHY))
        moves &= ~only_if(open_cities(table, table.gold[seat]) == 0, bit(Move.DESTROY))
    if rarely(moves & _UNUSUAL != 0):
        for move in members(moves & _UNUSUAL):
            is_open = can_act(table, rules, move) if move >= FIRST_ACTION else is_possible(table, rules, move)
            moves &= ~only_if(not is_open, bit(move))
        moves &= ~only_if(has(moves, Move.CROWN), bit(Move.END))  # the Emperor must
    return moves


@kernel
def offer_moves(state: State, rules: Rules) -> None:
    ask_player(state, Decision.TURN, _legal_moves(state, rules))


@kernel
def make_move(state: State, rules: Rules, move: int) -> int:
    table, turn = state.table, state.table.turn
    turn.unused &= ~bit(move)
    if move == Move.END:
        return Next.END_TURN
    if move == Move.GOLD:
        return gather_gold(state, rules)
    if move == Move.CARDS:
        return gather_cards(state, rules)
    if move == Move.INCOME:
        return take_income(state)
    if move == Move.BONUS:
        return take_bonus(state, rules)
    if move == Move.BUILD:
        return ask_player(state, Decision.BUILD, buildable(table, state.secrets[turn.seat], rules))
    if move == Move.KILL:
        return ask_assassin(state, rules)
    if move == Move.ROB:
        return ask_thief(state, rules)
    if move == Move.SWAP:
        return ask_swap(state, rules)
    if move == Move.REDRAW:
        return ask_redraw(state)
    if move == Move.DESTROY:
        return ask_player(state, Decision.ATTACK, open_cities(table, table.gold[turn.seat]))
    if rarely(move > Move.END):
        if move < FIRST_ACTION:
            return make_move_of_2016(state, rules, move)
        act(state, rules, move)
        return Next.MOVE
    return use_smithy(state, rules) if move == Move.SMITHY else ask_for_a_card(state, Decision.LABORATORY)


@kernel
def end_turn(state: State, rules: Rules) -> int:
    if rarely(rules.is_extended | has(rules.triggers, Trigger.TURN_END)) and not state.table.turn.is_held_up:
        use_poor_house(state)
        use_park(state)
        in_turn(state, rules, Trigger.TURN_END)
    return Next.CLOSE_TURN


@kernel
def close_turn(state: State, rules: Rules) -> int:
    if rarely(rules.is_extended) and not state.table.turn.is_held_up:
        refund_alchemist(state)
    state.table.turn.built = 0
    note_end_of_turn(state)
    return Next.CALL
