"""The play loop. It imports no game and no strategy."""

from enum import IntEnum
from typing import Any

from citadels_sim.engine.bits import lowest, several
from citadels_sim.engine.kernels import entry, kernel
from citadels_sim.engine.luck import Stream, branch, restart, shuffle
from citadels_sim.engine.machine import MAX_SEATS, BaseRules, Status, end_game
from citadels_sim.engine.memory import at, call, clear, copy
from citadels_sim.engine.metrics import MAX_METRICS, Outcome
from citadels_sim.engine.mind import Mind, choose
from citadels_sim.engine.records import Address, Int8, Record, Row, row

MAX_STEPS = 1_000_000  # a game that takes more is unfinished
BLOCKS = 64  # deals are dealt out among this many blocks, where they must be kept apart
MAX_NOTES = 256
_TRACE_FACTOR = 0x2545F4914F6CDD1D


class Purpose(IntEnum):
    """The random streams of a deal. Seat n's strategy has the stream STRATEGY + n."""

    GAME = 0
    SEATING = 1
    STRATEGY = 2
    GIFT = -1


class Mark(IntEnum):
    """What is kept of each game for a moment, besides its totals."""

    PLAY = 0  # a digest of every step
    WINNERS = 1
    SEATING = 2  # the strategy in each seat, in four bits apiece


MARKS = len(Mark)


class Setup(Record):
    """What sets one variant apart from the others of a plan."""

    rules: Address
    seed: int
    start: Address
    saved: Address  # a position for `start` to play on from, or 0
    give: Address  # gives the card `gift` to the first player; or 0
    gift: int
    strategy_of_player: Row[Int8] = row(MAX_SEATS)
    chains_of_strategy: Row[Address] = row(MAX_SEATS)


class Match(Record):
    """One thread's working memory. Game `index` is rotation `index % rotations` of a deal."""

    minds: Row[Mind] = row(MAX_SEATS)
    setup: Setup  # of the variant in play
    play_out: Address
    measure: Address
    log: Address
    rotations: int
    is_seating_random: bool
    game_metrics: int
    game_metric: Row[Int8] = row(MAX_METRICS)  # the place of each in an `Outcome`
    seat_metrics: int
    is_by_game: bool  # each game has a column of totals, and not each deal

    # A watcher may play the first variant's first deals. Each block of them has its own counts.
    watch: Address
    step: Address
    watched_deals: int
    first_counts: Address
    counts_size: int
    counts: Address
    notes: Row[int] = row(MAX_NOTES)

    index: int  # of the game in play
    steps_digest: int
    decisions: int
    luck: Stream
    order: Row[Int8] = row(MAX_SEATS)
    strategy_of_seat: Row[Int8] = row(MAX_SEATS)
    outcome: Outcome


@kernel
def _seat_players(match: Match, seats: int, deal_luck: int, rotation: int) -> None:
    for player in range(seats):
        match.order[player] = player
    if match.is_seating_random:
        restart(match.luck, branch(deal_luck, Purpose.SEATING))
        shuffle(match.luck, match.order, seats)
    for seat in range(seats):
        place = seat + rotation
        strategy = match.setup.strategy_of_player[match.order[place if place < seats else place - seats]]
        match.strategy_of_seat[seat] = strategy
        match.minds[seat].chains = match.setup.chains_of_strategy[strategy]
        restart(match.minds[seat].luck, branch(deal_luck, Purpose.STRATEGY + seat))


@kernel
def _deal(match: Match, state: Any, rules: Any, deal: int, rotation: int) -> None:
    setup = match.setup
    match.index, deal_luck = deal * match.rotations + rotation, branch(setup.seed, deal)
    _seat_players(match, rules.seats, deal_luck, rotation)
    clear(state)
    state.log = match.log
    luck = branch(deal_luck, Purpose.GAME)
    if setup.saved:
        call(setup.start, state, rules, luck, setup.saved)
    else:
        call(setup.start, state, rules, luck)
    if setup.give:
        for seat in range(rules.seats):
            if match.strategy_of_seat[seat] == 0:
                call(setup.give, state, rules, seat, setup.gift, branch(deal_luck, Purpose.GIFT))


