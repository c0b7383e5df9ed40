"""The rules of Tower of Doubt."""

from itertools import permutations

import numpy as np

from citadels_sim.games.tower_of_doubt.options import (
    CLUE_OF_LOOK,
    CLUE_OF_SIGHT,
    EqualSums,
    LevelStarter,
    Rules,
    Starter,
)
from citadels_sim.games.tower_of_doubt.state import (
    ALL_TOWERS,
    FRONT,
    LOOKED_AT,
    NO_TOWER,
    NO_VALUE,
    SEATS,
    SIDES,
    TOWERS,
    UNSEEN,
    UNTURNED,
    VALUES,
    Decision,
    Event,
    Round,
    Secret,
    State,
    turned,
)
from citadels_sim.kit import (
    Status,
    Stream,
    ask,
    bit,
    clear,
    count,
    draw_below,
    end_game,
    entry,
    has,
    kernel,
    lowest,
    note,
    restart,
)
from citadels_sim.kit.advanced import Key, Mask, Seat, highest, rarely, select, several


@kernel
def rival_of(seat: Seat) -> Seat:
    return 1 - seat


@kernel
def marked(now: Round) -> Mask:
    return now.owned[0] | now.owned[1]


@kernel
def open_towers(now: Round) -> Mask:
    return ALL_TOWERS & ~now.full


@kernel
def owns_two(now: Round, seat: Seat) -> bool:
    return several(now.owned[seat])


@kernel
def place(state: State, seat: Seat, tower: int) -> None:
    """The top marker owns a tower, and a second marker is its last."""
    now, rival = state.table.now, rival_of(seat)
    if state.log:
        cover = Event.LOCK if has(now.owned[seat], tower) else Event.STEAL
        note(state, cover if has(marked(now), tower) else Event.CLAIM, (seat, tower))
    now.full |= bit(tower) & marked(now)
    now.claimed[seat] |= bit(tower) & ~marked(now)
    now.owned[seat] |= bit(tower)
    now.owned[rival] &= ~bit(tower)
    state.table.tally.placements += 1


# Setting the towers up, and looking at them.


_ORDERS = np.array(list(permutations(range(TOWERS))), np.uint8)
_TURNED = np.array([[turned(faces, quarters) for quarters in range(SIDES)] for faces in UNTURNED], np.int8)
_ORDER_COUNT = len(_ORDERS)
_CLUE_OF_SIGHT = np.array(CLUE_OF_SIGHT)


@kernel
def shuffle_towers(state: State, stream: Stream) -> None:
    """Put them in a random order, each turned at random."""
    order, turns = draw_below(stream, _ORDER_COUNT), draw_below(stream, SIDES**TOWERS)
    for place in range(TOWERS):
        state.faces[place] = _TURNED[_ORDERS[order, place], turns >> 2 * place & 3]


@kernel
def show_towers(state: State, vanished: int) -> None:
    """Clear the markers, and let each player see the new row."""
    now = state.table.now
    clear(now)
    now.vanished = vanished
    for seat in range(SEATS):
        now.looked[seat] = NO_TOWER
        see_row(state, seat, vanished)


@kernel
def sight_at(state: State, seat: Seat, vanished: int, tower: int) -> int:
    return select(tower == vanished, UNSEEN, count(state.faces[tower] >> 2 * seat & FRONT))


@kernel
def clue_of_row(state: State, seat: Seat, vanished: int) -> int:
    clue = 0
    for tower in range(TOWERS):
        clue += _CLUE_OF_SIGHT[sight_at(state, seat, vanished, tower)]
    return clue


@kernel
def see_row(state: State, seat: Seat, vanished: int) -> None:
    secret = state.secrets[seat]
    for tower in range(TOWERS):
        secret.sight[tower] = secret.known[tower] = sight_at(state, seat, vanished, tower)
    secret.clue, secret.value_seen = clue_of_row(state, seat, vanished), NO_VALUE


@kernel
def value_of(state: State, tower: int) -> int:
    return count(state.faces[tower])


@kernel
def towers_to_look_at(state: State, rules: Rules) -> Mask:
    vanished = state.table.now.vanished
    return ALL_TOWERS if vanished == NO_TOWER or rules.peek_vanished else ALL_TOWERS & ~bit(vanished)


@kernel
def look(state: State, seat: Seat, tower: int) -> None:
    state.table.now.looked[seat] = tower
    learn_value(state.secrets[seat], tower, value_of(state, tower))
    note(state, Event.LOOK, (seat, tower, value_of(state, tower)))


@kernel
def learn_value(secret: Secret, tower: int, value: int) -> None:
    secret.value_seen, secret.known[tower] = value, LOOKED_AT
    secret.clue += CLUE_OF_LOOK * (1 + secret.sight[tower] * VALUES + value)


# Who wins a round, and who starts the next.


Pair = tuple[int, int]  # the values of a player's towers


@kernel
def wins_with_twos(rules: Rules, pair: Pair) -> bool:
    return rules.twos_win & (pair[0] == 2) & (pair[1] == 2)


