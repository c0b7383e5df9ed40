"""The measures of a game's length and leader, and the intervention that finds what a district is worth."""

from citadels_sim.engine.components.seats import places_after
from citadels_sim.engine.machine import Seat
from citadels_sim.engine.optional.observers import Draft, Intervention, Progress, round_number, score_so_far
from citadels_sim.engine.rng import Key, draw_below, restart
from citadels_sim.engine.settings.cards import EFFECT
from citadels_sim.games.citadels.cards import powers_of
from citadels_sim.games.citadels.decisions import Decision
from citadels_sim.games.citadels.options import Rules
from citadels_sim.games.citadels.rules.deck import add_to_hand, random_card, remove_from_hand
from citadels_sim.games.citadels.state import State, Table
from citadels_sim.games.citadels.words import District, Power
from citadels_sim.inputs.errors import InputError
from citadels_sim.jit.bits import Mask
from citadels_sim.jit.kernels import entry, kernel


@entry
def _give(state: State, rules: Rules, seat: Seat, district: District, key: Key) -> None:
    """Swap a random card of the hand with a random copy of the district, wherever that lies."""
    table, copies = state.table, 0
    for place in range(rules.deck_size):
        copies += rules.deck[place] == district
    restart(state.stream, key)
    own = random_card(state, seat)
    copy = draw_below(state.stream, copies)
    for holder in range(rules.seats):
        if 0 <= copy < state.secrets[holder].hand.copies[district]:
            add_to_hand(state, holder, own)
            remove_from_hand(state, holder, district)
            copy = -1
        copy -= state.secrets[holder].hand.copies[district]
    for place in range(state.deck_top, state.deck_top + table.deck_size):
        if state.deck[place] == district:
            state.deck[place] = own if copy == 0 else district
            copy -= 1
    add_to_hand(state, seat, district)
    remove_from_hand(state, seat, own)


def _check_hands(rules: Rules) -> None:
    if rules.starting_cards == 0:
        raise InputError(
            "a card is weighed by swapping it into a starting hand, so starting_cards cannot be 0."
        )


@kernel
def _in_city(table: Table, seat: Seat) -> Mask:
    return table.cities[seat].cards.kinds


@kernel
def _place_in_draft(table: Table, rules: Rules) -> int:
    return places_after(rules, table.first_picker, table.seat)


PROGRESS = Progress("rounds", round_number, score_so_far)
INTERVENTION = Intervention(
    help="A copy of the district takes the place of a random card in one player's starting hand.",
    kind="district",
    file="cards",
    cost_name="cost",
    cost=lambda card: card["cost"],
    give=_give,
    played=_in_city,
    played_help="it is in the city at the end",
    draft=Draft(Decision.PICK, _place_in_draft),
    cost_column="cost",
    points_column="value",
    is_plain=lambda card: card["power"] == "none" and card["value"] is None and not card.get(EFFECT),
    can_be_played=lambda card: Power.SECRET_VAULT not in powers_of(card),
    check=_check_hands,
)
