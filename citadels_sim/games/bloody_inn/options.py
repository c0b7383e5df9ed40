"""The rules' options, their two readings as presets, and the tables that follow from them."""

from enum import IntEnum

from citadels_sim.engine.components.piles import Pile
from citadels_sim.engine.game import Preset
from citadels_sim.engine.optional.triggers import EffectRules
from citadels_sim.engine.settings.options import choice, number, switch
from citadels_sim.games.bloody_inn.words import (
    ACTIONS_A_NIGHT,
    CHECK,
    COLOURS,
    MAX_GUESTS,
    MAX_PLAYERS,
    MAX_RANK,
    MAX_REACH,
    NO_CARD,
    ROOMS,
    Power,
)
from citadels_sim.jit.bits import MAX_MEMBERS, Mask
from citadels_sim.jit.records import Int8, Int16, Record, Row, row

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
        NightOrder.BACK_TO_BACK, "Whether a player takes both actions at once, or play goes round twice."
    )
    white_keys_two_players: Int8 = number(2, 0, ROOMS - 2, "White rooms in a game for two.")
    morning_order: Int8 = choice(
        MorningOrder.DEPARTURES_FIRST, "Whether the rent comes before the fines, or after them."
    )
    fine: Int8 = choice(Fine.FLAT, "Whether the gravedigger takes 10F in all, or 10F for each corpse.")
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
    seat_0_francs: Int8 = number(0, 0, 30, "Extra starting cash for seat 0, which is first.")
    seat_1_francs: Int8 = number(0, 0, 30, "Extra starting cash for seat 1.")
    seat_2_francs: Int8 = number(0, 0, 30, "Extra starting cash for seat 2.")
    seat_3_francs: Int8 = number(0, 0, 30, "Extra starting cash for seat 3.")

    starting_cash: Row[Int16] = row(MAX_PLAYERS)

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
    first_actions: Mask  # those of a night that are some player's first
    actor: Row[Row[Int8]] = row(MAX_PLAYERS, ACTIONS_A_NIGHT * MAX_PLAYERS)  # by first player and action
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
