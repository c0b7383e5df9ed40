"""One hand of Hearts, a traditional trick-taking game for four players.

Each player passes three cards, unless this is a hand without passing, and the 2 of clubs leads. Each heart taken costs
a point, and the queen of spades 13. Whoever takes all 26 gives them to each of the others instead.
The fewest points win.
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
    count,
    draw_below,
    draw_member,
    end_game,
    entry,
    fresh_key,
    has,
    kernel,
    lowest,
    members,
    note,
    restart,
    row,
    switch,
)

SEATS, SUITS, CARDS, HAND, PASSED, ALL_POINTS = 4, 4, 52, 13, 3, 26

Decision = IntEnum("Decision", "PASS PLAY")
Event = IntEnum("Event", "DEAL PASS PLAY TRICK")
Card = IntEnum(  # type: ignore[misc]
    "Card", [f"{rank}{suit}" for rank in "23456789TJQKA" for suit in "CDHS"], start=0
)

# A set of cards is one integer, with a bit for each card.
CLUBS = sum(1 << card for card in range(0, CARDS, SUITS))
HEARTS = CLUBS << 2
TWO_OF_CLUBS, QUEEN_OF_SPADES = int(Card["2C"]), int(Card["QS"])
PENALTIES = HEARTS | 1 << QUEEN_OF_SPADES


class Rules(BaseRules):
    passing: bool = switch(True, "Pass to the left, across, to the right or not at all, by lot.")
    moon: bool = switch(True, "Whoever takes every penalty card gives the points to the others.")


class Table(BaseTable):  # what everyone sees
    pass_to: int  # how many seats on, or 0 in a hand without passing
    round_number: int  # of the trick, or 0 while cards are passed
    played: int
    trick: int  # the cards in it
    best: int  # the card that is winning it
    taker: int  # and who played that card
    hand_size: Row[int] = row(SEATS)
    cannot_hold: Row[int] = row(SEATS)  # as each seat's play has shown


class Secret(BaseSecret):  # what one seat knows
    hand: int
    passed: int


class State(BaseState):
    table: Table
    secrets: Row[Secret] = row(SEATS)
    rng: Stream


@kernel
def suit_of(card: int) -> int:
    """Return all the cards of this card's suit."""
    return CLUBS << card % SUITS


@kernel
def points_in(cards: int) -> int:
    return count(cards & HEARTS) + 13 * has(cards, QUEEN_OF_SPADES)


@kernel
def beats(card: int, other: int) -> bool:
    return has(suit_of(other), card) and card > other


@kernel
def to_follow(table: Table) -> int:
    """Return the cards that must be played now, by whoever has one."""
    if table.trick:
        return suit_of(table.best)
    return below(CARDS) if table.played else bit(TWO_OF_CLUBS)


@kernel
def last_resorts(table: Table) -> int:
    """Return the cards that may be played only when there is no other."""
    if table.round_number == 1:
        return PENALTIES
    return HEARTS if not table.trick and not table.played & PENALTIES else 0


@kernel
def ask_to_play(state: State, seat: int) -> None:
    hand = state.secrets[seat].hand
    cards = hand & to_follow(state.table) or hand
    ask(state, seat, Decision.PLAY, cards & ~last_resorts(state.table) or cards)


@kernel
def begin_tricks(state: State) -> None:
    state.table.round_number = 1
    for seat in range(SEATS):
        state.secrets[(seat + state.table.pass_to) % SEATS].hand |= state.secrets[seat].passed
        state.table.hand_size[seat] = HAND
    for seat in range(SEATS):
        if has(state.secrets[seat].hand, TWO_OF_CLUBS):
            ask_to_play(state, seat)


@entry
def start(state: State, rules: Rules, key: int) -> None:
    restart(state.rng, key)
    state.table.pass_to, deck = draw_below(state.rng, SEATS) * rules.passing, below(CARDS)
    for seat in range(SEATS):
        for _ in range(HAND):
            card = draw_member(state.rng, deck)
            deck &= ~bit(card)
            state.secrets[seat].hand |= bit(card)
        state.table.hand_size[seat] = HAND
        for card in members(state.secrets[seat].hand):
            note(state, Event.DEAL, (seat, card))
    if state.table.pass_to:
        ask(state, 0, Decision.PASS, state.secrets[0].hand)
    else:
        begin_tricks(state)


