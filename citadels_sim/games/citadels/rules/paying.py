"""From the card that has left the hand to the district in a city: payment, any warrant, and tax."""

from citadels_sim.engine.events import note
from citadels_sim.engine.machine import Seat, ask
from citadels_sim.games.citadels.characters.rank_1 import confiscate, may_confiscate
from citadels_sim.games.citadels.characters.rank_5 import ask_cardinal, credit
from citadels_sim.games.citadels.characters.rank_9 import pay_tax
from citadels_sim.games.citadels.decisions import Decision
from citadels_sim.games.citadels.narration import Event
from citadels_sim.games.citadels.options import Rules
from citadels_sim.games.citadels.rules.city import has_power
from citadels_sim.games.citadels.rules.deck import put_under, remove_from_hand
from citadels_sim.games.citadels.rules.holdings import gain_district, tear_down
from citadels_sim.games.citadels.rules.player import ask_for_a_card, ask_player
from citadels_sim.games.citadels.rules.scoring import note_halfway_leader
from citadels_sim.games.citadels.rules.triggers import after_building
from citadels_sim.games.citadels.state import State, Table
from citadels_sim.games.citadels.words import NO_CARD, YES_OR_NO, Answer, District, Next, Payment, Power
from citadels_sim.jit.bits import Mask, bit, has, lowest, only_if
from citadels_sim.jit.kernels import cold_kernel, kernel
from citadels_sim.jit.memory import rarely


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
    gain_district(state, rules, owner, district, False)
    turn.site = NO_CARD
    note_halfway_leader(state, rules, owner)
    if rarely(rules.is_extended):
        pay_tax(state, rules, owner)
    if owner == turn.seat:
        after_building(state, rules, district)
    return Next.MOVE
