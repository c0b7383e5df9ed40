"""The options and presets, and the tables that follow from them."""

from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from citadels_sim.games.bloody_inn.cards import COLOUR, POWER, guest_kinds
from citadels_sim.games.bloody_inn.state import (
    CHECK,
    COLOURS,
    MAX_GUESTS,
    MAX_PLAYERS,
    MAX_RANK,
    MAX_REACH,
    MOST_ACTIONS,
    NO_CARD,
    NO_COLOUR,
    PEASANT,
    ROOMS,
    Kind,
    Power,
    Trigger,
)
from citadels_sim.kit import (
    EffectRules,
    Pile,
    Preset,
    Record,
    Row,
    below,
    bit,
    choice,
    has,
    members,
    number,
    row,
    switch,
)
from citadels_sim.kit.advanced import MAX_MEMBERS, Card, Cards, ConflictError, Int8, Int16, Mask, mask_of

FAR_OFF, AMPLE_SPACE = 20, 4  # more rounds left, or more empty graves, change no outlook


class Length(IntEnum):
    SHORT = 0
    LONG = 1


class NightOrder(IntEnum):
    BACK_TO_BACK = 0
    ALTERNATING = 1


class MorningOrder(IntEnum):
    DEPARTURES_FIRST = 0
    POLICE_FIRST = 1


class Fine(IntEnum):
    FLAT = 0
    PER_CORPSE = 1


class Wages(IntEnum):
    OPTIONAL = 0
    FORCED = 1


class Overflow(IntEnum):
    LOST = 0
    CHECKS = 1


class Outlook(Record):
    """The likely profit from each kind's annex, in francs: see `appraisal`."""

    if_built: Row[Int8] = row(MAX_MEMBERS + 1)  # from the hand
    if_bribed: Row[Int8] = row(MAX_MEMBERS + 1)  # from a room, and then built


class Rules(EffectRules):
    length: Int8 = choice(Length.SHORT, "A long game removes fewer guests.")
    night_order: Int8 = choice(
        NightOrder.BACK_TO_BACK,
        "Whether a player takes all their actions at once, or play goes round for each.",
    )
    white_keys_two_players: Int8 = number(2, 0, ROOMS - 2, "White rooms in a game for two.")
    morning_order: Int8 = choice(
        MorningOrder.DEPARTURES_FIRST, "Whether the rent comes before the fines, or after them."
    )
    fine: Int8 = choice(Fine.FLAT, "Whether the gravedigger takes one fine in all, or one for each corpse.")
    wages: Int8 = choice(Wages.OPTIONAL, "Whether a player who could pay an accomplice may dismiss them.")
    kill_peasants: bool = switch(False, "Whether a peasant in the bistro can be killed.")
    final_fine: bool = switch(False, "Whether corpses that are unburied at the end are fined.")
    cash_cap: Int16 = number(40, CHECK, 1000, "The most cash that a player can hold.")
    overflow: Int8 = choice(
        Overflow.LOST, "Whether cash above the cap is lost, or a full purse turns into checks."
    )
    fill_rooms_in_order: bool = switch(
        False, "Whether each guest takes the lowest empty room, with no choice."
    )
    discounts_stack: bool = switch(True, "Whether a second Parlor, Workshop, Cellar or Distillery counts.")
    starting_cash: Int16 = number(5, 0, 1000, "Cash that each player starts with, besides a check.")
    fine_francs: Int8 = number(CHECK, 0, 100, "The size of the gravedigger's fine.")
    actions: Int8 = number(2, 1, MOST_ACTIONS, "Actions that each player takes in a night.")
    seat_0_francs: Int8 = number(0, 0, 30, "Extra starting cash for seat 0, which is first.")
    seat_1_francs: Int8 = number(0, 0, 30, "Extra starting cash for seat 1.")
    seat_2_francs: Int8 = number(0, 0, 30, "Extra starting cash for seat 2.")
    seat_3_francs: Int8 = number(0, 0, 30, "Extra starting cash for seat 3.")

    first_cash: Row[Int16] = row(MAX_PLAYERS)

    # By kind of card.
    rank: Row[Int8] = row(NO_CARD + 1)
    colour: Row[Int8] = row(NO_CARD + 1)
    money: Row[Int8] = row(NO_CARD + 1)
    at_once: Row[Int8] = row(NO_CARD + 1)
    power: Row[Int8] = row(NO_CARD + 1)  # the first, if it has several
    powers: Row[Mask] = row(NO_CARD + 1)
    amount: Row[Int8] = row(NO_CARD + 1)

    # Sets of kinds.
    with_annex: Mask
    with_effect: Mask
    with_power: Row[Mask] = row(len(Power))
    of_colour: Row[Mask] = row(COLOURS + 1)
    of_rank: Row[Mask] = row(MAX_RANK + 1)
    up_to_rank: Row[Mask] = row(MAX_REACH + 1)  # long enough for any hand

    guests: Pile
    deck: Row[Int8] = row(MAX_GUESTS)
    guests_removed: Int8
    open_rooms: Mask
    rounds_from: Row[Int16] = row(2 * MAX_GUESTS)  # the rounds that a number of guests would make
    first_actions: Mask  # those of a night after which their player has another
    actor: Row[Row[Int8]] = row(MAX_PLAYERS, MOST_ACTIONS * MAX_PLAYERS)  # by first player and action
    outlooks: Row[Row[Outlook]] = row(FAR_OFF + 1, AMPLE_SPACE + 1)  # by rounds left and by empty graves