@kernel
def pass_card(state: State, seat: int, card: int) -> None:
    note(state, Event.PASS, (seat, card))
    state.secrets[seat].passed |= bit(card)
    if count(state.secrets[seat].passed) < PASSED:
        ask(state, seat, Decision.PASS, state.secrets[seat].hand)
    elif seat + 1 < SEATS:
        ask(state, seat + 1, Decision.PASS, state.secrets[seat + 1].hand)
    else:
        begin_tricks(state)


@kernel
def play_card(state: State, rules: Rules, seat: int, card: int) -> None:
    table, wanted = state.table, to_follow(state.table)
    note(state, Event.PLAY, (seat, card))
    if not has(wanted, card):
        table.cannot_hold[seat] |= wanted
    if has(last_resorts(table), card):
        table.cannot_hold[seat] |= below(CARDS) & ~last_resorts(table)
    if not table.trick or beats(card, table.best):
        table.best, table.taker = card, seat
    table.trick |= bit(card)
    table.played |= bit(card)
    if count(table.trick) < SEATS:
        ask_to_play(state, (seat + 1) % SEATS)
    else:
        end_trick(state, rules)


@kernel
def end_trick(state: State, rules: Rules) -> None:
    table = state.table
    note(state, Event.TRICK, (table.taker, points_in(table.trick)))
    table.scores[table.taker] += points_in(table.trick)
    table.trick = 0
    if table.round_number == HAND:
        end_hand(state, rules)
    else:
        table.round_number += 1
        ask_to_play(state, table.taker)


@kernel
def end_hand(state: State, rules: Rules) -> None:
    scores, winners = state.table.scores, 0
    if rules.moon and max(scores[0], scores[1], scores[2], scores[3]) == ALL_POINTS:
        for seat in range(SEATS):
            scores[seat] = ALL_POINTS - scores[seat]
    for seat in range(SEATS):
        if scores[seat] == min(scores[0], scores[1], scores[2], scores[3]):
            winners |= bit(seat)
    end_game(state, Status.FINISHED, winners)


@kernel
def apply(state: State, rules: Rules, card: int) -> None:
    seat = state.table.seat
    state.secrets[seat].hand &= ~bit(card)
    state.table.hand_size[seat] -= 1
    if state.table.decision == Decision.PASS:
        pass_card(state, seat, card)
    else:
        play_card(state, rules, seat, card)


@kernel
def room_in(out: State, seat: int) -> int:
    """Return how many more cards an imagined hand needs. Passed cards count until they are handed over."""
    size = out.table.hand_size[seat] if out.table.round_number else HAND
    return 0 if seat == out.table.seat else size - count(out.secrets[seat].hand)


@kernel
def can_be_dealt(out: State, cards: int) -> bool:
    """By Hall's theorem they can, unless some group of seats has room for more cards than it may hold."""
    for group in range(1, 1 << SEATS):
        room = allowed = 0
        for seat in members(group):
            room += room_in(out, seat)
            allowed |= cards & ~out.table.cannot_hold[seat]
        if room > count(allowed):
            return False
    return True


@kernel
def draw_holder(out: State, cards: int) -> int:
    """Draw the seat for one of these cards, each in proportion to the room in its hand."""
    place = draw_below(out.rng, count(cards))
    for seat in range(SEATS):
        place -= room_in(out, seat)
        if place < 0:
            return seat
    return 0


