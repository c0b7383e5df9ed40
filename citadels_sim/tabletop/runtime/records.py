"""How a game lies in memory: its values, and its records.

A value has 32 bits. A number stands for itself, and anything else is a tag and a payload, above all numbers.

A card in play is a public *token*. Everyone knows where each token is, but which card it shows is hidden in the state.
A shuffle deals the cards among the tokens afresh, so a token's number says nothing. Each token is in a public *pool*,
whose cards are known as a whole, and that is what `resample` deals from.

A *label* is the set of seats that do not know a value. See `compiler.secrecy`.
"""

from dataclasses import dataclass
from enum import IntEnum
from functools import cache
from typing import Any, NamedTuple, TypeAlias

from citadels_sim.engine.machine import BaseRules, BaseSecret, BaseState, BaseTable
from citadels_sim.engine.observers import ROUNDS
from citadels_sim.engine.rng import Stream
from citadels_sim.jit.bits import MAX_MEMBERS
from citadels_sim.jit.records import Address, Int8, Int16, Int32, Record, Row, row
from citadels_sim.tabletop.design import LIMIT


class Tag(IntEnum):
    """Options are offered in this order."""

    NUMBER = 0
    NONE = 1
    WORD = 2
    PLAYER = 3
    ZONE = 4
    CARD = 5
    LIST = 6  # this and the next four are boxes
    TUPLE = 7
    SET = 8
    DICT = 9  # its keys and values alternate
    COUNTER = 10
    UNSET = 11


def tagged(tag: int, payload: int) -> int:
    return LIMIT + (tag << 16) + payload


def tag_of(value: int) -> int:
    return max(value - LIMIT >> 16, 0)


PAYLOAD = (1 << 16) - 1
NONE, UNSET, EMPTY_WORD = tagged(Tag.NONE, 0), tagged(Tag.UNSET, 0), tagged(Tag.WORD, 0)
FIRST_PLAYER, FIRST_CARD, FIRST_BOX = tagged(Tag.PLAYER, 0), tagged(Tag.CARD, 0), tagged(Tag.LIST, 0)
SEATS = (
    255  # the bits of a label that stand for seats. Each of the next eight stands for one seat's latest pick
)
BOXES, ITEMS = 8192, 49152  # that a game may make between two decisions
MOST_SECRETS = 16  # in one secret list
RUN = 16  # tokens that are looked at or moved at once. Each zone has that many to spare


class Event(IntEnum):
    ROUND, MOVE, SHUFFLE, SHOW, ROLL, SET, CHOICE, ANNOUNCEMENT = range(8)


class Box(Record):
    """A list, a tuple, a set or a dict. Its items lie together, from `first`."""

    length: Int32
    room: Int32  # -1 once it has been kept, and `first` is then its new value
    first: Int32
    shape_label: Int16  # of its length and its keys
    content_label: Int16


class Run(Record):
    tokens: Row[Int16] = row(RUN)


class Kept(Record):
    """The start of a record of boxes that outlast a decision."""

    box_count: Int32
    item_count: Int32


class Items(Record):
    items: Row[Int32] = row(ITEMS)


class Domain(Record):
    """What a secret may be: `low` + each member of `choices` or, if that is empty, from `low` to `high`."""

    low: Int32
    high: Int32
    choices: int


class Source(IntEnum):
    FIELD, LOCAL, SECRET, SAID, ZONE, TOP, POOL, FEATURE, ROUND, SCORE = range(10)


class Sight(Record):
    """One thing that a network sees. Its last fields are where its blocks of inputs start, or 0 if it has none."""

    source: Int8
    seat: Int8  # counted from the decider, or -1 for what is the game's
    index: Int16
    width: Int16  # how many of a box's items have inputs of their own
    length: Int32
    number: Int32
    none: Int32
    word: Int32
    words: Int32  # the width of that block, for one item
    player: Int32
    zone: Int32
    card: Int32
    traits: Int32


class Trait(Record):
    place: Int16
    value: Int16


class Linked(BaseRules):
    """The start of every game's rules: the addresses of its compiled code, and of Python's listener for faults."""

    _start: Address
    _step: Address
    _resample: Address
    _give: Address
    _observe: Address
    _report: Address


@dataclass(frozen=True)
class Sizes:
    seats: int
    zones: int
    zones_of_player: int
    cards: int  # and so the number of the token that stands for a card that was lost in a shuffle
    kinds: int
    words: int
    columns: int
    traits: int
    options: int
    fields: int
    secrets: int
    secret_width: int
    decisions: int
    sites: int
    frame: int
    metrics: int
    features: int
    sights: int
    table_boxes: int
    table_items: int
    secret_boxes: int
    secret_items: int
    do_fields_hold_cards: bool


class Records(NamedTuple):
    State: Any
    Table: Any
    Secret: Any
    Setup: Any
    Work: Any
    Codes: Any


