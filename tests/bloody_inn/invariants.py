"""What is true of every state, real or resampled."""

import numpy as np

from citadels_sim.engine.machine import Status
from citadels_sim.games.bloody_inn.state import NO_CARD, PEASANT, Colour, Decision, Move
from citadels_sim.jit.bits import mask_of, members


def check(state, rules):
    _check_cards(state, rules)
    _check_entrance(state)
    _check_rooms(state["table"], rules)
    for seat in range(rules["seats"]):
        _check_player(state["table"], rules, seat)


def _counted(cards):
    return np.bincount([card for card in cards if card != NO_CARD], minlength=NO_CARD + 1)


def _check_cards(state, rules):
    """Buried corpses and those that the gravedigger took are only counted, so their kinds are unknown."""
    table, seats = state["table"], rules["seats"]
    players = table["players"][:seats]
    piles = [table["unseen"], table["exit_stack"], *players["hand"], *players["corpses"], *players["annexes"]]
    for pile in piles:
        assert pile["copies"].min() >= 0
        assert pile["cards"] == pile["copies"].sum()
        assert pile["kinds"] == mask_of(np.flatnonzero(pile["copies"]))
    loose = [table["next_guest"], *table["guest_in"]]
    decision = table["decision"] if table["status"] == Status.PLAYING else None
    if decision == Decision.LODGE:
        loose.append(table["arriving"])
    if decision == Decision.PAY and table["action"]["move"] == Move.BUILD:
        loose.append(table["action"]["card"])
    seen = _counted(loose) + sum(pile["copies"].astype(int) for pile in piles)
    seen[PEASANT] += table["bistro"]
    dealt = rules["guests"]["copies"].astype(int)
    dealt[PEASANT] = 4 if seats == 1 else 2 * seats
    gone = players["buried"].sum() + table["taken_away"] + rules["guests_removed"] * table["is_reshuffled"]
    assert (seen <= dealt).all()
    assert seen.sum() + gone == dealt.sum()


def _check_entrance(state):
    table = state["table"]
    *below_top, top = state["entrance"][: table["entrance_size"]].tolist() or [NO_CARD]
    assert top == table["next_guest"]
    assert (_counted(below_top) <= table["unseen"]["copies"]).all()
    assert len(below_top) == table["unseen"]["cards"] or not table["is_reshuffled"]


def _check_rooms(table, rules):
    guests = {room: guest for room, guest in enumerate(table["guest_in"]) if guest != NO_CARD}
    assert mask_of(guests) == rules["open_rooms"] ^ table["vacant_rooms"]
    assert table["lodgers"] == mask_of(guests.values())
    assert table["police"] == sum(rules["colour"][guest] == Colour.POLICE for guest in guests.values())
    keys = [table["white_rooms"], *table["players"]["rooms"]]
    assert sorted(room for rooms in keys for room in members(int(rooms))) == [
        *members(int(rules["open_rooms"]))
    ]


def _check_player(table, rules, seat):
    player = table["players"][seat]
    annexes = player["annexes"]
    assert 0 <= player["cash"] <= rules["cash_cap"]
    assert player["checks"] >= 0
    assert list(player["crew"]) == list(np.bincount(rules["colour"], player["hand"]["copies"]))
    assert not annexes["kinds"] & ~rules["with_annex"]
    assert player["powers"] == np.bitwise_or.reduce(rules["powers"][list(members(int(annexes["kinds"])))])
    assert table["space"][seat] == 1 + annexes["copies"] @ rules["rank"].astype(int) - player["buried"] >= 0