@entry
def resample(out: State, table: Table, secret: Secret, rules: Rules, stream: Stream) -> None:
    clear(out)
    copy(out.table, table)
    copy(out.secrets[table.seat], secret)
    restart(out.rng, fresh_key(stream))
    if table.round_number:
        out.secrets[(table.seat + table.pass_to) % SEATS].hand |= secret.passed & ~table.played
    unseen = below(CARDS) & ~(table.played | secret.hand | secret.passed)
    shown = table.cannot_hold[0] | table.cannot_hold[1] | table.cannot_hold[2] | table.cannot_hold[3]
    while unseen:
        # The cards that someone cannot hold go first. Any hand can take the rest.
        card = draw_member(out.rng, unseen & shown) if unseen & shown else lowest(unseen)
        seat = draw_holder(out, unseen)
        out.secrets[seat].hand |= bit(card)
        if has(shown, card) and (
            has(table.cannot_hold[seat], card) or not can_be_dealt(out, unseen & ~bit(card))
        ):
            out.secrets[seat].hand &= ~bit(card)
        else:
            unseen &= ~bit(card)
    for seat in range(0 if table.round_number else table.seat):  # these have chosen what to pass
        for _ in range(PASSED):
            card = draw_member(out.rng, out.secrets[seat].hand)
            out.secrets[seat].hand &= ~bit(card)
            out.secrets[seat].passed |= bit(card)


# Scripts read features, and learning players read inputs.
FEATURES, INPUTS, METRICS = Features(), Inputs(), Metrics()


@FEATURES.of("card")
def rank(table: Table, secret: Secret, rules: Rules, card: int) -> int:
    """From 2 up to 14, for an ace."""
    return card // SUITS + 2


@FEATURES.of("card")
def points(table: Table, secret: Secret, rules: Rules, card: int) -> int:
    """What the card costs whoever takes it."""
    return points_in(bit(card))


@FEATURES.of("card")
def ducks(table: Table, secret: Secret, rules: Rules, card: int) -> bool:
    """The card cannot take this trick."""
    return table.trick != 0 and not beats(card, table.best)


@INPUTS.set_of(CARDS)
def in_hand(table: Table, secret: Secret, rules: Rules) -> int:
    return secret.hand


@INPUTS.set_of(CARDS)
def gone(table: Table, secret: Secret, rules: Rules) -> int:
    return table.played


@INPUTS.one_of(CARDS)
def to_beat(table: Table, secret: Secret, rules: Rules) -> int:
    return table.best if table.trick else -1


@INPUTS.one_of(SEATS)
def place_in_trick(table: Table, secret: Secret, rules: Rules) -> int:
    return count(table.trick)


@INPUTS.number
def at_stake(table: Table, secret: Secret, rules: Rules) -> float:
    return points_in(table.trick) / 8


@INPUTS.number
def taken(table: Table, secret: Secret, rules: Rules) -> float:
    return table.scores[table.seat] / 8


@METRICS.rate()
def moon_shot(state: State, rules: Rules) -> bool:
    """The share of hands in which someone shoots the moon."""
    scores = state.table.scores
    return scores[0] + scores[1] + scores[2] + scores[3] > ALL_POINTS


BALANCED = """
summary = "Passes high cards, sheds the worst card that loses a trick, and otherwise plays low."
pass = [{ best = "rank + points" }]
play = [{ when = "ducks", best = "rank + 2 * points" }, { best = "-rank - points" }]
"""

GAME = Game(
    name="kit-hearts",
    player_counts=range(SEATS, SEATS + 1),
    lowest_score_wins=True,
    state=State,
    rules=Rules,
    questions={
        Decision.PASS: Question.among(Card, "The next card to pass."),
        Decision.PLAY: Question.among(Card, "The card to play."),
    },
    start=start,
    apply=apply,
    resample=resample,
    features=FEATURES,
    inputs=INPUTS,
    metrics=METRICS,
    scripts={"balanced": BALANCED},
    tellings={
        Event.DEAL: Telling("seat card*", "{seat} is dealt {card}."),
        Event.PASS: Telling("seat card*", "{seat} passes {card}."),
        Event.PLAY: Telling("seat card", "{seat} plays {card}."),
        Event.TRICK: Telling("seat points", "{seat} takes the trick, with {points} point(s)."),
    },
)
