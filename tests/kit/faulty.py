"""A game with one of many mistakes, which an option picks. A comment names each on its line."""

from enum import IntEnum

import numpy as np

from citadels_sim.kit import (
    BaseRules,
    BaseSecret,
    BaseState,
    BaseTable,
    Game,
    Inputs,
    Question,
    Row,
    Status,
    Stream,
    ask,
    below,
    bit,
    choice,
    clear,
    copy,
    draw_below,
    draw_member,
    end_game,
    entry,
    fresh_key,
    kernel,
    lowest,
    restart,
    row,
    shuffle,
)

Decision, Move = IntEnum("Decision", "GO"), IntEnum("Move", "LEFT RIGHT")
Fault = IntEnum(
    "Fault",
    "NONE NEXT FAR NEGATIVE ARRAY TUPLE SCORE PRODUCT POWER REAL SHIFT FLOOR MODULO RATIO MEMBER LOWEST "
    "LIMIT EMPTY SHUFFLE LOOP ASSERT SILENT WINNER SEAT UNDEALT INPUT IMAGINED",
)
PRIZES, STAKES = np.array([1, 2, 3]), (4, 5, 6)
RARITY = 8  # one deal in so many has the mistake


class Rules(BaseRules):
    fault: int = choice(Fault.NONE, "The mistake.")


class Table(BaseTable):
    luck: int
    three: int
    counts: Row[int] = row(3)


class Secret(BaseSecret):
    pass


class State(BaseState):
    table: Table
    secrets: Row[Secret] = row(4)
    rng: Stream


@kernel
def fault_of(table: Table, rules: Rules) -> int:
    return Fault.NONE if table.luck else rules.fault


@kernel
def misread(table: Table, fault: int, three: int) -> int:
    if fault == Fault.NEXT:
        table.counts[three] += 1  # next
    elif fault == Fault.FAR:
        table.counts[three << 40] = 1  # far
    elif fault == Fault.NEGATIVE:
        return table.counts[-1]  # negative
    elif fault == Fault.ARRAY:
        return PRIZES[three]  # array
    elif fault == Fault.TUPLE:
        return STAKES[three]  # tuple
    return PRIZES[2 - three] + STAKES[2 - three]


@kernel
def miscount(table: Table, fault: int, three: int) -> None:
    if fault == Fault.SCORE:
        table.scores[0] = three * 1e9  # score
    elif fault == Fault.PRODUCT:
        table.three *= 1 << 62  # product
    elif fault == Fault.POWER:
        table.three = three**40  # power
    elif fault == Fault.REAL:
        table.three = three * 1e30  # real
    elif fault == Fault.SHIFT:
        table.three = 1 << 61 + three  # shift
    elif fault == Fault.FLOOR:
        table.three //= table.luck  # floor
    elif fault == Fault.MODULO:
        table.three %= table.luck  # modulo
    elif fault == Fault.RATIO:
        table.three = int(three / table.luck)  # ratio
    elif fault == Fault.MEMBER:
        table.three = bit(-three)  # member
    elif fault == Fault.LOWEST:
        table.three = lowest(table.luck)  # lowest


@kernel
def misdraw(state: State, fault: int) -> None:
    if fault == Fault.LIMIT:
        draw_below(state.rng, state.table.luck)  # limit
    elif fault == Fault.EMPTY:
        draw_member(state.rng, state.table.luck)  # empty
    elif fault == Fault.SHUFFLE:
        shuffle(state.rng, state.table.counts, 4)  # shuffle
    while fault == Fault.LOOP:  # loop
        for place in range(3):
            state.table.counts[place] = 1
    assert fault != Fault.ASSERT, "a card is missing"  # assert


@entry
def start(state: State, rules: Rules, key: int) -> None:
    restart(state.rng, key)
    state.table.luck, state.table.three = draw_below(state.rng, RARITY), 3
    if fault_of(state.table, rules) == Fault.UNDEALT:
        return  # undealt
    ask(state, 0, Decision.GO, bit(Move.LEFT) | bit(Move.RIGHT))


@kernel
def apply(state: State, rules: Rules, move: int) -> None:
    table, fault = state.table, fault_of(state.table, rules)
    table.scores[table.seat] = misread(table, fault, table.three)
    miscount(table, fault, table.three)
    misdraw(state, fault)
    if fault == Fault.SILENT:
        return  # silent
    if fault == Fault.WINNER:
        end_game(state, Status.FINISHED, below(3))  # winner
    elif table.seat == 0:
        ask(state, 3 if fault == Fault.SEAT else 1, Decision.GO, bit(Move.LEFT) | bit(Move.RIGHT))  # seat
    else:
        end_game(state, Status.FINISHED, bit(move - 1))


@entry
def resample(out: State, table: Table, secret: Secret, rules: Rules, stream: Stream) -> None:
    clear(out)
    copy(out.table, table)
    copy(out.secrets[table.seat + 4 * (fault_of(table, rules) == Fault.IMAGINED)], secret)  # imagined
    restart(out.rng, fresh_key(stream))


INPUTS = Inputs()


@INPUTS.number
def count(table: Table, secret: Secret, rules: Rules) -> float:
    return table.counts[table.three if fault_of(table, rules) == Fault.INPUT else 0]  # input


GAME = Game(
    name="faulty",
    player_counts=range(2, 3),
    lowest_score_wins=False,
    whole_wins=False,
    state=State,
    rules=Rules,
    questions={Decision.GO: Question.among(Move, "Which way.")},
    start=start,
    apply=apply,
    resample=resample,
    inputs=INPUTS,
)
