"""What scripts may read, and how a guide words it. Every feature sees only the table and the deciding seat's secret."""

from citadels_sim.games.tower_of_doubt.options import Rules
from citadels_sim.games.tower_of_doubt.rules import marked, rival_of
from citadels_sim.games.tower_of_doubt.state import NO_TOWER, SEATS, TOWERS, UNSEEN, Secret, Table
from citadels_sim.kit import Features, Row, bit, count, kernel, lowest, members
from citadels_sim.kit.advanced import Mask, SimdVector, looked_up, only_if, places_of, select, vector, where

FEATURES = Features()

_UNKNOWN = 99


# Features of the position.


feature = FEATURES.of_position


@kernel
def _if_any(tower: int) -> Mask:
    return only_if(tower != NO_TOWER, bit(max(tower, 0)))


@kernel
def _of_my_tower(table: Table, secret: Secret, beliefs: Row[float]) -> float:
    """Whoever decides owns one tower at most."""
    owned = table.now.owned[table.seat]
    return select(owned != 0, beliefs[secret.known[lowest(owned | bit(TOWERS - 1))]], 0.0)


@kernel
def _total(secret: Secret, beliefs: Row[float], towers: Mask) -> float:
    total = 0.0
    for tower in members(towers):
        total += beliefs[secret.known[tower]]
    return total


@feature
def starter(table: Table, secret: Secret, rules: Rules) -> bool:
    """You started this round."""
    return table.seat == table.starter


@feature
def placed(table: Table, secret: Secret, rules: Rules) -> int:
    """The markers that both players have placed this round."""
    return max(table.now.move_count - SEATS, 0)


@feature
def value_seen(table: Table, secret: Secret, rules: Rules) -> int:
    """The value of the tower that you looked at, or -1 before you look."""
    return secret.value_seen


@feature
def my_towers(table: Table, secret: Secret, rules: Rules) -> int:
    """The towers that you own: 0 or 1."""
    return count(table.now.owned[table.seat])


@feature
def owns_seen(table: Table, secret: Secret, rules: Rules) -> bool:
    """You own the tower that you looked at."""
    return table.now.owned[table.seat] & _if_any(table.now.looked[table.seat]) != 0


@feature
def all_diamonds(table: Table, secret: Secret, rules: Rules) -> int:
    """The diamonds that you see on all the towers together."""
    total = 0
    for tower in range(TOWERS):
        total += only_if(secret.sight[tower] != UNSEEN, secret.sight[tower])
    return total


@feature
def my_expected(table: Table, secret: Secret, rules: Rules) -> float:
    """The expected value of the tower that you own, or 0."""
    return _of_my_tower(table, secret, rules.beliefs[secret.clue].expected)


@feature
def my_twos(table: Table, secret: Secret, rules: Rules) -> float:
    """The chance that you own a 2."""
    return _of_my_tower(table, secret, rules.beliefs[secret.clue].two_chance)


@feature
def rival_towers(table: Table, secret: Secret, rules: Rules) -> int:
    """The towers that your rival owns."""
    return count(table.now.owned[rival_of(table.seat)])


@feature
def rival_expected(table: Table, secret: Secret, rules: Rules) -> float:
    """The expected sum of your rival's towers."""
    return _total(secret, rules.beliefs[secret.clue].expected, table.now.owned[rival_of(table.seat)])


@feature
def rival_twos(table: Table, secret: Secret, rules: Rules) -> float:
    """The expected number of 2s that your rival owns."""
    return _total(secret, rules.beliefs[secret.clue].two_chance, table.now.owned[rival_of(table.seat)])


@feature
def twos_win(table: Table, secret: Secret, rules: Rules) -> bool:
    """Under these rules both 2s win a round."""
    return rules.twos_win


@feature
def chips(table: Table, secret: Secret, rules: Rules) -> int:
    """Your chips."""
    return table.scores[table.seat]


@feature
def rival_chips(table: Table, secret: Secret, rules: Rules) -> int:
    """Your rival's chips."""
    return table.scores[rival_of(table.seat)]


# Features of a tower.


