"""A game that uses the rest of the kit. Each player has a purse that nobody sees, and pays someone a coin."""

from enum import IntEnum

from citadels_sim.kit import (
    BaseRules,
    BaseSecret,
    BaseState,
    BaseTable,
    Features,
    Game,
    Metrics,
    Preset,
    Question,
    Record,
    Row,
    Status,
    Stream,
    ask,
    below,
    bit,
    choice,
    clear,
    copy,
    count,
    draw_member,
    end_game,
    entry,
    fresh_key,
    has,
    kernel,
    members,
    restart,
    row,
    shuffle,
    switch,
)

SEATS = 4
Decision = IntEnum("Decision", "PAY")
Winner = IntEnum("Winner", "RICHEST POOREST")


class Rules(BaseRules):
    winner: int = choice(Winner.RICHEST, "Who wins.")
    may_keep: bool = switch(False, "Whether you may pay yourself.")


class Debts(Record):
    owing: int


class Table(BaseTable):
    debts: Debts


class State(BaseState):
    table: Table
    secrets: Row[BaseSecret] = row(SEATS)
    purses: Row[int] = row(SEATS)
    rng: Stream


@kernel
def next_payer(state: State, rules: Rules) -> None:
    seat = draw_member(state.rng, state.table.debts.owing)
    ask(state, seat, Decision.PAY, below(rules.seats) & ~(0 if rules.may_keep else bit(seat)))


@kernel
def fill_purses(state: State, rules: Rules, key: int) -> None:
    restart(state.rng, key)
    for seat in range(rules.seats):
        state.purses[seat] = seat + 1
    shuffle(state.rng, state.purses, rules.seats)


@entry
def start(state: State, rules: Rules, key: int) -> None:
    fill_purses(state, rules, key)
    state.table.debts.owing = below(rules.seats)
    next_payer(state, rules)


@kernel
def apply(state: State, rules: Rules, payee: int) -> None:
    table = state.table
    table.scores[payee] += 1
    table.debts.owing &= ~bit(table.seat)
    if table.debts.owing:
        next_payer(state, rules)
        return
    sign, best, winners = 1 if rules.winner == Winner.RICHEST else -1, -99, 0
    for seat in members(below(rules.seats)):
        table.scores[seat] += state.purses[seat]
        if sign * table.scores[seat] >= best:
            winners = bit(seat) | (winners if sign * table.scores[seat] == best else 0)
            best = sign * table.scores[seat]
    end_game(state, Status.FINISHED, winners)


@entry
def resample(out: State, table: Table, secret: BaseSecret, rules: Rules, stream: Stream) -> None:
    clear(out)
    copy(out.table, table)
    copy(out.secrets[table.seat], secret)
    fill_purses(out, rules, fresh_key(stream))


FEATURES, METRICS = Features(), Metrics()


@FEATURES.of("seat")
def owes(table: Table, secret: BaseSecret, rules: Rules, seat: int) -> bool:
    """They have yet to pay."""
    return has(table.debts.owing, seat)


@METRICS.mean("players", margin=0.1)
def winners(state: State, rules: Rules) -> int:
    """The number of winners."""
    return count(state.table.winners)


GAME = Game(
    name="tribute",
    player_counts=range(2, SEATS + 1),
    state=State,
    rules=Rules,
    presets={
        "standard": Preset("As usual."),
        "thrift": Preset("Upside down.", {"winner": "poorest", "may_keep": True}),
    },
    questions={Decision.PAY: Question("seat", "Whom to pay a coin.")},
    start=start,
    apply=apply,
    resample=resample,
    features=FEATURES,
    metrics=METRICS,
    scripts={"balanced": 'pay.when = "owes"'},
)
