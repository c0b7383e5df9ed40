"""The play loop. It imports no game and no strategy."""

from collections.abc import Iterator
from contextlib import contextmanager
from enum import IntEnum
from typing import Any

from citadels_sim.engine.machine import MAX_SEATS, BaseRules, Status, end_game
from citadels_sim.engine.metrics import MAX_METRICS, Outcome
from citadels_sim.engine.policy import PolicyState, choose
from citadels_sim.engine.rng import Stream, branch, restart, shuffle
from citadels_sim.jit.bits import lowest, several
from citadels_sim.jit.checks import GameError
from citadels_sim.jit.kernels import entry, kernel
from citadels_sim.jit.memory import at, call, clear, copy
from citadels_sim.jit.records import Address, Int8, Record, Row, row

MAX_STEPS = 1_000_000  # a game that takes more is unfinished
BLOCKS = 64  # the number of independent groups into which deals are split, to estimate an error
MAX_NOTES = 256
_TRACE_FACTOR = 0x2545F4914F6CDD1D


class Purpose(IntEnum):
    """The random streams of a deal. Seat n's strategy has the stream STRATEGY + n."""

    GAME = 0
    SEATING = 1
    STRATEGY = 2
    INTERVENTION = -1


class Mark(IntEnum):
    """The values that are kept briefly for each game, besides its totals."""

    PLAY = 0  # a digest of every step
    WINNERS = 1
    SEATING = 2  # the strategy in each seat, in four bits apiece


MARKS = len(Mark)


class VariantConfig(Record):
    """The settings in which one variant differs from the others of a plan."""

    rules: Address
    seed: int
    start: Address
    saved: Address  # a position for `start` to play on from, or 0
    give: Address  # an entry that gives `card` to the first player, or 0
    card: int
    step_limit: int  # or 0, for MAX_STEPS
    strategy_of_player: Row[Int8] = row(MAX_SEATS)
    table_of_strategy: Row[Address] = row(MAX_SEATS)


class WorkerContext(Record):
    """One thread's working memory. Game `index` is rotation `index % rotations` of a deal."""

    policies: Row[PolicyState] = row(MAX_SEATS)
    config: VariantConfig  # of the variant in play
    play_out: Address
    step: Address  # for a loop of another kind
    measure: Address
    log: Address
    rotations: int
    is_seating_random: bool
    game_metrics: int
    game_metric: Row[Int8] = row(MAX_METRICS)  # the place of each in an `Outcome`
    seat_metrics: int
    is_by_game: bool  # each game has a column of totals, and not each deal
    note_holdings: Address  # for records, an entry that fills each game's place in `holdings`, or 0
    holdings: Address
    holdings_size: int

    # An observer may play the first variant's first deals. Each block of deals has its own counts.
    observe: Address
    is_stepping: bool  # `play_out` returns after one step
    observed_deals: int
    blocks: int
    first_counts: Address
    counts_size: int
    counts: Address
    notes: Row[int] = row(MAX_NOTES)

    index: int  # of the game in play
    steps_digest: int
    decisions: int
    rng: Stream
    order: Row[Int8] = row(MAX_SEATS)
    strategy_of_seat: Row[Int8] = row(MAX_SEATS)
    outcome: Outcome


@contextmanager
def naming_the_game(context: WorkerContext) -> Iterator[None]:
    """Add the seed and the index of the game in play to the error of a check that fails in a user's kernel."""
    try:
        yield
    except GameError as error:
        raise error.in_game(context.config.seed, context.index) from None


@kernel
def most_steps(context: WorkerContext) -> int:
    return context.config.step_limit or MAX_STEPS


@kernel
def seat_players(context: WorkerContext, seats: int, deal_key: int, rotation: int) -> None:
    for player in range(seats):
        context.order[player] = player
    if context.is_seating_random:
        restart(context.rng, branch(deal_key, Purpose.SEATING))
        shuffle(context.rng, context.order, seats)
    for seat in range(seats):
        place = seat + rotation
        strategy = context.config.strategy_of_player[context.order[place if place < seats else place - seats]]
        context.strategy_of_seat[seat] = strategy
        context.policies[seat].policy_table = context.config.table_of_strategy[strategy]
        restart(context.policies[seat].rng, branch(deal_key, Purpose.STRATEGY + seat))


@kernel
def start_game(context: WorkerContext, state: Any, rules: Any, deal: int, rotation: int) -> None:
    config = context.config
    context.index, deal_key = deal * context.rotations + rotation, branch(config.seed, deal)
    seat_players(context, rules.seats, deal_key, rotation)
    clear(state)
    state.log = context.log
    key = branch(deal_key, Purpose.GAME)
    if config.saved:
        call(config.start, state, rules, key, config.saved, context.rng, context)
    else:
        call(config.start, state, rules, key)
    if config.give:
        for seat in range(rules.seats):
            if context.strategy_of_seat[seat] == 0:
                call(config.give, state, rules, seat, config.card, branch(deal_key, Purpose.INTERVENTION))