number, truth = FEATURES.vector_of("tower"), FEATURES.set_of("tower")

_POSITIONS = tuple(range(1, TOWERS + 1))


@number
def expected(table: Table, secret: Secret, rules: Rules) -> SimdVector:
    """Its expected value, given all the faces and the value that you have seen."""
    return looked_up(rules.beliefs[secret.clue].expected, secret.known)


@number
def two_chance(table: Table, secret: Secret, rules: Rules) -> SimdVector:
    """The chance that it is a 2, given the same."""
    return looked_up(rules.beliefs[secret.clue].two_chance, secret.known)


@number
def diamonds(table: Table, secret: Secret, rules: Rules) -> SimdVector:
    """The diamonds that you see on it, or -1 if it has vanished."""
    return where(places_of(secret.sight, UNSEEN), -1, vector(secret.sight))


@FEATURES.of("tower")
def known_value(table: Table, secret: Secret, rules: Rules, tower: int) -> int:
    """Its value if you looked at it, or else 99."""
    return select(tower == table.now.looked[table.seat], secret.value_seen, _UNKNOWN)


@FEATURES.of("tower")
def rough_value(table: Table, secret: Secret, rules: Rules, tower: int) -> int:
    """Its value if you looked at it, or else one more than the diamonds that you see on it. A vanished tower has 2."""
    guess = select(secret.sight[tower] == UNSEEN, 2, secret.sight[tower] + 1)
    return select(tower == table.now.looked[table.seat], secret.value_seen, guess)


@truth
def unmarked(table: Table, secret: Secret, rules: Rules) -> Mask:
    """It has no marker."""
    return ~marked(table.now)


@truth
def vanished(table: Table, secret: Secret, rules: Rules) -> Mask:
    """It is the vanished tower."""
    return _if_any(table.now.vanished)


@truth
def i_looked(table: Table, secret: Secret, rules: Rules) -> Mask:
    """You looked at it."""
    return _if_any(table.now.looked[table.seat])


@truth
def rival_looked(table: Table, secret: Secret, rules: Rules) -> Mask:
    """Your rival looked at it."""
    return _if_any(table.now.looked[rival_of(table.seat)])


@number
def markers(table: Table, secret: Secret, rules: Rules) -> SimdVector:
    """The markers on it."""
    return where(table.now.full, 2, where(marked(table.now), 1, 0))


@truth
def mine(table: Table, secret: Secret, rules: Rules) -> Mask:
    """You own it, so another marker would lock it."""
    return table.now.owned[table.seat]


@truth
def theirs(table: Table, secret: Secret, rules: Rules) -> Mask:
    """Your rival owns it, so a marker would steal it."""
    return table.now.owned[rival_of(table.seat)]


@number
def position(table: Table, secret: Secret, rules: Rules) -> SimdVector:
    """Its place in the row, from 1."""
    return vector(_POSITIONS)


# The features that a person can see or count at the table, and a guide's words. See `verbs/guide/wording.py`.


PHRASES = {
    "starter": "you started the round|your rival started the round",
    "placed": "the towers hold {} marker(s) in all",
    "value_seen": "the tower that you looked at is worth {}",
    "my_towers": "you own {} tower(s)",
    "owns_seen": "you own the tower that you looked at|you do not own the tower that you looked at",
    "all_diamonds": "you see {} diamond(s) in all",
    "rival_towers": "your rival owns {} tower(s)",
    "diamonds": "that shows you {} diamond(s)",
    "known_value": "that you saw to be worth {}",
    "rough_value": "rough value",
    "about rough_value": "A tower's rough value is its true value if you looked at it, "
    "and otherwise one more than the diamonds that it shows you.",
    "vanished": "has vanished|has not vanished",
    "i_looked": "you looked at|you did not look at",
    "rival_looked": "your rival looked at|your rival did not look at",
    "unmarked": "is still empty|already has a marker",
    "mine": "you own|you do not own",
    "theirs": "your rival owns|your rival does not own",
    "decision look": "look at {tower}",
    "decision place": "put a marker on {tower}",
}