PRESETS = {
    "standard": Preset("The game as a Japanese players' explanation teaches it."),
    "rulebook": Preset(
        "The published rulebook.",
        {
            "night_order": "alternating",
            "white_keys_two_players": 3,
            "morning_order": "police-first",
            "fine": "per-corpse",
            "wages": "forced",
            "kill_peasants": True,
            "final_fine": True,
        },
    ),
}


# What each annex is likely to be worth, in francs, for scripts to read. No rule depends on it.
#
# The going rates are estimates, fitted to `balanced` play with the game's own cards and then rounded.
# They are applied once, before play, for every number of rounds left and of empty graves.


_ACCOMPLICE = 2.0  # spent on a bribe or a build
_GRAVE = 5.5  # that will be filled
_BURIALS_A_ROUND = 1 / 3
_ANNEXES_OF_A_COLOUR = 1.6  # with the one being built
_SHARE_IN_LAST_EXIT = 0.55  # of the guests in play
_CHECKS_A_GUEST = 0.15  # at the end, for each guest in play
_EACH_ROUND = {
    Power.PARLOR: 0.1,
    Power.WORKSHOP: 0.15,
    Power.CELLAR: 0.1,
    Power.BREWERY: 0.3,
    Power.CHAPEL: 0.4,
    Power.DISTILLERY: 0.4,
    Power.ROOM: 1.0,
    Power.ROOM_SERVICE: 1.5,
}
_ANY_EFFECT = 1.0  # each round, whatever the effect is
_MOST = np.iinfo(np.int8).max


def appraise(rules: Rules) -> None:
    rounds, space = np.ogrid[: FAR_OFF + 1, : AMPLE_SPACE + 1]
    graves_wanted = np.maximum(0, 1 + _BURIALS_A_ROUND * rounds - space)
    outlooks = np.asarray(rules.outlooks)
    for card in members(int(rules.with_annex)):
        rank = int(rules.rank[card])
        worth = _income(rules, card, rounds) + _GRAVE * np.minimum(graves_wanted, rank)
        for field, accomplices in [("if_built", rank), ("if_bribed", 2 * rank)]:
            outlooks[field][..., card] = np.clip(np.rint(worth - _ACCOMPLICE * accomplices), 0, _MOST)


def _income(rules: Rules, card: Kind, rounds: NDArray[np.int64]) -> NDArray[np.float64]:
    powers, amount = list(map(Power, members(int(rules.powers[card])))), int(rules.amount[card])
    each_round = sum(amount if power == Power.GARDENS else _EACH_ROUND.get(power, 0) for power in powers)
    each_round += _ANY_EFFECT * has(rules.with_effect, card)
    paid = sum(amount * _times_paid(rules, card, power) for power in powers)
    return int(rules.at_once[card]) + min(paid, int(rules.cash_cap)) + float(each_round) * rounds


def _times_paid(rules: Rules, card: Kind, power: Power) -> float:
    """How many of its `amount` an annex that counts something is likely to pay."""
    guests = rules.guests
    in_play = int(guests.cards) - int(rules.guests_removed)
    match power:
        case Power.PER_ANNEX:
            return _ANNEXES_OF_A_COLOUR
        case Power.PER_EXIT:
            alike = sum(
                int(guests.copies[each]) for each in members(int(rules.of_colour[rules.colour[card]]))
            )
            return _SHARE_IN_LAST_EXIT * in_play * alike / int(guests.cards)
        case Power.GREENHOUSE:
            return _CHECKS_A_GUEST * in_play / int(rules.seats)
    return 0


# Fill in the tables that follow from the options, the cards and the number of players.


_PEASANT_MONEY = 4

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
        idle += ["night_order", "fine", "fine_francs", "final_fine"]
    reasons = {"night_order": "each player has one action"} if rules.actions == 1 else {}
    return reasons | dict.fromkeys(idle, f"this game is for {rules.seats}")


def _prepare_purses(rules: Rules, seats: int) -> None:
    for seat in range(seats):
        rules.first_cash[seat] = cash = int(rules.starting_cash) + int(
            getattr(rules, option := f"seat_{seat}_francs")
        )
        if cash > rules.cash_cap:
            problem = f"seat {seat} would start with {cash}F, which is over the cap of {rules.cash_cap}F."
            raise ConflictError(problem, option, "starting_cash", "cash_cap")


def _prepare_night(rules: Rules, seats: int) -> None:
    once_round = list(range(seats))
    order = once_round * int(rules.actions)
    if rules.night_order == NightOrder.BACK_TO_BACK:
        order.sort()
    rules.first_actions = mask_of(
        action for action, places in enumerate(order) if places in order[action + 1 :]
    )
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
