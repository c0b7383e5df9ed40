"""Fill in the tables that follow from the options, the cards and the number of players."""

import numpy as np

from citadels_sim.engine.game import Cards
from citadels_sim.engine.settings.cards import Card, ConflictError
from citadels_sim.games.bloody_inn.appraisal import appraise
from citadels_sim.games.bloody_inn.cards import COLOUR, POWER, guest_kinds
from citadels_sim.games.bloody_inn.options import Length, NightOrder, Rules
from citadels_sim.games.bloody_inn.words import (
    ACTIONS_A_NIGHT,
    MAX_GUESTS,
    MAX_PLAYERS,
    MAX_RANK,
    NO_CARD,
    NO_COLOUR,
    PEASANT,
    Kind,
    Trigger,
)
from citadels_sim.jit.bits import below, bit, mask_of

_PEASANT_MONEY, _STARTING_CASH = 4, 5

# By the number of players.
_WHITE_KEYS = {1: 3, 3: 3, 4: 4}
_GUESTS_REMOVED = {Length.SHORT: {1: 34, 2: 35, 3: 28, 4: 22}, Length.LONG: {1: 26, 2: 25, 3: 16, 4: 6}}


def prepare(rules: Rules, cards: Cards) -> None:
    seats = int(rules.seats)
    rooms = seats + _WHITE_KEYS.get(seats, int(rules.white_keys_two_players))
    removed = _GUESTS_REMOVED[Length(rules.length)][seats]
    rules.open_rooms, rules.guests_removed = below(rooms), removed
    _prepare_purses(rules, seats)
    _prepare_night(rules, seats)
    for trigger in Trigger:
        rules.with_effect |= rules.holders[trigger]
    for size in range(2 * MAX_GUESTS):
        rules.rounds_from[size] = size // rooms + (size % rooms >= seats)
    _prepare_peasant(rules)
    for kind, card in guest_kinds(cards).items():
        _prepare_guest(rules, kind, card)
        _add_to_deck(rules, kind, card["copies"])
    for rank in range(MAX_RANK + 1):
        np.asarray(rules.up_to_rank)[rank:] |= rules.of_rank[rank]
    if rules.guests.cards < removed + rooms:
        raise ConflictError(
            f"this game removes {removed} guests and then fills {rooms} rooms, "
            f"so it needs {removed + rooms} guests, but the deck has {rules.guests.cards}.",
            "length",
            "white_keys_two_players",
            "cards",
        )
    appraise(rules)


def idle_options(rules: Rules) -> dict[str, str]:
    idle = [f"seat_{seat}_francs" for seat in range(rules.seats, MAX_PLAYERS)]
    if rules.seats != 2:
        idle.append("white_keys_two_players")
    if rules.seats == 1:  # a lone player who is caught loses at once
        idle += ["night_order", "fine", "final_fine"]
    return dict.fromkeys(idle, f"this game is for {rules.seats}")


def _prepare_purses(rules: Rules, seats: int) -> None:
    for seat in range(seats):
        rules.starting_cash[seat] = cash = _STARTING_CASH + int(
            getattr(rules, option := f"seat_{seat}_francs")
        )
        if cash > rules.cash_cap:
            problem = f"seat {seat} would start with {cash}F, which is over the cap of {rules.cash_cap}F."
            raise ConflictError(problem, option, "cash_cap")


def _prepare_night(rules: Rules, seats: int) -> None:
    once_round = list(range(seats))
    order = once_round * ACTIONS_A_NIGHT
    if rules.night_order == NightOrder.BACK_TO_BACK:
        order.sort()
    rules.first_actions = mask_of(map(order.index, once_round))
    for first_player in range(seats):
        for action, places in enumerate(order):
            rules.actor[first_player][action] = (first_player + places) % seats


def _prepare_peasant(rules: Rules) -> None:
    rules.money[PEASANT] = _PEASANT_MONEY
    rules.of_rank[0] = bit(PEASANT)
    rules.colour[PEASANT] = rules.colour[NO_CARD] = NO_COLOUR


def _prepare_guest(rules: Rules, kind: Kind, card: Card) -> None:
    colour, powers = COLOUR.member(card["colour"]), POWER.listed(card["power"])
    rules.rank[kind], rules.colour[kind], rules.money[kind] = card["rank"], colour, card["money"]
    rules.at_once[kind], rules.power[kind], rules.amount[kind] = card["at_once"], powers[0], card["amount"]
    rules.of_colour[colour] |= bit(kind)
    rules.of_rank[card["rank"]] |= bit(kind)
    rules.powers[kind] = mask_of(powers)
    for power in powers:
        rules.with_power[power] |= bit(kind)
    if card["annex"]:
        rules.with_annex |= bit(kind)


def _add_to_deck(rules: Rules, kind: Kind, copies: int) -> None:
    guests = rules.guests
    for _ in range(copies):
        rules.deck[guests.cards] = kind
        guests.kinds |= bit(kind)
        guests.cards += 1
        guests.copies[kind] += 1