@kernel
def next_option(match: Match, state: Any, rules: Any) -> int:
    """A strategy is not asked when only one option is legal."""
    seat = state.table.seat
    secret = state.secrets[seat]
    if not several(secret.legal):
        return lowest(secret.legal)
    match.decisions += 1
    return choose(state.table, secret, rules, match.minds[seat])


@kernel
def _finish(match: Match, state: Any, rules: Any) -> None:
    if state.table.status == Status.PLAYING:
        end_game(state, Status.UNFINISHED, 0)
    call(match.measure, state, rules, match.outcome)


@kernel
def play_game(match: Match, state: Any, loop: Address, deal: int, rotation: int) -> None:
    """Deal a game of `match.setup`, have the loop play it, and measure it."""
    rules = at(BaseRules, match.setup.rules)
    _deal(match, state, rules, deal, rotation)
    call(loop, match, state, rules)
    _finish(match, state, rules)


@kernel
def _add_outcome(match: Match, seats: int, totals: Any, first_row: int, column: int) -> None:
    """Add a game to one column of `totals`, whose rows `runner.layout.Layout` names."""
    outcome, figure = match.outcome, first_row + 1
    totals[first_row, column] += 1
    for place in range(match.game_metrics):
        metric = match.game_metric[place]
        totals[figure, column] += outcome.totals[metric]
        totals[figure + 1, column] += outcome.counts[metric]
        figure += 2
    for seat in range(seats):
        of_seat = figure + seat * match.seat_metrics
        of_strategy = figure + (seats + match.strategy_of_seat[seat]) * match.seat_metrics
        for metric in range(match.seat_metrics):
            totals[of_seat + metric, column] += outcome.by_seat[seat][metric]
            totals[of_strategy + metric, column] += outcome.by_seat[seat][metric]


@kernel
def _mark(match: Match, state: Any, seats: int, marks: Any, variant: int, game: int) -> None:
    seating = 0
    for seat in range(seats):
        seating |= match.strategy_of_seat[seat] << 4 * seat
    marks[variant, game, Mark.PLAY] = match.steps_digest
    marks[variant, game, Mark.WINNERS] = state.table.winners
    marks[variant, game, Mark.SEATING] = seating


@entry
def play_deals(
    match: Match, state: Any, setups: Any, first: int, deals: int, first_rows: Any, totals: Any, marks: Any
) -> None:
    """Play whole deals under each variant, which has the address of its `Setup` and its first row of totals."""
    for variant in range(len(setups)):
        copy(match.setup, at(Setup, setups[variant]))
        seats = at(BaseRules, match.setup.rules).seats
        for column in range(deals):
            deal = first + column
            loop = match.watch if variant == 0 and deal < match.watched_deals else match.play_out
            match.counts = match.first_counts + deal % BLOCKS * match.counts_size
            for rotation in range(match.rotations):
                play_game(match, state, loop, deal, rotation)
                game = column * match.rotations + rotation
                _add_outcome(match, seats, totals, first_rows[variant], game if match.is_by_game else column)
                _mark(match, state, seats, marks, variant, game)


# Templates. `Game` makes an entry of each, in which `apply` is its own kernel and is inlined.


def apply(state: Any, rules: Any, option: int) -> None:
    raise NotImplementedError


def play_out(match: Match, state: Any, rules: Any) -> None:
    trace = 0
    for _ in range(MAX_STEPS):
        if state.table.status != Status.PLAYING:
            break
        option = next_option(match, state, rules)
        trace = trace * _TRACE_FACTOR + (state.table.decision << 8) + option + 1
        state.log = 0  # only single steps are recorded, and saying so here compiles every `note` away
        apply(state, rules, option)
    match.steps_digest = trace


def step(state: Any, rules: Any, option: int) -> None:
    apply(state, rules, option)


# The same steps one at a time, for Python to watch.


@entry
def deal_game(match: Match, state: Any, rules: Any, index: int) -> None:
    _deal(match, state, rules, index // match.rotations, index % match.rotations)


@entry
def decide(match: Match, state: Any, rules: Any) -> int:
    return next_option(match, state, rules)


@entry
def finish_game(match: Match, state: Any, rules: Any) -> None:
    _finish(match, state, rules)
