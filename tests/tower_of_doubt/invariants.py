"""What is true of every state, real or resampled."""

from citadels_sim.games.tower_of_doubt.state import NO_TOWER, SEATS, SIDES, UNSEEN, UNTURNED, turned
from citadels_sim.jit.bits import count


def _unturned(faces):
    return min(turned(int(faces), quarters) for quarters in range(SIDES))


def check(state, rules):
    table, faces = state["table"], state["faces"]
    now = table["now"]
    assert sorted(map(_unturned, faces)) == sorted(UNTURNED)
    assert not now["owned"][0] & now["owned"][1]
    assert not now["full"] & ~(now["owned"][0] | now["owned"][1])
    assert (now["vanished"] != NO_TOWER) == rules["vanished_tower"]
    assert table["scores"].sum() + table["tally"]["draws"] in (
        table["round_number"] - 1,
        table["round_number"],
    )
    for seat in range(SEATS):
        secret, looked = state["secrets"][seat], now["looked"][seat]
        assert count(now["owned"][seat]) <= 2
        for tower, sight in enumerate(secret["sight"][: len(faces)]):
            assert sight == (UNSEEN if tower == now["vanished"] else count(faces[tower] >> 2 * seat & 3))
        assert secret["value_seen"] == (-1 if looked == NO_TOWER else count(faces[looked]))