@cache
def records_of(size: Sizes) -> Records:
    tokens_and_lost, owners = size.cards + 1, size.seats + 1  # the game is owner 0

    class Codes(Record):
        """The actions that stand for a decision's options."""

        is_slotted: bool  # if so, an action is only a place among the options on offer
        numbers: Int8  # each number below this is its own action
        none: Int8
        first_player: Int8
        first_zone: Int8
        of_word: Row[Int8] = row(size.words)
        of_card: Row[Int8] = row(tokens_and_lost)

    class Setup(Record):
        """What follows from the options, the card lists and the number of players."""

        seats: int
        cards: int
        on_leak: Address
        options: Row[Int32] = row(size.options)
        unseen: Row[Int16] = row(size.zones)  # the seats that do not see each zone
        owner: Row[Int8] = row(size.zones)
        home: Row[Int16] = row(tokens_and_lost)
        kind_of: Row[Int16] = row(tokens_and_lost)
        has_twins: Row[bool] = row(tokens_and_lost)
        cells: Row[Row[Int32]] = row(size.columns, tokens_and_lost)
        kinds: int
        cells_of_kind: Row[Row[Int32]] = row(size.columns, size.kinds)
        deck_of: Row[Int8] = row(size.kinds)
        trait_count: Row[Int16] = row(size.kinds)
        traits: Row[Row[Trait]] = row(size.kinds, size.columns)
        alphabetical: Row[Int16] = row(size.words)
        gift_zones: Row[Int16] = row(size.seats)
        codes: Row[Codes] = row(size.decisions)
        frame_sizes: Row[Int16] = row(size.sites + 1)
        first_sight: Row[Int32] = row(size.sites + 2)  # those of each pause follow those that all have
        sights: Row[Sight] = row(size.sights)
        feature_inputs: Row[Int32] = row(size.features)  # of those that describe options
        of_actions: Sight
        of_parts: Sight
        site_inputs: Int32
        seat_inputs: Int32

    class TableHeap(Kept):
        boxes: Row[Box] = row(size.table_boxes)
        items: Row[Int32] = row(size.table_items)

    class SecretHeap(Kept):
        boxes: Row[Box] = row(size.secret_boxes)
        items: Row[Int32] = row(size.secret_items)

    class Table(BaseTable):
        rounds: int
        site: int  # the pause at which the rules wait, counted from 1
        pools: Int16
        fields: Row[Row[Int32]] = row(owners, size.fields)
        said: Row[Row[Int32]] = row(
            size.seats, 3
        )  # each seat's latest open choice: its decision + 1, and two parts
        heights: Row[Int16] = row(size.zones)
        zone_of: Row[Int16] = row(tokens_and_lost)
        blind: Row[Int16] = row(tokens_and_lost)
        face: Row[Int16] = row(tokens_and_lost)  # 1 + the card of each token that everyone knows
        pool: Row[Int16] = row(tokens_and_lost)
        pool_of_card: Row[Int16] = row(tokens_and_lost)
        veil_of: Row[Int16] = row(tokens_and_lost)  # see `knowledge.veil`
        is_veil: Row[bool] = row(tokens_and_lost)
        forgot: Row[Int16] = row(tokens_and_lost)
        secret_lengths: Row[Row[Int8]] = row(owners, size.secrets)
        domains: Row[Row[Domain]] = row(owners, size.secrets * size.secret_width)
        tokens: Row[Row[Int16]] = row(size.zones, size.cards + RUN)
        heap: TableHeap
        # These are set at the end.
        sides: Row[Row[Int32]] = row(2, size.seats)  # each seat's team, and role
        measures: Row[Row[Int32]] = row(owners, size.metrics)
        chosen: Row[int] = row(size.seats)

    class Secret(BaseSecret):
        seat: Int8
        has_open_options: bool  # everyone could tell what they were
        has_answered: bool
        answer: Int32
        offered: Row[Int32] = row(MAX_MEMBERS + 1)
        described: Row[Row[Int32]] = row(
            size.features, MAX_MEMBERS + 1
        )  # by action, and last for the position
        frame: Row[int] = row(size.frame)  # the rules' local variables, while this seat decides
        frame_labels: Row[Int16] = row(size.frame)
        known: Row[Int16] = row(tokens_and_lost)  # like `face`, for the tokens that only some know
        hidden: Row[Int32] = row(size.secrets * size.secret_width)
        heap: SecretHeap

    class State(BaseState):
        table: Table
        secrets: Row[Secret] = row(size.seats)
        rng: Stream
        key: int
        is_imagined: bool
        card: Row[Int16] = row(tokens_and_lost)
        label: Row[Int16] = row(tokens_and_lost)
        knowers: Row[Int16] = row(tokens_and_lost)  # the seats whose `known` has each token
        values: Row[Row[Int32]] = row(owners, size.secrets * size.secret_width)
        kinds_chosen: Row[int] = row(size.seats)
        ending: Int8  # see `sources.endings_in`
        leaders: Row[Int8] = row(ROUNDS)  # 1 + the seat that led alone after each round, or 0

    class Work(Record):
        """It lasts for one step."""

        action: int
        fuel: int
        detail: int  # of a fault
        next_box: int
        next_item: int
        kept_boxes: int
        kept_items: int
        is_overfull: bool
        is_unordered: bool
        labels: int  # of the boxes that have been looked into
        offer_label: int
        leaked: int
        leaks: Row[Int32] = row(16)  # the first fault for each bit of `leaked`
        pending: int  # the seats whose picks have not been shown
        picked: Row[Int16] = row(size.seats)
        is_blurred: Row[bool] = row(size.seats)
        drawn_from: Domain
        boxes: Row[Box] = row(BOXES)
        items: Row[Int32] = row(ITEMS)

    return Records(State, Table, Secret, Setup, Work, Codes)


# Routines name these. Each game puts its own sizes and records in their place.
size: Any = None
State: TypeAlias = Any
Table: TypeAlias = Any
Secret: TypeAlias = Any
Rules: TypeAlias = Any
Work: TypeAlias = Any
Codes: TypeAlias = Any
state: Any = None
table: Any = None
rules: Any = None
work: Any = None
