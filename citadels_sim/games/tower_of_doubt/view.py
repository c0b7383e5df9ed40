"""What one seat knows, in plain values."""

from typing import Any

from citadels_sim.engine.game import Vocabularies
from citadels_sim.games.tower_of_doubt.options import Rules
from citadels_sim.games.tower_of_doubt.state import Secret, Table
from citadels_sim.games.tower_of_doubt.words import NO_VALUE, SEATS, TOWERS, UNSEEN
from citadels_sim.jit.bits import has


def view(table: Table, secret: Secret, rules: Rules, vocabularies: Vocabularies) -> dict[str, Any]:
    names, now, seats = vocabularies["tower"].names, table.now, range(SEATS)

    def markers(tower: int) -> list[int]:
        bottom = [seat for seat in seats if has(now.claimed[seat], tower)]
        return bottom + [seat for seat in seats if has(now.owned[seat] & now.full, tower)]

    sights = [int(secret.sight[tower]) for tower in range(TOWERS)]
    return {
        "round": int(table.round_number),
        "starter": int(table.starter),
        "chips": [int(table.scores[seat]) for seat in seats],
        "looked": [names.get(now.looked[seat]) for seat in seats],
        "markers": [markers(tower) for tower in range(TOWERS)],
        "moves": [names[now.moves[number]] for number in range(now.move_count)],
        "diamonds": [None if sight == UNSEEN else sight for sight in sights],
        "value_seen": None if secret.value_seen == NO_VALUE else int(secret.value_seen),
    }
