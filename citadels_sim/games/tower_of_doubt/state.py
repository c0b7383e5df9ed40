"""The state of a game: what both players see, what each knows alone, and the rest."""

from citadels_sim.engine.machine import BaseSecret, BaseState, BaseTable
from citadels_sim.engine.rng import Stream
from citadels_sim.games.tower_of_doubt.words import SEATS, TOWERS
from citadels_sim.jit.bits import Mask
from citadels_sim.jit.records import Int8, Int32, Record, Row, row
from citadels_sim.jit.vectors import LANES

MAX_MOVES = 9  # two looks and seven markers


class Round(Record):
    owned: Row[Mask] = row(SEATS)
    claimed: Row[Mask] = row(SEATS)  # the towers on which a seat put the first marker
    full: Mask  # the towers with two markers
    looked: Row[Int8] = row(SEATS)
    vanished: Int8
    move_count: int
    moves: Row[Int8] = row(MAX_MOVES)  # the towers chosen, in order


class Tally(Record):
    placements: Int32
    starter_wins: Int32
    draws: Int32
    twos_wins: Int32
    rounds_before: Int32  # those before the position that play began from


class Table(BaseTable):
    """`scores` holds the chips."""

    round_number: Int32
    starter: int
    now: Round
    tally: Tally


class Secret(BaseSecret):
    clue: int
    value_seen: Int8
    sight: Row[Int8] = row(LANES)  # by tower. A row that fills a word is searched at once
    known: Row[Int8] = row(TOWERS)  # the same, but LOOKED_AT for that tower


class State(BaseState):
    table: Table
    secrets: Row[Secret] = row(SEATS)
    faces: Row[Int8] = row(TOWERS)
    rng: Stream
