"""Leduc poker (Southey and others, 2005), a small game with bluffing.

There are two cards of each of three ranks. Two players put a chip in the pot and get a card each, and they bet.
One card is turned up, and they bet again. Unless someone has folded, a pair takes the pot, or else the higher card.
"""

from enum import IntEnum

from citadels_sim.kit import (
    BaseRules,
    BaseSecret,
    BaseState,
    BaseTable,
    Features,
    Game,
    Inputs,
    Metrics,
    Question,
    Row,
    Status,
    Stream,
    Telling,
    ask,
    below,
    bit,
    clear,
    copy,
    draw_member,
    end_game,
    entry,
    fresh_key,
    kernel,
    note,
    number,
    restart,
    row,
)

Decision = IntEnum("Decision", "BET")
Move = IntEnum("Move", "FOLD CALL RAISE", start=0)  # with nothing to match, a call is a check
Event = IntEnum("Event", "DEAL MOVE TURN_UP")

RANKS, SUITS = 3, 2
MOST_RAISES = 2  # in a round
HISTORIES = 2 * (MOST_RAISES + 1)  # a round starts with a check or not, and has some raises


class Rules(BaseRules):
    first_raise: int = number(2, 1, 100, "Chips in a raise, before the card is turned up.")
    second_raise: int = number(4, 1, 100, "Chips in a raise, after the card is turned up.")


class Table(BaseTable):  # what everyone sees
    round_number: int
    board: int  # the card that is turned up in round 2
    staked: Row[int] = row(2)
    raises: Row[int] = row(2)  # in each round
    checked: Row[bool] = row(2)  # whether each round began with a check


class Secret(BaseSecret):  # what one seat knows
    card: int


class State(BaseState):
    table: Table
    secrets: Row[Secret] = row(2)
    rng: Stream


@kernel
def rank_of(card: int) -> int:
    return card // SUITS


@kernel
def draw_card(state: State, taken: int) -> int:
    return draw_member(state.rng, below(RANKS * SUITS) & ~taken)


@kernel
def ask_for_a_bet(state: State, seat: int) -> None:
    table, moves = state.table, bit(Move.CALL)
    if table.staked[seat] < table.staked[1 - seat]:
        moves |= bit(Move.FOLD)
    if table.raises[table.round_number - 1] < MOST_RAISES:
        moves |= bit(Move.RAISE)
    ask(state, seat, Decision.BET, moves)


@kernel
def hand_value(table: Table, card: int) -> int:
    return RANKS if table.round_number == 2 and rank_of(card) == rank_of(table.board) else rank_of(card)


@kernel
def take_pot(state: State, winner: int) -> None:
    table = state.table
    table.scores[winner], table.scores[1 - winner] = table.staked[1 - winner], -table.staked[1 - winner]
    end_game(state, Status.FINISHED, bit(winner))


@kernel
def end_round(state: State) -> None:
    table, first, second = state.table, state.secrets[0].card, state.secrets[1].card
    if table.round_number == 1:
        table.round_number, table.board = 2, draw_card(state, bit(first) | bit(second))
        note(state, Event.TURN_UP, (rank_of(table.board) + 1,))
        ask_for_a_bet(state, 0)
    elif hand_value(table, first) == hand_value(table, second):
        end_game(state, Status.FINISHED, below(2))
    else:
        take_pot(state, 0 if hand_value(table, first) > hand_value(table, second) else 1)


@entry
def start(state: State, rules: Rules, key: int) -> None:
    restart(state.rng, key)
    state.secrets[0].card = draw_card(state, 0)
    state.secrets[1].card = draw_card(state, bit(state.secrets[0].card))
    state.table.round_number = state.table.staked[0] = state.table.staked[1] = 1
    note(state, Event.DEAL, (rank_of(state.secrets[0].card) + 1, rank_of(state.secrets[1].card) + 1))
    ask_for_a_bet(state, 0)


@kernel
def apply(state: State, rules: Rules, move: int) -> None:
    table, me, rival, now = state.table, state.table.seat, 1 - state.table.seat, state.table.round_number - 1
    note(state, Event.MOVE, (me, move))
    if move == Move.FOLD:
        take_pot(state, rival)
    elif move == Move.RAISE:
        table.staked[me] = table.staked[rival] + (rules.second_raise if now else rules.first_raise)
        table.raises[now] += 1
        ask_for_a_bet(state, rival)
    elif me == 0 and table.raises[now] == 0:
        table.checked[now] = True
        ask_for_a_bet(state, rival)
    else:
        table.staked[me] = table.staked[rival]
        end_round(state)


@entry
def resample(out: State, table: Table, secret: Secret, rules: Rules, stream: Stream) -> None:
    clear(out)
    copy(out.table, table)
    copy(out.secrets[table.seat], secret)
    restart(out.rng, fresh_key(stream))
    seen = bit(secret.card) | (bit(table.board) if table.round_number == 2 else 0)
    out.secrets[1 - table.seat].card = draw_card(out, seen)


# Scripts read features, and learning players read inputs.
FEATURES, INPUTS, METRICS = Features(), Inputs(), Metrics("chips", score_margin=0.01)


@FEATURES.of_position
def strength(table: Table, secret: Secret, rules: Rules) -> int:
    """0 for the lowest rank, 2 for the highest, and 3 for a pair."""
    return hand_value(table, secret.card)


@FEATURES.of_position
def to_call(table: Table, secret: Secret, rules: Rules) -> int:
    """The chips that a call costs."""
    return table.staked[1 - table.seat] - table.staked[table.seat]


@INPUTS.one_of(RANKS)
def my_rank(table: Table, secret: Secret, rules: Rules) -> int:
    return rank_of(secret.card)


@INPUTS.one_of(RANKS * RANKS)
def my_rank_and_the_boards(table: Table, secret: Secret, rules: Rules) -> int:
    return rank_of(secret.card) * RANKS + rank_of(table.board) if table.round_number == 2 else -1


@INPUTS.one_of(HISTORIES)
def first_betting(table: Table, secret: Secret, rules: Rules) -> int:
    return 2 * table.raises[0] + table.checked[0]


@INPUTS.one_of(HISTORIES)
def second_betting(table: Table, secret: Secret, rules: Rules) -> int:
    return 2 * table.raises[1] + table.checked[1] if table.round_number == 2 else -1


@METRICS.rate()
def folded(state: State, rules: Rules) -> bool:
    """The share of hands folded."""
    return state.table.staked[0] != state.table.staked[1]


BALANCED = """
summary = "Raises with good cards, now and then with the worst, and folds the worst to a raise."
params.bluff = { value = 0.15, min = 0, max = 1 }
bet = [
    { choose = "raise", when = "strength >= 2" },
    { choose = "raise", when = "strength == 0", chance = "bluff", why = "a bluff" },
    { choose = "fold", when = "strength == 0" },
    { choose = "call" },
]
"""

GAME = Game(
    name="leduc",
    title="Leduc poker",
    player_counts=range(2, 3),
    lowest_score_wins=False,
    state=State,
    rules=Rules,
    questions={Decision.BET: Question.among(Move, "Whether to fold, to call or check, or to raise.")},
    start=start,
    apply=apply,
    resample=resample,
    features=FEATURES,
    inputs=INPUTS,
    metrics=METRICS,
    scripts={"balanced": BALANCED},
    tellings={
        Event.DEAL: Telling("first second", "P0 is dealt a {first}, and P1 a {second}."),
        Event.MOVE: Telling("seat move", "{seat}: {move}."),
        Event.TURN_UP: Telling("rank", "A {rank} is turned up."),
    },
)