@kernel
def next_action(context: WorkerContext, state: Any, rules: Any) -> int:
    """Return the deciding seat's action. Its policy is not asked when only one action is legal."""
    seat = state.table.seat
    secret = state.secrets[seat]
    if not several(secret.legal):
        return lowest(secret.legal)
    context.decisions += 1
    return choose(state.table, secret, rules, context.policies[seat])


@kernel
def play_one_step(context: WorkerContext, state: Any, rules: Any) -> int:
    """Return the action that was taken. This goes through `play_out`, so that the rules are compiled only once."""
    context.is_stepping = True
    call(context.play_out, context, state, rules)
    context.is_stepping = False
    return (context.steps_digest & 255) - 1


@kernel
def _finish(context: WorkerContext, state: Any, rules: Any) -> None:
    if state.table.status == Status.PLAYING:
        end_game(state, Status.UNFINISHED, 0)
    call(context.measure, state, rules, context.outcome)


@kernel
def play_game(context: WorkerContext, state: Any, loop: Address, deal: int, rotation: int) -> None:
    """Deal a game of the variant in `context.config`, have `loop` play it, and measure it."""
    rules = at(BaseRules, context.config.rules)
    start_game(context, state, rules, deal, rotation)
    call(loop, context, state, rules)
    _finish(context, state, rules)


@kernel
def _add_outcome(context: WorkerContext, seats: int, totals: Any, first_row: int, column: int) -> None:
    """Add a game to one column of `totals`, whose rows `runner.work.layout.Layout` names."""
    outcome, figure = context.outcome, first_row + 1
    totals[first_row, column] += 1
    for place in range(context.game_metrics):
        metric = context.game_metric[place]
        totals[figure, column] += outcome.totals[metric]
        totals[figure + 1, column] += outcome.counts[metric]
        figure += 2
    for seat in range(seats):
        of_seat = figure + seat * context.seat_metrics
        of_strategy = figure + (seats + context.strategy_of_seat[seat]) * context.seat_metrics
        for metric in range(context.seat_metrics):
            totals[of_seat + metric, column] += outcome.by_seat[seat][metric]
            totals[of_strategy + metric, column] += outcome.by_seat[seat][metric]


@kernel
def _mark(context: WorkerContext, state: Any, seats: int, marks: Any, variant: int, game: int) -> None:
    seating = 0
    for seat in range(seats):
        seating |= context.strategy_of_seat[seat] << 4 * seat
    marks[variant, game, Mark.PLAY] = context.steps_digest
    marks[variant, game, Mark.WINNERS] = state.table.winners
    marks[variant, game, Mark.SEATING] = seating


@entry
def play_deals(
    context: WorkerContext,
    state: Any,
    configs: Any,
    first: int,
    deals: int,
    first_rows: Any,
    totals: Any,
    marks: Any,
) -> None:
    """Play whole deals under each variant, given its first row of totals and the address of its `VariantConfig`.

    A variant has a config for each learner, or only one. A learner plays all its deals together, while its weights
    are in the processor's cache.
    """
    learners = configs.shape[1]
    for variant in range(configs.shape[0]):
        for turn in range(learners):
            copy(context.config, at(VariantConfig, configs[variant, (first + turn) % learners]))
            seats = at(BaseRules, context.config.rules).seats
            for column in range(turn, deals, learners):
                deal, loop = first + column, context.play_out
                if variant == 0 and deal < context.observed_deals:
                    loop = context.observe
                    context.counts = context.first_counts + deal % context.blocks * context.counts_size
                for rotation in range(context.rotations):
                    play_game(context, state, loop, deal, rotation)
                    game = column * context.rotations + rotation
                    _add_outcome(
                        context, seats, totals, first_rows[variant], game if context.is_by_game else column
                    )
                    _mark(context, state, seats, marks, variant, game)
                    if context.note_holdings:
                        place = context.holdings + (variant * marks.shape[1] + game) * context.holdings_size
                        call(context.note_holdings, state, context.config.rules, place, context.holdings_size)


# These are templates. `Game` makes an entry of each, with its own `apply` kernel inlined.


def apply(state: Any, rules: Any, action: int) -> None:
    raise NotImplementedError


def play_out(context: WorkerContext, state: Any, rules: Any) -> None:
    trace = 0
    for _ in range(1 if context.is_stepping else most_steps(context)):
        if state.table.status != Status.PLAYING:
            break
        action = next_action(context, state, rules)
        trace = trace * _TRACE_FACTOR + (state.table.decision << 8) + action + 1
        state.log = 0  # only single steps are logged, and this store compiles every `note` away
        apply(state, rules, action)
    context.steps_digest = trace


def step(state: Any, rules: Any, action: int) -> None:
    apply(state, rules, action)


# These entries let Python play the same game one step at a time.


@entry
def key_of_deal(seed: int, deal: int) -> int:
    return branch(branch(seed, deal), Purpose.GAME)


@entry
def deal_game(context: WorkerContext, state: Any, rules: Any, index: int) -> None:
    start_game(context, state, rules, index // context.rotations, index % context.rotations)


@entry
def decide(context: WorkerContext, state: Any, rules: Any) -> int:
    return next_action(context, state, rules)


@entry
def finish_game(context: WorkerContext, state: Any, rules: Any) -> None:
    _finish(context, state, rules)
