"""What a learned player sees. Like the solver, it treats one round at a time, and the towers alike wherever they
stand. So `solve --against` is exact for it. Only the critic sees the chips.
"""

from citadels_sim.games.tower_of_doubt.options import Rules
from citadels_sim.games.tower_of_doubt.rules import marked, rival_of
from citadels_sim.games.tower_of_doubt.state import MAX_MOVES, SIGHTS, TOWERS, VALUES, Secret, Table
from citadels_sim.kit import entry, has, kernel, members
from citadels_sim.kit.advanced import (
    Encoder,
    InputBlocks,
    Mask,
    Observation,
    begin_action,
    begin_position,
    flag,
    one_of,
    put,
)

_CHIPS = 4  # that a player still needs; the last stands for any more too
# What is known of a tower: the diamonds in sight, and who has looked at it, with the value if that was you.
_LOOKS = ("nobody", "rival", *(f"saw {value}" for value in range(VALUES)))
_MARKERS = ("none", "mine", "theirs", "locked by me", "locked by them", "stolen by me", "stolen by them")
_KNOWLEDGE = (SIGHTS, _LOOKS)
_KNOWN, _MARKINGS = SIGHTS * len(_LOOKS), len(_MARKERS)

_TURNS = tuple(f"{who} at move {move}" for move in range(MAX_MOVES) for who in ("second", "starter"))

# Each turn of a round has inputs of its own. So it has, in effect, a network of its own, which costs no time.
INPUTS = InputBlocks()
TO_WIN, TURN = INPUTS.add("chips to win", _CHIPS, _CHIPS), INPUTS.add("turn", _TURNS)
SINGLE_ROUND = INPUTS.add("single round")
TOWER = INPUTS.add("tower", _TURNS, _MARKERS, *_KNOWLEDGE)
MOVED = INPUTS.add("move", _TURNS, MAX_MOVES, *_KNOWLEDGE)
ACTION, ITS_KNOWLEDGE = (
    INPUTS.identity("action", _TURNS, _MARKERS),
    INPUTS.add("its", _TURNS, _MARKERS, *_KNOWLEDGE),
)
ITS_MOVE = INPUTS.add("its first marker", _TURNS, MAX_MOVES)
EXPECTED, TWO_CHANCE, ITS_EXPECTED, ITS_TWO_CHANCE = (
    INPUTS.add(name, _TURNS, _MARKERS)
    for name in ("expected", "chance of a 2", "its expected", "its chance of a 2")
)


@kernel
def _knowledge(table: Table, secret: Secret, tower: int) -> int:
    looked = table.now.looked
    look = (looked[rival_of(table.seat)] == tower) + (looked[table.seat] == tower) * (2 + secret.value_seen)
    return secret.sight[tower] * (_KNOWN // SIGHTS) + look


@kernel
def _markers(table: Table, tower: int) -> int:
    now = table.now
    is_theirs = has(now.owned[rival_of(table.seat)], tower)
    is_stolen = has(now.claimed[table.seat], tower) == is_theirs
    return has(marked(now), tower) * (1 + is_theirs + has(now.full, tower) * (2 + 2 * is_stolen))


@entry
def observe(table: Table, secret: Secret, rules: Rules, actions: Mask, out: Observation) -> None:
    now, belief = table.now, rules.beliefs[secret.clue]
    if out.is_for_critic:
        flag(out, SINGLE_ROUND, rules.rounds_to_win == 1)
        mine = min(max(rules.rounds_to_win - table.scores[table.seat], 1), _CHIPS) - 1
        one_of(
            out, TO_WIN + mine * _CHIPS, rules.rounds_to_win - table.scores[rival_of(table.seat)] - 1, _CHIPS
        )
    begin_position(out)
    turn = 2 * min(now.move_count, MAX_MOVES - 1) + (table.seat == table.starter)  # the game may be over
    flag(out, TURN + turn, True)
    for tower in range(TOWERS):
        markers = turn * _MARKINGS + _markers(table, tower)
        flag(out, TOWER + markers * _KNOWN + _knowledge(table, secret, tower), True)
    for tower in members(marked(now)):
        markers = turn * _MARKINGS + _markers(table, tower)
        put(out, EXPECTED + markers, belief.expected[secret.known[tower]] - 2)
        put(out, TWO_CHANCE + markers, 2 * belief.two_chance[secret.known[tower]])
    first_marked = 0  # the number of each tower's first marker among the moves, in four bits apiece
    for move in range(now.move_count - 1, 1, -1):
        tower = now.moves[move]
        flag(out, MOVED + (turn * MAX_MOVES + move) * _KNOWN + _knowledge(table, secret, tower), True)
        first_marked = first_marked & ~(15 << 4 * tower) | move << 4 * tower
    for tower in members(actions):
        markers = turn * _MARKINGS + _markers(table, tower)
        begin_action(out, ACTION + markers)
        flag(out, ITS_KNOWLEDGE + markers * _KNOWN + _knowledge(table, secret, tower), True)
        flag(out, ITS_MOVE + turn * MAX_MOVES + (first_marked >> 4 * tower & 15), has(marked(now), tower))
        put(out, ITS_EXPECTED + markers, belief.expected[secret.known[tower]] - 2)
        put(out, ITS_TWO_CHANCE + markers, 2 * belief.two_chance[secret.known[tower]])


ENCODER = Encoder(
    INPUTS,
    observe,
    of_actions={"tower": (ACTION, ITS_KNOWLEDGE, ITS_MOVE, ITS_EXPECTED, ITS_TWO_CHANCE)},
    repeated_axis=_TURNS,
)
