"""The entries of a position that is saved, or that `new` writes."""

from typing import Any

from citadels_sim.games.citadels.decisions import Decision
from citadels_sim.games.citadels.options import Rules
from citadels_sim.games.citadels.state import Secret, Table
from citadels_sim.games.citadels.words import Move, Power
from citadels_sim.jit.bits import has

TEMPLATE = """\
# Your seat. Seats count from 0, clockwise, in the order of `players`.
me = 1
round = 4
crown = 0
face_up = ["bishop", "warlord"]
# The characters that you can pick from, or could when you picked.
offered = ["assassin", "thief", "king", "merchant"]
hand = ["Palace", "Market"]
players = [
    { gold = 1, hand_size = 3, city = ["Manor", "Temple"] },
    { gold = 3, city = ["Docks", "Tavern"] },
    { gold = 6, hand_size = 1, city = ["Castle"] },
    { gold = 0, hand_size = 2, city = ["Prison", "Church", "Harbor"] },
]

# For the start of your turn, say what you picked. Give each rival who has played their character, as in
# { gold = 3, revealed = "assassin" }, and say whom they named, as in killed = "merchant".
#characters = ["thief"]
# For a later choice of that turn, list your moves so far.
#then = ["rob"]
"""


def words(view: dict[str, Any], table: Table, secret: Secret, rules: Rules) -> dict[str, Any] | None:
    if not _can_be_typed(table, secret, rules):
        return None
    for seat, player in enumerate(players := [dict(each) for each in view["players"]]):
        player["score"] = player["score"] if table.cities[seat].points else None
        player["hand_size"] = None if seat == table.seat else player["hand_size"]
        player["museum"] = player.get("museum") or None
    view["players"] = [{key: value for key, value in each.items() if value != []} for each in players]
    return {key: value for key, value in view.items() if key not in ("deck_size", "unanswered")}


def _can_be_typed(table: Table, secret: Secret, rules: Rules) -> bool:
    for seat in range(rules.seats):
        city = table.cities[seat]
        is_new = has(city.powers, Power.HAUNTED_CITY) and city.haunted_since == table.round_number
        if is_new or table.tucked[seat] != table.exhibits * has(city.powers, Power.MUSEUM):
            return False
    if table.decision in (Decision.PICK, Decision.SET_ASIDE):
        return True
    turn = table.turn
    fresh = 0 if turn.is_held_up else int(rules.abilities[table.called] | table.cities[table.seat].moves)
    is_untouched = has(turn.unused, Move.GOLD) and not fresh & ~turn.unused and not turn.extra_builds
    return bool(table.decision == Decision.TURN and is_untouched and has(secret.characters, table.called))
