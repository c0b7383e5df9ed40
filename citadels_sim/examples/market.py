"""A small game with a file of cards, one of which is too good for its cost.

Each player is dealt a few goods, face up, and sells one in each round. A good scores its points less its cost.
"""

from enum import IntEnum

from citadels_sim.kit import (
    BaseCard,
    BaseRules,
    BaseSecret,
    BaseState,
    BaseTable,
    Features,
    Game,
    Intervention,
    Pile,
    Progress,
    Question,
    Row,
    Status,
    Stream,
    add_cards,
    ask,
    bit,
    card_file,
    clear,
    copy,
    draw_card,
    end_game,
    entry,
    fresh_key,
    has,
    kernel,
    number,
    remove_card,
    restart,
    row,
)

SEATS, MOST_KINDS = 2, 30


class Decision(IntEnum):
    SELL = 0


class Good(BaseCard):
    cost: int = number(0, 0, 1000, "What it takes to sell it.")
    points: int = number(0, 0, 100_000, "What it sells for.")


class Rules(BaseRules):
    cards: Row[Good] = card_file("market.csv", MOST_KINDS, "A file of goods.")
    rounds: int = number(3, 1, 200, "Goods that each player sells.")
    spare: int = number(1, 0, 5, "Further goods that each player is dealt.")


class Table(BaseTable):
    round_in_play: int
    deck: Pile  # a pile has no order, so it gives nothing away
    hands: Row[Pile] = row(SEATS)
    sold: Row[int] = row(SEATS)  # the set of goods that each seat has sold


class State(BaseState):
    table: Table
    secrets: Row[BaseSecret] = row(SEATS)
    rng: Stream


@kernel
def ask_to_sell(state: State, seat: int) -> None:
    ask(state, seat, Decision.SELL, state.table.hands[seat].kinds)


@entry
def start(state: State, rules: Rules, key: int) -> None:
    table = state.table
    restart(state.rng, key)
    for good in range(MOST_KINDS):
        add_cards(table.deck, good, rules.cards[good].copies)
    for seat in range(SEATS):
        for _ in range(rules.rounds + rules.spare):
            add_cards(table.hands[seat], draw_card(state.rng, table.deck), 1)
    table.round_in_play = 1
    ask_to_sell(state, 0)


@kernel
def apply(state: State, rules: Rules, good: int) -> None:
    table, seat = state.table, state.table.seat
    remove_card(table.hands[seat], good)
    table.sold[seat] |= bit(good)
    table.scores[seat] += rules.cards[good].points - rules.cards[good].cost
    if seat == 0:
        ask_to_sell(state, 1)
    elif table.round_in_play < rules.rounds:
        table.round_in_play += 1
        ask_to_sell(state, 0)
    elif table.scores[0] == table.scores[1]:
        end_game(state, Status.FINISHED, bit(0) | bit(1))
    else:
        end_game(state, Status.FINISHED, bit(0 if table.scores[0] > table.scores[1] else 1))


@entry
def resample(out: State, table: Table, secret: BaseSecret, rules: Rules, stream: Stream) -> None:
    clear(out)
    copy(out.table, table)
    copy(out.secrets[table.seat], secret)
    restart(out.rng, fresh_key(stream))


@entry
def give(state: State, rules: Rules, seat: int, card: int, key: int) -> None:
    table = state.table
    if has(table.deck.kinds, card):
        restart(state.rng, key)
        remove_card(table.deck, card)
        add_cards(table.deck, draw_card(state.rng, table.hands[seat]), 1)
        add_cards(table.hands[seat], card, 1)
        ask_to_sell(state, 0)  # the first seat's options may have changed


@kernel
def played(table: Table, seat: int) -> int:
    return table.sold[seat]


@kernel
def length(table: Table) -> int:
    return table.round_in_play


@kernel
def standing(table: Table, seat: int) -> int:
    return table.scores[seat]


FEATURES = Features()


@FEATURES.of("good")
def profit(table: Table, secret: BaseSecret, rules: Rules, good: int) -> int:
    """Its points less its cost."""
    return rules.cards[good].points - rules.cards[good].cost


GAME = Game(
    name="market",
    player_counts=range(SEATS, SEATS + 1),
    lowest_score_wins=False,
    whole_wins=False,
    state=State,
    rules=Rules,
    questions={Decision.SELL: Question("good", "Which good to sell.")},
    start=start,
    apply=apply,
    resample=resample,
    features=FEATURES,
    scripts={"balanced": 'summary = "Sells its best good."\nsell = [{ best = "profit" }]'},
    progress=Progress("rounds", length, standing),
    intervention=Intervention(
        "The good replaces a random one in a player's hand.", give, played, "it is sold"
    ),
)