@kernel
def _strength(rules: Rules, pair: Pair, is_starter: bool) -> int:
    """Both 2s come before any sum, and a sum before the edge that decides equal sums."""
    edge = False
    if rules.equal_sums == EqualSums.HOLDER_OF_TWO:
        edge = (pair[0] == 2) | (pair[1] == 2)
    elif rules.equal_sums != EqualSums.DRAW:
        edge = is_starter == (rules.equal_sums == EqualSums.STARTER)
    return 100 * wins_with_twos(rules, pair) + 10 * (pair[0] + pair[1]) + edge


@kernel
def starter_result(rules: Rules, starters: Pair, seconds: Pair) -> int:
    """1 for a win, 0 for a draw and -1 for a loss."""
    lead = _strength(rules, starters, True) - _strength(rules, seconds, False)
    return (lead > 0) - (lead < 0)


@kernel
def _show(state: State, seat: Seat) -> Pair:
    owned = state.table.now.owned[seat]
    one, other = value_of(state, lowest(owned)), value_of(state, highest(owned))
    note(state, Event.SHOW, (seat, min(one, other), max(one, other)))
    return one, other


@kernel
def score_round(state: State, rules: Rules) -> None:
    table = state.table
    starters, seconds = _show(state, table.starter), _show(state, rival_of(table.starter))
    result = starter_result(rules, starters, seconds)
    if result == 0:
        table.tally.draws += 1
        note(state, Event.DRAW, (starters[0] + starters[1],))
        return
    winner = select(result > 0, table.starter, rival_of(table.starter))
    by_twos = wins_with_twos(rules, starters) | wins_with_twos(rules, seconds)
    table.scores[winner] += 1
    table.tally.starter_wins += result > 0
    table.tally.twos_wins += by_twos
    if state.log and by_twos:
        note(state, Event.BOTH_TWOS, (winner,))
    note(state, Event.CHIP, (winner, table.scores[winner]))


@kernel
def next_starter(rules: Rules, starter: Seat, chips_0: int, chips_1: int) -> Seat:
    if rules.starter == Starter.ALTERNATE:
        return rival_of(starter)
    on_level = starter if rules.level_starter == LevelStarter.KEEP else rival_of(starter)
    leader = select(chips_0 > chips_1, 0, 1)
    on_lead = leader if rules.starter == Starter.LEADER else rival_of(leader)
    return select(chips_0 == chips_1, on_level, on_lead)


# The step machine: set-up, and the way from each choice to the next decision.


@entry
def start(state: State, rules: Rules, key: Key) -> None:
    restart(state.rng, key)
    _deal_round(state, rules)


@kernel
def apply(state: State, rules: Rules, tower: int) -> None:
    if move(state, rules, tower):
        _end_round(state, rules)


@kernel
def _deal_round(state: State, rules: Rules) -> None:
    shuffle_towers(state, state.rng)
    in_the_bag = draw_below(state.rng, TOWERS)  # under any rules, so that variants get the same draws
    begin_round(state, rules, in_the_bag if rules.vanished_tower else NO_TOWER)


@kernel
def begin_round(state: State, rules: Rules, vanished: int) -> None:
    table = state.table
    table.round_number += 1
    show_towers(state, vanished)
    if state.log:
        note(state, Event.ROUND, (table.round_number, table.starter))
        for tower in range(TOWERS):
            note(state, Event.TOWERS, (state.faces[tower],))
        if vanished != NO_TOWER:
            note(state, Event.VANISH, (vanished,))
    ask(state, table.starter, Decision.LOOK, towers_to_look_at(state, rules))


@kernel
def move(state: State, rules: Rules, tower: int) -> bool:
    """Carry out a choice, and ask the next. Returns whether the round is over instead."""
    table, now = state.table, state.table.now
    seat, rival = table.seat, rival_of(table.seat)
    now.moves[now.move_count] = tower
    now.move_count += 1
    if table.decision == Decision.LOOK:
        look(state, seat, tower)
        if seat == table.starter:
            ask(state, rival, Decision.LOOK, towers_to_look_at(state, rules) & ~bit(tower))
        else:
            ask(state, rival, Decision.PLACE, open_towers(now))
        return False
    place(state, seat, tower)
    if not rarely(owns_two(now, rival)):
        ask(state, rival, Decision.PLACE, open_towers(now))
    elif owns_two(now, seat):
        return True
    else:
        note(state, Event.PASS, (rival,))
        ask(state, seat, Decision.PLACE, open_towers(now))
    return False


@kernel
def _end_round(state: State, rules: Rules) -> None:
    table, chips = state.table, state.table.scores
    score_round(state, rules)
    if max(chips[0], chips[1]) == rules.rounds_to_win:
        end_game(state, Status.FINISHED, bit(chips[1] > chips[0]))
    else:
        table.starter = next_starter(rules, table.starter, chips[0], chips[1])
        _deal_round(state, rules)
