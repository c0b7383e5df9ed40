"""Where each move and decision of the 2016 edition leads. The rules themselves are with their cards."""

from citadels_sim.games.citadels.characters.rank_1 import ask_magistrate, bewitch, place_warrant, sign_warrant
from citadels_sim.games.citadels.characters.rank_2 import (
    ask_blackmailer,
    ask_spy,
    bribe,
    expose,
    guess,
    place_threat,
    sign_threat,
    spy_on,
)
from citadels_sim.games.citadels.characters.rank_3 import (
    build_now,
    conjure,
    foresee,
    give_back,
    others_with_cards,
    take_seen_card,
)
from citadels_sim.games.citadels.characters.rank_4 import ask_emperor, give_crown, levy
from citadels_sim.games.citadels.characters.rank_5 import almsgivers, borrow, declare_income, repay, take_alms
from citadels_sim.games.citadels.characters.rank_7 import navigate, study
from citadels_sim.games.citadels.characters.rank_8 import (
    ask_acquire,
    ask_offer,
    cities_to_take_from,
    exchange,
    seize,
)
from citadels_sim.games.citadels.characters.rank_9 import (
    beautify,
    collect_tax,
    is_favoured,
    plain_districts,
    take_favour,
)
from citadels_sim.games.citadels.decisions import Decision
from citadels_sim.games.citadels.districts.powers import aim_armory, cities_in_range, demolish, use_museum
from citadels_sim.games.citadels.districts.theater import choose_partner, trade
from citadels_sim.games.citadels.options import Rules
from citadels_sim.games.citadels.rules.paying import answer_warrant, pay_by, sacrifice, spend_card
from citadels_sim.games.citadels.rules.player import ask_for_a_card, ask_player
from citadels_sim.games.citadels.state import State, Table
from citadels_sim.games.citadels.words import GOLD_OR_CARDS, Character, Move
from citadels_sim.jit.kernels import kernel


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
