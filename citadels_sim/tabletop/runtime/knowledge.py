"""Who knows which card each token shows, as cards are seen, shuffled and picked in secret."""

from citadels_sim.jit.bits import count, lowest, members
from citadels_sim.jit.routines import inlined, seldom
from citadels_sim.tabletop.runtime.records import SEATS, rules, state, table, work

SHUFFLED, FORCED = -1, -2


@inlined
def tell(token: int, unseen: int) -> None:
    """Everyone but the `unseen` learns the card."""
    old = table.blind[token]
    blind = table.blind[token] = old & unseen
    if not blind:
        work.pending &= ~(state.label[token] >> 8)
        table.face[token], state.label[token] = state.card[token] + 1, 0
        return
    if state.label[token] <= SEATS:
        state.label[token] = blind
    _teach(token, old & ~unseen)


@inlined
def _teach(token: int, seats: int) -> None:
    state.knowers[token] |= seats
    for seat in members(seats):
        state.secrets[seat].known[token] = state.card[token] + 1


@inlined
def _set_blind(token: int, blind: int) -> None:
    table.blind[token], table.face[token] = blind, 0 if blind else state.card[token] + 1
    if state.label[token] <= SEATS:
        state.label[token] = blind
    for seat in members(state.knowers[token] & blind):
        state.secrets[seat].known[token] = 0
    state.knowers[token] &= ~blind
    _teach(token, (1 << rules.seats) - 1 & ~blind)


@seldom
def forget(zone: int, seats: int, pick: int) -> None:
    """These seats no longer know which card in the zone is which. So all its cards must share one pool.

    `pick` is the token whose secret choice is the cause, or SHUFFLED or FORCED.
    """
    tokens, pool, is_news = table.tokens[zone], -1, pick == SHUFFLED
    for place in range(table.heights[zone]):
        token = tokens[place]
        is_news |= seats & ~table.blind[token] | table.veil_of[token]
        if table.blind[token] and table.pool[token] != pool:
            if pool >= 0:
                _merge(table.pool[token], pool)
            pool = table.pool[token]
    if pool < 0:
        pool = table.pools = table.pools % 32000 + 1
    if is_news and pick >= 0:
        _veil(zone, seats, pick)
    for place in range(table.heights[zone] if is_news else 0):
        token = tokens[place]
        if pick < 0 and table.veil_of[token]:
            _end_veil(table.veil_of[token], False)
        table.pool[token] = table.pool_of_card[state.card[token]] = pool
        _set_blind(token, table.blind[token] | seats)


def _veil(zone: int, seats: int, pick: int) -> None:
    """A card that is picked face down only *veils* the rest of its hand. Once it is turned up, all is known again.

    The tokens under one veil have the same `veil_of`, and each notes the seats that `forgot` it.
    """
    tokens, veil = table.tokens[zone], table.veil_of[pick]
    if not veil:
        veil = table.pools = table.pools % 32000 + 1
    for place in range(table.heights[zone]):
        token = tokens[place]
        if table.veil_of[token] != veil:
            if table.veil_of[token]:
                _end_veil(table.veil_of[token], False)
            table.veil_of[token] = veil
        table.forgot[token] |= seats & ~table.blind[token]
    table.is_veil[pick] = True


@seldom
def follow_veil(token: int, is_mixed: int) -> None:
    """A picked card has been shown or moved. If it is mixed with others unseen, the veil will never lift."""
    veil = table.veil_of[token]
    if table.blind[token]:
        if is_mixed:
            _end_veil(veil, False)
        return
    table.is_veil[token] = False
    for each in range(rules.cards):
        if table.is_veil[each] and table.veil_of[each] == veil:
            return
    _end_veil(veil, True)


@seldom
def _end_veil(veil: int, is_lifted: int) -> None:
    for token in range(rules.cards):
        if table.veil_of[token] == veil:
            if is_lifted:
                tell(token, ~table.forgot[token])
            table.veil_of[token] = table.is_veil[token] = table.forgot[token] = 0


def _merge(old: int, pool: int) -> None:
    for each in range(rules.cards):
        table.pool[each] = pool if table.pool[each] == old else table.pool[each]
        table.pool_of_card[each] = pool if table.pool_of_card[each] == old else table.pool_of_card[each]


@inlined
def single_out(token: int, label: int, unseen: int) -> None:
    """A card that was picked in secret is about to be seen by all but the `unseen`.

    They must not learn which it was by following its token, so they lose track of the cards that it lay among.
    """
    zone, picks = table.zone_of[token], state.label[token] >> 8
    cause = FORCED if label else token
    if picks and not work.is_blurred[lowest(picks)]:
        work.is_blurred[lowest(picks)] = True
        label |= ~picks
    if label & rules.unseen[zone] & unseen and table.heights[zone] > 1:
        forget(zone, label & rules.unseen[zone] & unseen, cause)


@inlined
def pick(seat: int, token: int) -> None:
    """Until the next pause, what the rules read from a card that was picked in secret has a label of its own."""
    zone = table.zone_of[token]
    if rules.kind_of[state.card[token]] < 63:
        state.kinds_chosen[seat] |= 1 << rules.kind_of[state.card[token]]
    if rules.unseen[zone] & ~(1 << seat):
        if table.is_veil[token]:
            follow_veil(token, True)
        if rules.has_twins[state.card[token]] and table.blind[token]:
            _take_known_twin(token, zone)
        work.pending |= 1 << seat
        work.picked[seat], work.is_blurred[seat], state.label[token] = token, False, 256 << seat


@seldom
def _take_known_twin(token: int, zone: int) -> None:
    """Of two like cards, the one that the others know of is the one that goes. Else they would learn of both."""
    for place in range(table.heights[zone]):
        twin, card, blind = table.tokens[zone][place], state.card[token], table.blind[token]
        if rules.kind_of[state.card[twin]] == rules.kind_of[card] and count(table.blind[twin]) < count(blind):
            state.card[token], state.card[twin] = state.card[twin], card
            table.pool[token], table.pool[twin] = table.pool[twin], table.pool[token]
            _set_blind(token, table.blind[twin])
            _set_blind(twin, blind)


@seldom
def settle_picks() -> int:
    """At a pause, return the bits of the picks that some still do not know."""
    hidden = 0
    for seat in members(work.pending):
        token = work.picked[seat]
        single_out(token, 0, SEATS)
        state.label[token] = table.blind[token]
        hidden |= 256 << seat if table.blind[token] else 0
    return hidden
