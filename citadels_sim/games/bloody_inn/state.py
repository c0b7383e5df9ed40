"""A game in progress. All of it is on the open table but the order of the entrance stack."""

from citadels_sim.engine.components.piles import Pile
from citadels_sim.engine.machine import BaseSecret, BaseTable
from citadels_sim.engine.optional.triggers import EffectState
from citadels_sim.engine.rng import Key, Stream
from citadels_sim.games.bloody_inn.words import COLOURS, DEEDS, MAX_GUESTS, MAX_PLAYERS, NO_CARD, ROOMS
from citadels_sim.jit.bits import Mask
from citadels_sim.jit.records import Int8, Int16, Int32, Record, Row, row


class Player(Record):
    cash: Int32
    checks: Int32
    rooms: Mask
    buried: Int16  # under this player's annexes, by anyone
    hand: Pile
    crew: Row[Int16] = row(COLOURS + 1)  # the hand, counted by colour
    corpses: Pile
    annexes: Pile
    powers: Mask  # the rest follows from the annexes
    discount: Row[Int16] = row(DEEDS)
    unwaged: Int16
    garden_income: Int16


class Action(Record):
    """A bribe, build, kill or burial that is under way."""

    move: Int8
    card: Int8  # named, but still in need of a room, a site or its accomplices
    targets: Int16
    rank: Int16  # of all the targets together
    most_rank: Int16  # that the hand and the discount can pay for
    played: Int16
    playable: Mask
    used: Row[Int8] = row(NO_CARD + 1)  # cards in the hand that this action has bribed or played


class Table(BaseTable):
    round_number: Int16
    first_player: Int8
    actions_taken: Int8
    fines_due: Int16
    bistro: Int8
    taken_away: Int16  # corpses, by the gravedigger
    is_closed: bool  # the last round is over

    is_reshuffled: bool
    entrance_size: Int16
    next_guest: Int8
    arriving: Int8
    unseen: Pile  # the entrance below its top card and, until the reshuffle, the removed guests
    exit_stack: Pile

    guest_in: Row[Int8] = row(ROOMS)
    served_by: Row[Int8] = row(ROOMS)
    lodgers: Mask  # the kinds of guest in the rooms
    police: Int8  # how many of them are police
    vacant_rooms: Mask
    white_rooms: Mask

    targets: Row[Mask] = row(DEEDS)  # what each move could begin on, when the latest action was offered
    action: Action
    space: Row[Int16] = row(MAX_PLAYERS)  # for more corpses, by seat
    players: Row[Player] = row(MAX_PLAYERS)


class Secret(BaseSecret):
    """Nobody knows anything that the others do not."""


class Tally(Record):
    """For one player's metrics alone."""

    kills: Int32
    burials: Int32
    fines_paid: Int32
    lost_to_cap: Int32
    wages_paid: Int32


class State(EffectState):
    table: Table
    secrets: Row[Secret] = row(MAX_PLAYERS)
    tallies: Row[Tally] = row(MAX_PLAYERS)
    key: Key
    stream: Stream  # restarted from `key` for each shuffle
    entrance: Row[Int8] = row(MAX_GUESTS)  # from the bottom up
